import itertools

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn import imbalance
from pycorelearn.errors import CoreLearnWarning, DataError, OptionError
from pycorelearn.imbalance.findings import Study, adequacy_table
from pycorelearn.imbalance.prbf import decode
from pycorelearn.imbalance.runs import Run

SMALL = {"sizes": ["d11", "d12"], "rfNoTrees": 12, "test_rows": 100, "minNodeWeight": [1, 2, 5, 10], "maxThreads": 1}


@pytest.fixture(scope="module")
def sets(blobs):
    return {"near": blobs({"rare": 60, "usual": 200}, gap=2.6), "far": blobs({"p": 200, "q": 50}, gap=4, seed=1)}


@pytest.fixture(scope="module")
def whole(sets):
    return imbalance.study("y", sets, **SMALL)


@pytest.fixture
def performed(monkeypatch):
    """The runs that are made during the test."""
    runs, perform = [], Run.perform
    monkeypatch.setattr(Run, "perform", lambda run, **given: runs.append(run) or perform(run, **given))
    return runs


def test_a_run_reports_what_tune_and_a_default_forest_do_on_its_sample(sets, performed):
    found = imbalance.study("y", sets["near"].assign(constant=1), **SMALL | {"sizes": "d12"})
    (run,) = performed
    schema, *tables = run.sample()
    train, test = (decode(schema, table) for table in tables)
    assert train.y.value_counts().to_dict() == {"minority": 10, "majority": 100}
    common = {"seed": run.forest_seed, "rfNoTrees": 12}
    tuning = imbalance.tune("y", train, minNodeWeight=[1, 2, 5, 10], **common)
    default = cl.CoreModel("y", train, selectionEstimator="UniformInf", minNodeWeight=1, **common)
    assert found.results.oob_AUC.tolist() == tuning.grid.AUC.tolist()
    for setting, model in (("tuned", tuning.model), ("default", default)):
        assert found.summary[setting].item() == cl.modelEval(model, test.y, *model.predict(test).values())["AUC"]
    assert found.summary.best.item() == found.results.AUC.max()


