"""Estimators that first make all classes weigh the same, so that a rare class counts as much as a common one."""

from pycorelearn import plugins
from pycorelearn._jit import Floats, inlined
from pycorelearn.estimators.counts import ScoreContext, dkm, entropy, majority_share, purity, sum_branches, total
from pycorelearn.estimators.impurity import Measure, sum_over_branches


@inlined
def _after_balancing(measure: Measure, counts: Floats, context: ScoreContext) -> float:
    """The mean of the measure over the branches. Declared classes without rows count in the divisor."""
    sum_branches(counts, context.totals)
    return sum_over_branches(_balanced, measure, counts, float(len(context.totals)), context)


@inlined
def _balanced(measure: Measure, branch: Floats, weight: float, context: ScoreContext) -> float:
    totals, shares = context.totals, context.shares
    for c in range(len(totals)):
        shares[c] = branch[c] / totals[c] if totals[c] > 0 else 0.0
    size = total(shares)
    return size / weight * measure(shares, size, context) if size > 0 else 0.0


@inlined
def _gini_index(row: Floats, weight: float, context: ScoreContext) -> float:
    return 1.0 - purity(row, weight, context)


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
