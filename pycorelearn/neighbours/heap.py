"""CORElearn's order among neighbours. Tied distances are normal, and they leave in the order of a binary heap.

Keys may be of any type. Distances are best given as the integers with the same bits, which have the same order and are
compared in half the time.
"""

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, routine

_ONE = np.uint64(1)  # unsigned places spare the check for a negative index


@routine
def take_smallest(keys: Floats | Ints, items: Ints, k: int) -> None:
    """Move the `k` smallest keys to the end, the smallest last, and their items with them.

    The keys that are larger than all of those can be replaced by any others that are, without changing the outcome.
    """
    for top in range(len(keys) // 2 - 1, -1, -1):
        _sink(keys, items, top, len(keys))
    _pop(keys, items, k)


@routine
def take_smallest_of_few(keys: Ints, items: Ints, k: int, few: Ints, queue: Ints) -> None:
    """The same, where all keys but those at the ascending places `few` are equal, and larger than these.

    Only their ancestors can sink. They wait in `queue`, which is scratch as long as `keys`.
    """
    n_left, head, tail = len(few), 0, 0
    while n_left or head < tail:
        if head == tail or (n_left and few[n_left - 1] > queue[head]):
            place, n_left = few[n_left - 1], n_left - 1
        else:
            place, head = queue[head], head + 1
            _sink(keys, items, place, len(keys))
        if place and (not tail or queue[tail - 1] != (place - 1) >> 1):
            queue[tail], tail = (place - 1) >> 1, tail + 1
    _pop(keys, items, k)


@routine
def _pop(keys: Floats | Ints, items: Ints, k: int) -> None:
    for last in range(len(keys) - 1, max(len(keys) - k, 1) - 1, -1):
        keys[0], keys[last] = keys[last], keys[0]
        items[0], items[last] = items[last], items[0]
        _sink(keys, items, 0, last)


@inlined
def _sink(keys: Floats | Ints, items: Ints, top: int, size: int) -> None:
    """Of two equal children, the left one rises."""
    key, item, place, last = keys[top], items[top], np.uint64(top), np.uint64(size - 1)
    left = place + place + _ONE
    while left < last:
        smaller, child = min(keys[left], keys[left + _ONE]), left + np.uint64(keys[left + _ONE] < keys[left])
        if not smaller < key:
            break
        keys[place], items[place] = smaller, items[child]
        place, left = child, child + child + _ONE
    if left == last and keys[left] < key:
        keys[place], items[place], place = keys[left], items[left], left
    keys[place], items[place] = key, item
