"""Growing a forest's tree node by node, for the estimators and options that the compiled growers do not have.

Rows keep the order in which they were drawn, since samples and ties among neighbours depend on it.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel
from pycorelearn._jobs import Cancellation
from pycorelearn.data.table import Table
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting import quirks
from pycorelearn.splitting.classification import ClassificationNode
from pycorelearn.splitting.compiled.ranks import RankedColumns, fill_in_value
from pycorelearn.splitting.node import Split
from pycorelearn.splitting.setup import ClassificationSetup
from pycorelearn.trees.flat import LEAF
from pycorelearn.trees.forest_growth import wheel as roulette
from pycorelearn.trees.forest_growth.compiled import GrownTree
from pycorelearn.trees.forest_growth.heap import sift_in_last, sift_out_best
from pycorelearn.trees.single import ROOT, TreeBuilder
from pycorelearn.trees.stopping import StopRules, must_stop


@dataclass(frozen=True, eq=False)
class StepwiseGrower:
    """Grows any number of trees on one table, from any thread or process."""

    table: Table  # with all its classes, whereas that of `setup` may lack those without rows
    columns: RankedColumns
    setup: ClassificationSetup
    n_tried: int
    stop: StopRules
    max_leaves: int  # 0 for no limit
    limited_stop: StopRules  # below the root of a tree with `max_leaves`

    def grow(
        self, rows: Ints, wheel_bounds: Floats, generator: Ints, stream: Stream, cancellation: Cancellation
    ) -> GrownTree:
        tree = _GrowingTree(self, rows, roulette.new_wheel(wheel_bounds, generator), stream)
        if self.max_leaves:
            tree.best_first(cancellation)
        else:
            tree.depth_first(cancellation)
        return tree.finish()


class _ChosenSplit(NamedTuple):
    """A leaf whose split has been chosen."""

    score: float
    node: int
    split: Split


class _GrowingTree:
    def __init__(self, grower: StepwiseGrower, rows: Ints, wheel: roulette.Wheel, stream: Stream) -> None:
        self._grower, self._table, self._setup = grower, grower.table, replace(grower.setup)
        self._wheel, self._stream, self._n_drawn = wheel, stream, 0
        self._builder, self._ones = TreeBuilder(), np.ones(len(rows))
        self._rows, self._missing_left = {ROOT: rows}, list[int]()

    def depth_first(self, cancellation: Cancellation) -> None:
        pending = [ROOT]
        while pending and not cancellation.requested:
            chosen = self._choose_split(pending.pop(), self._grower.stop)
            pending += reversed(self._apply(chosen)) if chosen else ()

    def best_first(self, cancellation: Cancellation) -> None:
        """CORElearn stops one leaf short of the limit."""
        heap, scores = np.empty(len(self._ones), dtype=np.int64), np.empty(2 * len(self._ones))
        waiting, new_nodes, stop = dict[int, _ChosenSplit](), [ROOT], self._grower.stop
        while True:
            for node in new_nodes:
                if chosen := self._choose_split(node, stop):
                    heap[len(waiting)], scores[node], waiting[node] = node, chosen.score, chosen
                    sift_in_last(heap[: len(waiting)], scores)
            if not waiting or len(self._rows) >= self._grower.max_leaves - 1 or cancellation.requested:
                return
            sift_out_best(heap[: len(waiting)], scores)
            new_nodes, stop = list(self._apply(waiting.pop(int(heap[len(waiting) - 1])))), self._grower.limited_stop

    def finish(self) -> GrownTree:
        tree = self._builder.finish()
        missing_left = np.isin(np.arange(len(tree.link)), self._missing_left)
        leaves = np.flatnonzero(tree.attribute == LEAF).tolist()
        counts = np.array([self._class_counts(self._rows[leaf]) for leaf in leaves], dtype=np.int32)
        return GrownTree(tree._replace(missing_left=missing_left), counts)

    def _class_counts(self, rows: Ints) -> Ints:
        return np.bincount(self._table.target[rows], minlength=self._table.n_classes)

    def _choose_split(self, number: int, stop: StopRules) -> _ChosenSplit | None:
        rows, n_tried = self._rows[number], self._grower.n_tried
        if must_stop(stop, len(rows), self._class_counts(rows).max()):
            return None
        scorer = quirks.OverwritingNode if self._setup.settings.binary_evaluation else ClassificationNode
        node = scorer(self._setup, rows, self._ones[: len(rows)], self._stream)
        self._n_drawn = 0
        choice = node.best_of_some(self._draw_attributes, n_tried)
        _end_node(self._wheel, self._n_drawn, n_tried)
        if choice is None:
            return None
        split = node.split_on(choice)
        if self._grower.max_leaves:
            self._setup = quirks.setup_after_split(self._setup, split)
        # In an `OverwritingNode` the winner can have lost its score.
        return None if choice.score == NO_SPLIT else _ChosenSplit(choice.score, number, split)

    def _draw_attributes(self, count: int) -> Ints:
        attributes = np.arange(self._n_drawn, min(self._n_drawn + count, self._table.n_attributes))
        _draw_from_wheel(self._wheel, self._n_drawn, self._grower.n_tried, attributes)
        self._n_drawn += len(attributes)
        return attributes

    def _apply(self, chosen: _ChosenSplit) -> tuple[int, ...]:
        """Carry out the split and return the children, unless one of them would be too light."""
        rows, (attribute, threshold, level_goes_left) = self._rows[chosen.node], chosen.split
        values = self._table.values[attribute].take(rows)
        missing = np.isnan(values)
        if math.isnan(threshold):
            codes = np.where(missing, 0, values).astype(np.int64)
            missing_left = level_goes_left[np.bincount(codes[~missing], minlength=1).argmax()]
            goes_left = level_goes_left[codes]
        else:
            with np.errstate(over="ignore", invalid="ignore"):
                missing_left = fill_in_value(self._grower.columns, attribute, len(rows)) <= threshold
            goes_left = values <= threshold
        goes_left[missing] = missing_left
        sides = rows[goes_left], rows[~goes_left]
        if min(map(len, sides)) < max(self._grower.stop.min_weight, 1):
            return ()
        left = self._builder.split(chosen.node, chosen.split)
        del self._rows[chosen.node]
        self._rows[left], self._rows[left + 1] = sides
        self._missing_left += [chosen.node] if missing_left else []
        return left, left + 1


@kernel
def _draw_from_wheel(wheel: roulette.Wheel, n_drawn: int, n_tried: int, attributes: Ints) -> None:
    for i in range(len(attributes)):
        attributes[i] = roulette.next_attribute(wheel, n_drawn + i, n_tried)


_end_node = kernel(roulette.end_node)
