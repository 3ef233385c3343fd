"""ordEval, its text and its files."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from parity_tests.checks import assert_same
from parity_tests.tables import Dice
from pycorelearn.estimators.ordinal.chance import DEVIATION, EXPECTED, P_VALUE
from pycorelearn.io.ord_eval_files import read_profiles

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

RECORDED_SWEEP = 40
N = "ordEvalNoRandomNormalizers"


def survey(dice, n_rows, n_columns, missing=True):
    """Ordered answers of several types that bear on a rating, with gaps and unused levels."""
    mood, columns = dice.bell(n_rows), {}
    for i in range(n_columns):
        n_values = dice.pick(2, 3, 4, 5, 5, 7, 11)
        codes = _cut(mood * dice.pick(0, 1, -1, 3) + dice.bell(n_rows), n_values)
        gaps = dice.units(n_rows) < (dice.pick(0, 0, 0.05, 0.4) if missing else 0)
        gaps[[codes.argmin(), codes.argmax()]] = False
        columns[f"x{i}"] = _column(dice, codes, n_values).mask(gaps)
    n_classes = dice.pick(2, 3, 5, 8)
    return pd.DataFrame(columns | {"y": _column(dice, _cut(mood, n_classes), n_classes)})


def _cut(signal, n_values):
    return np.minimum(((signal - signal.min()) / np.ptp(signal) * n_values).astype(int), n_values - 1)


def _column(dice, codes, n_values):
    kind = dice.pick("factor", "ordered", "whole", "fraction")
    if kind in ("whole", "fraction"):
        return pd.Series(codes + 1.0 if kind == "whole" else codes**2 / 4 - 1)
    levels = [f"v{20 - i}" for i in range(n_values + dice.pick(0, 0, 1))]
    return pd.Series(pd.Categorical.from_codes(codes, levels, ordered=kind == "ordered"))


def mirrored(data):
    return data.apply(lambda x: x.cat.reorder_categories(x.cat.categories[::-1]) if x.dtype == "category" else -x)


def statistics(answer, field):
    return answer["numbers"][field].reshape(-1, 9)


def assert_same_result(ask_r, data, seed=1, **options):
    """R's numbers, with the three statistics that differ on purpose put right."""
    answer = ask_r("ord_eval", data=data, seed=seed, options=options)
    cl.set_seed(seed)
    result = cl.ordEval("y ~ .", data, **options)
    theirs = {name: numbers.copy() for name, numbers in answer["numbers"].items()}
    for name in (name for name in theirs if name.startswith("rnd")):
        lines, n = theirs[name].reshape(-1, 9), options.get(N, 0)
        lines[lines[:, P_VALUE] == 0, P_VALUE] = 1 / (n + 1) if n else np.nan
        lines[np.isnan(lines[:, DEVIATION]) & ~np.isnan(lines[:, 0]), DEVIATION] = 0
    # The expected score downwards is the one upwards in the table's mirror image, which R gets right.
    sampling = {name: value for name, value in options.items() if name == "attrEvaluationInstances"}
    mirror = statistics(ask_r("ord_eval", data=mirrored(data), seed=seed, options=sampling), "rndReinfPosAV")
    expected = theirs["rndReinfNegAV"].reshape(result["noAttr"], -1, 9)[..., EXPECTED]
    for own, other, values in zip(expected, mirror[:, EXPECTED].reshape(expected.shape), answer["values"], strict=True):
        own[: len(values)] = other[: len(values)][::-1]
    ours = {name: np.ravel(result[name]) for name in theirs if name != "next_draw"} | {"next_draw": cl.runif(1)}
    assert_same(ours, theirs)
    assert [[str(value) for value in each] for each in result["valueNames"]] == [list(v) for v in answer["values"]]
    return result, answer


@pytest.mark.parametrize("variant", ["allNear", "attrDist1", "classDist1"])
def test_generated_data(ask_r, variant):
    data = cl.ordDataGen(300, seed=1).rename(columns={"class": "y"})
    result, answer = assert_same_result(ask_r, data, variant=variant, **{N: 40})
    assert list(result) == [*answer["fields"], "target", "byValue"]
    for name, (*first, last) in answer["shapes"].items():
        assert result[name].shape == (np.prod(first), last)


