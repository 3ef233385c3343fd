"""scikit-learn's own checks, on every estimator."""

import inspect

import pytest
from sklearn.utils import estimator_checks

from pycorelearn import plugins
from pycorelearn import sklearn as estimators
from pycorelearn.sklearn import AttrEvalSelector, TunedForestClassifier

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

CLASSES = [getattr(estimators, name) for name in estimators.__all__ if name not in ("CoreClassifier", "CoreRegressor")]
SMALL = {"rf_no_trees": 10, "no_samples": 5}
# As with scikit-learn's own forests.
NOT_AS_REPEATS = {
    f"check_sample_weight_equivalence_on_{kind}_data": "a bootstrap of repeated rows is another random sample"
    for kind in ("dense", "sparse")
}
NOT_AS_REPEATS_IN_WEKA = dict.fromkeys(NOT_AS_REPEATS, "Weka's quotas and thresholds count rows, whatever they weigh")


def small(cls):
    options = {name: value for name, value in SMALL.items() if name in inspect.signature(cls).parameters}
    return cls(
        **options, **({"min_node_weight": (1, 5), "smoothing_value": (0, 1)} if cls is TunedForestClassifier else {})
    )


@pytest.mark.parametrize("estimator", [*map(small, CLASSES), AttrEvalSelector("MSEofMean", k=2)], ids=repr)
def test_scikit_learns_checks(estimator):
    expected = NOT_AS_REPEATS if hasattr(estimator, "rf_no_trees") else {}
    expected = NOT_AS_REPEATS_IN_WEKA if hasattr(estimator, "weka") else expected
    results = estimator_checks.check_estimator(estimator, expected_failed_checks=expected, on_fail=None, on_skip=None)
    assert len(results) > 40
    assert {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"} == {}
    estimator_checks.check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_set_output_transform_polars,
    ],
)
def test_the_selectors_output(check):
    check("AttrEvalSelector", AttrEvalSelector(k=2))


def test_every_built_in_model_has_a_class():
    built_in = {name for name in plugins.models.names() if plugins.is_built_in(plugins.models.get(name))}
    assert {getattr(cls, "_model", "rf") for cls in CLASSES} == built_in
