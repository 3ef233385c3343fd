"""R's `sample` and `rnorm` on top of its uniform stream (R 3.6 and later, default kinds)."""

from statistics import NormalDist

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, routine
from pycorelearn.random.r_stream import Stream, next_uniform, uniforms

# Above these sizes R changes its method, and with it the draws.
_HUGE_POPULATION = 10_000_000
_MANY_LIKELY_ITEMS = 200


def normals(stream: Stream, count: int) -> Floats:
    """Standard normal draws by inversion. Two uniforms make each probability, for finer tails."""
    coarse, fine = uniforms(stream, 2 * count).reshape(count, 2).T
    probabilities = (np.floor(coarse * 2**27) + fine) / 2**27
    return np.fromiter(map(NormalDist().inv_cdf, probabilities.tolist()), dtype=np.float64, count=count)


def sample_positions(stream: Stream, population: int, size: int, replace: bool = False) -> Ints:
    """The positions, from 0, that `sample.int(population, size, replace)` picks."""
    picks = np.empty(size, dtype=np.int64)
    if replace or size < 2:
        _pick_with_replacement(stream, population, picks)
    elif population > _HUGE_POPULATION and size <= population / 2:
        picks[:] = _pick_until_distinct(stream, population, size)
    else:
        _pick_without_replacement(stream, np.arange(population), picks)
    return picks


def weighted_sample_positions(stream: Stream, weights: Floats, size: int, replace: bool) -> Ints:
    """The positions, from 0, that `sample.int(length(weights), size, replace, weights)` picks."""
    shares = weights / np.cumsum(weights)[-1]
    if replace and np.count_nonzero(len(shares) * shares > 0.1) > _MANY_LIKELY_ITEMS:
        return _pick_by_alias(stream, shares, size)
    order, draws = _heaviest_first(shares.tolist()), uniforms(stream, size)
    if replace:
        return order[np.searchsorted(np.cumsum(shares[order])[:-1], draws)]
    return _pick_and_remove(order, shares[order], draws)


@routine
def _next_position(stream: Stream, population: int) -> int:
    """A uniform position, by rejection from the next power of two, built from 16 bits a draw."""
    bits = 0
    while (1 << bits) < population:
        bits += 1
    while True:
        position = 0
        for _ in range(bits // 16 + 1):
            position = ((position << 16) + int(next_uniform(stream) * 65536)) & ((1 << bits) - 1)
        if position < population:
            return position


@kernel
def _pick_with_replacement(stream: Stream, population: int, picks: Ints) -> None:
    for i in range(len(picks)):
        picks[i] = _next_position(stream, population)


@kernel
def _pick_without_replacement(stream: Stream, remaining: Ints, picks: Ints) -> None:
    for i in range(len(picks)):
        left = len(remaining) - i
        position = _next_position(stream, left)
        picks[i] = remaining[position]
        remaining[position] = remaining[left - 1]


def _pick_until_distinct(stream: Stream, population: int, size: int) -> list[int]:
    distinct: dict[int, None] = {}
    while len(distinct) < size:
        distinct |= dict.fromkeys(sample_positions(stream, population, size - len(distinct), replace=True).tolist())
    return list(distinct)


def _pick_and_remove(items: Ints, shares: Floats, draws: Floats) -> Ints:
    picks, mass = [], 1.0
    for draw in draws:
        position = np.searchsorted(np.cumsum(shares[:-1]), mass * draw)
        picks.append(items[position])
        mass -= shares[position]
        items, shares = np.delete(items, position), np.delete(shares, position)
    return np.array(picks, dtype=np.int64)


def _pick_by_alias(stream: Stream, shares: Floats, size: int) -> Ints:
    """Walker's method: each slot keeps part of its own item, and gives the rest to one that has too much."""
    n = len(shares)
    kept, alias = shares * n, np.arange(n)
    queue = np.concatenate([np.flatnonzero(kept < 1), np.flatnonzero(kept >= 1)[::-1]])
    donor = np.count_nonzero(kept < 1)
    for item in queue[:-1] if 0 < donor < n else ():
        alias[item] = queue[donor]
        kept[queue[donor]] += kept[item] - 1
        if kept[queue[donor]] < 1:
            donor += 1
        if donor == n:
            break
    picks = np.empty(size, dtype=np.int64)
    _pick_slots(stream, kept, alias, picks)
    return picks


@kernel
def _pick_slots(stream: Stream, kept: Floats, alias: Ints, picks: Ints) -> None:
    for i in range(len(picks)):
        slot = _next_position(stream, len(kept))
        picks[i] = slot if next_uniform(stream) < kept[slot] else alias[slot]


def _heaviest_first(weights: list[float]) -> Ints:
    """Positions by falling weight. Equal weights come in the order that a heapsort leaves them, as in R."""
    heap = list(range(len(weights)))

    def sink(node: int, end: int) -> None:
        while (child := 2 * node + 1) < end:
            if child + 1 < end and weights[heap[child]] > weights[heap[child + 1]]:
                child += 1
            if weights[heap[node]] <= weights[heap[child]]:
                return
            heap[node], heap[child], node = heap[child], heap[node], child

    for node in reversed(range(len(heap) // 2)):
        sink(node, len(heap))
    for end in reversed(range(1, len(heap))):
        heap[0], heap[end] = heap[end], heap[0]
        sink(0, end)
    return np.array(heap, dtype=np.int64)
