"""The order in which a tree takes its nodes, depth first or best first, whoever chooses their splits.

A grower asks for the next node, chooses its split, and settles it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.splitting.compiled.entries import class_of, count_of, pack
from pycorelearn.splitting.compiled.nominal import weigh_levels
from pycorelearn.splitting.compiled.ranks import last_rank_up_to
from pycorelearn.splitting.compiled.search import Workspace, new_workspace
from pycorelearn.trees.forest_growth import state as growth
from pycorelearn.trees.forest_growth.compiled import initial_state, pack_draws, undrawn_entries
from pycorelearn.trees.forest_growth.heap import sift_in_last, sift_out_best
from pycorelearn.trees.forest_growth.kernel import carry_out_split, weight_and_majority
from pycorelearn.trees.forest_growth.state import N_EXAMINED, N_NODES, N_PENDING, GrowthRules, GrowthState
from pycorelearn.trees.forest_growth.wheel import new_wheel
from pycorelearn.trees.stopping import StopRules, must_stop

NO_NODE = -1


class Agenda(NamedTuple):
    max_leaves: int  # 0 for no limit
    lower_stop: StopRules  # below the root
    scores: Floats  # [node]: of its split, or NO_SPLIT
    n_left: Ints  # [node]: the entries that its split sends left, or 0 if it has none that can be carried out
    class_rows: Ints  # scratch, [class]


@dataclass(frozen=True, eq=False)
class AgendaGrower:
    """Grows any number of trees on one table, from any thread or process."""

    rules: GrowthRules
    max_leaves: int
    lower_stop: StopRules
    target: Ints
    n_classes: int

    def start(
        self, rows: Ints, wheel_bounds: Floats, generator: Ints, n_classes: int, *, in_order: bool
    ) -> tuple[GrowthState, Agenda, Workspace]:
        """`in_order`, an entry is one draw, and keeps its place: samples and ties among neighbours depend on that."""
        if in_order:
            entries = pack(rows.astype(np.int64), self.target[rows].astype(np.int64), 1)
        else:
            draws = np.bincount(rows, minlength=len(self.target)).astype(np.int32)
            entries = pack_draws(draws, undrawn_entries(np.arange(len(self.target)), self.target))
        state = initial_state(entries, new_wheel(wheel_bounds, generator))
        state.sizes[N_PENDING] = not self.max_leaves  # a heap takes a node only once it has a score
        by_node = np.empty(len(state.spans)), np.empty(len(state.spans), dtype=np.int64)
        agenda = Agenda(self.max_leaves, self.lower_stop, *by_node, np.empty(n_classes, dtype=np.int64))
        return state, agenda, new_workspace(self.rules.search, len(entries), n_classes)


@inlined
def span_of(state: GrowthState, node: int) -> slice:
    return slice(state.spans[node, 0], state.spans[node, 1])


@routine
def next_node(state: GrowthState, root_stop: StopRules, agenda: Agenda) -> tuple[int, int]:
    """The next node that may be split, or NO_NODE, and its weight."""
    while True:
        node = _next_by_score(state, agenda) if agenda.max_leaves else _next_by_depth(state)
        if node == NO_NODE:
            return NO_NODE, 0
        weight, majority = weigh_classes(state.entries[span_of(state, node)], agenda.class_rows)
        if not must_stop(agenda.lower_stop if node else root_stop, float(weight), float(majority)):
            return node, weight
        growth.make_leaf(state, node)


@routine
def settle(
    state: GrowthState,
    node: int,
    weight: int,
    score: float,
    attribute: int,
    threshold: float,
    rules: GrowthRules,
    agenda: Agenda,
    work: Workspace,
) -> None:
    """Split the node, unless its score is NO_SPLIT. The levels that go left are in `work.levels.goes_left`.

    A split with too light a side still waits in the heap, where it can decide the order of equal scores.
    """
    if score == NO_SPLIT:
        growth.make_leaf(state, node)
        return
    entries, columns, last_left_rank = state.entries[span_of(state, node)], rules.search.columns, 0
    if columns.n_levels[attribute]:
        weigh_levels(entries, columns.ranks[attribute], work.levels.sizes[: columns.n_levels[attribute]])
    else:
        last_left_rank = last_rank_up_to(columns, attribute, threshold)
    n_left = carry_out_split(entries, weight, state, node, attribute, threshold, last_left_rank, rules, work)
    if agenda.max_leaves:
        agenda.scores[node], agenda.n_left[node] = score, n_left
        growth.push(state, node)
        sift_in_last(state.pending[: state.sizes[N_PENDING]], agenda.scores)
    elif n_left:
        left = growth.add_children(state, node, n_left)
        growth.push(state, left + 1)
        growth.push(state, left)
    else:
        growth.make_leaf(state, node)


@routine
def weigh_classes(entries: Ints, class_rows: Ints) -> tuple[int, int]:
    """The rows in all, and those of the commonest class."""
    for label in range(len(class_rows)):
        class_rows[label] = 0
    for entry in entries:
        class_rows[class_of(entry)] += count_of(entry)
    return weight_and_majority(class_rows)


@inlined
def _next_by_depth(state: GrowthState) -> int:
    if not state.sizes[N_PENDING]:
        return NO_NODE
    state.sizes[N_PENDING] -= 1
    return state.pending[state.sizes[N_PENDING]]


@inlined
def _next_by_score(state: GrowthState, agenda: Agenda) -> int:
    """The next new node, for which the best leaf is split if need be. CORElearn stops one leaf short of the limit."""
    sizes = state.sizes
    while sizes[N_EXAMINED] == sizes[N_NODES]:
        if not sizes[N_PENDING]:
            return NO_NODE
        sift_out_best(state.pending[: sizes[N_PENDING]], agenda.scores)
        best = _next_by_depth(state)
        if agenda.n_left[best] and (sizes[N_NODES] + 1) // 2 < agenda.max_leaves - 1:
            growth.add_children(state, best, agenda.n_left[best])
        else:
            growth.make_leaf(state, best)
    sizes[N_EXAMINED] += 1
    return sizes[N_EXAMINED] - 1
