"""Finding a regression estimator by its name, and the settings that it ignores."""

import dataclasses

from pycorelearn import plugins
from pycorelearn.errors import OptionError
from pycorelearn.estimators.regression.sample import RegressionEstimator
from pycorelearn.estimators.regression.settings import LeafSettings, RegressionScoring

_FIELDS = {field.name for each in (RegressionScoring, LeafSettings) for field in dataclasses.fields(each)} - {"leaves"}
_SHARED_FIELDS = {"n_evaluation_rows", "binary_evaluation", "binary_numeric", "threads"}


def estimator_named(name: str) -> type[RegressionEstimator]:
    entry = plugins.estimators.get(name)
    if not (isinstance(entry, type) and issubclass(entry, RegressionEstimator)):
        raise OptionError(
            f"The estimator {name!r} is for classification. For regression, use one of infoCore('attrEvalReg'), "
            f"such as 'RReliefFexpRank' or 'MSEofMean'."
        )
    return entry


def idle_fields(name: str, settings: RegressionScoring) -> set[str]:
    """The settings that make no difference to this estimator's scores."""
    used = _SHARED_FIELDS | estimator_named(name).used_fields(settings)
    return _FIELDS - used - ({"n_sampled_cuts"} if settings.binary_evaluation else set())
