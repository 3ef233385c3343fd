"""One read-only view of any fitted tree or forest, from which its text, pictures, rules and sizes are made.

The view states all that prediction does. A row starts at each root, takes the branches that `Splits` gives, and
collects the values of the leaves that it reaches. An unseen level is encoded as missing, and follows the same rule.
"""

import enum
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, read_only
from pycorelearn.trees.flat import LEAF, FlatTrees

ALL_BRANCHES = -1
BEYOND_NUMBERS = 8e307  # a cut further from 0 than this is there to part the missing values from the known ones


class SplitKind(enum.IntEnum):
    """How a node turns a known value into a branch. Branches count from 0."""

    LEAF = 0
    THRESHOLD = 1  # branch 0 if value <= cut, in double precision, else 1
    EACH_LEVEL = 2  # the level's code is the branch
    ONE_LEVEL = 3  # branch 0 if the level's code is `cut`, else 1
    LEVEL_SET = 4  # branch 0 if the level's bit is set, else 1


class Combination(enum.Enum):
    """How the trees' predictions for a row become the model's. A vote is a leaf value of one 1 among zeros."""

    MEAN = enum.auto()
    NORMALISED_SUM = enum.auto()  # the sum over the trees, divided by its own sum over the classes
    WEIGHTED_BY_NEIGHBOURS = enum.auto()  # each row weighs the trees anew, from training rows that the view lacks


class Node(NamedTuple):
    """A node as a walk meets it. `number` is its place in the arrays."""

    number: int
    parent: int  # -1 for a root
    branch: int  # which of the parent's branches leads here
    depth: int
    children: range  # empty for a leaf
    attribute: int
    cut: float
    missing_branch: int


class _ReadOnly:
    def __post_init__(self) -> None:
        vars(self).update({name: read_only(each) for name, each in vars(self).items() if isinstance(each, np.ndarray)})


