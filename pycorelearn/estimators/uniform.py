"""Estimators that first make all classes weigh the same, so that a rare class counts as much as a common one."""

from pycorelearn import plugins
from pycorelearn._jit import Floats, inlined
from pycorelearn.estimators.counts import ScoreContext, dkm, entropy, majority_share, purity, sum_branches, total
from pycorelearn.estimators.impurity import Measure


@inlined
def _after_balancing(measure: Measure, counts: Floats, context: ScoreContext) -> float:
    """The mean of the measure over the branches. Declared classes without rows count in the divisor."""
    totals, shares = context.totals, context.shares
    sum_branches(counts, totals)
    result = 0.0
    for branch in range(len(counts)):
        for c in range(len(totals)):
            shares[c] = counts[branch, c] / totals[c] if totals[c] > 0 else 0.0
        size = total(shares)
        if size > 0:
            result += size / len(totals) * measure(shares, size)
    return result


@inlined
def _gini_index(row: Floats, weight: float) -> float:
    return 1.0 - purity(row, weight)


@plugins.estimator("UniformInf")
def uniform_entropy(counts: Floats, context: ScoreContext) -> float:
    """Entropy, with all classes weighing the same."""
    return 1.0 - _after_balancing(entropy, counts, context)


@plugins.estimator("UniformGini")
def uniform_gini(counts: Floats, context: ScoreContext) -> float:
    """The Gini index, with all classes weighing the same."""
    return 1.0 - _after_balancing(_gini_index, counts, context)


@plugins.estimator("UniformDKM")
def uniform_dkm(counts: Floats, context: ScoreContext) -> float:
    """The DKM impurity, with all classes weighing the same."""
    return 1.0 - _after_balancing(dkm, counts, context)


@plugins.estimator("UniformAccuracy")
def uniform_accuracy(counts: Floats, context: ScoreContext) -> float:
    """Accuracy, with all classes weighing the same."""
    return _after_balancing(majority_share, counts, context)
