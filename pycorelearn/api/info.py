"""What the package has to offer."""

from pycorelearn import plugins
from pycorelearn.api.options.checks import choose
from pycorelearn.api.options.corelearn import CLASSIFICATION_ESTIMATORS, REGRESSION_ESTIMATORS


def infoCore(what: str = "attrEval") -> list[str]:
    """The names of the classification estimators in R's order, then any plugins; for `"attrEvalReg"`, regression's."""
    if choose("what", what, ("attrEval", "attrEvalReg")) == "attrEvalReg":
        return list(REGRESSION_ESTIMATORS)
    extra = [name for name in plugins.estimators.names() if name not in REGRESSION_ESTIMATORS]
    return list(dict.fromkeys([*CLASSIFICATION_ESTIMATORS, *extra]))
