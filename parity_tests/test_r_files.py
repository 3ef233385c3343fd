"""Files that pass between R and pycorelearn, in both directions."""

import gzip
import pickle

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from parity_tests.checks import assert_same
from parity_tests.tables import Dice, random_table, real_table
from pycorelearn.errors import DataError
from pycorelearn.options import corelearn

RECORDED_SWEEP = 8
pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")


def table(name, step=1):
    frame, target = real_table(name)
    return frame.rename(columns={target: "y"}).iloc[::step].reset_index(drop=True)


def put(path, answer):
    path.write_bytes(bytes.fromhex(answer[0]))
    return path


def load_from_r(saved, folder, **arguments):
    put(folder / "forest.Rda", saved["companion"])
    return cl.loadRF(put(folder / "forest", saved["trees"]), **arguments)


def saved_by_r(ask_r, data, formula="y ~ .", prediction=None, **options):
    options = {"rfNoTrees": 3} | options
    return ask_r("save_and_load_forest", formula=formula, data=data, options=options, prediction=prediction or {})


def probabilities(model, data, **options):
    return model.predict(data, type="prob", **options).to_numpy()


def assert_predicts(model, data, theirs, **options):
    assert_same({"probabilities": probabilities(model, data, **options)}, {"probabilities": theirs})


def loaded_by_r(ask_r, model, newdata, folder):
    cl.saveRF(model, folder / "ours")
    # Unpacked, because the compressed bytes may differ between versions of zlib.
    trees, companion = (folder / "ours").read_bytes(), gzip.decompress((folder / "ours.Rda").read_bytes())
    arguments = {"trees": pd.Series([trees.hex()]), "companion": pd.Series([companion.hex()])}
    return ask_r("load_our_forest", **arguments, newdata=newdata)


def accuracy(shares, data):
    return np.mean(shares.argmax(axis=1) == data["y"].cat.codes)


def test_a_forest_from_r_predicts_as_it_does_after_loading_in_r(ask_r, tmp_path):
    data = table("pima", step=6)
    saved = saved_by_r(ask_r, data)
    model = load_from_r(saved, tmp_path)
    assert_predicts(model, data[data.columns[::-1]], saved["loaded"])
    assert model.classes == data["y"].cat.categories.tolist()
    assert model.class_counts.tolist() == data["y"].value_counts(sort=False).tolist()
    with pytest.raises(cl.CoreLearnError, match="needs the training rows"):
        cl.rfOOB(model)


@pytest.mark.parametrize("name", ["votes", "soybean"])
def test_a_forest_with_several_factors_loads_here_but_not_in_r(ask_r, tmp_path, name):
    data = table(name, step=12)
    saved = saved_by_r(ask_r, data)
    assert saved["loaded"] is None
    assert_predicts(load_from_r(saved, tmp_path), data, saved["fitted"])


def test_logical_columns_need_no_help(ask_r, tmp_path):
    data = table("zoo", step=2)
    saved = saved_by_r(ask_r, data)
    assert_predicts(load_from_r(saved, tmp_path), data, saved["fitted"])


def test_ordered_columns_count_by_position_unless_the_data_give_their_levels(ask_r, tmp_path):
    data = table("breast_cancer", step=8)
    saved, first = saved_by_r(ask_r, data), data.select_dtypes("category").columns[0]
    with pytest.warns(cl.CoreLearnWarning, match="by position"):
        assert_predicts(load_from_r(saved, tmp_path), data, saved["fitted"])
    assert data[first].cat.ordered
    assert_predicts(load_from_r(saved, tmp_path, data=data), data.astype({first: str}), saved["fitted"])


def test_the_priors_for_smoothing_survive_here_but_not_in_r(ask_r, tmp_path):
    data, smoothing = table("zoo", step=2), {"smoothingType": 3, "smoothingValue": 20}
    saved = saved_by_r(ask_r, data, prediction=smoothing)
    assert not np.allclose(saved["loaded"], saved["fitted"], atol=0.01)
    assert_predicts(load_from_r(saved, tmp_path), data, saved["fitted"], **smoothing)


def test_the_priors_of_a_forest_on_subsamples_are_recovered(ask_r, tmp_path):
    data, smoothing = table("zoo"), {"smoothingType": 3, "smoothingValue": 20}
    saved = saved_by_r(ask_r, data, prediction=smoothing, rfSampleProp=0.5)
    assert_predicts(load_from_r(saved, tmp_path), data, saved["fitted"], **smoothing)