def test_an_interrupted_study_resumes_with_the_same_answer(sets, whole, performed, tmp_path):
    def interrupt(line):
        if line.startswith("run 3 of 4"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        imbalance.study("y", sets, out=tmp_path, on_progress=interrupt, **SMALL)
    resumed = imbalance.study("y", sets, out=tmp_path, **SMALL | {"maxThreads": 2})
    assert len(performed) == 4
    pd.testing.assert_frame_equal(resumed.results, whole.results, check_exact=True)
    assert (tmp_path / "report.txt").read_text() == whole.report() + "\n"
    assert cl.read_table(tmp_path / "results.csv").AUC.equals(whole.results.AUC)


def test_a_study_can_grow_and_no_run_depends_on_the_others(sets, whole, performed, tmp_path):
    imbalance.study("y", {"far": sets["far"]}, out=tmp_path, **SMALL | {"sizes": "d12"})
    grown = imbalance.study("y", sets, out=tmp_path, repeats=2, **SMALL)
    assert len(performed) == 8
    first, second = (grown.results.AUC[grown.results.repeat == repeat].tolist() for repeat in (1, 2))
    assert first == whole.results.AUC.tolist() != second


def test_a_folder_is_never_mixed_with_other_work(sets, tmp_path):
    data, options = sets["far"], SMALL | {"sizes": "d11", "components": 2, "out": tmp_path / "study"}
    imbalance.study("y", data, **options)
    with pytest.raises(OptionError, match="holds a study with rfNoTrees = 12, not 13"):
        imbalance.study("y", data, **options | {"rfNoTrees": 13})
    with pytest.raises(DataError, match="holds a study of other data"):
        imbalance.study("y", data[1:], **options)
    with pytest.raises(OptionError, match="neither a study nor an empty folder"):
        imbalance.study("y", data, **options | {"out": tmp_path})
    step = tmp_path / "study" / "steps" / "data-1-d11-1.json"
    step.write_text(step.read_text().replace("UniformInf", "InfGain"))
    with pytest.raises(DataError, match="is damaged"):
        imbalance.study("y", data, **options)


def test_names_stay_inside_the_folder_and_stay_text(sets, tmp_path):
    named = dict.fromkeys(["../up", "=1+1", "Far", "far"], sets["far"])
    imbalance.study("y", named, out=tmp_path / "study", **SMALL | {"sizes": "d11", "source": "subsample"})
    assert [each.name for each in tmp_path.iterdir()] == ["study"]
    assert len({each.name.lower() for each in (tmp_path / "study" / "steps").iterdir()}) == 8
    assert '"\'=1+1"' in (tmp_path / "study" / "summary.csv").read_text()


def test_subsampling_takes_real_rows_and_keeps_the_test_rows_apart(blobs, performed):
    data = blobs({"rare": 60, "other": 150, "usual": 150})
    options = SMALL | {"sizes": ["d11", "d12", "d13"], "source": "subsample", "columns": 2, "subsets": 3}
    with pytest.warns(CoreLearnWarning, match="60 minority and 300 majority rows, too few to subsample 'd13'"):
        found = imbalance.study("y", data, **options)
    assert len(performed) == 6
    assert found.adequacy.empty
    assert len({tuple(subset) for subset in found.columns["data"]}) > 1
    for run in performed:
        schema, *tables = run.sample()
        train, test = (decode(schema, table) for table in tables)
        names = found.columns["data"][run.key.subset - 1]
        assert train.columns.tolist() == [*names, "y"]
        assert test.y.value_counts().to_dict() == {"minority": 20, "majority": 100}
        both = pd.concat([train, test])
        assert both[names[0]].is_unique
        assert set(both[names[0]][both.y == "minority"]) <= set(data[names[0]][data.y == "rare"])


def test_subsets_are_sized_for_a_middling_auc():
    rng, labels = np.random.default_rng(0), np.repeat([0, 1], 400)
    data = pd.DataFrame(rng.normal(size=(800, 16)) + 0.7 * labels[:, None]).assign(y=labels)
    options = SMALL | {"sizes": "d22", "source": "subsample", "columns": "auto", "subsets": 2, "rfNoTrees": 50}
    found = imbalance.study("y", data, **options)
    assert 2 < len(found.columns["data"][0]) < 9
    assert 0.7 < found.summary.default.item() < 0.9


def test_the_tables_count_what_the_paper_counts():
    points = itertools.product("pq", ["d22", "d23", "d25"], [1, 2, 5, 10, 20], imbalance.SMOOTHING_VALUES[:5])
    results = pd.DataFrame(points, columns=["set", "size", "minNodeWeight", "smoothingValue"])
    weight, is_default = results.minNodeWeight, (results.minNodeWeight == 1) & (results.smoothingValue == 0)
    at_d25 = np.where(is_default, np.where(results.set == "p", 0.6, 0.8), 0.85 + weight / 1000)
    areas = np.select(
        [results["size"] == "d22", results["size"] == "d23"], [np.where(is_default, 0.8, 0.7), 0.5], at_d25
    )
    results = results.assign(selectionEstimator="E", subset=1, repeat=1, AUC=areas, oob_AUC=-abs(weight - 5))
    found = Study(results, adequacy_table({}), {})
    assert found.summary.loc["E", "d25", "p"][:4].tolist() == pytest.approx([0.6, 0.87, 0.855, 20])
    assert found.wins.loc["E", "d22 against d25"].T.to_dict("list") == {
        "default": [1, 0, 1],
        "best": [0, 2, 0],
        "tuned": [0, 2, 0],
    }
    assert found.ranks.loc["E"].to_dict() == {"d22": 1, "d23": 7, "d25": 13}
    assert Study(results[weight != 2], adequacy_table({}), {}).ranks.empty


def test_an_inadequate_generator_is_reported(blobs):
    with pytest.warns(CoreLearnWarning, match="fails the adequacy check on 'data'"):
        found = imbalance.study("y", blobs({"p": 50, "q": 50}, gap=0), components=2, **SMALL)
    assert found.adequacy.adequate.tolist() == [False]


def test_a_level_plot_shows_one_set_and_size(whole):
    shown = whole.plot("far", "d12").images[0].get_array()
    assert shown.T.ravel().tolist() == whole.results.query("set == 'far' and size == 'd12'").AUC.tolist()
    with pytest.raises(OptionError, match="size must be one of 'd11', 'd12'"):
        whole.plot("far")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sizes": ["d52"]}, "like 'd25'"),
        ({"minNodeWeight": [2, 5]}, "must hold the default"),
        ({"source": "subsample", "sizes": "d25"}, "too few to subsample 'd25'"),
        ({"source": "subsample", "components": 4}, "belongs to the generator"),
        ({"subsets": 3}, "subsets needs columns"),
        ({"columns": 5}, "only 4 predictors"),
        ({"minority": "r"}, "In the set 'data': minority must be one of the classes 'p', 'q'"),
        ({"repeats": 0}, "repeats must be"),
    ],
)
def test_bad_input_is_named_before_anything_is_written(sets, tmp_path, options, message):
    with pytest.raises(cl.CoreLearnError, match=message):
        imbalance.study("y", sets["far"], out=tmp_path / "study", **SMALL | options)
    assert not any(tmp_path.iterdir())
