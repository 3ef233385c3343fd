"""The base of the models that are one tree."""

from abc import abstractmethod
from typing import Any, ClassVar

from pycorelearn.data.table import Schema
from pycorelearn.models.contract import Model
from pycorelearn.trees.rules import tree_text
from pycorelearn.trees.view import TreeView


class TreeModel(Model):
    """The base of a model that is one tree. Its `view` gives it text, pictures, rules and sizes.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
    >>> from pycorelearn.extending import TreeModel
    >>> isinstance(tree.fitted, TreeModel)
    True
    """

    exposed: ClassVar[tuple[str, ...]] = ("n_leaves", "n_nodes")

    @abstractmethod
    def view(self, settings: Any = None) -> TreeView: ...

    def single_tree(self, settings: Any = None) -> TreeView:
        return self.view(settings)

    @property
    def n_nodes(self) -> int:
        """The size of the tree.

        Returns
        -------
        int
            Its tests and its leaves.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).n_nodes
        5
        """
        return len(self.view().weight)

    @property
    def n_leaves(self) -> int:
        """The number of the tree's rules.

        Returns
        -------
        int
            Its leaves.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).n_leaves
        3
        """
        return int(self.view().splits.leaves_per_tree()[0])

    def summary(self) -> str:
        return "1 leaf" if (n_leaves := self.n_leaves) == 1 else f"{n_leaves:,} leaves"

    def display(self, schema: Schema, dot: bool) -> str:
        return tree_text(self.view(), schema, self.choose_classes, dot)