def test_votes_by_class_are_lost_in_r_and_kept_here(ask_r, tmp_path):
    data, options = table("zoo", step=2), {"rfNoTrees": 3, "rfPredictClass": True, "minNodeWeightRF": 15}
    saved = saved_by_r(ask_r, data, **options)
    assert not np.allclose(saved["loaded"], saved["fitted"], atol=0.01)
    model = cl.CoreModel("y", data, seed=1, **options)
    with pytest.warns(cl.CoreLearnWarning, match="R's loadRF does not restore this model's rfPredictClass"):
        cl.saveRF(model, tmp_path / "ours")
    assert_predicts(cl.loadRF(tmp_path / "ours"), data, saved["fitted"])


def test_thresholds_near_a_million_are_lost_in_r_files_and_kept_in_ours(ask_r, tmp_path):
    data = pd.DataFrame({"x": 1e6 + np.arange(40) / 16, "y": pd.Categorical(["a"] * 20 + ["b"] * 20)})
    saved = saved_by_r(ask_r, data)
    assert accuracy(saved["fitted"], data) > 0.9
    assert accuracy(saved["loaded"], data) < 0.55
    model = cl.CoreModel("y", data, seed=1, rfNoTrees=3)
    model.save(tmp_path / "model")
    assert_predicts(cl.load(tmp_path / "model"), data, saved["fitted"])
    assert_predicts(model, data, loaded_by_r(ask_r, model, data, tmp_path)["probabilities"])


def test_a_stored_model_answers_for_another_in_r_and_for_itself_here(ask_r, tmp_path):
    data = table("iris", step=5)
    stored = ask_r("restore_model_object", data=data)
    assert accuracy(stored["before"], data) > 0.9 > 0.5 > accuracy(stored["after"], data)
    pickled = pickle.dumps(cl.CoreModel("y", data, seed=1, rfNoTrees=5))
    cl.CoreModel("y", data.assign(y=data["y"].array[::-1]), seed=1, rfNoTrees=5)
    assert_predicts(pickle.loads(pickled), data, stored["before"])
    with pytest.raises(DataError, match="Use R's saveRF"):
        cl.read_table(put(tmp_path / "model.rds", stored["file"]))


def test_terms_and_dropped_columns_are_understood(ask_r, tmp_path):
    data = table("iris", step=3).set_axis(["a", "b", "c", "d", "y"], axis="columns")
    data = data.assign(d=np.round(data["d"]), k=1.0)
    formula = "y ~ log(a) + k + I(c^2) + factor(d)"
    ours = cl.CoreModel(formula, data, seed=1, rfNoTrees=3)
    loaded = load_from_r(ask_r("save_forest", formula=formula, data=data, options={"rfNoTrees": 3}), tmp_path)
    assert loaded.predictors == ours.predictors == ["log(a)", "I(c^2)", "factor(d)"]
    assert_predicts(loaded, data.drop(columns="k"), probabilities(ours, data))


def test_the_formula_and_data_stand_in_for_a_lost_companion(ask_r, tmp_path):
    data = table("votes", step=12)
    saved = saved_by_r(ask_r, data)
    forest = put(tmp_path / "forest", saved["trees"])
    with pytest.raises(DataError, match="give loadRF the formula and the training data"):
        cl.loadRF(forest)
    assert_predicts(cl.loadRF(forest, formula="y", data=data), data, saved["fitted"])
    with pytest.raises(DataError, match=r"16 nominal predictors .* but the formula gives .* 15 nominal"):
        cl.loadRF(forest, formula="y", data=data.iloc[:, 1:])


def test_a_companion_with_a_long_formula_and_the_variables_of_its_caller(ask_r, tmp_path):
    saved = ask_r("save_forest_from_a_function", n_columns=600, with_bytes=False)
    assert_predicts(load_from_r(saved, tmp_path), pd.DataFrame(saved["data"]), saved["fitted"])


def test_a_companion_that_rdata_cannot_parse_points_to_the_way_round(ask_r, tmp_path):
    saved = ask_r("save_forest_from_a_function", n_columns=3, with_bytes=True)
    data = pd.DataFrame(saved["data"])
    assert_predicts(load_from_r(saved, tmp_path), data, saved["fitted"])
    saved = saved | {"companion": [saved["companion"][0][:200]]}
    with pytest.raises(DataError, match="give loadRF the formula and the training data"):
        load_from_r(saved, tmp_path)
    assert_predicts(load_from_r(saved, tmp_path, formula="y", data=data), data, saved["fitted"])


def test_r_predicts_our_terms_and_takes_our_names_as_names(ask_r, tmp_path):
    data = table("iris", step=3).set_axis(["a b", 'stop("ran")', "größe", "if", "y"], axis="columns")
    model = cl.CoreModel('y ~ sqrt(`a b`) + `stop("ran")` + I(-größe * 2 / 3) + `if`', data, seed=1, rfNoTrees=3)
    assert_predicts(model, data, loaded_by_r(ask_r, model, data, tmp_path)["probabilities"])


