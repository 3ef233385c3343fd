"""All that the author of a plugin needs: the decorators, the base of a model, and a check of each kind of plugin."""

from pycorelearn.binding import FromOption
from pycorelearn.data.encode import ColumnRules
from pycorelearn.data.table import Attribute, Schema, Table
from pycorelearn.errors import require_intact
from pycorelearn.estimators.counts import ScoreContext
from pycorelearn.extending.checks import check_estimator, check_model, check_sampler, check_smoother
from pycorelearn.models.contract import Model
from pycorelearn.models.single_tree import TreeModel
from pycorelearn.models.training import Training
from pycorelearn.plugins import estimator, model, sampler, smoother
from pycorelearn.trees.node_models import Line, NodeModels
from pycorelearn.trees.splits import ALL_BRANCHES, SplitKind, Splits
from pycorelearn.trees.view import Combination, TreeView

__all__ = [
    "ALL_BRANCHES",
    "Attribute",
    "ColumnRules",
    "Combination",
    "FromOption",
    "Line",
    "Model",
    "NodeModels",
    "Schema",
    "ScoreContext",
    "SplitKind",
    "Splits",
    "Table",
    "Training",
    "TreeModel",
    "TreeView",
    "check_estimator",
    "check_model",
    "check_sampler",
    "check_smoother",
    "estimator",
    "model",
    "require_intact",
    "sampler",
    "smoother",
]
