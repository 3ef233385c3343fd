"""The text in which R's saveRF keeps a forest's trees: one nested R expression, which is never evaluated here.

R numbers the nominal and the numeric attributes apart, each from 1. Here the nominal ones come first.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, NoReturn, Self

import numpy as np

from pycorelearn._jit import Ints
from pycorelearn.errors import DataError, NotSupportedError
from pycorelearn.models.forest.ensemble import Ensemble
from pycorelearn.models.training import Training
from pycorelearn.trees.flat import LEAF, FlatTrees, read_only_trees

MISSING_SIDE = {True: "left", False: "right"}
_SET_BITS = [[bit for bit in range(8) if byte >> bit & 1] for byte in range(256)]


def _pattern(template: str) -> re.Pattern[str]:
    """A space stands for any white space, `#` for a count, `##` for a list of them, and `%` for a number."""
    pattern = re.sub(r"([(),=])", r" \\\1 ", template).replace("##", r"([0-9.e+,\s]*+)")
    pattern = pattern.replace("#", "([0-9]{1,9})").replace("%", r"([\w.+-]{1,40})").replace("SIDE", "(left|right)")
    return re.compile(re.sub(" +", r"\\s*+", f" {pattern}"), re.ASCII)


_HEADER = _pattern(
    'list(modelType="randomForest", rfNoTrees=#, noClasses=#, noAttr=#, noNumeric=#, noDiscrete=#, '
    "discNoValues=c(##), trees=list("
)
_TREE = _pattern("list(treeIdx=#, structure=list(")
_LEAF = _pattern('nodeId="leaf", classify=c(##), weight=%)')
_NUMERIC = _pattern('nodeId="numericSplit", attr=#, split=%, NAdefault="SIDE", leftTree=list(')
_NOMINAL = _pattern('nodeId="discreteSplit", attr=#, leftValues=c(##), NAdefault="SIDE", leftTree=list(')
_RIGHT, _CLOSE, _COMMA = _pattern(", rightTree=list("), _pattern(")"), _pattern(",")
_END = re.compile(r"\s*+\)\s*+\)\s*+\Z")


@dataclass(frozen=True, eq=False)
class ForestFromR(Ensemble):
    """A forest from loadRF. It predicts like any other, but has no training rows."""

    @classmethod
    def fit(cls, training: Training, settings: object) -> NoReturn:
        raise NotSupportedError("This kind of forest only comes from loadRF; fit the model 'rf'.")


class Sizes(NamedTuple):
    n_classes: int
    n_levels: tuple[int, ...]  # of each nominal attribute
    n_numeric: int


class ListedTree(NamedTuple):
    """One tree of a forest in lists, which Python reads many times faster than arrays. See `FlatTrees`."""

    attribute: list[int]
    left: list[int]  # the left child, counted from this tree's root
    threshold: list[float]
    missing_left: list[bool]
    level_start: list[int]
    level_bits: memoryview
    leaf_counts: dict[int, list[int]]  # by node

    @classmethod
    def of(cls, forest: Ensemble, tree: int) -> Self:
        trees = forest.trees
        own = slice(*trees.roots[tree : tree + 2].tolist())
        attribute, link = trees.attribute[own], trees.link[own]
        leaves = (attribute == LEAF).nonzero()[0]
        counts = dict(zip(leaves.tolist(), forest.leaf_counts[link[leaves]].tolist(), strict=True))
        columns = attribute, link - own.start, trees.threshold[own], trees.missing_left[own], trees.level_start[own]
        return cls._make([*(column.tolist() for column in columns), trees.level_bits.data, counts])

    def left_values(self, node: int, n_levels: int) -> list[int]:
        """The levels that go left, counted from 1."""
        start = self.level_start[node]
        by_byte = zip(range(1, n_levels + 1, 8), self.level_bits[start:], strict=False)
        return [first + bit for first, byte in by_byte for bit in _SET_BITS[byte] if first + bit <= n_levels]


def forest_text(forest: Ensemble, sizes: Sizes) -> Iterator[str]:
    """The file, tree by tree. Thresholds get all their digits, which R's reader accepts."""
    n_nominal = len(sizes.n_levels)
    yield (
        f'list(modelType="randomForest", rfNoTrees={forest.n_trees}, noClasses={sizes.n_classes}, '
        f"noAttr={n_nominal + sizes.n_numeric}, noNumeric={sizes.n_numeric}, noDiscrete={n_nominal}, "
        f"discNoValues=c({_joined(sizes.n_levels)}),\n   trees=list(\n"
    )
    for tree in range(forest.n_trees):
        nodes = "".join(_tree_text(ListedTree.of(forest, tree), sizes.n_levels))
        yield (",\n" if tree else "") + f"     list(treeIdx={tree}, structure=list({nodes}))"
    yield ")\n)\n"


def _tree_text(tree: ListedTree, n_levels: tuple[int, ...]) -> Iterator[str]:
    pending: list[int | str] = [0]
    while pending:
        if isinstance(node := pending.pop(), str):
            yield node
        elif (attribute := tree.attribute[node]) == LEAF:
            yield f'nodeId="leaf", classify=c({_joined(counts := tree.leaf_counts[node])}), weight={sum(counts)}'
        else:
            if attribute < len(n_levels):
                levels = _joined(tree.left_values(node, n_levels[attribute]))
                test = f'"discreteSplit", attr={attribute + 1}, leftValues=c({levels})'
            else:
                test = f'"numericSplit", attr={attribute - len(n_levels) + 1}, split={tree.threshold[node]!r}'
            yield f'nodeId={test}, NAdefault="{MISSING_SIDE[tree.missing_left[node]]}",\n       leftTree=list('
            pending += ")", tree.left[node] + 1, "),\n       rightTree=list(", tree.left[node]