def test_the_data_restore_levels_that_r_rounded_to_15_digits(ask_r, tmp_path):
    data = pd.DataFrame({"dose": [1 / 3, 2 / 3, 1] * 10, "y": ["a", "b", "c"] * 10}).astype("category")
    in_r = data.assign(dose=data["dose"].cat.rename_categories(["0.333333333333333", "0.666666666666667", "1"]))
    saved = saved_by_r(ask_r, in_r)
    assert_predicts(load_from_r(saved, tmp_path, data=data), data, saved["loaded"])


def test_random_forests_pass_both_ways(ask_r, tmp_path, sweep_seed):
    dice = Dice(sweep_seed)
    data = random_table(dice, n_rows=dice.pick(15, 40), n_classes=dice.pick(2, 3))
    factors = [name for name, column in data.iloc[:, :-1].select_dtypes("category").items() if not column.cat.ordered]
    data = data.drop(columns=factors[1:])
    saved = saved_by_r(ask_r, data)
    assert_predicts(load_from_r(saved, tmp_path, data=data), data, saved["loaded"])

    model = cl.CoreModel("y", data, seed=1, rfNoTrees=3)
    theirs = loaded_by_r(ask_r, model, data, tmp_path)
    assert_predicts(model, data, theirs["probabilities"])
    assert (theirs["classes"].tolist(), theirs["leaves"].tolist()) == (model.classes, cl.getRFsizes(model).tolist())


OPTIONS = {"selectionEstimator": "UniformInf", "minNodeWeightRF": 7.5, "rfNoTrees": 4, "rfPredictClass": True}


def test_an_option_file_from_r_gives_the_options_that_were_set(ask_r, tmp_path):
    lines = ask_r("write_options", data=table("iris", step=5), model="rf", options=OPTIONS)
    (tmp_path / "forest.par").write_text("\n".join(lines))
    assert cl.paramCoreIO("rf", tmp_path / "forest.par") == OPTIONS | {"maxThreads": 1}


def test_r_reads_our_option_file(ask_r, tmp_path):
    data, options = table("iris", step=5), OPTIONS | {"smoothingType": "zadrozny-elkan", "smoothingValue": 0.25}
    cl.paramCoreIO(cl.CoreModel("y", data, seed=1, **options), tmp_path / "ours.par", "write")
    ours = (tmp_path / "ours.par").read_text().splitlines()
    summaries = {option.summary for option in corelearn.OPTIONS}
    # The recording should not depend on how the options are described.
    lines = [line.split("#")[0] + "# text" if line.split("# ")[-1] in summaries else line for line in ours]
    theirs = ask_r("read_our_options", data=data, lines=pd.Series(lines))
    assert theirs["complaints"].tolist() == []
    (tmp_path / "theirs.par").write_text("\n".join(theirs["lines"]))
    assert cl.paramCoreIO("rf", tmp_path / "theirs.par") == options


def test_tables_that_r_saved(ask_r, tmp_path):
    files = {name: put(tmp_path / name, answer) for name, answer in ask_r("saved_tables").items()}
    expected = pd.DataFrame(
        {
            "size": [1.5, np.nan, -1234.25],
            "count": [1, 2, np.nan],
            "colour": pd.Categorical(["red", None, "blue"], ["red", "green", "blue"]),
            "grade": pd.Categorical(["low", "high", "low"], ["low", "high"], ordered=True),
            "name": ["Zoë", None, 'a, "b"'],
            "flag": pd.array([True, None, False], dtype="boolean"),
            "day": np.array(["2024-01-31", "NaT", "1969-12-31"], dtype="datetime64[us]"),
            "time": np.array(["2024-01-31T12:30", "NaT", "2024-07-01T00:00:01"], dtype="datetime64[us]"),
        }
    )
    (tmp_path / "twice.RDS.gz").write_bytes(gzip.compress(files["gzip.rds"].read_bytes()))
    for name in ("gzip.rds", "xz.rds", "old.rds", "text.rds", "one.RData", "twice.RDS.gz"):
        pd.testing.assert_frame_equal(cl.read_table(tmp_path / name), expected)
    as_text = expected.astype({"colour": expected["name"].dtype, "grade": expected["name"].dtype})
    for name in ("write.csv", "write2.csv", "table.tsv"):
        pd.testing.assert_frame_equal(cl.read_table(files[name]), as_text)

    assert cl.read_table(files["two.rda"], table="other")["size"].to_dict() == {3: -1234.25, 1: 1.5}
    with pytest.raises(DataError, match=r"'m'.*a row of a matrix"):
        cl.CoreModel("a ~ m", cl.read_table(files["nested.rds"]))
    refusals = {"two.rda": "'table', 'other'", "matrix.rds": "no data frame"}
    for name, reason in (refusals | {"huge.rds": "over the limit"}).items():
        with pytest.raises(DataError, match=reason):
            cl.read_table(files[name])
