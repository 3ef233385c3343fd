"""Scoring columns by a recipe, on the neighbourhoods of one set of rows."""

from collections.abc import Iterable, Iterator

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.estimators.class_costs import shares_of_expected_cost
from pycorelearn.estimators.relief.pairs import WeightedPairs, pairs_of
from pycorelearn.estimators.relief.recipes import ClassPriors, ReliefRecipe, ReliefSettings, Weighing
from pycorelearn.estimators.relief.terms import HITS, MISSES, NeighbourWeights, Terms, terms_by_class, terms_of_nearest
from pycorelearn.estimators.relief.update import add_terms
from pycorelearn.estimators.sampling import relief_sample_size, sample_by_class, sample_or_all
from pycorelearn.neighbours.differences import Columns
from pycorelearn.neighbours.index import Among, NeighbourIndex
from pycorelearn.random.r_stream import Stream

# Differences in one call of the update: a few hundredths of a second, after which Python can notice Ctrl-C.
_DIFFERENCES_PER_CALL = 50_000_000


class ReliefScorer:
    """Distances rest on all of `attributes`, whichever columns are scored."""

    def __init__(
        self, recipe: ReliefRecipe, settings: ReliefSettings, attributes: Columns, classes: ClassPriors, threads: int
    ) -> None:
        self.recipe, self.attributes = recipe, attributes
        self._settings, self._classes, self._threads = settings, classes, threads
        self._index = NeighbourIndex(attributes)
        self._n_queries = relief_sample_size(settings.relief_iterations, len(attributes.groups))
        self._kept: tuple[Ints, list[Terms]] | None = None

    @property
    def scores_columns_independently(self) -> bool:
        """Whether scoring several columns at once is the same as scoring them one by one."""
        sampled = self.recipe.sampled_by_cost or self._n_queries < len(self.attributes.groups)
        return not (sampled or self.recipe.merit)

    def weighted_pairs(self) -> list[WeightedPairs] | None:
        """None if the score is no such sum, if each has its own sample of rows, or if the pairs are too many."""
        if not self.scores_columns_independently or self.recipe.weighing is Weighing.EVERY_K:
            return None
        if not self._index.fits_in_memory(self._n_queries, self._n_neighbours()):
            return None
        with np.errstate(all="ignore"):
            return [pairs_of(terms, self._n_queries) for terms in self._terms(np.arange(self._n_queries), keep=True)]

    def score(self, batches: Iterable[Columns], stream: Stream, *, keep: bool) -> Floats:
        """Score batches of columns on one sample of queries. To `keep` the neighbours spares a later search."""
        queries = self._sample(stream)
        return np.concatenate([np.empty(0), *(self._score(batch, queries, keep) for batch in batches)])

    def _sample(self, stream: Stream) -> Ints:
        target, (priors, _, costs) = self.attributes.groups, self._classes
        if self.recipe.sampled_by_cost:
            return sample_by_class(stream, target, shares_of_expected_cost(priors, costs), self._n_queries)
        return sample_or_all(stream, len(target), self._n_queries)

    def _score(self, columns: Columns, queries: Ints, keep: bool) -> Floats:
        every_k, n_columns = self.recipe.weighing is Weighing.EVERY_K, columns.values.shape[1]
        n_sizes = np.bincount(columns.groups).max() if every_k else 1
        sums, scratch = np.zeros((2, n_sizes, n_columns)), np.empty((2, n_columns))
        for terms in self._terms(queries, keep):
            for part in _in_parts(terms, _DIFFERENCES_PER_CALL // max(n_columns * terms.rows.shape[1], 1)):
                add_terms(columns, part, self.recipe.merit, every_k, scratch, sums)
        with np.errstate(invalid="ignore"):
            return ((sums[MISSES] - sums[HITS]) / len(queries)).max(axis=0)

    def _terms(self, queries: Ints, keep: bool) -> Iterable[Terms]:
        if self._kept is not None and np.array_equal(self._kept[0], queries):
            return self._kept[1]
        if not (keep and self._index.fits_in_memory(len(queries), self._n_neighbours())):
            return self._search(queries)
        self._kept = queries, list(self._search(queries))
        return self._kept[1]

    def _search(self, queries: Ints) -> Iterator[Terms]:
        recipe, target, factors = self.recipe, self.attributes.groups, self.recipe(self._classes)
        among = Among.FIRST_OTHER if recipe.weighing is Weighing.NEAREST else Among.DISTINCT
        blocks = self._index.search(queries, self._n_neighbours(), among, self._threads)
        if recipe.weighing is Weighing.NEAREST:
            return terms_of_nearest(blocks, target, factors, recipe.one_sum)
        how = NeighbourWeights.of(recipe.weighing, self._settings.rank_width)
        return (terms_by_class(found, target, factors, recipe.one_sum, how) for found in blocks)

    def _n_neighbours(self) -> int:
        return self.recipe.n_neighbours(self._settings) or len(self.attributes.groups)


def _in_parts(terms: Terms, n_queries: int) -> Iterator[Terms]:
    for start in range(0, len(terms.queries), n_queries := max(n_queries, 1)):
        part = slice(start, start + n_queries)
        queries, rows, weights, counts, first_slot, factors, sides, averaged = terms
        yield Terms(
            queries[part], rows[part], weights[part], counts[part], first_slot, factors[part], sides[part], averaged
        )
