"""CORElearn's models and consolidated trees (CTC), without R or Java."""

from pycorelearn import ctc, plugins
from pycorelearn.api.attributes import *  # noqa: F403
from pycorelearn.api.core_model import CoreModel, destroyModels, display, predict
from pycorelearn.api.files import *  # noqa: F403
from pycorelearn.api.forest_inspection import *  # noqa: F403
from pycorelearn.api.forests import getRFsizes, rfOOB
from pycorelearn.api.info import infoCore
from pycorelearn.api.model_eval import modelEval
from pycorelearn.api.pictures import *  # noqa: F403
from pycorelearn.api.random_numbers import rnorm, runif, sample, set_seed
from pycorelearn.api.tools import *  # noqa: F403
from pycorelearn.api.trees import *  # noqa: F403
from pycorelearn.api.weka_trees import *  # noqa: F403
from pycorelearn.datasets import example_data
from pycorelearn.errors import CoreLearnError, CoreLearnWarning

__version__ = "0.1.0"

__all__ = [
    "CoreLearnError",
    "CoreLearnWarning",
    "CoreModel",
    "ctc",
    "destroyModels",
    "display",
    "example_data",
    "getRFsizes",
    "infoCore",
    "modelEval",
    "plugins",
    "predict",
    "rfOOB",
    "rnorm",
    "runif",
    "sample",
    "set_seed",
]
