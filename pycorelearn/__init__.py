"""CORElearn's models and consolidated trees (CTC), without R or Java."""

from pycorelearn import ctc, imbalance, plugins
from pycorelearn._version import __version__ as __version__
from pycorelearn.api.attributes import attrEval, plot_ranking
from pycorelearn.api.calibration import applyCalibration, calibrate, reliabilityPlot
from pycorelearn.api.core_model import CoreModel
from pycorelearn.api.cross_validation import cvCoreModel
from pycorelearn.api.discretization import discretize
from pycorelearn.api.equal_rows import noEqualRows
from pycorelearn.api.factors import factor
from pycorelearn.api.files import load, loadRF, paramCoreIO, read_table, saveRF
from pycorelearn.api.folds import cvGen, cvGenStratified, gatherFromList
from pycorelearn.api.forest_inspection import (
    classPrototypes,
    rfAttrEval,
    rfAttrEvalClustering,
    rfClustering,
    rfOutliers,
    rfProximity,
)
from pycorelearn.api.forest_records import getCoreModel
from pycorelearn.api.forests import getRFsizes, rfOOB
from pycorelearn.api.generators import classDataGen, ordDataGen, regDataGen
from pycorelearn.api.importance import importance
from pycorelearn.api.info import infoCore, versionCore
from pycorelearn.api.intervals import applyDiscretization, intervalMidPoint
from pycorelearn.api.model_eval import modelEval
from pycorelearn.api.model_functions import destroyModels, display, explain, predict, rules
from pycorelearn.api.ord_eval import ordEval, plotOrdEval, printOrdEval
from pycorelearn.api.pictures import plot, plot_precision_recall, plot_roc
from pycorelearn.api.random_numbers import get_random_state, rnorm, runif, sample, set_random_state, set_seed
from pycorelearn.api.unsupported import getRpartModel, preparePlot
from pycorelearn.datasets import example_data
from pycorelearn.errors import CoreLearnError, CoreLearnWarning

__all__ = [
    "CoreLearnError",
    "CoreLearnWarning",
    "CoreModel",
    "applyCalibration",
    "applyDiscretization",
    "attrEval",
    "calibrate",
    "classDataGen",
    "classPrototypes",
    "ctc",
    "cvCoreModel",
    "cvGen",
    "cvGenStratified",
    "destroyModels",
    "discretize",
    "display",
    "example_data",
    "explain",
    "factor",
    "gatherFromList",
    "getCoreModel",
    "getRFsizes",
    "getRpartModel",
    "get_random_state",
    "imbalance",
    "importance",
    "infoCore",
    "intervalMidPoint",
    "load",
    "loadRF",
    "modelEval",
    "noEqualRows",
    "ordDataGen",
    "ordEval",
    "paramCoreIO",
    "plot",
    "plotOrdEval",
    "plot_precision_recall",
    "plot_ranking",
    "plot_roc",
    "plugins",
    "predict",
    "preparePlot",
    "printOrdEval",
    "read_table",
    "regDataGen",
    "reliabilityPlot",
    "rfAttrEval",
    "rfAttrEvalClustering",
    "rfClustering",
    "rfOOB",
    "rfOutliers",
    "rfProximity",
    "rnorm",
    "rules",
    "runif",
    "sample",
    "saveRF",
    "set_random_state",
    "set_seed",
    "versionCore",
]
