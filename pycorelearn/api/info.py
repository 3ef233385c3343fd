"""What the package has to offer."""

from pycorelearn import plugins
from pycorelearn._version import __version__
from pycorelearn.checks import choose
from pycorelearn.options.corelearn import CLASSIFICATION_ESTIMATORS, REGRESSION_ESTIMATORS

CORELEARN_VERSION = "1.57.3.1"


def infoCore(what: str = "attrEval") -> list[str]:
    """The names of the classification estimators in R's order, then any plugins; for `"attrEvalReg"`, regression's."""
    if choose("what", what, ("attrEval", "attrEvalReg")) == "attrEvalReg":
        return list(REGRESSION_ESTIMATORS)
    extra = [name for name in plugins.estimators.names() if name not in REGRESSION_ESTIMATORS]
    return list(dict.fromkeys([*CLASSIFICATION_ESTIMATORS, *extra]))


def versionCore() -> str:
    """This package's version, and that of the CORElearn whose results it reproduces."""
    return f"pycorelearn {__version__}, after CORElearn {CORELEARN_VERSION}"
