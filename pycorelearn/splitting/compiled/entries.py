"""A node's rows, packed for speed.

An entry is one integer that holds a row, its class and how often it was drawn. A node is a slice of one array of
entries, grouped by class. A key is an entry with the row replaced by its rank in one column, so keys sort by value.
"""

from typing import NamedTuple, TypeVar

from pycorelearn._jit import Ints, inlined, routine

MAX_COUNT = 0xFFFF

Whole = TypeVar("Whole", int, Ints)  # Python code also packs and unpacks whole arrays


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
    return (ranks[head_of(entry)] << 32) | (entry & 0xFFFFFFFF)


class ClassTotals(NamedTuple):
    """The classes that occur in a node, in order. Deep nodes have few, however many the table has."""

    classes: Ints  # [slot]
    weights: Ints  # [slot]
    slots: Ints  # [class of the table]


@routine
def count_classes(entries: Ints, totals: ClassTotals) -> int:
    """Fill in the totals, and return the number of classes in the node."""
    n_classes = i = 0
    while i < len(entries):
        label, weight = class_of(entries[i]), 0
        while i < len(entries) and class_of(entries[i]) == label:
            weight += count_of(entries[i])
            i += 1
        totals.classes[n_classes], totals.weights[n_classes], totals.slots[label] = label, weight, n_classes
        n_classes += 1
    return n_classes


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


@routine
def fill_histogram(entries: Ints, totals: ClassTotals, ranks: Ints, shift: int, cells: Ints, n_buckets: int) -> None:
    """Count the node's rows into `cells`, flat as [slot, bucket].

    Bucket b holds the ranks up to b << shift that no earlier one holds, so bucket 0 has the missing values alone.
    """
    rounding = (1 << shift) - 1
    for cell in range(len(totals.classes) * n_buckets):
        cells[cell] = 0
    for entry in entries:
        bucket = (ranks[head_of(entry)] + rounding) >> shift
        cells[(totals.slots[class_of(entry)] * n_buckets + bucket) & 0x7FFFFFFF] += count_of(entry)


@inlined
def append_keys(keys: Ints, n_keys: int, rank: int, label: int, count: int) -> int:
    """Add keys for `count` rows, none if it is 0, and return the new number of keys. Needs one spare place."""
    while count > MAX_COUNT:
        keys[n_keys] = pack(rank, label, MAX_COUNT)
        n_keys, count = n_keys + 1, count - MAX_COUNT
    keys[n_keys] = pack(rank, label, count)
    return n_keys + (count > 0)
