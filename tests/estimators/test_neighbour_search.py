"""The search for neighbours against CORElearn's way: a heap of the distances to all rows of a group."""

import numpy as np
import pytest

from pycorelearn.neighbours.differences import columns_of, differences, ramps_of
from pycorelearn.neighbours.index import Among, NeighbourIndex


def from_heap(pairs, k):
    def sink(place):
        children = [child for child in (2 * place + 1, 2 * place + 2) if child < len(pairs)]
        child = min(children, key=lambda each: pairs[each][0], default=place)
        if pairs[child][0] < pairs[place][0]:
            pairs[place], pairs[child] = pairs[child], pairs[place]
            sink(child)

    for top in reversed(range(len(pairs))):
        sink(top)
    for _ in range(min(k, len(pairs))):
        pairs[0], pairs[-1] = pairs[-1], pairs[0]
        yield pairs.pop()
        if pairs:
            sink(0)


def distance(columns, query, other):
    differences(columns, query, other, by_column := np.empty(columns.values.shape[1]))
    return by_column.cumsum()[-1]


@pytest.mark.parametrize("among", list(Among))
@pytest.mark.parametrize(("n_rows", "k"), [(30, 40), (150, 30), (1200, 4)])
@pytest.mark.parametrize(("n_levels", "different_share", "gaps"), [(0, 1.0, 0), (0, 0.1, 0.05), (4, 0.1, 0.05)])
def test_neighbours_and_their_order(among, n_rows, k, n_levels, different_share, gaps):
    rng, levels, k = np.random.default_rng(n_rows), np.full(5, n_levels), 1 if among is Among.FIRST_OTHER else k
    values = rng.integers(n_levels, size=(5, n_rows)) * 1.0 if n_levels else rng.random((5, n_rows))
    values[rng.random(values.shape) < gaps] = np.nan
    columns = columns_of(values, ramps_of(values, levels, 0.04, different_share), rng.integers(2, size=n_rows), 3)
    (found,) = NeighbourIndex(columns).search(np.array([0, 7, n_rows - 1]), k, among, 1)
    for i, query in enumerate(found.queries):
        for group, first in enumerate(found.first_slot[:-1]):
            pairs = [(distance(columns, query, row), row) for row in np.flatnonzero(columns.groups == group)]
            if among is not Among.ALL:
                pairs = [(far, row) for far, row in pairs if row != query and (far or among is Among.FIRST_OTHER)]
            own = slice(first, first + found.counts[i, group])
            expected = sorted(pairs)[:1] if among is Among.FIRST_OTHER else list(from_heap(pairs, k))
            assert list(zip(found.distances[i, own], found.rows[i, own], strict=True)) == expected
