"""Reading the text that `r_format` describes.

One pass of a regular expression divides it into a table of the nodes' fields, which is converted column by column, and
the gaps between the nodes, whose brackets must agree with the trees' shapes.
"""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate, islice
from typing import Any, NoReturn

import numpy as np

from pycorelearn._jit import Ints
from pycorelearn.errors import DataError
from pycorelearn.models.forest.r_format import Sizes
from pycorelearn.trees.flat import LEAF, FlatTrees, empty_trees, read_only_trees

_FIELDS = {"##": r"([0-9.e+,\s]*+)", "#": "([0-9]{1,9})", "%": r"([\w.+-]{1,40})", "SIDE": "(left|right)"}


def _pattern(template: str) -> re.Pattern[str]:
    """A space stands for any white space, `#` for a count, `##` for a list of them, `%` for a number.

    `<a|b>` is either of two.
    """
    pattern = re.sub(r"([(),=])", r" \\\1 ", template).replace("<", "(?:").replace(">", ")")
    for sign, field in _FIELDS.items():
        pattern = pattern.replace(sign, field)
    return re.compile(re.sub(" +", r"\\s*+", pattern), re.ASCII)


_HEADER = _pattern(
    ' list(modelType="randomForest", rfNoTrees=#, noClasses=#, noAttr=#, noNumeric=#, noDiscrete=#, '
    "discNoValues=c(##), trees=list("
)
_NODE = _pattern(
    'nodeId=<"leaf", classify=c(##), weight=%)|'
    '<"numericSplit", attr=#, split=%|"discreteSplit", attr=#, leftValues=c(##)>, NAdefault="SIDE", leftTree=list(>'
)
_COUNTS, _WEIGHT, _NUMERIC, _THRESHOLD, _NOMINAL, _LEVELS, _SIDE, _GAP = range(8)  # its groups, and the text after it
_TREE = _pattern("list(treeIdx=#, structure=list(")
_RIGHT, _CLOSE, _COMMA = _pattern(", rightTree=list("), _pattern(")"), _pattern(",")
_END = re.compile(r"\s*+\)\s*+\)\s*+\Z")


