"""`searches.greedy_cuts` under MSEofMean, which scores bins by the best way to divide them in two.

Half of the steps are ties that rounding settles, so every candidate gets the very sums of `search_columns`. What is
saved is the rest: the sums of its two pieces are kept until their bin is cut, the other bins are sorted once for all
candidates, and the error is worked out only for divisions that come near the best so far.
"""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, inlined, kernel, routine
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.estimators.quicksort import sort_pairs
from pycorelearn.estimators.regression.leaders import rounding_margin
from pycorelearn.estimators.regression.sample import NEGLIGIBLE
from pycorelearn.estimators.regression.variance import MeanSquaredError, Moments, error_left, moved
from pycorelearn.splitting.candidates import Cuts

# Beyond so many rows times cuts, the steps are taken from Python, which can notice Ctrl-C between them.
_MOST_CELLS_IN_ONE_CALL = 250_000


class _GreedySearch(NamedTuple):
    """On the rows with a known value. A cut is given by the number of rows below it.

    A part is a bin, numbered by the cut at its start, or else one of the two pieces that a candidate makes of its bin.
    """

    target: Floats
    weights: Floats
    ranks: Ints  # [row]
    tried: Ints  # [candidate]: its cut as a candidate
    placed: Ints  # [candidate]: its cut once it has won
    own_bin: Ints  # [candidate]
    waiting: Ints  # the candidates that have not won, and then those that have, the first last
    is_cut: Bools  # [cut], with both ends
    moments: Floats  # [part, kind]
    means: Floats  # [part]


def greedy_cuts(
    estimator: MeanSquaredError, candidates: Cuts, between: Floats, max_bins: int, lookahead: int
) -> tuple[float, Floats]:
    values, known, waiting = candidates.feature.values, candidates.feature.known, np.arange(len(candidates))
    has_value, n_parts = ~np.isnan(values), len(known) + 2 * len(waiting)
    rows = estimator.target[has_value], estimator.sample.weights[has_value], known.searchsorted(values[has_value])
    cuts = known.searchsorted(candidates.cuts, "right"), known.searchsorted(between, "right"), np.empty_like(waiting)
    state = waiting, np.zeros(len(known) + 1, dtype=np.bool_), np.empty((n_parts, 3)), np.empty(n_parts)
    add = _add_cuts_at_once if len(known) * len(waiting) <= _MOST_CELLS_IN_ONE_CALL else _add_cuts
    score, n_best = add(_GreedySearch._make((*rows, *cuts, *state)), int(max_bins), int(lookahead))
    return score, np.sort(between[waiting[len(waiting) - n_best :]])


@routine
def _add_cuts(search: _GreedySearch, max_bins: int, lookahead: int) -> tuple[float, int]:
    """The best score, and how many of the first winners reach it."""
    waiting, best_score, n_best, n_fixed = search.waiting, NO_SPLIT, 0, 0
    search.is_cut[0] = search.is_cut[-1] = True
    _sum_bin(search, 0, len(waiting))
    while n_fixed - n_best <= lookahead and n_fixed < len(waiting) and n_fixed + 1 != max_bins:
        last = len(waiting) - n_fixed - 1
        winner, top = _best_candidate(search, last + 1)
        if winner < 0:
            break
        waiting[winner], waiting[last], n_fixed = waiting[last], waiting[winner], n_fixed + 1
        start = cut = search.placed[waiting[last]]
        while not search.is_cut[start]:
            start -= 1
        if start < cut:
            search.is_cut[cut] = True
            _sum_bin(search, start, last)
            _sum_bin(search, cut, last)
        if top > best_score:
            best_score, n_best = top, n_fixed
    return best_score, n_best


_add_cuts_at_once = kernel(_add_cuts)


@inlined
def _lower_piece(search: _GreedySearch, candidate: int) -> int:
    """The upper one is the next part."""
    return len(search.ranks) + 2 * candidate


@kernel
def _sum_bin(search: _GreedySearch, start: int, n_waiting: int) -> None:
    """The bin that starts at this cut, and the pieces that candidates make of it."""
    members, count, end = np.empty(len(search.ranks) + 1, np.int64), 0, start + 1
    if start == len(search.ranks):
        return
    while not search.is_cut[end]:
        end += 1
    for row, rank in enumerate(search.ranks):
        members[count], count = row, count + ((start <= rank) & (rank < end))
    _sum_part(search, members[:count], start, end, start)
    for candidate in search.waiting[:n_waiting]:
        cut, lower = search.tried[candidate], _lower_piece(search, candidate)
        if start < cut <= end:
            search.own_bin[candidate] = start
            _sum_part(search, members[:count], start, cut, lower)
            _sum_part(search, members[:count], cut, end, lower + 1)


