"""CORElearn's order among neighbours. Tied distances are normal, and they leave in the order of a binary heap."""

from pycorelearn._jit import Floats, Ints, inlined, routine


@routine
def take_smallest(keys: Floats, items: Ints, k: int) -> None:
    """Move the `k` smallest keys to the end, the smallest last, and their items with them.

    The keys that are larger than all of those can be replaced by any others that are, without changing the outcome.
    """
    size = len(keys)
    for top in range(size // 2 - 1, -1, -1):
        if (
            min(keys[(2 * top + 1) & 0x7FFFFFFF], keys[min(2 * top + 2, size - 1) & 0x7FFFFFFF])
            < keys[top & 0x7FFFFFFF]
        ):
            _sink(keys, items, top, size)
    for last in range(size - 1, max(size - k, 1) - 1, -1):
        keys[0], keys[last] = keys[last], keys[0]
        items[0], items[last] = items[last], items[0]
        _sink(keys, items, 0, last)


@inlined
def _sink(keys: Floats, items: Ints, place: int, size: int) -> None:
    """Of two equal children, the left one rises. The masks rule out negative indices."""
    key, item = keys[place], items[place]
    while 2 * place + 1 < size:
        left, right = (2 * place + 1) & 0x7FFFFFFF, min(2 * place + 2, size - 1) & 0x7FFFFFFF
        child = (left + (keys[right] < keys[left])) & 0x7FFFFFFF
        if not keys[child] < key:
            break
        keys[place], items[place], place = keys[child], items[child], child
    keys[place], items[place] = key, item
