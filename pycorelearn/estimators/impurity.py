"""Estimators that compare an impurity before and after the split, or weigh all branches equally."""

from collections.abc import Callable

from pycorelearn import plugins
from pycorelearn._jit import Floats, inlined
from pycorelearn.estimators.counts import (
    ScoreContext,
    dkm,
    entropy,
    majority_share,
    purity,
    sum_branches,
    times_log2,
    total,
)

Measure = Callable[[Floats, float, ScoreContext], float]
Term = Callable[[Measure, Floats, float, ScoreContext], float]  # what a branch adds, given a weight


@inlined
def _before_split(measure: Measure, counts: Floats, context: ScoreContext) -> float:
    # A batch comes with its totals.
    weight = total(context.totals) if context.batch_size else sum_branches(counts, context.totals)
    return measure(context.totals, weight, context)


@inlined
def sum_over_branches(term: Term, measure: Measure, counts: Floats, weight: float, context: ScoreContext) -> float:
    result = 0.0
    if context.batch_size:  # the compiler would not unroll so long a loop, and then could not vectorise the batch
        return result + term(measure, counts[0], weight, context) + term(measure, counts[1], weight, context)
    for branch in range(len(counts)):
        result += term(measure, counts[branch], weight, context)
    return result


@inlined
def _by_size(measure: Measure, branch: Floats, weight: float, context: ScoreContext) -> float:
    size = total(branch)
    return size / weight * measure(branch, size, context) if size > 0 else 0.0


@inlined
def _equally(measure: Measure, branch: Floats, weight: float, context: ScoreContext) -> float:
    size = total(branch)
    return weight * measure(branch, size, context) if size > 0 else 0.0


@inlined
def decrease(measure: Measure, counts: Floats, context: ScoreContext) -> float:
    before = _before_split(measure, counts, context)
    return before - sum_over_branches(_by_size, measure, counts, total(context.totals), context)


@inlined
def per_split_information(gain: float, counts: Floats, context: ScoreContext) -> float:
    """A gain divided by the entropy of the branch sizes. CORElearn gives -1 if any branch is empty."""
    information, weight = 0.0, total(context.totals)
    for branch in range(len(counts)):
        share = total(counts[branch]) / weight
        if share == 0:
            return -1.0
        information -= times_log2(share, context)
    return gain / information if information > 0 else -1.0


@plugins.estimator("InfGain")
def information_gain(counts: Floats, context: ScoreContext) -> float:
    """The decrease in entropy."""
    return decrease(entropy, counts, context)


@plugins.estimator("GainRatio")
def gain_ratio(counts: Floats, context: ScoreContext) -> float:
    """The decrease in entropy, per bit of the split itself."""
    gain = decrease(entropy, counts, context)
    return per_split_information(gain, counts, context)


@plugins.estimator("Gini")
def gini_gain(counts: Floats, context: ScoreContext) -> float:
    """The decrease in the Gini index."""
    return -decrease(purity, counts, context)


@plugins.estimator("Accuracy")
def accuracy_gain(counts: Floats, context: ScoreContext) -> float:
    """The rise in the accuracy of predicting the majority class."""
    return -decrease(majority_share, counts, context)


@plugins.estimator("DKM")
def dkm_gain(counts: Floats, context: ScoreContext) -> float:
    """The decrease in the DKM impurity."""
    return decrease(dkm, counts, context)


@plugins.estimator("MyopicReliefF")
def myopic_relief(counts: Floats, context: ScoreContext) -> float:
    """What ReliefF tends to when every row is a neighbour. An empty branch makes it NaN."""
    same_class = _before_split(purity, counts, context)
    weight = total(context.totals)
    same_branch = same_branch_and_class = 0.0
    for branch in range(len(counts)):
        size = total(counts[branch])
        chance = (size / weight) * (size / weight)
        same_branch += chance
        same_branch_and_class += chance * purity(counts[branch], size, context)
    return same_branch / same_class / (1.0 - same_class) * (same_branch_and_class / same_branch - same_class)


@plugins.estimator("EqualInf")
def equal_entropy(counts: Floats, context: ScoreContext) -> float:
    """Entropy, with all branches weighing the same."""
    return -sum_over_branches(_equally, entropy, counts, 1.0, context)


@plugins.estimator("EqualGini")
def equal_gini(counts: Floats, context: ScoreContext) -> float:
    """The Gini index, with all branches weighing the same."""
    return sum_over_branches(_equally, purity, counts, 1.0, context)


@plugins.estimator("EqualDKM")
def equal_dkm(counts: Floats, context: ScoreContext) -> float:
    """The DKM impurity, with all branches weighing the same."""
    return -sum_over_branches(_equally, dkm, counts, 1.0, context)
