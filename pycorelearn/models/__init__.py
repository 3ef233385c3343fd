"""CORElearn's models, each a short recipe over the parts below. Importing this package registers them."""

from pycorelearn.models import forest, reg_tree, tree

__all__ = ["forest", "reg_tree", "tree"]
