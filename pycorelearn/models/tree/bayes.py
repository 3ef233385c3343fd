"""Naive Bayes in a leaf. Each attribute has a bin for missing values, and then one for each level or interval."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, inlined, kernel, read_only
from pycorelearn.data.table import Table
from pycorelearn.errors import require_intact
from pycorelearn.estimators.binning import equal_frequency_cuts, equal_width_cuts
from pycorelearn.models.tree.settings import BayesSettings, Binning
from pycorelearn.splitting.classification import ClassificationNode
from pycorelearn.trees.node_models import BayesTables
from pycorelearn.trees.smoothing import BUILT_IN_SMOOTHERS, Smoothing

_NO_CUTS = np.empty(0)
# Rows times attributes times classes in one call of the kernels: a fraction of a second.
_FACTORS_PER_CALL = 10_000_000
# A product is rescaled by a power of two, which rounds nothing, once it leaves this range.
_SMALLEST, _LARGEST = 2.0**-20, 2.0**20
_AS_GOOD_AS_ZERO, _AS_GOOD_AS_INFINITE = 1e-280, 1e100
_HALF_A_ROW = 0.5


@dataclass(frozen=True, eq=False)
class BayesLeaf:
    """A number that equals a cut lies above it. A row that was shared between leaves counts in full in each."""

    cuts: Floats
    first_cut: Ints  # [attribute], and then the number of cuts
    counts: Ints  # [bin, class]

    @classmethod
    def in_node(cls, table: Table, node: ClassificationNode, settings: BayesSettings) -> Self:
        """With any binning. The greedy one may draw from the node's stream."""
        if settings.bayes_discretization != Binning.GREEDY:
            return cls.on_rows(table, node.rows, settings)
        columns, lookahead = enumerate(table.n_levels.tolist()), settings.estimation.lookahead
        cuts = [_NO_CUTS if levels else node.greedy_cuts(attribute, lookahead) for attribute, levels in columns]
        return cls._counted(table, node.rows, cuts)

    @classmethod
    def on_rows(cls, table: Table, rows: Ints, settings: BayesSettings) -> Self:
        """With bins of equal frequency or width."""
        find_cuts = equal_width_cuts if settings.bayes_discretization == Binning.EQUAL_WIDTH else equal_frequency_cuts
        columns = zip(table.values, table.n_levels, strict=True)
        cuts = [_NO_CUTS if levels else find_cuts(column[rows], settings.n_bins) for column, levels in columns]
        return cls._counted(table, rows, cuts)

    @classmethod
    def _counted(cls, table: Table, rows: Ints, cuts_by_attribute: Sequence[Floats]) -> Self:
        cuts = np.concatenate([_NO_CUTS, *cuts_by_attribute])
        first_cut = np.cumsum([0, *map(len, cuts_by_attribute)], dtype=np.int64)
        n_bins = _first_bins(table.n_levels, first_cut)[-1]
        cells = _bins(table.values, rows, table.n_levels, cuts, first_cut) * table.n_classes + table.target[rows, None]
        return cls(cuts, first_cut, np.bincount(cells.ravel(), minlength=n_bins * table.n_classes).reshape(n_bins, -1))

    def tables(self, n_levels: Ints, priors: Floats, root_priors: Floats, smoothing: Smoothing) -> BayesTables:
        factors, priors = self._factors_and_priors(len(n_levels), priors, root_priors, smoothing)
        by_attribute = np.split(factors, _first_bins(n_levels, self.first_cut)[1:-1])
        return BayesTables(priors, np.split(self.cuts, self.first_cut[1:-1]), by_attribute)

    def _factors_and_priors(
        self, n_attributes: int, priors: Floats, root_priors: Floats, smoothing: Smoothing
    ) -> tuple[Floats, Floats]:
        factors = _factors(self.counts, priors, smoothing)
        absent = (factors.min(axis=0) < _AS_GOOD_AS_ZERO) & (self.counts.sum(axis=0) == 0)
        factors = _without_zeros(factors, self.counts, priors, absent)
        # The row that the leaf's priors add would make a rare class likelier in a small leaf without it than elsewhere.
        rare = root_priors * _empty_factor(self.counts.sum() / n_attributes * root_priors)
        return factors, np.where(absent, rare, priors)

    def predict(
        self, values: Floats, rows: Ints, n_levels: Ints, priors: Floats, root_priors: Floats, smoothing: Smoothing
    ) -> Floats:
        """For some `rows` of `values` [attribute, row]. `priors` are the leaf's."""
        factors, priors = self._factors_and_priors(len(values), priors, root_priors, smoothing)
        probabilities, per_call = (
            np.empty((len(rows), len(priors))),
            1 + _FACTORS_PER_CALL // priors.size // len(values),
        )
        for start in range(0, len(rows), per_call):
            bins = _bins(values, rows[start : start + per_call], n_levels, self.cuts, self.first_cut)
            _multiply_out(bins, factors, priors, probabilities[start : start + per_call])
        return probabilities

    def check(self, n_levels: Ints, n_classes: int) -> None:
        first = self.first_cut
        fits = first.shape == (len(n_levels) + 1,) and first.dtype == np.int64 and self.cuts.dtype == np.float64
        fits = fits and first[0] == 0 and self.cuts.shape == (first[-1],)
        require_intact(fits and (first[1:] >= first[:-1]).all(), "its cuts")
        fits = self.counts.shape == (_first_bins(n_levels, first)[-1], n_classes) and self.counts.dtype == np.int64
        require_intact(fits and ((self.counts >= 0) & (self.counts < 2**31)).all(), "its counts")


