import inspect
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline

import pycorelearn as cl
from pycorelearn import imbalance
from pycorelearn import sklearn as estimators
from pycorelearn.errors import PluginError
from pycorelearn.sklearn import (
    AttrEvalSelector,
    C45Classifier,
    ConsolidatedTreeClassifier,
    CoreClassifier,
    CoreForestClassifier,
    CoreRegressor,
    CoreTreeRegressor,
    TunedForestClassifier,
)

pytestmark = pytest.mark.filterwarnings("error::pycorelearn.CoreLearnWarning")

CLASSIFIERS = [cls for cls in estimators.CoreClassifier.__subclasses__() if hasattr(cls, "_model")]
HEADLINE = [
    CoreForestClassifier(rf_no_trees=10, random_state=1),
    ConsolidatedTreeClassifier(no_samples=5),
    C45Classifier(),
    TunedForestClassifier(rf_no_trees=10, min_node_weight=[2, 10], random_state=1),
]


@pytest.fixture
def xy(mixed_table):
    """The classes are declared against their sorted order."""
    return mixed_table.drop(columns="y"), mixed_table.y.astype(pd.CategoricalDtype(["yes", "no"]))


@pytest.mark.parametrize("cls", CLASSIFIERS)
def test_the_same_seed_gives_the_same_model_as_core_model(xy, cls):
    X, y = xy
    expected = cl.CoreModel("y", X.assign(y=y), cls._model, seed=7).predict(X)
    fitted = pickle.loads(pickle.dumps(cls(random_state=7).fit(X, y)))
    assert fitted.classes_.tolist() == ["no", "yes"]
    assert fitted.feature_names_in_.tolist() == X.columns.tolist()
    np.testing.assert_array_equal(fitted.predict_proba(X), expected["prob"][["no", "yes"]])
    by_rule = cls._model == "rfAuto"  # the one model that chooses a decision rule by itself
    chosen = expected["class"] if by_rule else expected["prob"][["no", "yes"]].idxmax(axis=1)
    assert fitted.predict(X).tolist() == chosen.tolist()


def test_the_regressor_and_the_tuned_forest_are_those_of_the_functions(xy):
    X, y = xy
    number = (y == "yes") + X["count"] / 7
    expected = cl.CoreModel("y", X.assign(y=number), "regTree", seed=2, modelTypeReg=1).predict(X)
    assert CoreTreeRegressor(random_state=2, model_type_reg=1).fit(X, number).predict(X).tolist() == expected.tolist()
    tuning = imbalance.tune("y", X.assign(y=y), seed=2, rfNoTrees=10)
    tuned = TunedForestClassifier(random_state=2, rf_no_trees=10).fit(X, y)
    assert (tuned.best_params_["min_node_weight"], tuned.best_score_) == (tuning.best.minNodeWeight, tuning.auc)
    assert tuned.predict(X).tolist() == tuning.model.predict(X, type="class").tolist()
    np.testing.assert_array_equal(tuned.predict_proba(X), tuning.model.predict(X, type="prob")[["no", "yes"]])


@pytest.mark.parametrize("estimator", HEADLINE, ids=lambda estimator: type(estimator).__name__)
def test_inside_other_estimators(xy, estimator):
    X, y = xy
    search = GridSearchCV(
        make_pipeline(AttrEvalSelector("MDL"), estimator), {"attrevalselector__k": [1, 3]}, scoring="roc_auc", cv=2
    )
    calibrated = CalibratedClassifierCV(estimator, cv=2)
    sampling = make_sampling_pipeline(RandomUnderSampler(random_state=0), estimator)
    for outer in (search.set_params(error_score="raise"), calibrated, sampling):
        assert roc_auc_score(y == "yes", outer.fit(X, y).predict_proba(X)[:, 1]) > 0.8
    assert roc_auc_score(y == "yes", cross_val_predict(estimator, X, y, cv=3, method="predict_proba")[:, 1]) > 0.7


@pytest.mark.parametrize(
    "costs", [[[0, 1], [9, 0]], pd.DataFrame([[0, 9, 5], [1, 0, 5], [5, 5, 0]], *[["yes", "no", "other"]] * 2)]
)
@pytest.mark.parametrize("split_by", ["DKMcost", "Gini"])
def test_costs_apply_to_fit_and_predict(xy, costs, split_by):
    X, y = xy
    own_order, options = [[0, 9], [1, 0]], {"rfNoTrees": 5, "selectionEstimator": split_by}
    model = cl.CoreModel("y", X.assign(y=y), "rf", own_order if split_by == "DKMcost" else None, seed=1, **options)
    fitted = CoreForestClassifier(rf_no_trees=5, selection_estimator=split_by, cost_matrix=costs, random_state=1)
    expected = model.predict(X, costMatrix=own_order)
    assert fitted.fit(X, y).predict(X).tolist() == expected["class"].tolist() != model.predict(X, type="class").tolist()
    np.testing.assert_array_equal(fitted.predict_proba(X), expected["prob"][["no", "yes"]])


def test_a_declared_class_without_rows_is_not_among_the_classes(xy):
    X, y = xy[0], xy[1].cat.set_categories(["yes", "maybe", "no"])
    fitted = CoreForestClassifier(rf_no_trees=5, smoothing_type=2, cost_matrix=[[0, 50], [50, 0]]).fit(X, y)
    assert fitted.classes_.tolist() == ["no", "yes"]
    assert fitted.predict_proba(X).sum(axis=1) == pytest.approx(1)
    assert fitted.predict(X).tolist() == fitted.classes_[fitted.predict_proba(X).argmax(axis=1)].tolist()