def test_random_tables_and_options(ask_r, sweep_seed):
    dice = Dice(sweep_seed)
    data = survey(dice, dice.pick(8, 25, 60, 150, 400), dice.pick(1, 2, 3, 5, 9))
    options = {"variant": dice.pick("allNear", "attrDist1", "classDist1"), N: dice.pick(0, 1, 2, 3, 10, 20, 41)}
    options |= dice.some(
        0.3,
        ordEvalBootstrapNormalize=[True],
        ordEvalNormalizingPercentile=(0.001, 0.05, 0.25, 0.499),
        kNearestEqual=(0, 1, 3, 30),
        kNearestExpRank=(0, 1, 5, 20),
        quotientExpRankDistance=(0.5, 3, 100),
        ReliefIterations=(-2, -1, 20),
        attrEvaluationInstances=(6, 50),
    )
    assert_same_result(ask_r, data, dice.below(10**6), **options)


@pytest.fixture
def plain():
    return cl.ordDataGen(100, seed=2).rename(columns={"class": "y"})[["Pweak", "Pstrong", "Bstrong", "y"]]


def test_no_p_value_is_zero(ask_r, plain):
    result, answer = assert_same_result(ask_r, plain)
    assert (statistics(answer, "rndReinfPosAV")[:, P_VALUE] == 0).all()
    assert result["rndReinfPosAV"]["p-value"].isna().all()
    result, answer = assert_same_result(ask_r, plain, **{N: 20})
    assert statistics(answer, "rndReinfPosAttr")[1, P_VALUE] == 0
    assert result["rndReinfPosAttr"].loc["Pstrong", "p-value"] == 1 / 21


def test_the_expected_score_is_a_probability(ask_r, plain):
    result, answer = assert_same_result(ask_r, plain)
    theirs = statistics(answer, "rndReinfNegAV")[:, EXPECTED].reshape(3, 5)
    assert (theirs[:, 0] == 0).all()
    value, rating = plain["Pstrong"].astype(int).to_numpy(), plain["y"].astype(int).to_numpy()
    by_counting = [(rating[value == v, None] < rating[value > v]).mean() for v in range(1, 5)]
    assert result["rndReinfNegAV"].loc["Pstrong", "exp"].tolist() == pytest.approx([*by_counting, 0])
    assert np.abs(theirs[1, :4] - by_counting).max() > 0.5


def test_equal_normalizers_have_no_deviation(ask_r):
    """Wherever the one 2 lands, the other rows have the same score."""
    data = pd.DataFrame({"x": [1.0] * 9 + [2.0], "z": np.arange(10.0), "y": [1.0, 2] * 5})
    answers = [assert_same_result(ask_r, data, **{N: n}) for n in range(3, 9)]
    assert any(np.isnan(statistics(answer, "rndAnchorAV")[0, DEVIATION]) for _, answer in answers)
    assert all(result["rndAnchorAV"]["stdDev"].iloc[0] < 1e-7 for result, _ in answers)


def test_weights_count(ask_r, plain):
    """A weight of 2 is the same as having the column twice, but for rounding, which quarters do not have."""
    unweighted = ask_r("ord_eval", data=plain, seed=1, options={})["numbers"]
    assert_same(ask_r("ord_eval", data=plain, seed=1, options={"attrWeights": "3 2 1 1"})["numbers"], unweighted)
    twice = ask_r("ord_eval", data=plain.assign(again=plain["Pweak"]), seed=1, options={})["numbers"]
    ours = cl.ordEval("y", plain, attrWeights="3 2 1 1")["reinfPosAV"].to_numpy().ravel()
    assert ours == pytest.approx(twice["reinfPosAV"][:15], abs=1e-9)
    assert ours != pytest.approx(unweighted["reinfPosAV"], abs=1e-3)


@pytest.mark.parametrize("percentile", [0, 0.5])
def test_a_percentile_that_r_replaces_is_refused(ask_r, plain, percentile):
    given, default = ({N: 41, "ordEvalNormalizingPercentile": each} for each in (percentile, 0.025))
    assert_same(*(ask_r("ord_eval", data=plain, seed=1, options=each)["numbers"] for each in (given, default)))
    with pytest.raises(cl.CoreLearnError, match="above 0 and below"):
        cl.ordEval("y", plain, **given)