class ForestReader:
    """Reads the header at once, so that `sizes` can be compared with the attributes' names before any tree is read."""

    def __init__(self, text: str) -> None:
        if not _HEADER.match(text):
            raise DataError("This is not a forest that saveRF wrote. For a model that pycorelearn saved, use load.")
        self._text, parts = text, np.fromiter(_NODE.split(text), object)
        self._fields = parts[1:].reshape(-1, _GAP + 1)  # [node, field]: None where a node has no such field
        self._gaps = parts[:: _GAP + 1].tolist()
        self._n_read = self._position = 0  # the reader's place: after so many nodes, and so far into the next gap
        self._sound_gaps = set[tuple[str, int]]()  # each that has passed, with the number of splits that it closed
        header = self._expect(_HEADER, "the sizes")
        self._n_trees, n_classes, n_attributes, n_numeric, n_nominal = map(int, header[:5])
        try:
            self.sizes = Sizes(n_classes, tuple(_counts(header[5])), n_numeric)
        except ValueError as wanted:
            self._fail(str(wanted))
        if not (self._n_trees and n_classes and n_nominal == len(self.sizes.n_levels) == n_attributes - n_numeric):
            self._fail("sizes that agree")

    def trees(self) -> tuple[FlatTrees, Ints]:
        """The trees, and the class counts of their leaves."""
        roots, numbers = [0], list[int]()
        for tree in range(self._n_trees):
            if tree:
                self._expect(_COMMA, "another tree")
            if int(self._expect(_TREE, "another tree")[0]) != tree:
                self._fail(f"tree {tree}")
            self._read_shape(numbers)
            self._expect(_CLOSE, "the end of a tree")
            roots.append(len(numbers))
        if len(numbers) < len(self._fields) or not _END.match(self._gaps[-1], self._position):
            self._fail("the end of the forest")
        return self._stored(np.array(roots), np.array(numbers))

    def _read_shape(self, numbers: list[int]) -> None:
        """Pass one tree, and add the number that each of its nodes has in `FlatTrees`."""
        self._expect_node()
        sides = self._fields[:, _SIDE]  # only a split has one
        node, end, n_to_close, waiting = len(numbers), len(numbers) + 1, 0, list[tuple[int, int]]()
        for n_read in range(self._n_read + 1, len(self._gaps)):
            numbers.append(node)
            gap = self._gaps[n_read]
            if sides[n_read - 1]:
                if gap:
                    self._fail_after(n_read, "a node")
                waiting.append((end + 1, n_to_close + 1))  # the last leaf of the right side closes this split too
                node, end, n_to_close = end, end + 2, 0
            elif waiting:
                if (gap, n_to_close) not in self._sound_gaps:
                    self._close(n_read, n_to_close)
                    self._expect(_RIGHT, "the rest of a split")
                    self._expect_node()
                    self._sound_gaps.add((gap, n_to_close))
                node, n_to_close = waiting.pop()
            else:
                self._close(n_read, n_to_close)
                return
        self._fail_after(len(self._fields), "a node", len(self._gaps[-1]))

    def _close(self, n_read: int, n_splits: int) -> None:
        """Go to the gap after so many nodes, and pass the ends of so many splits."""
        self._n_read, self._position = n_read, 0
        for _ in range(n_splits):
            self._expect(_CLOSE, "the rest of a split")

    def _expect_node(self) -> None:
        if self._position < len(self._gaps[self._n_read]):
            self._fail("a node")

    def _stored(self, roots: Ints, numbers: Ints) -> tuple[FlatTrees, Ints]:
        """Here nodes are counted in the order of the text, where a left child follows its parent."""
        trees, leaves, inner = empty_trees(len(numbers), 0), self._with(_COUNTS), self._with(_SIDE)
        trees.attribute[:], trees.threshold[:] = LEAF, np.nan
        trees.link[numbers[leaves]], trees.link[numbers[inner]] = np.arange(len(leaves)), numbers[inner + 1]
        trees.missing_left[numbers[inner]] = self._fields[inner, _SIDE] == "left"
        self._store_thresholds(trees, numbers)
        level_bits = self._store_level_sets(trees, numbers)
        counts = self._converted(leaves, self._fields[leaves, _COUNTS], partial(_class_counts, self.sizes.n_classes))
        leaf_counts = np.frombuffer(bytearray().join(counts), np.int64).reshape(len(leaves), -1)
        return read_only_trees(trees._replace(roots=roots, level_bits=level_bits)), leaf_counts

    def _store_thresholds(self, trees: FlatTrees, numbers: Ints) -> None:
        nodes, sizes = self._with(_NUMERIC), self.sizes
        places = self._converted(nodes, self._fields[nodes, _NUMERIC], partial(_attribute, sizes.n_numeric))
        trees.attribute[numbers[nodes]] = np.add(places, len(sizes.n_levels))
        trees.threshold[numbers[nodes]] = self._converted(nodes, self._fields[nodes, _THRESHOLD], _number)

    def _store_level_sets(self, trees: FlatTrees, numbers: Ints) -> Ints:
        """Returns their bits."""
        nodes, n_levels = self._with(_NOMINAL), self.sizes.n_levels
        places = self._converted(nodes, self._fields[nodes, _NOMINAL], partial(_attribute, len(n_levels)))
        splits = zip([n_levels[place] for place in places], self._fields[nodes, _LEVELS], strict=True)
        sets = self._converted(nodes, splits, _level_bits)
        trees.attribute[numbers[nodes]] = places
        trees.level_start[numbers[nodes]] = [*accumulate(map(len, sets), initial=0)][:-1]
        return np.frombuffer(b"".join(sets), np.uint8)

    def _with(self, field: int) -> Ints:
        """The nodes that have this field."""
        return np.not_equal(self._fields[:, field], np.array(None)).nonzero()[0]

    def _converted(self, nodes: Ints, fields: Iterable[Any], convert: Callable[[Any], Any]) -> list[Any]:
        """A field that many nodes share is converted once. `convert` says in a ValueError what it wants."""
        values = dict.fromkeys(given := list(fields))
        try:
            for field in values:
                values[field] = convert(field)
        except ValueError as wanted:
            self._fail_after(nodes[given.index(field)] + 1, str(wanted))
        return [*map(values.get, given)]

    def _expect(self, pattern: re.Pattern[str], wanted: str) -> tuple[str, ...]:
        match = pattern.match(self._gaps[self._n_read], self._position) or self._fail(wanted)
        self._position = match.end()
        return match.groups()

    def _fail(self, wanted: str) -> NoReturn:
        self._fail_after(self._n_read, wanted, self._position)

    def _fail_after(self, n_read: int, wanted: str, position: int = 0) -> NoReturn:
        start = max((node.end() for node in islice(_NODE.finditer(self._text), n_read)), default=0)
        line = self._text.count("\n", 0, start + position) + 1
        raise DataError(f"The forest is cut short or damaged: line {line:,} should have {wanted}.") from None


def _attribute(n_attributes: int, number: str) -> int:
    if not 1 <= int(number) <= n_attributes:
        raise ValueError("an attribute that exists")
    return int(number) - 1


def _level_bits(split: tuple[int, str]) -> bytes:
    n_levels, levels = split[0], set(_counts(split[1]))
    if not all(1 <= level <= n_levels for level in levels):
        raise ValueError(f"levels from 1 to {n_levels:,}")
    return sum(1 << (level - 1) for level in levels).to_bytes((n_levels + 7) // 8, "little")


def _class_counts(n_classes: int, listed: str) -> bytes:
    if len(counts := _counts(listed)) != n_classes:
        raise ValueError(f"a count for each of the {n_classes:,} classes")
    return np.array(counts, np.int64).tobytes()


def _counts(listed: str) -> list[int]:
    numbers = [*map(_number, listed.split(","))] if listed else []
    if not all(0 <= number < 2**31 and number.is_integer() for number in numbers):
        raise ValueError("whole numbers")
    return [*map(int, numbers)]


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise ValueError("a number") from None
