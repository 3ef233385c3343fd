"""Scoring many tables of two branches and two classes in one call.

The estimator's own code is compiled once more, for a table of that size on the stack. Its loops then vanish, and the
processor scores several tables with each instruction, to the same last bit.
"""

from collections.abc import Callable

from pycorelearn._jit import Floats, inlined
from pycorelearn._jit.stack import four_pairs
from pycorelearn.estimators.counts import ScoreContext

Estimator = Callable[[Floats, ScoreContext], float]

SCORES = 4  # the row of a batch that takes them. Those before it are the first branch's counts, and the second's


def with_batches(estimator: Estimator) -> Estimator:
    """Kernels are given one function, so it serves both kinds of call. The context tells them apart."""
    inlined(estimator)

    @inlined
    def score_each(batch: Floats, context: ScoreContext) -> float:
        costs, has_rows, multiclass, factorials, _, _, n_tables = context
        own = four_pairs()
        own_context = ScoreContext(costs, has_rows, multiclass, factorials, own[2], own[3], 0)
        for i in range(n_tables):
            own[0, 0], own[0, 1], own[1, 0], own[1, 1] = batch[0, i], batch[1, i], batch[2, i], batch[3, i]
            batch[SCORES, i] = estimator(own[:2], own_context)
        return 0.0

    def score(counts: Floats, context: ScoreContext) -> float:
        return score_each(counts, context) if context.batch_size else estimator(counts, context)

    score.__name__ = score.__qualname__ = f"{estimator.__name__}_with_batches"  # under which it is cached
    return score


@inlined
def score_batch(batch: Floats, n_tables: int, estimator: Estimator, context: ScoreContext) -> None:
    """`batch` is by [cell or SCORES, table]."""
    costs, has_rows, multiclass, factorials, totals, shares, _ = context
    estimator(batch, ScoreContext(costs, has_rows, multiclass, factorials, totals, shares, n_tables))
