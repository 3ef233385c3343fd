"""What the package has to offer."""

from pycorelearn import plugins
from pycorelearn._version import __version__
from pycorelearn.checks import choose
from pycorelearn.options.corelearn import CLASSIFICATION_ESTIMATORS, REGRESSION_ESTIMATORS

CORELEARN_VERSION = "1.57.3.1"


def infoCore(what: str = "attrEval") -> list[str]:
    """List the estimators: the measures by which `attrEval` scores predictors and trees choose their splits.

    Parameters
    ----------
    what : {"attrEval", "attrEvalReg"}
        Those for classes, or those for a numeric target.

    Returns
    -------
    list of str
        The names in R's order, and then any plugins for classes.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.infoCore()[:5]
    ['ReliefFequalK', 'ReliefFexpRank', 'ReliefFbestK', 'Relief', 'InfGain']
    """
    if choose("what", what, ("attrEval", "attrEvalReg")) == "attrEvalReg":
        return list(REGRESSION_ESTIMATORS)
    extra = [name for name in plugins.estimators.names() if name not in REGRESSION_ESTIMATORS]
    return list(dict.fromkeys([*CLASSIFICATION_ESTIMATORS, *extra]))


def versionCore() -> str:
    """Name the versions, for a report.

    Returns
    -------
    str
        This package's version, and that of the CORElearn whose results it reproduces.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.versionCore().split(", ")[1]
    'after CORElearn 1.57.3.1'
    """
    return f"pycorelearn {__version__}, after CORElearn {CORELEARN_VERSION}"
