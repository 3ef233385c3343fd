"""A median-of-three quicksort that leaves equal keys in the order in which CORElearn's leaves them.

That order is the order of its running sums, whose rounding decides between splits that are equally good.
"""

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, routine

_LONGEST_INSERTION = 7
_MOST_PENDING = 64  # the shorter side is always sorted first


@kernel
def sort_pairs(keys: Floats, items: Ints) -> None:
    """Sort `keys`, which hold no NaN, in place, and move `items` along with them."""
    pending = np.empty((_MOST_PENDING, 2), dtype=np.int64)
    n_pending, first, last = 0, 0, len(keys) - 1
    while True:
        while last - first >= _LONGEST_INSERTION:
            low_end, high_start = _partition(keys, items, first, last)
            if low_end - first < last - high_start:
                pending[n_pending, 0], pending[n_pending, 1], last = high_start, last, low_end
            else:
                pending[n_pending, 0], pending[n_pending, 1], first = first, low_end, high_start
            n_pending += 1
        _insertion_sort(keys, items, first, last)
        if not n_pending:
            return
        n_pending -= 1
        first, last = pending[n_pending, 0], pending[n_pending, 1]


def quicksorted(keys: Floats) -> Ints:
    """The positions of the keys, in ascending order."""
    order = np.arange(len(keys))
    sort_pairs(np.array(keys, dtype=np.float64), order)
    return order


@inlined
def _swap(keys: Floats, items: Ints, one: int, other: int) -> None:
    keys[one], keys[other] = keys[other], keys[one]
    items[one], items[other] = items[other], items[one]


@inlined
def _put_in_order(keys: Floats, items: Ints, smaller: int, larger: int) -> None:
    if keys[smaller] > keys[larger]:
        _swap(keys, items, smaller, larger)


@routine
def _partition(keys: Floats, items: Ints, first: int, last: int) -> tuple[int, int]:
    """Returns where the keys up to the pivot end, and where those from the pivot on start."""
    low, high = first + 1, last
    # The median of three becomes the pivot, at the front; the other two stop the scans at either end.
    _swap(keys, items, (first + last) // 2, low)
    _put_in_order(keys, items, low, high)
    _put_in_order(keys, items, first, high)
    _put_in_order(keys, items, low, first)
    pivot = keys[first]
    while True:
        low, high = low + 1, high - 1
        while keys[low] < pivot:
            low += 1
        while keys[high] > pivot:
            high -= 1
        if high < low:
            _swap(keys, items, first, high)
            return high - 1, low
        _swap(keys, items, low, high)


@routine
def _insertion_sort(keys: Floats, items: Ints, first: int, last: int) -> None:
    for end in range(first + 1, last + 1):
        key, item, place = keys[end], items[end], end
        while place > first and keys[place - 1] > key:
            keys[place], items[place] = keys[place - 1], items[place - 1]
            place -= 1
        keys[place], items[place] = key, item
