"""The splits that MSEofModel and MAEofModel try, and the best of them, whatever fits the two sides.

The search can be compiled or run as plain Python. Its passes over the rows are kernels, so they are fast either way.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, kernel, routine
from pycorelearn.estimators.binning import midpoint
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.estimators.quicksort import sort_pairs
from pycorelearn.estimators.regression.sample import NEGLIGIBLE, NodeSample
from pycorelearn.estimators.sampling import pick_and_remove
from pycorelearn.random.r_stream import Stream

# From a model, rows of the table and their weights, to the model's error on them times their weight.
SideError = Callable[[Any, Ints, Floats], float]


class SplitTrial(NamedTuple):
    """A sample of rows, the rules for its splits, and scratch space."""

    rows: Ints
    weights: Floats
    stream: Stream
    min_side: float
    n_sampled_cuts: int
    max_exhaustive_levels: int
    side_rows: Ints  # [side, place]
    side_weights: Floats  # [side, place]
    keys: Floats  # [place]: a number's known values, ascending
    places: Ints  # [3, place]
    level_weights: Floats
    occupied: Ints  # the levels that have rows
    goes_left: Bools  # [level]


def new_trial(sample: NodeSample, most_levels: int) -> SplitTrial:
    settings, n_rows = sample.settings, len(sample.rows)
    rules = float(settings.min_side), settings.n_sampled_cuts or n_rows, settings.max_exhaustive_levels
    sides = np.empty((2, n_rows), np.int64), np.empty((2, n_rows))
    by_place = np.empty(n_rows), np.empty((3, n_rows), np.int64)
    by_level = np.empty(most_levels), np.empty(most_levels, np.int64), np.empty(most_levels, np.bool_)
    return SplitTrial._make((sample.rows, sample.weights, sample.stream, *rules, *sides, *by_place, *by_level))


def most_splits(trial: SplitTrial, most_levels: int) -> int:
    """That can be tried for one column."""
    n_levels, n_cuts = min(most_levels, len(trial.rows)), min(trial.n_sampled_cuts, len(trial.rows))
    return max(n_cuts, 2 ** min(n_levels, trial.max_exhaustive_levels) // 2, n_levels * n_levels // 2)


@routine
def try_columns(
    side_error: SideError, model: Any, trial: SplitTrial, values: Floats, n_levels: Ints, scores: Floats, cuts: Floats
) -> None:
    for c in range(len(values)):
        if n_levels[c]:
            scores[c] = _try_levels(side_error, model, trial, values[c], n_levels[c])
        else:
            scores[c], cuts[c] = _try_cuts(side_error, model, trial, values[c])


@routine
def _try_cuts(side_error: SideError, model: Any, trial: SplitTrial, column: Floats) -> tuple[float, float]:
    """The best score among sampled cuts, and its threshold."""
    n_known, total = _order_rows(trial, column)
    best, n_best = NO_SPLIT, 0
    for n_left in trial.places[0, : _sample_cuts(trial, n_known)]:
        score = -_split_error(side_error, model, trial, n_left, n_known - n_left) / total
        if score > best:
            best, n_best = score, n_left
    if not n_best:
        return NO_SPLIT, math.nan
    return best, midpoint(float(trial.keys[n_best - 1]), float(trial.keys[n_best]))


@routine
def _try_levels(side_error: SideError, model: Any, trial: SplitTrial, column: Floats, n_levels: int) -> float:
    """The best of all divisions, or of those met while the best level is moved left again and again."""
    n_occupied, total = _list_levels(trial, column, n_levels)
    occupied, goes_left, best = trial.occupied[:n_occupied], trial.goes_left, NO_SPLIT
    if n_levels <= trial.max_exhaustive_levels:
        for subset in range(1, (1 << n_occupied) // 2):
            for bit, level in enumerate(occupied):
                goes_left[level] = subset >> bit & 1
            score = _division_score(side_error, model, trial, column, total)
            best = score if score > best else best
        return best
    for _ in range(n_occupied - 1):
        top, winner = NO_SPLIT, -1
        for level in occupied:
            if not goes_left[level]:
                goes_left[level] = True
                score = _division_score(side_error, model, trial, column, total)
                goes_left[level] = False
                if score > top:
                    top, winner = score, level
        if winner < 0:
            break
        goes_left[winner], best = True, max(best, top)
    return best


@routine
def _division_score(side_error: SideError, model: Any, trial: SplitTrial, column: Floats, total: float) -> float:
    n_left, n_right = _divide_rows(
        column, trial.goes_left, trial.rows, trial.weights, trial.side_rows, trial.side_weights
    )
    return -_split_error(side_error, model, trial, n_left, n_right) / total


@routine
def _split_error(side_error: SideError, model: Any, trial: SplitTrial, n_left: int, n_right: int) -> float:
    error = 0.0
    for side, size in enumerate((n_left, n_right)):
        error += side_error(model, trial.side_rows[side, :size], trial.side_weights[side, :size])
    return error


@kernel
def _order_rows(trial: SplitTrial, column: Floats) -> tuple[int, float]:
    """The left side gets the known rows by rising value, and the right by falling. Returns their number and weight."""
    order, count, total = trial.places[0], 0, 0.0
    for place, value in enumerate(column):
        if not math.isnan(value):
            trial.keys[count], order[count] = value, place
            count, total = count + 1, total + trial.weights[place]
    sort_pairs(trial.keys[:count], order[:count])
    for i in range(count):
        trial.side_rows[0, i] = trial.side_rows[1, count - 1 - i] = trial.rows[order[i]]
        trial.side_weights[0, i] = trial.side_weights[1, count - 1 - i] = trial.weights[order[i]]
    return count, total


@kernel
def _sample_cuts(trial: SplitTrial, n_known: int) -> int:
    """List in `places[0]` the rows left of each cut, ascending, and return the number of cuts.

    As in CORElearn, cuts are sampled from the first rows of all distinct values, and the lowest one is dropped.
    """
    starts, picks, is_picked = trial.places[0], trial.places[1], trial.places[2]
    n_starts, on_left, on_right = 0, 0.0, 0.0
    for i in range(n_known):
        starts[n_starts], is_picked[i] = i, False
        n_starts += i == 0 or trial.keys[i] != trial.keys[i - 1]
        on_right += trial.side_weights[1, i]
    if trial.n_sampled_cuts < n_starts:
        pick_and_remove(trial.stream, starts[:n_starts], picks[: trial.n_sampled_cuts])
    for i in picks[: trial.n_sampled_cuts] if trial.n_sampled_cuts < n_starts else starts[:n_starts]:
        is_picked[i] = True
    n_picked = n_cuts = 0
    for i in range(n_known):
        if is_picked[i] and n_picked and min(on_left, on_right) >= trial.min_side:
            starts[n_cuts], n_cuts = i, n_cuts + 1
        n_picked += is_picked[i]
        on_left, on_right = on_left + trial.side_weights[0, i], on_right - trial.side_weights[0, i]
    return n_cuts


@kernel
def _list_levels(trial: SplitTrial, column: Floats, n_levels: int) -> tuple[int, float]:
    """List the levels with a row that counts, and send all right. Returns their number, and the known rows' weight."""
    weights, has_rows = trial.level_weights, trial.goes_left
    for level in range(n_levels):
        weights[level], has_rows[level] = 0.0, False
    for place, value in enumerate(column):
        if not math.isnan(value):
            weights[int(value)] += trial.weights[place]
            has_rows[int(value)] |= trial.weights[place] > NEGLIGIBLE
    count, total = 0, 0.0
    for level in range(n_levels):
        trial.occupied[count] = level
        count, total, trial.goes_left[level] = count + has_rows[level], total + weights[level], False
    return count, total


@kernel
def _divide_rows(
    column: Floats, goes_left: Bools, rows: Ints, weights: Floats, side_rows: Ints, side_weights: Floats
) -> tuple[int, int]:
    n_left = n_right = np.uint64(0)
    for i in range(len(column)):
        if not math.isnan(column[i]) and weights[i] > NEGLIGIBLE:
            # Writing to both sides and advancing one spares a branch that could not be predicted.
            side_rows[0, n_left] = side_rows[1, n_right] = rows[i]
            side_weights[0, n_left] = side_weights[1, n_right] = weights[i]
            left = np.uint64(goes_left[np.uint32(column[i])])
            n_left, n_right = n_left + left, n_right + np.uint64(1) - left
    return int(np.int64(n_left)), int(np.int64(n_right))
