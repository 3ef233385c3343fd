"""Growing a forest's tree with the node scoring of single trees, for what the compiled growers do not have."""

from dataclasses import dataclass, replace

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel
from pycorelearn._jobs import Cancellation
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting import quirks
from pycorelearn.splitting.classification import ClassificationNode
from pycorelearn.splitting.compiled.entries import head_of
from pycorelearn.splitting.compiled.sampled_cuts import new_node_values
from pycorelearn.splitting.node import Split
from pycorelearn.splitting.setup import ClassificationSetup
from pycorelearn.trees.forest_growth import wheel as roulette
from pycorelearn.trees.forest_growth.agenda import NO_NODE, AgendaGrower, next_node, settle, span_of
from pycorelearn.trees.forest_growth.compiled import GrownTree, finished_tree, with_room_for_levels
from pycorelearn.trees.forest_growth.relief import PAUSED, ReliefRules, grow_small_nodes


@dataclass(frozen=True, eq=False)
class StepwiseGrower(AgendaGrower):
    setup: ClassificationSetup
    relief: ReliefRules | None  # for the small nodes, if they are compiled

    def grow(
        self, rows: Ints, wheel_bounds: Floats, generator: Ints, stream: Stream, cancellation: Cancellation
    ) -> GrownTree:
        state, agenda, work = self.start(rows, wheel_bounds, generator, self.n_classes, in_order=True)
        setup, values = (
            replace(self.setup),
            new_node_values(self.relief.most_rows if self.relief else 0, self.n_classes),
        )
        while not cancellation.requested:
            state = with_room_for_levels(state, len(work.levels.counts))
            if self.relief:
                node, weight = grow_small_nodes(state, self.rules, agenda, self.relief, stream, work, values)
            else:
                node, weight = _next_node(state, self.rules.stop, agenda)
            if node == PAUSED:
                continue
            if node == NO_NODE:
                break
            score, split = self._choose_split(head_of(state.entries[span_of(state, node)]), setup, state.wheel, stream)
            work.levels.goes_left[: len(split.goes_left)] = split.goes_left
            _settle(state, node, weight, score, split.attribute, split.threshold, self.rules, agenda, work)
            setup = quirks.setup_after_split(setup, split) if self.max_leaves else setup
        return finished_tree(state, self.n_classes)

    def _choose_split(
        self, rows: Ints, setup: ClassificationSetup, wheel: roulette.Wheel, stream: Stream
    ) -> tuple[float, Split]:
        """In an `OverwritingNode` the winner can have lost its score."""
        n_drawn, n_tried = 0, self.rules.n_tried

        def draw_attributes(count: int) -> Ints:
            nonlocal n_drawn
            attributes = np.empty(min(count, len(wheel.bounds) - n_drawn), dtype=np.int64)
            _draw_from_wheel(wheel, n_drawn, n_tried, attributes)
            n_drawn += len(attributes)
            return attributes

        scorer = quirks.OverwritingNode if setup.settings.binary_evaluation else ClassificationNode
        node = scorer(setup, rows, np.ones(len(rows)), stream)
        choice = node.best_of_some(draw_attributes, n_tried)
        _end_node(wheel, n_drawn, n_tried)
        return (NO_SPLIT, Split(0)) if choice is None else (choice.score, node.split_on(choice))


@kernel
def _draw_from_wheel(wheel: roulette.Wheel, n_drawn: int, n_tried: int, attributes: Ints) -> None:
    for i in range(len(attributes)):
        attributes[i] = roulette.next_attribute(wheel, n_drawn + i, n_tried)


_end_node, _next_node, _settle = kernel(roulette.end_node), kernel(next_node), kernel(settle)
