"""Scoring many tables of two branches and a few classes in one call. They are cuts of the same rows.

The estimator's own code is compiled once more, for a table of that size on the stack. Its loops then vanish, and the
processor scores several tables with each instruction. That is so to the last bit, but for logarithms: the library
takes those one at a time, so a batch has its own, which may differ in the last digits.
"""

from collections.abc import Callable

import numpy as np

from pycorelearn._jit import Floats, inlined
from pycorelearn._jit.stack import MOST_COLUMNS, four_rows
from pycorelearn.estimators.counts import ScoreContext

Estimator = Callable[[Floats, ScoreContext], float]

SCORES = 0  # the row of a batch that takes them
MOST_CLASSES = MOST_COLUMNS
BATCH_SIZE = 136  # tables; at a power of two, the rows of a batch would compete for a few lines of the cache


def new_batch() -> Floats:
    """By [row, table]."""
    return np.ones((1 + 2 * MOST_CLASSES, BATCH_SIZE))


@inlined
def row_of(branch: int, label: int) -> int:
    """That of a batch which has those counts."""
    return 1 + 2 * label + branch


def with_batches(estimator: Estimator, n_classes: int) -> Estimator:
    """Kernels are given one function, so it serves both kinds of call. The context tells them apart."""
    inlined(estimator)

    @inlined
    def score_each(batch: Floats, context: ScoreContext) -> float:
        costs, has_rows, multiclass, factorials, _, _, n_tables = context
        own = four_rows(n_classes)  # two branches, the totals and the shares
        own_context = ScoreContext(costs, has_rows, multiclass, factorials, own[2], own[3], 1)  # any size but 0
        for label in range(n_classes):  # what follows from these alone is then worked out only once
            own[2, label] = batch[row_of(0, label), 0] + batch[row_of(1, label), 0]
        for i in range(n_tables):
            for label in range(n_classes):
                own[0, label], own[1, label] = batch[row_of(0, label), i], batch[row_of(1, label), i]
            batch[SCORES, i] = estimator(own[:2], own_context)
        return 0.0

    def score(counts: Floats, context: ScoreContext) -> float:
        return score_each(counts, context) if context.batch_size else estimator(counts, context)

    score.__name__ = score.__qualname__ = f"{estimator.__name__}_with_batches"  # under which it is cached
    return score


@inlined
def score_batch(batch: Floats, n_tables: int, estimator: Estimator, context: ScoreContext) -> None:
    costs, has_rows, multiclass, factorials, totals, shares, _ = context
    estimator(batch, ScoreContext(costs, has_rows, multiclass, factorials, totals, shares, n_tables))
