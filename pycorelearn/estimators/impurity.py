"""Estimators that compare an impurity before and after the split, or weigh all branches equally."""

from collections.abc import Callable

from pycorelearn import plugins
from pycorelearn._jit import Floats, inlined
from pycorelearn.estimators.counts import ScoreContext, dkm, entropy, log2, majority_share, purity, sum_branches, total

Measure = Callable[[Floats, float], float]


@inlined
def _before_split(measure: Measure, counts: Floats, context: ScoreContext) -> float:
    return measure(context.totals, sum_branches(counts, context.totals))


@inlined
def _after_split(measure: Measure, counts: Floats, weight: float) -> float:
    """The mean of the measure over the branches, by their share of `weight`."""
    result = 0.0
    for branch in range(len(counts)):
        size = total(counts[branch])
        if size > 0:
            result += size / weight * measure(counts[branch], size)
    return result


@inlined
def _decrease(measure: Measure, counts: Floats, context: ScoreContext) -> float:
    before = _before_split(measure, counts, context)
    return before - _after_split(measure, counts, total(context.totals))


@inlined
def _sum_over_branches(measure: Measure, counts: Floats) -> float:
    result = 0.0
    for branch in range(len(counts)):
        size = total(counts[branch])
        if size > 0:
            result += measure(counts[branch], size)
    return result


@inlined
def per_split_information(gain: float, counts: Floats, weight: float) -> float:
    """A gain divided by the entropy of the branch sizes. CORElearn gives -1 if any branch is empty."""
    information = 0.0
    for branch in range(len(counts)):
        share = total(counts[branch]) / weight
        if share == 0:
            return -1.0
        information -= share * log2(share)
    return gain / information if information > 0 else -1.0


@plugins.estimator("InfGain")
def information_gain(counts: Floats, context: ScoreContext) -> float:
    """The decrease in entropy."""
    return _decrease(entropy, counts, context)


@plugins.estimator("GainRatio")
def gain_ratio(counts: Floats, context: ScoreContext) -> float:
    """The decrease in entropy, per bit of the split itself."""
    gain = _decrease(entropy, counts, context)
    return per_split_information(gain, counts, total(context.totals))


@plugins.estimator("Gini")
def gini_gain(counts: Floats, context: ScoreContext) -> float:
    """The decrease in the Gini index."""
    return -_decrease(purity, counts, context)


@plugins.estimator("Accuracy")
def accuracy_gain(counts: Floats, context: ScoreContext) -> float:
    """The rise in the accuracy of predicting the majority class."""
    return -_decrease(majority_share, counts, context)


@plugins.estimator("DKM")
def dkm_gain(counts: Floats, context: ScoreContext) -> float:
    """The decrease in the DKM impurity."""
    return _decrease(dkm, counts, context)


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
        same_branch_and_class += chance * purity(counts[branch], size)
    return same_branch / same_class / (1.0 - same_class) * (same_branch_and_class / same_branch - same_class)


@plugins.estimator("EqualInf")
def equal_entropy(counts: Floats, context: ScoreContext) -> float:
    """Entropy, with all branches weighing the same."""
    return -_sum_over_branches(entropy, counts)


@plugins.estimator("EqualGini")
def equal_gini(counts: Floats, context: ScoreContext) -> float:
    """The Gini index, with all branches weighing the same."""
    return _sum_over_branches(purity, counts)


@plugins.estimator("EqualDKM")
def equal_dkm(counts: Floats, context: ScoreContext) -> float:
    """The DKM impurity, with all branches weighing the same."""
    return -_sum_over_branches(dkm, counts)
