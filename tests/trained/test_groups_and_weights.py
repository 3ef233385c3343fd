"""What groups, given folds and row weights do to forests, `tune` and `cvCoreModel`."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn import metrics, model_selection
from sklearn.utils.validation import has_fit_parameter

import pycorelearn as cl
from pycorelearn.errors import DataError, NotSupportedError, OptionError
from pycorelearn.evaluation.folds import grouped_folds
from pycorelearn.models.forest.bags import Bags
from pycorelearn.random.r_stream import seeded_stream
from pycorelearn.sklearn import CoreForestClassifier, CoreTreeClassifier, TunedForestClassifier

GRID = {"minNodeWeight": [2, 50], "smoothingValue": [0, 1], "rfNoTrees": 20, "seed": 1}
GROWERS = [
    {},
    {"rfNoTerminals": 8},
    {"rfSampleProp": 0.5},
    {"model": "rfNear"},
    {"selectionEstimator": "ReliefFexpRank"},
]


@pytest.fixture(scope="module")
def customers():
    """Rows tell which customer they belong to, and nothing about a new one."""
    rng, who = np.random.default_rng(0), np.repeat(np.arange(150), 6)
    frame = pd.DataFrame(rng.normal(size=(150, 3))[who] + rng.normal(0, 0.01, (900, 3)), columns=list("abc"))
    return frame.assign(y=(rng.random(150) < 0.3)[who], who=[f"customer-{each}" for each in who])


def fraud(model, rows):
    return model.predict(rows, type="probability")["fraud"]


@pytest.mark.parametrize("options", GROWERS, ids=str)
def test_every_grower_heeds_weights_and_equal_ones_change_nothing(train, valid, options):
    def fit(weights):
        return cl.CoreModel("y", train.head(300), weights=weights, rfNoTrees=6, seed=1, **options)

    assert fraud(fit(np.full(300, 0.3)), valid).equals(fraud(fit(None), valid))
    model = fit(np.where(train.y.head(300) == "fraud", 10, 1))
    counts = model.fitted.leaf_counts.sum(axis=0)
    assert counts[0] / counts.sum() == pytest.approx(model.priorClassProb["fraud"], abs=0.07)
    assert model.fitted.priors[0] == pytest.approx(model.priorClassProb["fraud"], abs=0.01)


def test_bags_follow_the_weights_and_leave_out_heavy_rows_too():
    weights = np.where(np.arange(1000) < 100, 30.0, 1.0)
    weighted, plain = (Bags.draw(seeded_stream(1), 50, 1000, 0.0, None, each) for each in (weights, None))
    draws = np.array([weighted.draws(tree) for tree in range(50)])
    assert (draws.sum(axis=1) == 1000).all()
    assert draws[:, :100].sum() / draws.sum() == pytest.approx(3000 / 3900, abs=0.01)
    for tree in range(50):
        assert np.array_equal(weighted.left_out(tree), plain.left_out(tree))
        assert not draws[tree, weighted.left_out(tree)].any()


def test_a_row_may_be_drawn_more_often_than_one_entry_can_count():
    rows = pd.DataFrame({"x": np.arange(70_000) % 2, "y": np.arange(70_000) % 2})
    model = cl.CoreModel("y", rows, weights=np.append(1e7, np.ones(69_999)), rfNoTrees=1, rfSampleProp=1, seed=1)
    assert model.fitted.leaf_counts.sum() == 70_000


def test_calibration_rule_and_figures_are_by_weight(train):
    truth = train.y == "fraud"
    weights = np.where(truth, 15, 1) * np.where(train.c > 0, 3, 1)
    tuning = cl.imbalance.tune("y", train, weights=weights, scoring="average precision", **GRID | {"rfNoTrees": 40})
    model = tuning.model.with_rule(precision=0.8)
    scores = model.out_of_bag["fraud"]
    assert np.average(scores, weights=weights) == pytest.approx(np.average(truth, weights=weights), abs=0.01)
    assert tuning.auc == pytest.approx(metrics.roc_auc_score(truth, scores, sample_weight=weights), abs=1e-4)
    assert tuning.score == pytest.approx(
        metrics.average_precision_score(truth, scores, sample_weight=weights), abs=1e-4
    )
    flags = scores > model.threshold
    assert model.operating_point.precision == pytest.approx(
        metrics.precision_score(truth, flags, sample_weight=weights)
    )
    assert cl.rfOOB(model).accuracy == pytest.approx(np.average(flags == truth, weights=weights))


def test_weighted_measures_are_those_of_repeated_rows(train, valid):
    model, weights = cl.CoreModel("y", train, rfNoTrees=5, seed=1), np.arange(1500) % 4
    scores, repeated = model.predict(valid, type="probability"), np.repeat(np.arange(1500), weights)
    weighted = cl.modelEval(model, valid.y, None, scores, weights=weights)
    expected = cl.modelEval(model, valid.y.iloc[repeated], None, scores.iloc[repeated])
    numbers = {name: value for name, value in expected.items() if isinstance(value, float)}
    assert {name: weighted[name] for name in numbers} == pytest.approx(numbers)


def test_cross_validation_weighs_fits_and_measures(train):
    rows, folds = train.assign(w=np.arange(1500) % 4), [(np.arange(1000), np.arange(1000, 1500))]
    result = cl.cvCoreModel("y", rows, folds=folds, weights="w", rfNoTrees=10, seed=1, returnModel=False)
    model, test = cl.CoreModel("y", rows[:1000], weights="w", rfNoTrees=10, seed=1), rows[1000:]
    expected = metrics.brier_score_loss(test.y == "fraud", fraud(model, test), sample_weight=test.w)
    assert result.avgs["brierScore"] == pytest.approx(2 * expected)
    with pytest.raises(NotSupportedError, match="cannot take row weights"):
        cl.cvCoreModel("y", rows, "tree", weights="w")


@pytest.mark.parametrize(
    "estimate",
    [
        lambda rows, **by: metrics.roc_auc_score(
            rows.y, cl.CoreModel("y ~ a + b + c", rows, seed=1, **by).out_of_bag[True]
        ),
        lambda rows, **by: cl.imbalance.tune("y ~ a + b + c", rows, **GRID, **by).auc,
        lambda rows, **by: cl.imbalance.tune("y ~ a + b + c", rows, cv=3, **GRID, **by).auc,
        lambda rows, **by: cl.cvCoreModel("y ~ a + b + c", rows, "c45", folds=3, seed=1, **by).avgs["AUC"],
    ],
)
@pytest.mark.filterwarnings("ignore:Folds in which")
def test_groups_stop_the_leak(customers, estimate):
    assert estimate(customers) > 0.8
    assert estimate(customers, groups="who") < 0.65


def test_no_file_holds_a_groups_label(customers, tmp_path):
    import zipfile

    cl.CoreModel("y", customers, groups="who", rfNoTrees=5, seed=1).save(tmp_path / "m.pcl", training_rows=True)
    with zipfile.ZipFile(tmp_path / "m.pcl") as file:
        assert not any(b"customer-" in file.read(name) for name in file.namelist())


def test_grouped_folds_are_whole_and_stratified():
    rng = np.random.default_rng(0)
    groups, classes = pd.factorize(rng.integers(0, 300, 3000))[0], (rng.random(3000) < 0.01).astype(np.int32)
    folds = grouped_folds(seeded_stream(1), groups, classes, 5)
    assert (pd.Series(folds).groupby(groups).nunique() == 1).all()
    assert np.ptp(np.bincount(folds, classes)[1:]) <= 1
    assert np.ptp(np.bincount(folds)[1:]) <= 20


def test_a_splitter_may_leave_rows_untested(train):
    splitter = model_selection.TimeSeriesSplit(4)
    result = cl.cvCoreModel("y", train, folds=splitter, rfNoTrees=10, seed=1)
    assert (len(result.evalList["AUC"]), result.byClass["rows"].sum(), result.n_rows) == (4, 1200, 1500)
    tuning = cl.imbalance.tune("y", train, cv=splitter, scoring="logloss", **GRID)
    assert tuning.score == tuning.grid["logloss"].min()
    assert tuning.grid.equals(cl.imbalance.tune("y", train, cv=splitter.split(train), scoring="logloss", **GRID).grid)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"folds": model_selection.GroupKFold(3)}, "'groups' parameter should not be None"),
        ({"folds": [([0, 1], [1, 2])]}, "also trains on"),
        ({"folds": [([0, 1], [900])]}, "positions from 0 to 899"),
        ({"folds": []}, "no fold"),
        ({"folds": "3"}, "a scikit-learn splitter"),
        ({"folds": 151, "groups": "who"}, "only 150 groups"),
    ],
)
def test_bad_folds_are_named(customers, keywords, message):
    with pytest.raises(OptionError, match=message):
        cl.cvCoreModel("y ~ a", customers, **keywords)


def test_folds_that_cut_through_groups_draw_a_warning(customers):
    splitter = model_selection.KFold(2, shuffle=True, random_state=0)
    with pytest.warns(cl.CoreLearnWarning, match="groups that it also trains on"):
        cl.cvCoreModel("y", customers, folds=splitter, groups="who", rfNoTrees=3, seed=1)
    with pytest.raises(DataError, match="in one group"):
        cl.imbalance.tune("y ~ a", customers, groups=customers.who.mask(customers.y, "all"))


def test_scikit_learn_sees_and_routes_what_a_model_takes(customers):
    assert has_fit_parameter(TunedForestClassifier(), "sample_weight")
    assert not has_fit_parameter(CoreTreeClassifier(), "sample_weight")
    X, y, groups = customers[list("abc")], customers.y, customers.who
    with pytest.raises(NotSupportedError, match="cannot take row weights"):
        CoreTreeClassifier().fit(X, y, sample_weight=np.ones(900))
    with sklearn.config_context(enable_metadata_routing=True):
        for wanted, n_groups in [({}, 0), ({"groups": True}, 75)]:
            forest = CoreForestClassifier(rf_no_trees=3).set_fit_request(sample_weight=False, **wanted)
            result = model_selection.cross_validate(
                forest, X, y, cv=model_selection.GroupKFold(2), params={"groups": groups}, return_estimator=True
            )
            assert result["estimator"][0].model_.trained.n_groups == n_groups