@dataclass(frozen=True, eq=False, kw_only=True)
class Splits(_ReadOnly):
    """The shape and tests of the trees, in arrays by node. Only `kind` and `n_children` mean anything for a leaf.

    Each tree's nodes are consecutive, root first. A node's children follow each other, somewhere after it.
    """

    kind: Ints  # a SplitKind
    attribute: Ints  # a place among the schema's attributes
    cut: Floats
    first_child: Ints
    n_children: Ints
    missing_branch: Ints  # the branch of a row that lacks the value, or ALL_BRANCHES
    roots: Ints = field(default_factory=lambda: np.zeros(1, np.int64))  # [tree]
    # A LEVEL_SET has a bit for each level, lowest bit first, from the byte `level_start[node]` of `level_bits`.
    level_start: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    level_bits: Ints = field(default_factory=lambda: np.zeros(0, np.uint8))

    @classmethod
    def of_binary(cls, trees: FlatTrees, *, missing_both_ways: bool) -> Self:
        inner = (trees.attribute != LEAF).view(np.int8)
        kind = np.where(np.isnan(trees.threshold), np.int8(SplitKind.LEVEL_SET), np.int8(SplitKind.THRESHOLD))
        return cls(
            kind=kind * inner,
            attribute=trees.attribute,
            cut=trees.threshold,
            first_child=trees.link,
            n_children=2 * inner,
            missing_branch=np.full_like(inner, ALL_BRANCHES)
            if missing_both_ways
            else 1 - trees.missing_left.view("i1"),
            roots=trees.roots[:-1],
            level_start=trees.level_start,
            level_bits=trees.level_bits,
        )

    def children(self, node: int) -> range:
        return range(first := int(self.first_child[node]), first + int(self.n_children[node]))

    def walk(self, tree: int = 0) -> Iterator[Node]:
        """One tree's nodes: each node, and then its subtrees from the first to the last."""
        root, end = [*self.roots[tree : tree + 2].tolist(), len(self.kind)][:2]
        columns = self.first_child, self.n_children, self.attribute, self.cut, self.missing_branch
        firsts, sizes, attributes, cuts, missing = (column[root:end].tolist() for column in columns)
        waiting, no_children, new = [(root, -1, 0, 0)], range(0), tuple.__new__  # twice as fast as Node(...)
        while waiting:
            number, parent, branch, depth = waiting.pop()
            first, size = firsts[i := number - root], sizes[i]
            children = range(first, first + size) if size else no_children
            yield new(Node, (number, parent, branch, depth, children, attributes[i], cuts[i], missing[i]))
            while size:
                size -= 1
                waiting.append((first + size, number, size, depth + 1))

    def leaves(self, tree: int = 0) -> list[int]:
        """One tree's leaves, from left to right."""
        return [node.number for node in self.walk(tree) if not node.children]

    def branch_of(self, node: int, value: float) -> int:
        """The branch that an encoded value takes, or ALL_BRANCHES."""
        kind, cut = int(self.kind[node]), self.cut[node]
        if math.isnan(value):
            return int(self.missing_branch[node])
        if kind == SplitKind.LEVEL_SET:
            return int(not self.level_set(node, int(value) + 1)[-1])
        return int(
            value > cut if kind == SplitKind.THRESHOLD else value if kind == SplitKind.EACH_LEVEL else value != cut
        )

    def level_set(self, node: int, n_levels: int) -> Bools:
        """[level]: whether a LEVEL_SET sends it down branch 0."""
        return np.unpackbits(self.level_bits[self.level_start[node] :], count=n_levels, bitorder="little").view(bool)

    def leaves_per_tree(self) -> Ints:
        return np.add.reduceat(self.n_children == 0, self.roots, dtype=np.int64)

    def leaf_depths_per_tree(self) -> Ints:
        """Each tree's sum of the depths of its leaves."""
        sums = np.zeros(len(self.roots), dtype=np.int64)
        nodes, trees, depth = self.roots, np.arange(len(sums)), 0
        while len(nodes):
            sizes = self.n_children[nodes].astype(np.int64)
            sums += depth * np.bincount(trees[sizes == 0], minlength=len(sums))
            nodes = np.repeat(self.first_child[nodes] - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
            trees, depth = np.repeat(trees, sizes), depth + 1
        return sums


class Line(NamedTuple):
    """The intercept plus each coefficient times its attribute's value, kept between `lowest` and `highest`."""

    intercept: float
    attributes: Ints  # [term]
    coefficients: Floats  # [term]
    fill_in: Floats  # [term]: what a missing value counts as
    lowest: float
    highest: float


class BayesTables(NamedTuple):
    """The priors times one row of each attribute's factors, divided by their sum over the classes.

    A missing value takes row 0, a level row 1 + its code, and a number row 1 + the count of cuts that are <= it.
    """

    priors: Floats
    cuts: list[Floats]  # [attribute]
    factors: list[Floats]  # [attribute], each as [row, class]


class NeighbourModel(NamedTuple):
    """A model of the `k` among these training rows that are nearest to the new row. A `k` of 0 means all."""

    rows: Ints
    k: int
    kernel_width: float | None  # of the Gaussian curve that weighs them; None if they count the same


class NodeModels(NamedTuple):
    """For trees whose leaves predict from a row's values."""

    name: str
    parameters: Callable[[int], Line | BayesTables | NeighbourModel]  # of a node
    predict: Callable[[int, Floats], Floats]  # from a node and rows as [attribute, row], as `Model.predict`


class Blend(NamedTuple):
    """The part of an inner node's prediction that is its own. The rest comes from the branches that the row takes."""

    one_branch: Floats  # [node]: the parent's part, for a row that goes to this node alone
    all_branches: Floats  # [node]: the node's part, for a row that takes all its branches


class TopNotes(NamedTuple):
    """For a tree that explains an ensemble, whose trees were grown on from its leaves. Either may be unknown."""

    turns: Ints | None  # [node]: its place in the order in which the nodes were taken up
    agreement: Floats | None  # [node]: the share of the ensemble's trees that have kept its test; NaN for a leaf


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeView(_ReadOnly):
    """A model's trees under given prediction settings, in arrays by node."""

    splits: Splits
    weight: Floats  # of the training rows that reach the node
    value: Floats  # probabilities as [node, class], after any smoothing; in regression, a number for each node
    class_weights: Floats | None = None  # [node, class]: what the node predicts from; None in regression
    missing_share: Floats | None = None  # the node's part of a row that takes ALL_BRANCHES of its parent
    models: NodeModels | None = None  # if given, they predict, and `value` only sums up the node's training rows
    blend: Blend | None = None  # None if only leaves predict
    combination: Combination = Combination.MEAN
    notes: TopNotes | None = None

    def path(self, row: Floats, tree: int = 0) -> Iterator[tuple[Node, float]]:
        """The nodes that an encoded row reaches, in the order of `walk`, each with its share of the row."""
        shares = {int(self.splits.roots[tree]): 1.0}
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
        """The mean number of tests on the way to a leaf of the first tree: plain, and by the leaves' weights."""
        weights = (self.weight if self.class_weights is None else self.class_weights.sum(axis=1)).tolist()
        leaves, weighted = [node for node in self.splits.walk() if not node.children], 0.0
        for leaf in leaves if weights[0] else ():
            weighted += weights[leaf.number] / weights[0] * leaf.depth
        return sum(leaf.depth for leaf in leaves) / len(leaves), weighted

    def prediction_at(self, node: int, row: Floats) -> Floats:
        """What a leaf, or an inner node of a tree that blends, predicts for an encoded row."""
        return self.value[node] if self.models is None else self.models.predict(node, read_only(row[:, None]))[0]


def branch_weights(tree: FlatTrees, weights: Floats) -> tuple[Floats, Floats]:
    """[node]: its weight as CORElearn predicts by it, and its parent's. A right child gets what the left leaves."""
    inner, own, parents = tree.attribute != LEAF, weights.copy(), weights.copy()
    left = tree.link[inner]
    own[left + 1], parents[left], parents[left + 1] = weights[inner] - weights[left], weights[inner], weights[inner]
    return own, parents
