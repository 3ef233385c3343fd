"""A sort that leaves equal keys in the order in which CORElearn's leaves them.

That order is the order of its running sums, whose rounding decides between splits that are equally good. It follows
from three rules:

1. A range of more than seven keys is split around the median of its first, middle and last keys.
2. To split it, the k-th key from the left that is not below the pivot trades places with the k-th key from the right
   that is not above it, for as long as the former lies left of the latter. The pivot then moves to the border.
3. Equal keys within the short ranges that remain keep their order.

A range without equal keys ends the same by any sort.
"""

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, routine

_LONGEST_UNSPLIT, _LONGEST_COUNTED = 7, 60


@kernel
def sort_pairs(keys: Floats, items: Ints) -> None:
    """Sort `keys`, which hold no NaN, in place, and move `items` along with them."""
    places = np.empty((3, len(keys) + 1), dtype=np.int64)
    range_end, start = places[0], 0  # the ranges lie end to end, and each notes its end at its start
    range_end[0] = len(keys)
    tries_left = 2  # counting is given up where it meets ties more often than not
    while start < len(keys):
        end, is_sorted = range_end[start], False
        if tries_left and 2 < end - start <= _LONGEST_COUNTED:
            is_sorted = _sort_untied(keys[start:end], items[start:end], places[1].view(np.float64), places[2])
            tries_left += 1 if is_sorted else -1
        if is_sorted or end - start <= _LONGEST_UNSPLIT:
            start = end
            continue
        _choose_pivot(keys, items, start, end)
        left_end, right_start = _split(keys, items, start, end, places[1], places[2])
        range_end[start], range_end[left_end], range_end[right_start] = left_end, right_start, end
    _sort_stably(keys, items)


def quicksorted(keys: Floats) -> Ints:
    """The positions of the keys, in ascending order."""
    order = np.arange(len(keys))
    sort_pairs(np.array(keys, dtype=np.float64), order)
    return order


@routine
def select(keys: Floats, rank: int, places: Ints) -> float:
    """The key that a sort would put at `rank`. Shuffles the keys. `places` is scratch: [3, more than the keys]."""
    start, end, items = 0, len(keys), places[0]
    while start <= rank < end and end - start > _LONGEST_UNSPLIT:
        _choose_pivot(keys, items, start, end)
        left_end, right_start = _split(keys, items, start, end, places[1], places[2])
        start, end = (start, left_end) if rank < left_end else (right_start, end)
    if start <= rank:
        _sort_stably(keys[start:end], items[start:end])
    return keys[rank]


@routine
def _sort_untied(keys: Floats, items: Ints, sorted_keys: Floats, sorted_items: Ints) -> bool:
    """A key's place is the number of smaller ones, which takes no jump. False, and nothing moved, if two are equal."""
    taken = 0  # a bit for each place
    for i in range(len(keys)):
        place = 0
        for other in range(len(keys)):
            place += int(keys[other] < keys[i])
        if taken >> place & 1:
            return False
        sorted_keys[place], sorted_items[place], taken = keys[i], items[i], taken | 1 << place
    for i in range(len(keys)):
        keys[i], items[i] = sorted_keys[i], sorted_items[i]
    return True


@inlined
def _swap(keys: Floats, items: Ints, one: int, other: int) -> None:
    keys[one], keys[other] = keys[other], keys[one]
    items[one], items[other] = items[other], items[one]


@routine
def _choose_pivot(keys: Floats, items: Ints, start: int, end: int) -> None:
    """Put the median of the three keys first, the smallest second and the largest last."""
    median, smallest, largest = start, start + 1, end - 1
    _swap(keys, items, (start + largest) // 2, smallest)
    for lower, upper in ((smallest, largest), (median, largest), (smallest, median)):
        if keys[lower] > keys[upper]:
            _swap(keys, items, lower, upper)


@routine
def _split(keys: Floats, items: Ints, start: int, end: int, large: Ints, small: Ints) -> tuple[int, int]:
    """Returns the end of the left part and the start of the right part. Between them lie keys equal to the pivot."""
    # Listing both kinds of key first needs no jump that depends on a key. Each list ends in one of the three keys.
    pivot, n_large, n_small = keys[start], np.uint64(0), np.uint64(0)
    for step in range(end - start - 2):
        from_left, from_right = np.uint64(start + 2 + step), np.uint64(end - 2 - step)
        large[n_large], small[n_small] = from_left, from_right
        n_large += np.uint64(keys[from_left] >= pivot)
        n_small += np.uint64(keys[from_right] <= pivot)
    k, last_traded = 0, start
    while large[k] < small[k]:
        _swap(keys, items, large[k], small[k])
        k, last_traded = k + 1, large[k]
    in_both = large[k] == small[k]  # such a key equals the pivot, and stays out of both parts
    border = small[k] - 1 if in_both else max(small[k], last_traded)
    _swap(keys, items, start, border)
    return border, border + 1 + in_both


@routine
def _sort_stably(keys: Floats, items: Ints) -> None:
    """By insertion, since no key is more than a short range from its place."""
    for end in range(1, len(keys)):
        key, item, place = keys[end], items[end], end
        while place and keys[place - 1] > key:
            keys[place], items[place] = keys[place - 1], items[place - 1]
            place -= 1
        keys[place], items[place] = key, item
