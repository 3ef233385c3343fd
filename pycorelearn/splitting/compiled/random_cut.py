"""One random cut of a numeric column without gaps, as in extremely randomised trees (Geurts et al., 2006)."""

from pycorelearn._jit import Ints, routine
from pycorelearn.estimators.counts import ScoreContext
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.splitting.compiled.best_split import BestSplit, offer_exact
from pycorelearn.splitting.compiled.entries import ClassTotals, class_of, count_of, head_of, key_of


@routine
def offer_random_cut(
    entries: Ints,
    totals: ClassTotals,
    ranks: Ints,
    attribute: int,
    place: float,
    estimator: Estimator,
    context: ScoreContext,
    best_split: BestSplit,
    keys: Ints,
) -> bool:
    """Offer the cut at `place`, from 0 to 1, between the node's lowest and highest rank, if those differ."""
    lowest, highest = 0x7FFFFFFF, 0
    for i in range(len(entries)):
        keys[i] = key = key_of(entries[i], ranks)
        lowest, highest = min(lowest, head_of(key)), max(highest, head_of(key))
    if lowest == highest:
        return False
    below, counts = lowest + int(place * (highest - lowest)), best_split.offered
    for label in range(counts.shape[1]):
        counts[0, label] = counts[1, label] = 0.0
    i = 0
    for slot in range(len(totals.classes)):
        label, left = totals.classes[slot], 0
        while i < len(entries) and class_of(keys[i]) == label:
            left += count_of(keys[i]) * (head_of(keys[i]) <= below)
            i += 1
        counts[0, label], counts[1, label] = left, totals.weights[slot] - left
    offer_exact(best_split, estimator, context, estimator(counts, context), attribute, (below, below + 1))
    return True
