"""The forest that weighs its trees anew for each row (Robnik-Sikonja 2004)."""

import functools
from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats, Ints, kernel, read_only, routine
from pycorelearn.binding import FromOption
from pycorelearn.models.forest.model import Forest
from pycorelearn.models.forest.proximity import count_meetings, in_blocks_of_rows, leaves_by_row, members_of
from pycorelearn.models.forest.settings import ForestPrediction
from pycorelearn.trees.members import Members
from pycorelearn.trees.nearest import draw_from_heap
from pycorelearn.trees.view import Combination, TreeView

_IN_BAG = -1
# New rows times trees whose leaves are held at once.
_LEAVES_PER_BATCH = 4_000_000


@dataclass(frozen=True)
class NearPrediction(ForestPrediction):
    n_forest_neighbours: Annotated[int, FromOption("rfkNearestEqual")]


class _KnownRows(NamedTuple):
    """The training rows, which serve as neighbours of new rows and to test the trees that left them out."""

    members: Members  # the rows that each leaf was grown on, as often as they were drawn
    leaves: Ints  # [row, tree]: _IN_BAG, or the leaf that the row reaches
    classes: Ints  # [row]


@plugins.model("rfNear")
@dataclass(frozen=True, eq=False)
class NearForest(Forest):
    """A tree counts by its out-of-bag margin on the training rows that most often share a leaf with the new row."""

    title = "locally weighted random forest"
    predicts_from_rows = True
    PredictionSettings = NearPrediction  # type: ignore[assignment]

    def predict(self, values: Floats, settings: NearPrediction) -> Floats:  # type: ignore[override]
        # The plain vote stands for rows on whose neighbours no tree does better than a tie.
        probabilities = super().predict(values, settings)
        if n_neighbours := min(settings.n_forest_neighbours, self.table.n_rows - 1):
            margins = read_only(_margins(self.leaf_values(replace(settings, vote_by_class=False))))
            per_batch = max(1, _LEAVES_PER_BATCH // self.n_trees)
            for start in range(0, len(probabilities), per_batch):
                leaves = read_only(leaves_by_row(self, values[:, start : start + per_batch]))
                self._weigh_votes(leaves, margins, n_neighbours, settings, probabilities[start : start + per_batch])
        return probabilities

    def view(self, settings: ForestPrediction | None = None) -> TreeView:
        view, weighted = super().view(settings), getattr(settings, "n_forest_neighbours", True)
        return replace(view, combination=Combination.WEIGHTED_BY_NEIGHBOURS) if weighted else view

    def _weigh_votes(
        self, leaves: Ints, margins: Floats, n_neighbours: int, settings: NearPrediction, probabilities: Floats
    ) -> None:
        known, votes = self._known_rows, self.leaf_values(settings)

        def weigh(rows: slice) -> None:
            _vote_by_margin(known, margins, votes, n_neighbours, leaves[rows], probabilities[rows])

        in_blocks_of_rows(weigh, len(leaves), self, settings.threads)

    @functools.cached_property
    def _known_rows(self) -> _KnownRows:
        leaves = leaves_by_row(self, self.table.values)
        draws = np.column_stack([self.bags.draws(tree) for tree in range(self.n_trees)])
        left_out = np.full_like(leaves, _IN_BAG)
        for tree in range(self.n_trees):
            rows = self.bags.left_out(tree)
            left_out[rows, tree] = leaves[rows, tree]
        return _KnownRows(members_of(self, leaves, draws), read_only(left_out), read_only(self.table.target))


def _margins(probabilities: Floats) -> Floats:
    """[leaf, class]: the class's lead over the strongest other one."""
    second, first = np.sort(np.pad(probabilities, ((0, 0), (0, 1))), axis=1)[:, -2:].T
    return probabilities - np.where(probabilities == first[:, None], second[:, None], first[:, None])


@kernel
def _vote_by_margin(
    known: _KnownRows, margins: Floats, votes: Floats, n_neighbours: int, leaves: Ints, probabilities: Floats
) -> None:
    n_rows, n_trees = known.leaves.shape
    keys, heap_places = np.empty(n_rows), np.empty(n_rows, dtype=np.int64)
    neighbours, neighbour_keys = np.empty(n_neighbours, dtype=np.int64), np.empty(n_neighbours)
    weights, n_tests = np.empty(n_trees), np.empty(n_trees)
    for i in range(len(leaves)):
        count_meetings(known.members, leaves[i], keys)
        for row in range(n_rows):
            keys[row] = -keys[row]  # the heap gives up its smallest first
        draw_from_heap(keys, heap_places, neighbours, neighbour_keys)
        total = _weigh_trees(known, margins, neighbours, weights, n_tests)
        if total > 0:
            _mix_votes(votes, leaves[i], weights, total, probabilities[i])


@routine
def _weigh_trees(known: _KnownRows, margins: Floats, neighbours: Ints, weights: Floats, n_tests: Floats) -> float:
    """Give each tree its mean margin on the neighbours that it left out, or 0 if that is more. Returns their sum."""
    for tree in range(len(weights)):
        weights[tree] = n_tests[tree] = 0.0
    for row in neighbours:
        for tree in range(len(weights)):
            leaf = known.leaves[row, tree]
            if leaf != _IN_BAG:
                weights[tree] += margins[leaf, known.classes[row]]
                n_tests[tree] += 1.0
    total = 0.0
    for tree in range(len(weights)):
        weights[tree] = weights[tree] / n_tests[tree] if weights[tree] > 0 else 0.0
        total += weights[tree]
    return total


@routine
def _mix_votes(votes: Floats, leaves: Ints, weights: Floats, total_weight: float, probabilities: Floats) -> None:
    total = 0.0
    for label in range(len(probabilities)):
        mixed = 0.0
        for tree in range(len(leaves)):
            mixed += votes[leaves[tree], label] * (weights[tree] / total_weight)
        probabilities[label], total = mixed, total + mixed
    for label in range(len(probabilities)):
        probabilities[label] /= total
