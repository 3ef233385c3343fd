"""The samples that estimators take from R's stream, draw for draw."""

import math

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel
from pycorelearn.random.r_stream import Stream, next_between, uniforms

ALL_ROWS, LOGARITHM, SQUARE_ROOT = 0, -1, -2


def draw_distinct(stream: Stream, population: int, size: int) -> Ints:
    """Positions without replacement, in the order drawn."""
    picks = np.empty(size, dtype=np.int64)
    _pick_and_remove(stream, np.arange(population), picks)
    return picks


@kernel
def _pick_and_remove(stream: Stream, remaining: Ints, picks: Ints) -> None:
    for i in range(len(picks)):
        n_left = len(remaining) - i
        place = next_between(stream, 0, n_left)
        picks[i], remaining[place] = remaining[place], remaining[n_left - 1]


def draw_with_replacement(stream: Stream, population: int, size: int) -> Ints:
    return (uniforms(stream, size) * population).astype(np.int64)


def sample_or_all(stream: Stream, population: int, size: int) -> Ints:
    """A sample of positions; or all of them in order, without a draw, if there are no more than `size`."""
    return draw_distinct(stream, population, size) if size < population else np.arange(population)


def evaluation_sample(stream: Stream, n_rows: int, limit: int) -> Ints | slice:
    """An index that picks the rows on which attributes are scored. A `limit` of 0 means all."""
    return draw_distinct(stream, n_rows, limit) if 0 < limit < n_rows else slice(None)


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
    sample, end = np.empty(size + len(target), dtype=np.int64), 0
    limits = (np.cumsum(np.append(0.0, shares)) * size).astype(np.int64)
    for label, share in enumerate(shares):
        if len(members := np.flatnonzero(target == label)):
            repeated = np.tile(members, int(share * size) // len(members))
            n_drawn = min(max(limits[label + 1] - limits[label] - len(repeated), 0), len(members))
            picks = np.append(repeated, members[draw_distinct(stream, len(members), n_drawn)])
            end = limits[label] + len(picks)
            sample[limits[label] : end] = picks
    sample[end:size] = draw_with_replacement(stream, len(target), max(size - end, 0))
    return sample[:size]
