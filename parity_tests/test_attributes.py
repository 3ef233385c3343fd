"""attrEval for classes: the scores, the cuts and the place in R's random stream."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from parity_tests.checks import assert_same
from parity_tests.tables import Dice, random_table, real_table
from pycorelearn.options.corelearn import CLASSIFICATION_ESTIMATORS
from pycorelearn.parity.frames import frames_for_r

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

RECORDED_SWEEP = 150
RELIEF = tuple(name for name in CLASSIFICATION_ESTIMATORS if name.startswith("Relief"))
SPOILT_BY_EMPTY_LEVELS = ("GainRatio", "GainRatioCost", "MyopicReliefF")


def ours(data, estimator, seed=1, costs=None, **options):
    cl.set_seed(seed)
    result = cl.attrEval(data.columns[-1], data, estimator, costs, outputNumericSplits=True, **options)
    return {"scores": result.attrEval.to_numpy(), "cuts": result.splitPointNum.to_numpy(), "next_draw": cl.runif(1)}


def theirs(ask_r, data, estimator, seed=1, costs=None, **options):
    table, _ = frames_for_r(data.columns[-1], data, data, regression=False)
    return ask_r("score_attributes", data=table, estimator=estimator, seed=seed, options=options, costs=costs)


def assert_same_scores(ask_r, data, estimator, **arguments):
    answer = ours(data, estimator, **arguments)
    assert_same(answer | {"cuts": answer["cuts"][1:]}, theirs(ask_r, data, estimator, **arguments))


def without_unused_levels(data):
    nominal = [name for name, column in data.items() if column.dtype == "category" and not column.cat.ordered]
    return data.assign(**{name: data[name].cat.remove_unused_categories() for name in nominal})


@pytest.mark.parametrize("estimator", CLASSIFICATION_ESTIMATORS)
@pytest.mark.parametrize("name", ["iris", "glass", "breast_cancer", "soybean"])
def test_every_estimator_on_real_data(ask_r, name, estimator):
    data, target = real_table(name)
    costs = Dice(1).costs(data[target].nunique())
    assert_same_scores(ask_r, without_unused_levels(data), estimator, costs=costs)


@pytest.mark.parametrize("estimator", ["ReliefFequalK", "ReliefFexpRank", "Relief"])
def test_many_rows_on_one_thread_and_two(ask_r, estimator):
    """Several blocks of queries, and more rows than the screen takes at a time."""
    dice, n_rows = Dice(5), 4500
    labels = (dice.units(n_rows) ** 3 * 3).astype(int)
    data = pd.DataFrame({f"x{i}": dice.bell(n_rows) + 0.1 * i * labels for i in range(5)})
    data["x1"] = data["x1"].mask(dice.units(n_rows) < 0.1)
    data["x2"] = pd.cut(data["x2"], 5, labels=list("abcde"), ordered=False).where(dice.units(n_rows) < 0.9)
    data["y"] = labels
    one, two = (ours(data, estimator, maxThreads=threads) for threads in (1, 2))
    assert one["scores"].tolist() == two["scores"].tolist()
    assert_same(one | {"cuts": one["cuts"][1:]}, theirs(ask_r, data, estimator))


def estimation_options(dice, probability):
    return dice.some(
        probability,
        ReliefIterations=(-2, -1, 5, 20, 1000),
        kNearestEqual=(0, 1, 3, 500),
        kNearestExpRank=(0, 1, 5, 20),
        quotientExpRankDistance=(0.5, 3, 100),
        numAttrProportionEqual=(0, 0.01, 0.1, 0.3),
        numAttrProportionDifferent=(0, 0.041, 0.2, 1),
        attrEvaluationInstances=(10, 25, 100),
        binaryEvaluation=[True],
        binaryEvaluateNumericAttributes=[False],
        discretizationSample=(0, 1, 2, 7),
        discretizationLookahead=(0, 1, 5),
        multiclassEvaluation=(2, 3, 4),
        minNodeWeightEst=(0.5, 1, 1.5),
    )


def avoiding_defects(estimator, options):
    """A sample of the rows can lack a level or a class."""
    unsafe = ["attrEvaluationInstances"] * (estimator in (*SPOILT_BY_EMPTY_LEVELS, "MDLsmp", "ReliefFsmp"))
    unsafe += ["ReliefIterations"] * (estimator == "MDLsmp")
    return {name: value for name, value in options.items() if name not in unsafe}


def test_random_tables_and_options(ask_r, sweep_seed):
    dice = Dice(sweep_seed)
    n_classes = dice.pick(2, 2, 3, 5)
    data = without_unused_levels(random_table(dice, dice.pick(15, 40, 100, 300), n_classes))
    estimator = dice.pick(*CLASSIFICATION_ESTIMATORS, *RELIEF * 2, "MDLsmp", "MDLsmp")
    options = avoiding_defects(estimator, estimation_options(dice, 0.25))
    if estimator in ("Relief", "ReliefKukar"):
        # CORElearn reads an unset variable if the first row that it looks at has no hit or no miss.
        data, options = pd.concat([data, data[:n_classes]]), options | {"attrEvaluationInstances": 0}
    costs = dice.costs(n_classes) if dice.chance(0.7) else None
    assert_same_scores(ask_r, data, estimator, seed=dice.below(10**6), costs=costs, **options)


@pytest.mark.parametrize("estimator", ["Relief", "ReliefKukar", "ReliefFequalK", "ReliefFbestK", "Gini"])
def test_duplicates_constants_and_a_class_of_one(ask_r, estimator):
    data, target = real_table("iris")
    data = pd.concat([data[:30], data[:30], data[50:80], data[100:101], data[80:90]], ignore_index=True)
    data.insert(0, "constant", 3.0)
    data.insert(0, "one level", pd.Series("a", index=data.index).mask(data.index % 7 == 0))
    assert data[target].value_counts().min() == 1
    assert_same_scores(ask_r, data, estimator)


def test_every_numeric_column_has_its_cut(ask_r):
    data, _ = real_table("iris")
    assert theirs(ask_r, data, "Gini")["cuts"] == pytest.approx([3.35, 2.45, 0.8])
    assert ours(data, "Gini")["cuts"] == pytest.approx([5.45, 3.35, 2.45, 0.8])


@pytest.mark.parametrize("estimator", SPOILT_BY_EMPTY_LEVELS)
def test_an_unused_level_changes_nothing(ask_r, estimator):
    data = pd.DataFrame({"x": pd.Categorical(list("ab") * 10, list("acb")), "y": list("pq") * 10})
    assert not theirs(ask_r, data, estimator)["scores"][0] > -1
    assert ours(data, estimator)["scores"] == pytest.approx([1])
    assert_same(ours(data, estimator), theirs(ask_r, without_unused_levels(data), estimator))


def with_and_without_an_unused_class():
    data, target = real_table("iris")
    return data.assign(**{target: data[target].cat.add_categories("never")}), data


@pytest.mark.parametrize(
    "estimator", ["ReliefFavgC", "ReliefFpa", "DistHellinger", "DistAUC", "DistAngle", "DistEuclid"]
)
def test_an_unused_class_does_not_spoil_the_scores(ask_r, estimator):
    padded, plain = with_and_without_an_unused_class()
    right = theirs(ask_r, plain, estimator)["scores"]
    assert not np.isclose(theirs(ask_r, padded, estimator)["scores"], right).any()
    assert ours(padded, estimator)["scores"] == pytest.approx(right, abs=1e-9)


@pytest.mark.parametrize("estimator", ["ReliefFsmp", "MDLsmp"])
def test_an_unused_class_does_not_crash_the_sampling(ask_r, estimator):
    padded, plain = with_and_without_an_unused_class()
    costs = Dice(2).costs(4)
    right = theirs(ask_r, plain, estimator, costs=costs[:3, :3])["scores"]
    assert ours(padded, estimator, costs=costs)["scores"] == pytest.approx(right, abs=1e-9)


@pytest.mark.parametrize("estimator", ["MDL", "UniformInf", "ImpurityEuclid", "ReliefFexpC", "ReliefKukar"])
def test_an_unused_class_counts_where_it_only_shapes_the_score(ask_r, estimator):
    assert_same_scores(ask_r, with_and_without_an_unused_class()[0], estimator)


def test_sampled_mdl_ignores_relief_iterations(ask_r):
    data, costs = real_table("iris")[0], Dice(3).costs(3)
    with pytest.warns(cl.CoreLearnWarning, match="ReliefIterations has no effect"):
        scores = ours(data, "MDLsmp", costs=costs, ReliefIterations=20)["scores"]
    assert scores == pytest.approx(theirs(ask_r, data, "MDLsmp", costs=costs)["scores"], abs=1e-9)


def test_infinity_is_an_error(ask_r):
    data, _ = real_table("iris")
    assert theirs(ask_r, data, "ReliefFequalK")["scores"][2] > 0.5
    data.iloc[0, 2] = np.inf
    table = data.set_axis(["a", "b", "c", "d", "y"], axis=1)
    spoilt = ask_r("score_attributes", data=table, estimator="ReliefFequalK", seed=1, options={}, costs=None)
    assert abs(spoilt["scores"][2]) < 0.01
    with pytest.raises(cl.CoreLearnError, match="infinite"):
        ours(data, "ReliefFequalK")


def test_greedy_scores_on_two_threads_are_those_of_one(ask_r):
    data, options = real_table("pima")[0], {"binaryEvaluateNumericAttributes": False}
    scores = ours(data, "MDL", maxThreads=2, **options)["scores"]
    assert scores == pytest.approx(theirs(ask_r, data, "MDL", **options)["scores"], abs=1e-9)