def _first_bins(n_levels: Ints, first_cut: Ints) -> Ints:
    """[attribute], and then the number of bins."""
    return np.append(0, np.cumsum(1 + np.where(n_levels > 0, n_levels, first_cut[1:] - first_cut[:-1] + 1)))


def _bins(values: Floats, rows: Ints, n_levels: Ints, cuts: Floats, first_cut: Ints) -> Ints:
    """[row, attribute]"""
    return _find_bins(*map(read_only, (values, rows, n_levels, cuts, first_cut)))


@kernel
def _find_bins(values: Floats, rows: Ints, n_levels: Ints, cuts: Floats, first_cut: Ints) -> Ints:
    bins, first_bin = np.empty((len(rows), len(n_levels)), dtype=np.int64), 0
    for attribute in range(len(n_levels)):
        own_cuts = cuts[first_cut[attribute] : first_cut[attribute + 1]]
        for i in range(len(rows)):
            value = values[attribute, rows[i]]
            bins[i, attribute] = first_bin
            if not math.isnan(value):
                bins[i, attribute] += 1 + (int(value) if n_levels[attribute] else _cuts_up_to(own_cuts, value))
        first_bin += 1 + (n_levels[attribute] or len(own_cuts) + 1)
    return bins


@inlined
def _cuts_up_to(cuts: Floats, value: float) -> int:
    low, high = 0, len(cuts)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if cuts[middle] <= value else (low, middle)
    return low


def _factors(counts: Ints, priors: Floats, smoothing: Smoothing) -> Floats:
    """[bin, class]: by how much the bin changes the class's probability."""
    sizes = counts.sum(axis=1, keepdims=True)
    if smoothing.smoother in BUILT_IN_SMOOTHERS:
        # One division, as in CORElearn: rounding decides between classes that tie.
        added, added_in_all = _added_rows(smoothing, priors)
        divisors = (sizes + added_in_all) * priors
        factors = np.divide(counts + added, divisors, out=np.ones(counts.shape), where=divisors > _AS_GOOD_AS_ZERO)
    else:
        factors, seen = np.ones(counts.shape), sizes[:, 0] > 0
        factors[seen] = smoothing.apply(counts[seen], priors) / priors
    return factors


def _empty_factor(expected: Floats) -> Floats:
    """An empty cell counts as less than half a row, and as less than the rows that were `expected` in it.

    A fixed count would speak for a rare class in every small bin that lacks it.
    """
    return _HALF_A_ROW / (expected + _HALF_A_ROW)


def _without_zeros(factors: Floats, counts: Ints, priors: Floats, absent: Bools) -> Floats:
    """An `absent` class has no rows at all, and must not overtake the others where each meets an empty cell."""
    factors = np.where(factors < _AS_GOOD_AS_ZERO, _empty_factor(counts.sum(axis=1, keepdims=True) * priors), factors)
    return np.where(absent, factors.min(axis=1, keepdims=True), factors)


def _added_rows(smoothing: Smoothing, priors: Floats) -> tuple[Floats | float, float]:
    """What a built-in smoother adds to each class, and in all. Zadrozny and Elkan's m has been worked out by now."""
    m = {"none": 0.0, "laplace": 1.0}.get(smoothing.smoother, min(smoothing.smoothing_value, _AS_GOOD_AS_INFINITE))
    return (m * priors, m) if smoothing.smoother == "m-estimate" else (m, m * len(priors))


@kernel
def _multiply_out(bins: Ints, factors: Floats, priors: Floats, probabilities: Floats) -> None:
    exponents = np.empty(len(priors), dtype=np.int64)
    for row in range(len(bins)):
        products = probabilities[row]
        for label in range(len(priors)):
            product, exponent = priors[label], 0
            for each in bins[row]:
                product *= factors[each, label]
                if not _SMALLEST < product < _LARGEST:
                    product, shift = math.frexp(product)
                    exponent += shift
            products[label], exponents[label] = product, exponent
        _normalise(products, exponents)


@inlined
def _normalise(products: Floats, exponents: Ints) -> None:
    largest, total = exponents[0], 0.0
    for exponent in exponents:
        largest = max(largest, exponent)
    for label in range(len(products)):
        products[label] = math.ldexp(products[label], int(max(exponents[label] - largest, -2000)))
        total += products[label]
    for label in range(len(products)):
        products[label] /= total
