"""Choosing a node's test: first the best attribute, and then the best way of parting its values in two."""

import numpy as np

from pycorelearn._jit import Bools, Floats
from pycorelearn.estimators.binning import midpoints
from pycorelearn.estimators.choices import first_best
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.estimators.regression.recodings import Recodings, all_divisions, draw_gaps
from pycorelearn.estimators.regression.sample import RegressionEstimator, RegressionSample
from pycorelearn.estimators.regression.scoring import score_columns
from pycorelearn.estimators.regression.variance import MeanSquaredError
from pycorelearn.models.reg_tree.settings import RegTreeSettings
from pycorelearn.random.r_stream import uniforms
from pycorelearn.splitting.split import Split


def choose_split(estimator: RegressionEstimator, settings: RegTreeSettings) -> Split | None:
    attributes = estimator.sample.attributes
    scores = score_columns(estimator, [attributes]).scores
    best = first_best(scores)
    if best is None or (estimator.is_relief and scores[best] < settings.min_relief_estimate):
        return None
    column, n_levels = attributes.values[best], int(attributes.n_levels[best])
    if isinstance(estimator, MeanSquaredError):
        return Split(best, *estimator.best_split(best))
    if n_levels:
        return Split(best, goes_left=_divide_levels(estimator, column, n_levels, settings.max_greedy_levels))
    (distinct, gaps), candidates = draw_gaps(estimator.sample, column), Recodings(len(column))
    candidates.add_cuts(column, distinct[gaps])
    cut = first_best(estimator.score(candidates).scores) if candidates.count else None
    return None if cut is None else Split(best, float(midpoints(distinct[gaps[cut]], distinct[gaps[cut] + 1])))


def _divide_levels(estimator: RegressionEstimator, column: Floats, n_levels: int, max_greedy_levels: int) -> Bools:
    """The levels that go left; none, if no division will do."""
    if n_levels == 2 or n_levels > max_greedy_levels:
        goes_left = all_divisions(2)[0] if n_levels == 2 else _divide_at_random(estimator.sample, column, n_levels)
        estimator.score([])  # CORElearn scores even a lone candidate, and a sampling estimator draws for that
        return goes_left
    if n_levels <= estimator.sample.settings.max_exhaustive_levels:
        return _best_division(estimator, column, all_divisions(n_levels))[0]
    best = current = np.zeros(n_levels, dtype=np.bool_)
    best_score = NO_SPLIT
    for _ in range(n_levels - 1):
        current, score = _best_division(estimator, column, np.eye(n_levels, dtype=np.bool_)[~current] | current)
        if score == NO_SPLIT:
            break
        if score > best_score:
            best, best_score = current, score
    return best


def _best_division(estimator: RegressionEstimator, column: Floats, goes_left: Bools) -> tuple[Bools, float]:
    candidates = Recodings(len(column))
    candidates.add_divisions(column, goes_left)
    scores = estimator.score(candidates).scores
    best = first_best(scores)
    return (np.zeros(goes_left.shape[1], dtype=np.bool_), NO_SPLIT) if best is None else (goes_left[best], scores[best])


def _divide_at_random(sample: RegressionSample, column: Floats, n_levels: int) -> Bools:
    """Take levels in random order until a random number of rows is reached.

    As in CORElearn, the rows without a level are counted first, and the last level is never shuffled.
    """
    counts = np.bincount(column[~np.isnan(column)].astype(np.intp), minlength=n_levels)
    n_known, least = counts.sum(), sample.settings.min_side
    share, *draws = uniforms(sample.stream, n_levels).tolist()
    wanted, order = least + share * (n_known / 2.0 - least), list(range(n_levels))
    for place, draw in enumerate(draws):
        other = place + int(draw * (n_levels - 1 - place))
        order[place], order[other] = order[other], order[place]
    goes_left, taken = np.zeros(n_levels, dtype=np.bool_), len(column) - n_known
    for level in order:
        if taken >= wanted or taken == n_known or (taken := taken + counts[level]) == n_known:
            break
        goes_left[level] = True
    return goes_left
