"""The models, each a short recipe over the parts below. Importing this package registers them."""

from pycorelearn.models import auto, forest, reg_tree, tree
from pycorelearn.models.c45 import models as c45
from pycorelearn.models.pctb import model as pctb

__all__ = ["auto", "c45", "forest", "pctb", "reg_tree", "tree"]
