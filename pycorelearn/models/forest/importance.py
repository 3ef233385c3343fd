"""An attribute's importance: how far the out-of-bag margin falls when its values are shuffled."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, kernel, read_only
from pycorelearn._jobs import run_jobs
from pycorelearn.data.average import average
from pycorelearn.models.forest.model import Forest
from pycorelearn.models.forest.out_of_bag import Voting, margins_and_rivals, out_of_bag_leaves
from pycorelearn.random.r_stream import Stream, next_between, skip
from pycorelearn.trees.flat import LEAF, FlatTrees, read_only_trees
from pycorelearn.trees.routing import child_of

_UNTOUCHED = -1
# Small forests take several attributes to a job; large ones take several calls of the kernel to an attribute.
_VISITS_PER_JOB = _VISITS_PER_CALL = 2_000_000


@dataclass(frozen=True, eq=False)
class Visits:
    """Every pair of a tree and a row that it left out, with the leaf that the row reaches there."""

    forest: Forest
    voting: Voting
    rows: Ints
    leaves: Ints

    @classmethod
    def of(cls, forest: Forest, voting: Voting) -> Self:
        by_tree = out_of_bag_leaves(forest, forest.table.values)
        rows, leaves = zip(*((rows.astype(np.int32), leaves.astype(np.int32)) for rows, leaves in by_tree), strict=True)
        return cls(forest, voting, read_only(np.concatenate(rows)), read_only(np.concatenate(leaves)))

    def only(self, chosen_rows: Bools) -> Self:
        kept = chosen_rows[self.rows]
        return type(self)(self.forest, self.voting, read_only(self.rows[kept]), read_only(self.leaves[kept]))

    @cached_property
    def votes(self) -> Ints:
        """[row, class]"""
        table = self.forest.table
        cells = self.rows.astype(np.int64) * table.n_classes + self.voting.leaf_classes[self.leaves]
        return np.bincount(cells, minlength=table.n_rows * table.n_classes).reshape(table.n_rows, table.n_classes)

    def mean_margin(self, votes: Ints) -> float:
        """Over all training rows. Those without votes count as 0."""
        return average(margins_and_rivals(votes, self.forest.table.target)[0], self._stakes)

    @cached_property
    def _stakes(self) -> Floats:
        """[row]"""
        weights = self.forest.bags.weights
        return self.voting.stakes[self.forest.table.target] * (1.0 if weights is None else weights)


def importances(forest: Forest, voting: Voting, stream: Stream, threads: int) -> Floats:
    """[attribute]"""
    visits = Visits.of(forest, voting)
    return visits.mean_margin(visits.votes) - _margins_after_shuffling(visits, stream, threads)


def importances_by_cluster(
    forest: Forest, voting: Voting, clusters: Ints, n_clusters: int, stream: Stream, threads: int
) -> Floats:
    """[cluster, attribute]. As in CORElearn, the margin before shuffling is that of all rows, not of the cluster's."""
    visits = Visits.of(forest, voting)
    shuffled = [_margins_after_shuffling(visits.only(clusters == each), stream, threads) for each in range(n_clusters)]
    return visits.mean_margin(visits.votes) - np.array(shuffled)


def _margins_after_shuffling(visits: Visits, stream: Stream, threads: int) -> Floats:
    table, trees, votes = visits.forest.table, read_only_trees(visits.forest.trees), visits.votes
    per_job = max(1, _VISITS_PER_JOB // (len(visits.rows) + table.n_rows + len(trees.attribute)))
    jobs = []
    for first in range(0, table.n_attributes, per_job):
        attributes = range(first, min(first + per_job, table.n_attributes))
        jobs.append((attributes, stream.copy()))
        skip(stream, len(attributes) * (table.n_rows - 1))

    def shuffle_each(job: tuple[range, Stream]) -> list[float]:
        return [visits.mean_margin(_votes_after_shuffling(visits, trees, votes, each, job[1])) for each in job[0]]

    batches = run_jobs(shuffle_each, jobs, threads=threads, unit="attributes" if per_job == 1 else "blocks", local=True)
    return np.array([margin for batch in batches for margin in batch])


def _votes_after_shuffling(visits: Visits, trees: FlatTrees, votes: Ints, attribute: int, stream: Stream) -> Ints:
    values, classes = visits.forest.table.values, read_only(visits.voting.leaf_classes)
    column, votes = values[attribute].copy(), votes.copy()
    _shuffle(column, stream)
    restarts = _first_tests(trees, attribute, len(classes))
    for start in range(0, len(visits.rows), _VISITS_PER_CALL):
        rows, leaves = visits.rows[start : start + _VISITS_PER_CALL], visits.leaves[start : start + _VISITS_PER_CALL]
        _vote_again(trees, classes, values, attribute, column, restarts, rows, leaves, votes)
    return votes


@kernel
def _shuffle(column: Floats, stream: Stream) -> None:
    for last in range(len(column) - 1, 0, -1):
        other = next_between(stream, 0, last + 1)
        column[last], column[other] = column[other], column[last]


@kernel
def _first_tests(trees: FlatTrees, attribute: int, n_leaves: int) -> Ints:
    """For each leaf, the highest node above it that tests the attribute. Only from there can a row's path change."""
    by_node, by_leaf = np.full(len(trees.attribute), _UNTOUCHED), np.empty(n_leaves, dtype=np.int64)
    for node in range(len(by_node)):
        link, first = trees.link[node], by_node[node]
        if trees.attribute[node] == LEAF:
            by_leaf[link] = first
        else:
            tested_here = first == _UNTOUCHED and trees.attribute[node] == attribute
            by_node[link] = by_node[link + 1] = node if tested_here else first
    return by_leaf


@kernel
def _vote_again(
    trees: FlatTrees,
    leaf_classes: Ints,
    values: Floats,
    attribute: int,
    shuffled: Floats,
    restarts: Ints,
    rows: Ints,
    leaves: Ints,
    votes: Ints,
) -> None:
    for i in range(len(rows)):
        row, node = rows[i], restarts[leaves[i]]
        if node != _UNTOUCHED:
            while trees.attribute[node] != LEAF:
                tested = trees.attribute[node]
                node = child_of(trees, node, shuffled[row] if tested == attribute else values[tested, row])
            votes[row, leaf_classes[leaves[i]]] -= 1
            votes[row, leaf_classes[trees.link[node]]] += 1
