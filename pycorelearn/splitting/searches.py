"""Searches for an attribute's best cuts or division, which ask a judge to score sets of candidates."""

from collections.abc import Callable

import numpy as np

from pycorelearn._jit import Bools, Floats
from pycorelearn.estimators.binning import midpoints
from pycorelearn.estimators.choices import add_cuts_greedily, first_best, first_divisions, sample_gaps
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.estimators.sampling import draw_with_replacement
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting.candidates import Candidates, Cuts, Divisions, SortedColumn

Judge = Callable[[Candidates], Floats]

NO_CUTS = np.empty(0)


def distinct(ascending: Floats) -> Floats:
    return ascending[np.append(True, ascending[1:] != ascending[:-1])[: len(ascending)]]


def sampled_cut(column: SortedColumn, min_side: float, n_sampled: int, judge: Judge, stream: Stream) -> float:
    """The best of a sample of the cuts that keep away from both ends; NO_SPLIT, below all values, if there is none."""
    values = distinct(column.known[int(min_side + 0.5) : max(int(len(column.known) - min_side), 0)])
    if len(values) < 2:
        return NO_SPLIT
    if n_sampled == 1:
        gap = draw_with_replacement(stream, len(values) - 1, 1)[0]
    else:
        gaps = sample_gaps(values, n_sampled, stream)
        if (best := first_best(judge(Cuts(column, values[gaps], NO_CUTS)))) is None:
            return NO_SPLIT
        gap = gaps[best]
    return float(midpoints(values[gap], values[gap + 1]))


def greedy_cuts(
    column: SortedColumn, max_bins: int, lookahead: int, n_sampled: int, judge: Judge, stream: Stream
) -> tuple[float, Floats]:
    values = distinct(column.known)
    gaps = sample_gaps(values, n_sampled, stream)
    return add_cuts_greedily(values, gaps, max_bins, lookahead, lambda *cuts: judge(Cuts(column, *cuts)))


def best_of_all_divisions(codes: Floats, level_counts: Floats, min_side: float, judge: Judge) -> Bools:
    """The levels that go left; none if no division will do. A lone candidate is taken without a score."""
    divisions = first_divisions(len(level_counts), None)
    left, right = Divisions(codes, level_counts, divisions).sizes()
    allowed = divisions[(left >= min_side) & (right > min_side)]
    if len(allowed) > 1:
        best = first_best(judge(Divisions(codes, level_counts, allowed)))
        allowed = allowed[:0] if best is None else allowed[best:]
    return allowed[0] if len(allowed) else np.zeros(len(level_counts), dtype=np.bool_)


def greedy_division(codes: Floats, level_counts: Floats, min_side: float, judge: Judge) -> Bools:
    """Move the best level left, again and again. Keep the best step with enough rows a side, or else the latest."""
    singles = np.eye(len(level_counts), dtype=np.bool_)
    best_score, chosen = NO_SPLIT, np.zeros(len(level_counts), dtype=np.bool_)
    on_left = chosen
    for _ in range(len(level_counts) - 1):
        steps = Divisions(codes, level_counts, singles[~on_left] | on_left)
        scores = judge(steps)
        if (best := first_best(scores)) is None:
            break
        on_left, large_enough = steps.goes_left[best], min(side[best] for side in steps.sizes()) >= min_side
        if scores[best] > best_score and (large_enough or best_score == NO_SPLIT):
            chosen, best_score = on_left, scores[best] if large_enough else best_score
    return chosen
