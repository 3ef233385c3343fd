"""A node's rows, packed for speed.

An entry is one integer that holds a row, its class and how often it was drawn. A node is a slice of one array of
entries, grouped by class. A key is an entry with the row replaced by its rank in one column, so keys sort by value.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from pycorelearn._jit import Ints, inlined, routine

MAX_COUNT = 0xFFFF
_BLOCK = 32  # entries

Whole = TypeVar("Whole", int, Ints)  # Python code also packs and unpacks whole arrays

# For a number from a narrow array. Without it, a routine that is given both kinds is compiled twice.
wide = cast(Callable[[Any], int], np.int64)


@inlined
def at(index: int) -> np.uint64:
    """An index that the compiler need not test for a sign."""
    return np.uint64(index)


@inlined
def pack(head: Whole, label: Whole, count: int) -> Whole:
    return (head << 32) | (label << 16) | count


@inlined
def head_of(packed: Whole) -> Whole:
    """An entry's row, or a key's rank. The mask tells the compiler that it is no negative index."""
    return (packed >> 32) & 0x7FFFFFFF


@inlined
def class_of(packed: Whole) -> Whole:
    return (packed >> 16) & 0xFFFF


@inlined
def count_of(packed: Whole) -> Whole:
    return packed & MAX_COUNT


@inlined
def key_of(entry: int, ranks: Ints) -> int:
    return (wide(ranks[head_of(entry)]) << 32) | (entry & 0xFFFFFFFF)


class ClassTotals(NamedTuple):
    """The classes that occur in a node, in order. Deep nodes have few, however many the table has."""

    classes: Ints  # [slot]
    weights: Ints  # [slot]


@routine
def count_classes(entries: Ints, scratch: ClassTotals) -> ClassTotals:
    """The result is the start of `scratch`, which has room for every class."""
    classes, weights = scratch
    last, latest, rows = -1, -1, 0
    for start in range(0, len(entries), _BLOCK):
        end = min(start + _BLOCK, len(entries))
        if end - start == _BLOCK and class_of(entries[at(end - 1)]) == latest:
            for i in range(_BLOCK):
                rows += count_of(entries[at(start + i)])
            weights[at(last)] = rows
            continue
        for i in range(start, end):  # without a branch, since the end of a class cannot be predicted
            last, latest = last + (class_of(entries[at(i)]) != latest), class_of(entries[at(i)])
            rows += count_of(entries[at(i)])
            classes[at(last)], weights[at(last)] = latest, rows
    rows = 0
    for slot in range(last + 1):
        weights[slot], rows = weights[slot] - rows, weights[slot]
    return ClassTotals(classes[: last + 1], weights[: last + 1])


@routine
def group_by_class(entries: Ints, starts: Ints, grouped: Ints) -> None:
    """`starts` is scratch space, by class."""
    for label in range(len(starts)):
        starts[label] = 0
    for entry in entries:
        starts[class_of(entry)] += 1
    start = 0
    for label in range(len(starts)):
        starts[label], start = start, start + starts[label]
    for entry in entries:
        grouped[starts[class_of(entry)]] = entry
        starts[class_of(entry)] += 1
