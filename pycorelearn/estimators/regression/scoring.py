"""Scoring and discretizing the attributes of a regression table, with any regression estimator."""

import dataclasses
import itertools
from collections.abc import Iterable

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats, Ints
from pycorelearn.data.table import Table
from pycorelearn.errors import OptionError
from pycorelearn.estimators.choices import add_cuts_greedily, first_divisions
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.estimators.regression.recodings import Recodings, draw_gaps
from pycorelearn.estimators.regression.sample import ColumnBatch, RegressionEstimator, RegressionSample, Scores
from pycorelearn.estimators.regression.settings import LeafSettings, RegressionScoring
from pycorelearn.random.r_stream import Stream

_FIELDS = {field.name for each in (RegressionScoring, LeafSettings) for field in dataclasses.fields(each)} - {"leaves"}
_SHARED_FIELDS = {"n_evaluation_rows", "binary_evaluation", "binary_numeric", "threads"}


def is_regression_estimator(name: str) -> bool:
    entry = plugins.estimators.get(name)
    return isinstance(entry, type) and issubclass(entry, RegressionEstimator)


def estimator_named(name: str) -> type[RegressionEstimator]:
    if not is_regression_estimator(name):
        raise OptionError(
            f"The estimator {name!r} is for classification. For regression, use one of infoCore('attrEvalReg'), "
            f"such as 'RReliefFexpRank' or 'MSEofMean'."
        )
    return plugins.estimators.get(name)


def idle_fields(name: str, settings: RegressionScoring) -> set[str]:
    """The settings that make no difference to this estimator's scores."""
    used = _SHARED_FIELDS | estimator_named(name).used_fields(settings)
    return _FIELDS - used - ({"n_sampled_cuts"} if settings.binary_evaluation else set())


def score_attributes(name: str, table: Table, settings: RegressionScoring, stream: Stream) -> Scores:
    estimator = _on_table(name, table, settings, stream)
    scores, cuts = score_columns(estimator, [estimator.sample.attributes])
    return Scores(scores, cuts if settings.binary_numeric else np.full(len(cuts), np.nan))


def greedy_cuts(
    name: str, table: Table, settings: RegressionScoring, stream: Stream, max_bins: Ints, lookahead: int
) -> list[Floats]:
    """Each numeric attribute's thresholds, ascending. A `max_bins` of 0 sets no limit."""
    estimator = _on_table(name, table, settings, stream)
    return [
        np.empty(0) if n_levels else _discretize(estimator, column, int(most), lookahead)
        for column, n_levels, most in zip(*estimator.sample.attributes, max_bins, strict=True)
    ]


def score_columns(estimator: RegressionEstimator, batches: Iterable[ColumnBatch]) -> Scores:
    """The columns' own scores, or those of their best splits in two if the settings ask for that."""
    sample = estimator.sample
    if not sample.settings.binary_evaluation:
        return estimator.score(batches)
    candidates, ends = Recodings(len(sample.rows)), [0]
    for batch in batches:
        for column, n_levels in zip(*batch, strict=True):
            if n_levels:
                candidates.add_divisions(column, first_divisions(int(n_levels), max(sample.settings.n_sampled_cuts, 1)))
            else:
                distinct, gaps = draw_gaps(sample, column)
                candidates.add_cuts(column, distinct[gaps])
            ends.append(candidates.count)
    scores = estimator.score(candidates).scores
    best = np.array([np.fmax.reduce(scores[start:end], initial=NO_SPLIT) for start, end in itertools.pairwise(ends)])
    return Scores(best, np.full(len(best), np.nan))


def _on_table(name: str, table: Table, settings: RegressionScoring, stream: Stream) -> RegressionEstimator:
    recipe, everything = estimator_named(name), RegressionSample.of_all_rows(table, settings, stream)
    return recipe(everything.within(everything.rows, everything.weights))


def _discretize(estimator: RegressionEstimator, column: Floats, max_bins: int, lookahead: int) -> Floats:
    def judge(highest_left: Floats, fixed: Floats) -> Floats:
        candidates = Recodings(len(column), n_levels=len(fixed) + 2)
        candidates.add_cuts(column, highest_left, np.searchsorted(fixed, column))
        return score_columns(estimator, candidates).scores

    return add_cuts_greedily(*draw_gaps(estimator.sample, column), max_bins, lookahead, judge)[1]
