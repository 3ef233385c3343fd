"""One read-only view of any fitted tree or forest, from which its text, pictures, rules and sizes are made.

The view states all that prediction does. A row starts at each root, takes the branches that `Splits` gives, and
collects the values of the leaves that it reaches. An unseen level is encoded as missing, and follows the same rule.
"""

import enum
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pycorelearn._jit import Floats, Ints, read_only
from pycorelearn.trees.flat import LEAF, FlatTrees
from pycorelearn.trees.node_models import NodeModels
from pycorelearn.trees.splits import ALL_BRANCHES, Node, ReadOnlyArrays, Splits


class Combination(enum.Enum):
    """How the trees' predictions for a row become the model's. A vote is a leaf value of one 1 among zeros.

    Attributes
    ----------
    MEAN
        Their mean.
    NORMALISED_SUM
        Their sum, divided by its own sum over the classes.
    WEIGHTED_BY_NEIGHBOURS
        Each row weighs the trees anew, from training rows that the view lacks.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> view = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).fitted.view()
    >>> view.combination.name
    'MEAN'
    """

    MEAN = enum.auto()
    NORMALISED_SUM = enum.auto()
    WEIGHTED_BY_NEIGHBOURS = enum.auto()


class Blend(NamedTuple):
    """The part of an inner node's prediction that is its own. The rest comes from the branches that the row takes."""

    one_branch: Floats  # [node]: the parent's part, for a row that goes to this node alone
    all_branches: Floats  # [node]: the node's part, for a row that takes all its branches


class TopNotes(NamedTuple):
    """For a tree that explains an ensemble, whose trees were grown on from its leaves. Either may be unknown."""

    turns: Ints | None  # [node]: its place in the order in which the nodes were taken up
    agreement: Floats | None  # [node]: the share of the ensemble's trees that have kept its test; NaN for a leaf


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeView(ReadOnlyArrays):
    """A model's trees under given prediction settings, in read-only arrays by node.

    Parameters
    ----------
    splits : Splits
        The shape and the tests.
    weight : ndarray
        Of the training rows that reach the node.
    value : ndarray
        Probabilities as [node, class], after any smoothing; in regression, a number for each node.
    class_weights : ndarray, optional
        What the node predicts from, as [node, class]; None in regression.
    missing_share : ndarray, optional
        The node's part of a row that takes `ALL_BRANCHES` of its parent.
    models : NodeModels, optional
        If given, they predict, and `value` only sums up the node's training rows.
    blend : Blend, optional
        The part that inner nodes have in a prediction; None if only leaves predict.
    combination : Combination
        How several trees' predictions are joined.
    notes : TopNotes, optional
        For a tree that explains an ensemble: the order in which it grew, and how far the ensemble's trees agree.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> view = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).fitted.view()
    >>> view.class_weights[0].tolist()
    [571.0, 3457.0]
    """

    splits: Splits
    weight: Floats
    value: Floats
    class_weights: Floats | None = None
    missing_share: Floats | None = None
    models: NodeModels | None = None
    blend: Blend | None = None
    combination: Combination = Combination.MEAN
    notes: TopNotes | None = None

    def path(self, row: Floats, tree: int = 0) -> Iterator[tuple[Node, float]]:
        """Follow a row down one tree.

        Parameters
        ----------
        row : ndarray
            An encoded value for each attribute.
        tree : int
            Which tree, counting from 0.

        Yields
        ------
        tuple of Node and float
            Each node that the row reaches, in the order of `walk`, with its share of the row.

        Examples
        --------
        >>> import numpy as np
        >>> import pycorelearn as cl
        >>> view = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).fitted.view()
        >>> [(node.number, share) for node, share in view.path(np.zeros(5))]
        [(0, 1.0), (1, 1.0)]
        """
        shares, row = {int(self.splits.roots[tree]): 1.0}, self.splits.tested_values(row)
        for node in self.splits.walk(tree):
            if not (share := shares.get(node.number)):
                continue
            yield node, share
            if not node.children:
                continue
            if (branch := self.splits.branch_of(node.number, row[node.attribute])) != ALL_BRANCHES:
                shares[node.children[branch]] = share
            elif self.missing_share is not None:
                shares |= {child: share * self.missing_share[child] for child in node.children}

    def explanation_lengths(self) -> tuple[float, float]:
        """The mean number of tests on the way to a leaf of the first tree.

        Returns
        -------
        tuple of float
            The plain mean, and the mean by the leaves' weights.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> view = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).fitted.view()
        >>> [round(length, 2) for length in view.explanation_lengths()]
        [1.67, 1.11]
        """
        weights = (self.weight if self.class_weights is None else self.class_weights.sum(axis=1)).tolist()
        leaves, weighted = [node for node in self.splits.walk() if not node.children], 0.0
        for leaf in leaves if weights[0] else ():
            weighted += weights[leaf.number] / weights[0] * leaf.depth
        return sum(leaf.depth for leaf in leaves) / len(leaves), weighted

    def prediction_at(self, node: int, row: Floats) -> Floats:
        """What a leaf, or an inner node of a tree that blends, predicts for a row.

        Parameters
        ----------
        node : int
            The node's number.
        row : ndarray
            An encoded value for each attribute.

        Returns
        -------
        ndarray
            The probabilities, or a number in regression.

        Examples
        --------
        >>> import numpy as np
        >>> import pycorelearn as cl
        >>> view = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).fitted.view()
        >>> view.prediction_at(view.splits.leaves()[0], np.zeros(5)).round(2).tolist()
        [0.11, 0.89]
        """
        return self.value[node] if self.models is None else self.models.predict(node, read_only(row[:, None]))[0]


def branch_weights(tree: FlatTrees, weights: Floats) -> tuple[Floats, Floats]:
    """[node]: its weight as CORElearn predicts by it, and its parent's. A right child gets what the left leaves."""
    inner, own, parents = tree.attribute != LEAF, weights.copy(), weights.copy()
    left = tree.link[inner]
    own[left + 1], parents[left], parents[left + 1] = weights[inner] - weights[left], weights[inner], weights[inner]
    return own, parents
