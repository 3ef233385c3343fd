"""Adding terms to the sums of hits and misses, query by query, since the rounding can decide a split."""

from pycorelearn._jit import Floats, inlined, kernel, routine
from pycorelearn.estimators.relief.terms import Terms
from pycorelearn.neighbours.differences import Columns, differences

NEGLIGIBLE_TERM = 1e-7


@kernel
def add_terms(columns: Columns, terms: Terms, merit: bool, every_k: bool, scratch: Floats, sums: Floats) -> None:
    """`sums` is [side, k, column], with a single k unless `every_k`. `scratch` is [2, column]."""
    by_column, running = scratch[0], scratch[1]
    for i, query in enumerate(terms.queries):
        for term in range(terms.counts.shape[1]):
            first, count, factor = terms.first_slot[term], terms.counts[i, term], terms.factors[i, term]
            side, weight = sums[terms.sides[i, term]], 0.0
            for column in range(len(running)):
                running[column] = 0.0
            for slot in range(first, first + count):
                differences(columns, query, terms.rows[i, slot], by_column)
                if merit:
                    _turn_into_shares(columns, by_column)
                _add_multiple(by_column, factor if every_k else terms.weights[i, slot], running)
                weight += terms.weights[i, slot]
                if every_k:
                    _add_mean(running, weight, side[slot - first])
            if every_k:
                for k in range(count, len(side) if count else 0):
                    _add_mean(running, weight, side[k])
            elif terms.averaged:
                _add_unless_negligible(running, factor, weight, side[0])
            else:
                _add_multiple(running, factor, side[0])


@inlined
def _add_multiple(values: Floats, factor: float, sums: Floats) -> None:
    for column in range(len(sums)):
        sums[column] += values[column] * factor


@inlined
def _add_mean(values: Floats, weight: float, sums: Floats) -> None:
    for column in range(len(sums)):
        sums[column] += values[column] / weight


@inlined
def _add_unless_negligible(values: Floats, factor: float, weight: float, sums: Floats) -> None:
    for column in range(len(sums)):
        sums[column] += factor * values[column] / weight if values[column] > NEGLIGIBLE_TERM else 0.0


@routine
def _turn_into_shares(columns: Columns, by_column: Floats) -> None:
    """Here CORElearn adds up the numeric columns before the nominal ones."""
    total = 0.0
    for nominal in (False, True):
        for column in range(len(by_column)):
            total += by_column[column] if (columns.ramps.n_levels[column] > 0) == nominal else 0.0
    for column in range(len(by_column)):
        by_column[column] /= total
