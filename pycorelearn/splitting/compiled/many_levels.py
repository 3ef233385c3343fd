"""Scoring a nominal column that has far more levels than the node has rows, in a time that depends on the rows alone.

To every built-in estimator but MDL, any number of empty branches is the same as one, wherever it stands.
"""

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.mdl import description_gain_of_some
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.splitting.compiled.cut_table import CutWorkspace
from pycorelearn.splitting.compiled.entries import class_of, count_of, head_of
from pycorelearn.splitting.compiled.ranks import MISSING_RANK
from pycorelearn.splitting.compiled.sorting import gather_keys, sort_keys


@inlined
def is_mostly_empty(n_levels: int, n_entries: int) -> bool:
    """Whether sorting the entries costs less than a visit to every level."""
    return n_levels > 2 * n_entries + 32


@routine
def count_by_rank(entries: Ints, ranks: Ints, top_rank: int, work: CutWorkspace, found: Ints, counts: Floats) -> int:
    """Put the ranks that occur in `found`, ascending, and return their number. An empty row follows their `counts`."""
    keys, n_found, latest = work.keys[: gather_keys(entries, ranks, work.keys)], 0, MISSING_RANK
    sort_keys(keys, top_rank, work.spare, work.cells)
    for cell in range((min(len(keys), top_rank) + 1) * counts.shape[1]):
        counts.flat[cell] = 0.0
    for key in keys:
        if head_of(key) != MISSING_RANK:
            n_found, latest = n_found + (head_of(key) != latest), head_of(key)
            found[n_found - 1] = latest
            counts[n_found - 1, class_of(key)] += count_of(key)
    return n_found


@routine
def score_occupied_levels(
    entries: Ints,
    ranks: Ints,
    counts: Floats,
    estimator: Estimator,
    context: ScoreContext,
    work: CutWorkspace,
    occupied: Ints,
) -> float:
    """What `score_branches` gives for all levels. `counts` [level, class] and `occupied` are scratch space."""
    n_occupied = count_by_rank(entries, ranks, len(counts), work, occupied, counts)
    if n_occupied < 2:
        return NO_SPLIT
    if len(context.log2_factorials):  # only MDL has them
        return description_gain_of_some(counts[:n_occupied], occupied, len(counts), counts[n_occupied], context)
    return estimator(counts[: n_occupied + 1], context)
