"""The samples that estimators take from R's stream, draw for draw."""

import math

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, read_only, routine
from pycorelearn.random.r_stream import Stream, next_between, uniforms

ALL_ROWS, LOGARITHM, SQUARE_ROOT = 0, -1, -2


def draw_distinct(stream: Stream, population: int, size: int) -> Ints:
    """Positions without replacement, in the order drawn."""
    picks = np.empty(size, dtype=np.int64)
    _pick_and_remove(stream, np.arange(population), picks)
    return picks


@routine
def pick_and_remove(stream: Stream, remaining: Ints, picks: Ints) -> None:
    for i in range(len(picks)):
        n_left = len(remaining) - i
        place = next_between(stream, 0, n_left)
        picks[i], remaining[place] = remaining[place], remaining[n_left - 1]


_pick_and_remove = kernel(pick_and_remove)


def draw_with_replacement(stream: Stream, population: int, size: int) -> Ints:
    return (uniforms(stream, size) * population).astype(np.int64)


@kernel
def sample_or_all(stream: Stream, population: int, size: int) -> Ints:
    """A sample of positions; or all of them in order, without a draw, if there are no more than `size`."""
    positions = np.arange(population)
    if size >= population:
        return positions
    picks = np.empty(size, dtype=np.int64)
    pick_and_remove(stream, positions, picks)
    return picks


def evaluation_sample(stream: Stream, n_rows: int, limit: int) -> Ints | slice:
    """An index that picks the rows on which attributes are scored. A `limit` of 0 means all."""
    return draw_distinct(stream, n_rows, limit) if 0 < limit < n_rows else slice(None)


@routine
def fill_evaluation_sample(stream: Stream, items: Ints, limit: int, spare: Ints, sample: Ints) -> int:
    """The same sample of any items. Returns its size."""
    for i in range(len(items)):
        sample[i] = spare[i] = items[i]
    if not 0 < limit < len(items):
        return len(items)
    pick_and_remove(stream, spare[: len(items)], sample[:limit])
    return limit


def relief_sample_size(iterations: int, n_rows: int) -> int:
    if iterations == LOGARITHM:
        return int(math.log(n_rows))
    if iterations == SQUARE_ROOT:
        return int(math.sqrt(n_rows))
    return min(iterations or n_rows, n_rows)


def sample_by_class(stream: Stream, target: Ints, shares: Floats, size: int) -> Ints:
    """Positions that give each class its share: all its rows as often as they fit, then a sample of them.

    Any places that rounding leaves over go to rows of any class.
    """
    sample = np.empty(size + len(target), dtype=np.int64)
    _fill_by_class(stream, target.astype(np.int64), read_only(shares), size, np.empty(len(target), np.int64), sample)
    return sample[:size]


@routine
def fill_by_class(stream: Stream, target: Ints, shares: Floats, size: int, members: Ints, sample: Ints) -> None:
    so_far, end = 0.0, 0
    for label, share in enumerate(shares):
        start, limit, n_members = int(so_far * size), int((so_far + share) * size), 0
        so_far += share
        for row in range(len(target)):
            members[n_members] = row
            n_members += target[row] == label
        if n_members:
            n_repeated = int(share * size) // n_members * n_members
            for i in range(n_repeated):
                sample[start + i] = members[i] if i < n_members else sample[start + i - n_members]
            # Rounding can leave one place more than there are members. CORElearn draws for it, and gets the last again.
            end = max(limit, start + n_repeated)
            pick_and_remove(stream, members[:n_members], sample[start + n_repeated : end])
    for i in range(end, size):
        sample[i] = next_between(stream, 0, len(target))


_fill_by_class = kernel(fill_by_class)