@routine
def _sum_part(search: _GreedySearch, rows: Ints, start: int, end: int, part: int) -> None:
    total = summed = squares = 0.0
    for signed in rows:
        row = np.uint64(signed)
        target, weight = (
            search.target[row],
            search.weights[row] * ((start <= search.ranks[row]) & (search.ranks[row] < end)),
        )
        total, summed, squares = total + weight, summed + weight * target, squares + weight * (target * target)
    search.moments[part, 0], search.moments[part, 1], search.moments[part, 2] = total, summed, squares
    search.means[part] = summed / total if total > NEGLIGIBLE else math.nan


@kernel
def _best_candidate(search: _GreedySearch, n_waiting: int) -> tuple[int, float]:
    """The place of the first with the highest score, or -1, and that score."""
    lists, keys = np.empty((3, len(search.is_cut) + 1), np.int64), np.empty(len(search.is_cut) + 1)
    means, n_bins = search.means, 0
    for start in range(len(search.ranks)):
        if search.is_cut[start] and not math.isnan(means[start]):
            lists[0, n_bins], lists[1, n_bins], n_bins = start, start, n_bins + 1
    by_value, by_mean, parts = lists[0, :n_bins], lists[1, :n_bins], lists[2]
    _sort_by_mean(means, by_mean, keys)
    winner, top, margin = -1, NO_SPLIT, rounding_margin(search.target, search.weights)
    for place in range(n_waiting):
        own, lower = search.own_bin[search.waiting[place]], _lower_piece(search, search.waiting[place])
        count, everything = _list_parts(search, by_value, own, lower, parts)
        if not _merge_untied(means, by_mean, own, lower, parts[:count]):
            _list_parts(search, by_value, own, lower, parts)
            _sort_by_mean(means, parts[:count], keys)
        score = -_least_error(search.moments, parts[:count], everything, margin - top)
        if score > top:
            winner, top = place, score
    return winner, top


@routine
def _sort_by_mean(means: Floats, parts: Ints, keys: Floats) -> None:
    for i, part in enumerate(parts):
        keys[i] = means[part]
    sort_pairs(keys[: len(parts)], parts)


@inlined
def _list_parts(search: _GreedySearch, bins: Ints, own: int, lower: int, parts: Ints) -> tuple[int, Moments]:
    """The bins, with a candidate's pieces in place of its `own`. Returns their number and their sums."""
    count, sums = 0, (0.0, 0.0, 0.0)
    for each in bins:
        if each != own:
            parts[count], count, sums = each, count + 1, moved(sums, search.moments, np.uint64(each), 1.0)
            continue
        for piece in (lower, lower + 1):
            if not math.isnan(search.means[piece]):
                parts[count], count, sums = piece, count + 1, moved(sums, search.moments, piece, 1.0)
    return count, sums


@inlined
def _merge_untied(means: Floats, by_mean: Ints, own: int, lower: int, parts: Ints) -> bool:
    """Fill in the same parts by their means. False if two are equal, whose order only `sort_pairs` can tell."""
    first, second = (lower, lower + 1) if means[lower] < means[lower + 1] else (lower + 1, lower)
    if math.isnan(means[first]) or math.isnan(means[second]):
        return False
    count, latest, piece, piece_mean = 0, -math.inf, first, means[first]
    for each in by_mean:
        mean = means[np.uint64(each)]
        while piece_mean <= mean:
            if piece_mean == latest:
                return False
            parts[count], count, latest = piece, count + 1, piece_mean
            piece, piece_mean = second, means[second] if piece == first else math.inf
        if each != own:
            if mean == latest:
                return False
            parts[count], count, latest = each, count + 1, mean
    if count < len(parts):
        parts[-1], parts[count] = second, piece
    return means[first] != means[second] and piece_mean != latest


@inlined
def _least_error(moments: Floats, parts: Ints, everything: Moments, limit: float) -> float:
    """Of the divisions of these parts in this order, unless it is above `limit`."""
    weight, mean = everything[0], everything[1] / everything[0]
    to_explain = everything[2] / weight - mean * mean - limit
    least, left, right = -NO_SPLIT, (0.0, 0.0, 0.0), everything
    for part in parts[:-1]:
        left, right = moved(left, moments, np.uint64(part), 1.0), moved(right, moments, np.uint64(part), -1.0)
        excess = left[1] - left[0] * mean
        if to_explain <= 0.0 or excess * excess >= to_explain * left[0] * right[0]:
            least = min(least, error_left(left, right, weight, False))
    return least