def test_a_constant_column_is_left_out(ask_r, plain):
    assert "dimnames" in ask_r("ord_eval_error", data=plain.assign(same=1.0), target="y")[0]
    with pytest.warns(cl.CoreLearnWarning, match="single value are left out: 'same'"):
        assert cl.ordEval("y", plain.assign(same=1.0))["byValue"].equals(cl.ordEval("y", plain)["byValue"])


def test_a_name_may_have_spaces(ask_r, plain):
    data = plain.rename(columns={"Pweak": "value for money", "y": "our rating"})
    assert "unexpected" in ask_r("ord_eval_error", data=data, target="our rating")[0]
    result = cl.ordEval("our rating", data)
    assert result["formula"] == "`our rating` ~ `value for money` + Pstrong + Bstrong"
    assert np.array_equal(cl.ordEval(result["formula"], data)["anchorAV"], cl.ordEval("y", plain)["anchorAV"])


def test_a_constant_target_is_refused(ask_r, plain):
    answer = ask_r("ord_eval", data=plain.assign(y=3.0), seed=1, options={})
    assert (answer["numbers"]["anchorAttr"] == 1).all()
    with pytest.raises(cl.CoreLearnError, match="'y' has a single value"):
        cl.ordEval("y", plain.assign(y=3.0))


def test_a_gap_in_a_scale_is_closed_but_values_keep_their_names(ask_r, plain):
    data = plain.assign(Pweak=plain["Pweak"].astype(float).replace(2, 1))
    with pytest.warns(cl.CoreLearnWarning, match="'Pweak' has only the values 1, 3, 4"):
        result, answer = assert_same_result(ask_r, data)
    assert result["byValue"]["Down"].to_dict()["Pweak", 3] == answer["numbers"]["reinfPosAV"][1]


def test_files_and_text(ask_r, plain, tmp_path, capsys):
    theirs = ask_r("ord_eval_texts", data=plain, seed=1, options={N: 20})
    cl.printOrdEval(cl.ordEval("y", plain, tmp_path / "a", tmp_path / "b", seed=1, **{N: 20}))
    assert (tmp_path / "a").read_text().splitlines() == list(theirs["file"])
    for ours, line in zip((tmp_path / "b").read_text().splitlines(), theirs["rndFile"], strict=True):
        pairs = enumerate(zip(ours.split(","), line.split(","), strict=True), start=-1)
        differing = {(i, a.strip(), b.strip()) for i, (a, b) in pairs if a != b and i != 9 + EXPECTED}
        assert differing <= {(9 * score + P_VALUE, "0.0476", "0.0000") for score in range(3)}
    for ours, line in zip(capsys.readouterr().out.splitlines(), theirs["printed"], strict=True):
        assert {pair for pair in zip(ours.split()[:-1], line.split(), strict=True) if len(set(pair)) > 1} <= {
            ("0.0476", "0.0000")
        }


def test_files_of_attributes_with_different_values_are_read(ask_r, plain, tmp_path):
    data = plain.assign(Pweak=pd.Categorical(np.where(plain["Pweak"].astype(int) > 2, "yes", "no, never")))
    theirs = ask_r("ord_eval_texts", data=data, seed=1, options={N: 5})
    assert list(theirs["drawn"]) != ["Pweak", "Pstrong", "Bstrong"]
    assert sum("NA" in line for line in theirs["printed"]) == 3
    for name in ("file", "rndFile"):
        (tmp_path / name).write_text("\n".join(theirs[name]))
    profiles = read_profiles(tmp_path / "file", tmp_path / "rndFile")
    assert [each.name for each in profiles] == ["Pweak", "Pstrong", "Bstrong"]
    assert profiles[0].values == ["no, never", "yes"]


def test_r_reads_the_labels_in_our_file(ask_r, plain, tmp_path):
    labels = ["don't", 'a "b"', "no, #1", "#2", "5"]
    cl.ordEval("y ~ Pweak", plain.assign(Pweak=cl.factor(plain["Pweak"], labels=labels)), tmp_path / "a")
    assert list(ask_r("ord_eval_labels", text=(tmp_path / "a").read_text())) == ["Pweak", *labels]