def test_any_container_gives_the_same_model(xy):
    X, y = xy[0][["size", "count", "colour"]].rename(columns={"count": "y"}), xy[1].astype(str)
    X.index = [0] * len(X)
    expected = C45Classifier().fit(X, y).predict_proba(X)
    cells = X.to_numpy(dtype=object, na_value=None)
    for table, target in ((cells, y.to_numpy()), (cells.tolist(), list(y)), (pl.from_pandas(X), pl.Series(y))):
        np.testing.assert_array_equal(C45Classifier().fit(table, target).predict_proba(table), expected)


def test_importances_follow_the_columns_of_x(xy):
    X, y = xy[0].assign(same=1), xy[1]
    with pytest.warns(cl.CoreLearnWarning, match="single value"):
        forest = CoreForestClassifier(rf_no_trees=20, random_state=1).fit(X, y)
    assert X.columns[forest.feature_importances_.argmax()] == "size"
    assert forest.feature_importances_[-1] == 0
    assert not hasattr(C45Classifier().fit(X, y), "feature_importances_")
    assert not hasattr(CoreForestClassifier(), "feature_importances_")


def test_signatures_come_from_the_table_of_options():
    forest = inspect.signature(CoreForestClassifier).parameters
    assert (forest["rf_no_trees"].default, forest["min_node_weight"].default) == (100, 2)
    assert {"selection_estimator", "smoothing_type", "cost_matrix", "random_state", "n_jobs"} < set(forest)
    assert {"coverage", "use_mdl_correction", "weka"} < set(ConsolidatedTreeClassifier().get_params())
    assert "rf_no_trees : default 100\n    The number of trees." in CoreForestClassifier.__doc__
    assert repr(CoreForestClassifier(rf_no_trees=5)) == "CoreForestClassifier(rf_no_trees=5)"
    for wrong in ("rfNoTrees", "n_estimators", "rf_no_tree"):
        with pytest.raises(TypeError, match="Did you mean 'rf_no_trees'"):
            CoreForestClassifier(**{wrong: 5})


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"rf_no_trees": 0}, "^rf_no_trees must be"),
        ({"min_node_weight": -1, "cost_matrix": np.eye(2)}, "^min_node_weight must be"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"random_state": "1"}, "random_state"),
        ({"cost_matrix": np.eye(3)}, "cost_matrix needs"),
        ({"cost_matrix": pd.DataFrame(np.eye(2), ["a", "b"], ["a", "b"])}, "must name each of 'no', 'yes'"),
    ],
)
def test_a_bad_parameter_is_named_and_leaves_no_stale_model(xy, parameters, message):
    forest = CoreForestClassifier(rf_no_trees=2, random_state=2**32 - 1, n_jobs=-1).fit(*xy)
    with pytest.raises(cl.CoreLearnError, match=message):
        forest.set_params(**parameters).fit(*xy)
    with pytest.raises(NotFittedError):
        forest.predict(xy[0])


def test_the_selector_keeps_the_best_columns_as_they_are(xy):
    X, y = xy[0].assign(same=1.0), xy[1]
    scores = cl.attrEval("y", X.assign(y=y), "ReliefFequalK", kNearestEqual=5)
    selector = AttrEvalSelector("ReliefFequalK", k=2, k_nearest_equal=5).fit(X, y)
    assert selector.scores_.tolist() == scores.tolist()
    best = [name for name in X if name in scores.nlargest(2)]
    assert selector.get_feature_names_out().tolist() == best
    pd.testing.assert_frame_equal(selector.transform(X), X[best])
    assert selector.set_params(k=None, threshold=0.01).get_support().tolist() == (scores >= 0.01).tolist()
    assert AttrEvalSelector("Gini", k=5).fit(X, y).get_support().tolist() == [True] * 5 + [False]
    with pytest.raises(cl.CoreLearnError, match="use RReliefFexpRank"):
        AttrEvalSelector().fit(X, X["count"] / 7)


def test_the_package_loads_scikit_learn_only_when_asked():
    script = "import sys, pycorelearn; assert not {'sklearn', 'matplotlib', 'scipy.spatial'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("kind", [C45Classifier, estimators.CoreKNNClassifier, estimators.CoreTreeClassifier])
@pytest.mark.parametrize("costs", [None, [[0, 1], [1, 0]], [[0, 50], [50, 0]]])
@pytest.mark.parametrize("declared", [["b", "a"], ["b", "unseen", "a"]])
def test_a_tie_goes_to_the_first_of_classes(kind, costs, declared):
    X, y = np.repeat([[0.0], [1.0]], 5, axis=0).repeat(2, axis=0), pd.Categorical(["b", "a"] * 10, declared)
    fitted = kind(cost_matrix=costs).fit(X, y)
    assert (fitted.predict_proba(X) == 0.5).any()
    assert (fitted.predict(X) == fitted.classes_[fitted.predict_proba(X).argmax(axis=1)]).all()


def test_no_random_state_follows_numpys_seed(mixed_table):
    X, y = mixed_table.drop(columns="y"), mixed_table.y

    def after(seed):
        np.random.seed(seed)
        return CoreForestClassifier(rf_no_trees=3).fit(X, y).predict_proba(X).tolist()

    assert after(1) == after(1) != after(2)


@pytest.mark.parametrize(("dtype", "position"), [(object, 1), ("category", 0)])
def test_only_a_categorical_y_chooses_the_positive_class(dtype, position):
    y = pd.Series(["no"] * 8 + ["yes"] * 2, dtype=dtype)
    assert C45Classifier().fit(np.arange(10.0)[:, None], y).model_.trained.positive_position() == position


@pytest.mark.parametrize("base", [CoreClassifier, CoreRegressor])
def test_a_base_class_says_that_it_has_no_model(base):
    with pytest.raises(PluginError, match="is a base class"):
        base().fit([[1], [2]], [0, 1])