def _joined(numbers: list[int] | tuple[int, ...]) -> str:
    return ",".join(map(str, numbers))


class ForestReader:
    """Reads the header at once, so that `sizes` can be compared with the attributes' names before any tree is read."""

    def __init__(self, text: str) -> None:
        self._text, self._position = text, 0
        if (header := self._accept(_HEADER)) is None:
            raise DataError("This is not a forest that saveRF wrote. For a model that pycorelearn saved, use load.")
        self._n_trees, n_classes, n_attributes, n_numeric, n_nominal = map(int, header[:5])
        self.sizes = Sizes(n_classes, tuple(self._counts(header[5])), n_numeric)
        if not (self._n_trees and n_classes and n_nominal == len(self.sizes.n_levels) == n_attributes - n_numeric):
            self._fail("sizes that agree")
        self._nodes: list[tuple[int, int, float, bool, int]] = []  # in the order of the fields of FlatTrees
        self._level_bits = bytearray()
        self._leaf_counts: list[list[int]] = []

    def trees(self) -> tuple[FlatTrees, Ints]:
        """The trees, and the class counts of their leaves."""
        roots = [0]
        for tree in range(self._n_trees):
            if tree:
                self._expect(_COMMA, "another tree")
            if int(self._expect(_TREE, "another tree")[0]) != tree:
                self._fail(f"tree {tree}")
            self._read_tree()
            self._expect(_CLOSE, "the end of a tree")
            roots.append(len(self._nodes))
        self._expect(_END, "the end of the forest")
        columns = map(np.array, zip(*self._nodes, strict=True))
        trees = FlatTrees._make([np.array(roots), *columns, np.frombuffer(self._level_bits, dtype=np.uint8)])
        return read_only_trees(trees), np.array(self._leaf_counts, dtype=np.int64)

    def _read_tree(self) -> None:
        pending: list[int | re.Pattern[str]] = [self._reserve(1)]
        while pending:
            node = pending.pop()
            if not isinstance(node, int):
                self._expect(node, "the rest of a split")
            elif leaf := self._accept(_LEAF):
                self._nodes[node] = (LEAF, self._add_leaf(leaf[0]), np.nan, False, 0)
            else:
                left = self._reserve(2)
                self._nodes[node] = self._split(left)
                pending += [_CLOSE, left + 1, _RIGHT, left]

    def _reserve(self, n_nodes: int) -> int:
        self._nodes += [(LEAF, 0, np.nan, False, 0)] * n_nodes
        return len(self._nodes) - n_nodes

    def _add_leaf(self, listed: str) -> int:
        if len(counts := self._counts(listed)) != self.sizes.n_classes:
            self._fail(f"a count for each of the {self.sizes.n_classes:,} classes")
        self._leaf_counts.append(counts)
        return len(self._leaf_counts) - 1

    def _split(self, left: int) -> tuple[int, int, float, bool, int]:
        n_levels = self.sizes.n_levels
        if numeric := self._accept(_NUMERIC):
            attribute = len(n_levels) + self._attribute(numeric[0], self.sizes.n_numeric)
            return attribute, left, self._number(numeric[1]), numeric[2] == "left", 0
        number, listed, side = self._expect(_NOMINAL, "a node")
        attribute, levels, start = self._attribute(number, len(n_levels)), self._counts(listed), len(self._level_bits)
        if not all(1 <= level <= n_levels[attribute] for level in levels):
            self._fail(f"levels from 1 to {n_levels[attribute]:,}")
        bits = sum(1 << (level - 1) for level in set(levels))
        self._level_bits += bits.to_bytes((n_levels[attribute] + 7) // 8, "little")
        return attribute, left, np.nan, side == "left", start

    def _attribute(self, number: str, n_attributes: int) -> int:
        return int(number) - 1 if 1 <= int(number) <= n_attributes else self._fail("an attribute that exists")

    def _counts(self, listed: str) -> list[int]:
        counts = []
        for text in listed.split(",") if listed else ():
            number = self._number(text)
            counts.append(int(number) if 0 <= number < 2**31 and number.is_integer() else self._fail("whole numbers"))
        return counts

    def _number(self, text: str) -> float:
        try:
            return float(text)
        except ValueError:
            self._fail("a number")

    def _accept(self, pattern: re.Pattern[str]) -> tuple[str, ...] | None:
        if (match := pattern.match(self._text, self._position)) is None:
            return None
        self._position = match.end()
        return match.groups()

    def _expect(self, pattern: re.Pattern[str], wanted: str) -> tuple[str, ...]:
        groups = self._accept(pattern)
        return self._fail(wanted) if groups is None else groups

    def _fail(self, wanted: str) -> NoReturn:
        line = self._text.count("\n", 0, self._position) + 1
        raise DataError(f"The forest is cut short or damaged: line {line:,} should have {wanted}.")
