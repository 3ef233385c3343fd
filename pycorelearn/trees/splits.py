"""The shape of a view's trees and the test at each node, and the walks over them."""

import enum
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, read_only
from pycorelearn.splitting.constructs import Construct, with_constructs
from pycorelearn.trees.flat import LEAF, FlatTrees

ALL_BRANCHES = -1
BEYOND_NUMBERS = 8e307  # a cut further from 0 than this is there to part the missing values from the known ones


class SplitKind(enum.IntEnum):
    """How a node turns a known value into a branch. Branches count from 0.

    Attributes
    ----------
    LEAF
        It has no branches.
    THRESHOLD
        Branch 0 if value <= cut, in double precision, else 1.
    EACH_LEVEL
        The level's code is the branch.
    ONE_LEVEL
        Branch 0 if the level's code is `cut`, else 1.
    LEVEL_SET
        Branch 0 if the level's bit is set, else 1.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> view = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).fitted.view()
    >>> from pycorelearn.extending import SplitKind
    >>> SplitKind(view.splits.kind[0]).name
    'EACH_LEVEL'
    """

    LEAF = 0
    THRESHOLD = 1
    EACH_LEVEL = 2
    ONE_LEVEL = 3
    LEVEL_SET = 4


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


class ReadOnlyArrays:
    def __post_init__(self) -> None:
        vars(self).update({name: read_only(each) for name, each in vars(self).items() if isinstance(each, np.ndarray)})


