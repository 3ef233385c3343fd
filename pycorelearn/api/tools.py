"""Cross-validation, calibration and generated data."""

from pycorelearn.api.calibration import applyCalibration, calibrate, reliabilityPlot
from pycorelearn.api.cross_validation import cvCoreModel
from pycorelearn.api.equal_rows import noEqualRows
from pycorelearn.api.folds import cvGen, cvGenStratified, gatherFromList
from pycorelearn.api.generators import classDataGen, ordDataGen, regDataGen
from pycorelearn.api.unsupported import ordEval, plotOrdEval, printOrdEval

__all__ = [
    "applyCalibration",
    "calibrate",
    "classDataGen",
    "cvCoreModel",
    "cvGen",
    "cvGenStratified",
    "gatherFromList",
    "noEqualRows",
    "ordDataGen",
    "ordEval",
    "plotOrdEval",
    "printOrdEval",
    "regDataGen",
    "reliabilityPlot",
]
