"""What the compiled search needs: a table's ranked columns, its estimator, and scratch arrays for each thread."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Ints
from pycorelearn.splitting.compiled.best_split import BestSplit
from pycorelearn.splitting.compiled.bounds import MAX_BUCKET_BITS
from pycorelearn.splitting.compiled.entries import ClassTotals
from pycorelearn.splitting.compiled.nominal import DivisionRules, LevelWorkspace
from pycorelearn.splitting.compiled.numeric import CutWorkspace
from pycorelearn.splitting.compiled.quick_scores import QuickScores
from pycorelearn.splitting.compiled.ranks import RankedColumns
from pycorelearn.splitting.compiled.sorting import MAX_DIGIT_BITS


class SplitSearch(NamedTuple):
    """What stays the same for every node of every tree."""

    columns: RankedColumns
    quick: QuickScores
    division: DivisionRules


class Workspace(NamedTuple):
    """One thread's scratch arrays."""

    totals: ClassTotals
    best_split: BestSplit
    cuts: CutWorkspace
    levels: LevelWorkspace


def new_workspace(search: SplitSearch, n_entries: int, n_classes: int) -> Workspace:
    n_levels = int(search.columns.n_levels.max(initial=0))
    n_keys = n_entries + 2**MAX_BUCKET_BITS + 2
    n_cells = max(2**MAX_DIGIT_BITS, n_classes * 2**MAX_BUCKET_BITS)

    def integers(*sizes: int) -> list[Ints]:
        return [np.empty(size, dtype=np.int64) for size in sizes]

    keys, spare, known, left, place, order = integers(n_keys, n_keys, n_classes, n_classes, 3, n_levels)
    cells, (best, offered, sides) = np.empty(n_cells, dtype=np.int32), np.empty((3, 2, n_classes))
    goes_left, trial = np.empty((2, n_levels), dtype=np.bool_)
    return Workspace(
        ClassTotals(*integers(n_classes, n_classes, n_classes)),
        BestSplit(np.empty(2), place, best, offered),
        CutWorkspace(keys, spare, cells, np.empty(n_keys), known, left, np.empty(n_classes)),
        LevelWorkspace(np.empty((n_levels, n_classes)), goes_left, trial, order, sides),
    )