@dataclass(frozen=True, eq=False, kw_only=True)
class Splits(ReadOnlyArrays):
    """The shape and tests of the trees, in arrays by node. Only `kind` and `n_children` mean anything for a leaf.

    Each tree's nodes are consecutive, root first. A node's children follow each other, somewhere after it.

    Parameters
    ----------
    kind : ndarray
        A `SplitKind`.
    attribute, cut : ndarray
        The place of the tested attribute among the schema's, and what it is compared with.
    first_child, n_children : ndarray
        The links. A leaf has 0 children.
    missing_branch : ndarray
        The branch of a row that lacks the value, or `ALL_BRANCHES`.
    roots : ndarray
        Each tree's first node.
    level_start, level_bits : ndarray
        A LEVEL_SET has a bit for each level, lowest bit first, from the byte `level_start[node]` of `level_bits`.
    constructs : tuple
        Computed columns, which only a THRESHOLD tests. Their places follow those of the schema's attributes.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> view = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).fitted.view()
    >>> view.splits.n_children.tolist()
    [2, 0, 2, 0, 0]
    """

    kind: Ints
    attribute: Ints
    cut: Floats
    first_child: Ints
    n_children: Ints
    missing_branch: Ints
    roots: Ints = field(default_factory=lambda: np.zeros(1, np.int64))
    level_start: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    level_bits: Ints = field(default_factory=lambda: np.zeros(0, np.uint8))
    constructs: tuple[Construct, ...] = ()

    @classmethod
    def of_binary(cls, trees: FlatTrees, *, missing_both_ways: bool, constructs: tuple[Construct, ...] = ()) -> Self:
        """The splits of the package's own store of two-way trees.

        Parameters
        ----------
        trees : FlatTrees
            The store.
        missing_both_ways : bool
            Whether a missing value takes both branches, and not the one that the store notes.
        constructs : tuple
            The computed columns that the trees test.

        Returns
        -------
        Splits
            They share the store's arrays.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=10, seed=1)
        >>> from pycorelearn.extending import Splits
        >>> len(Splits.of_binary(forest.fitted.trees, missing_both_ways=False).roots)
        10
        """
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
            constructs=constructs,
        )

    def tested_values(self, row: Floats) -> Floats:
        """All that the tests can ask of a row.

        Parameters
        ----------
        row : ndarray
            An encoded value for each attribute.

        Returns
        -------
        ndarray
            The row, followed by the values of the constructs: what `attribute` is a place in.

        Examples
        --------
        >>> import numpy as np
        >>> import pycorelearn as cl
        >>> view = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).fitted.view()
        >>> view.splits.tested_values(np.zeros(5)).shape
        (5,)
        """
        return with_constructs(row[:, None], self.constructs)[:, 0]

    def construct_at(self, node: int, n_attributes: int) -> Construct | None:
        """The computed column that an inner node tests.

        Parameters
        ----------
        node : int
            The node's number.
        n_attributes : int
            The number of the schema's attributes.

        Returns
        -------
        Construct or None
            None if the node tests one of those attributes.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> view = tree.fitted.view()
        >>> view.splits.construct_at(0, len(tree.schema.attributes)) is None
        True
        """
        place = self.attribute[node] - n_attributes
        return self.constructs[place] if place >= 0 else None

    def children(self, node: int) -> range:
        """The nodes below a node.

        Parameters
        ----------
        node : int
            The node's number.

        Returns
        -------
        range
            Their numbers, by branch; empty for a leaf.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> view = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).fitted.view()
        >>> view.splits.children(0)
        range(1, 3)
        """
        return range(first := int(self.first_child[node]), first + int(self.n_children[node]))

    def walk(self, tree: int = 0) -> Iterator[Node]:
        """Visit one tree's nodes: each node, and then its subtrees from the first to the last.

        Parameters
        ----------
        tree : int
            Which tree, counting from 0.

        Yields
        ------
        Node
            Its `number`, `parent`, `branch`, `depth`, `children`, `attribute`, `cut` and `missing_branch`.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> view = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).fitted.view()
        >>> [node.depth for node in view.splits.walk()]
        [0, 1, 1, 2, 2]
        """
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
        """One tree's leaves.

        Parameters
        ----------
        tree : int
            Which tree, counting from 0.

        Returns
        -------
        list of int
            Their numbers, from left to right.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> view = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).fitted.view()
        >>> view.splits.leaves()
        [1, 3, 4]
        """
        return [node.number for node in self.walk(tree) if not node.children]

    def branch_of(self, node: int, value: float) -> int:
        """Apply a node's test.

        Parameters
        ----------
        node : int
            The node's number.
        value : float
            An encoded value of the node's attribute; NaN if it is missing.

        Returns
        -------
        int
            The branch that it takes, or `ALL_BRANCHES`.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> view = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).fitted.view()
        >>> view.splits.branch_of(0, 1.0)
        1
        """
        kind, cut = int(self.kind[node]), self.cut[node]
        if math.isnan(value):
            return int(self.missing_branch[node])
        if kind == SplitKind.LEVEL_SET:
            return int(not self.level_set(node, int(value) + 1)[-1])
        return int(
            value > cut if kind == SplitKind.THRESHOLD else value if kind == SplitKind.EACH_LEVEL else value != cut
        )

    def level_set(self, node: int, n_levels: int) -> Bools:
        """Read the test of a LEVEL_SET node.

        Parameters
        ----------
        node : int
            The node's number.
        n_levels : int
            The number of levels of its attribute.

        Returns
        -------
        ndarray
            For each level, whether it takes branch 0.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> data = cl.example_data()
        >>> forest = cl.CoreModel("outcome ~ central_histology", data, rfNoTrees=1, seed=1)
        >>> forest.fitted.view().splits.level_set(0, 2).tolist()
        [True, False]
        """
        return np.unpackbits(self.level_bits[self.level_start[node] :], count=n_levels, bitorder="little").view(bool)

    def leaves_per_tree(self) -> Ints:
        """Count each tree's leaves.

        Returns
        -------
        ndarray
            A count for each tree.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> view = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).fitted.view()
        >>> view.splits.leaves_per_tree().tolist()
        [3]
        """
        return np.add.reduceat(self.n_children == 0, self.roots, dtype=np.int64)

    def leaf_depths_per_tree(self) -> Ints:
        """Add up the depths of each tree's leaves.

        Returns
        -------
        ndarray
            A sum for each tree.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> view = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).fitted.view()
        >>> view.splits.leaf_depths_per_tree().tolist()
        [5]
        """
        sums = np.zeros(len(self.roots), dtype=np.int64)
        nodes, trees, depth = self.roots, np.arange(len(sums)), 0
        while len(nodes):
            sizes = self.n_children[nodes].astype(np.int64)
            sums += depth * np.bincount(trees[sizes == 0], minlength=len(sums))
            nodes = np.repeat(self.first_child[nodes] - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
            trees, depth = np.repeat(trees, sizes), depth + 1
        return sums
