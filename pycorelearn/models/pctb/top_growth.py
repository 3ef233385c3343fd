"""Growing the consolidated top node by node, until it has as many tests or levels as it may.

Whenever the samples vote in a node, they lose their rows that lack the winning attribute, even if it stays a leaf.
Weka has some nodes vote twice, and the second vote is then among the rows that are left.
"""

from dataclasses import dataclass, field

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.models.c45.growth.batch import RootRows, root_parent
from pycorelearn.models.c45.growth.grower import Grower
from pycorelearn.models.c45.sampling.samples import Samples
from pycorelearn.models.c45.tree import EACH_LEVEL, LEAF, SMALL, THRESHOLD, Tests
from pycorelearn.models.c45.walk import NOTHING_LOST
from pycorelearn.models.pctb import settings as choices
from pycorelearn.models.pctb.priorities import NO_TEST, Frontier, gain_ratio

_ON_SAMPLES = (choices.SAMPLE_GAIN_RATIO, choices.SAMPLE_GAIN_RATIO_BY_SIZE)
_ON_ALL_ROWS = (choices.GAIN_RATIO, choices.GAIN_RATIO_BY_SIZE)
_BY_SIZE = (choices.SIZE, choices.GAIN_RATIO_BY_SIZE, choices.SAMPLE_GAIN_RATIO_BY_SIZE)


@dataclass(frozen=True)
class _Test:
    kind: int = LEAF
    attribute: int = 0
    cut: float = 0.0
    n_children: int = 0

    @classmethod
    def each_of(cls, tests: Tests) -> list["_Test"]:
        columns = tests.kind, tests.attribute, tests.cut, tests.n_children
        return list(map(cls, *(column.tolist() for column in columns)))


@dataclass(eq=False)
class _TopNode:
    rows: Ints  # those that any sample has here
    table_rows: Ints  # the user's rows that come here, if the criterion looks at them
    table_weights: Floats
    depth: int = 0
    test: _Test = field(default_factory=_Test)
    lost: list[int] = field(default_factory=list)  # the attributes of the votes that cost it rows
    voted_weight: float = 0.0  # of the rows that took part in the last vote
    first_child: int = 0  # stays 0 for a leaf
    turn: int = 0


class TopGrower:
    def __init__(self, grower: Grower, samples: Samples, weights: Floats, top: choices.TopSettings) -> None:
        """`weights` are those of the user's rows."""
        self._grower, self._table, self._top, self._n_samples = grower, grower.table, top, len(samples.ends)
        n_rows, n_classes = grower.table.n_rows, grower.table.n_classes
        self._sampled, self._drawn = root_parent(samples, n_rows, n_classes), samples.summed_weights(n_rows)
        table_rows = np.arange(len(weights) if top.criterion in _ON_ALL_ROWS else 0)
        self._unsampled = root_parent(Samples.of([table_rows]), n_rows, n_classes)
        self._root = _TopNode(np.flatnonzero(samples.multiplicity(n_rows)), table_rows, weights[table_rows])

    def grow(self, limit: int, voted_before: int) -> tuple[Tests, Ints, Ints]:
        """The tests, what each node has lost, and its turn. `voted_before` won an earlier vote in the root."""
        nodes, frontier, n_tests = [self._root], Frontier(self._top, self._root), 0
        if voted_before != NOTHING_LOST:
            self._lose_rows(self._root, voted_before)
        self._vote(nodes)
        for turn, node in enumerate(frontier):
            node.turn = turn
            if node.lost and node.depth and self._top.criterion in _ON_SAMPLES:
                self._vote([node])
            if node.test.kind != LEAF and (node.depth if self._top.criterion == choices.LEVELS else n_tests) < limit:
                sizes = self._sums(node.test, node.rows, self._drawn[node.rows]).sum(axis=1) / self._n_samples
                children = self._children(node, sizes / sizes.sum())
                self._vote(children)
                frontier.add_siblings(children, self._priorities(children, sizes))
                node.first_child, n_tests = len(nodes), n_tests + 1
                nodes += children
        own = [node.test if node.first_child else _Test() for node in nodes]
        columns = [(t.kind, t.attribute, t.cut, n.first_child, t.n_children) for t, n in zip(own, nodes, strict=True)]
        lost = np.array([[*node.lost, NOTHING_LOST, NOTHING_LOST][:2] for node in nodes])
        return Tests._make(map(np.array, zip(*columns, strict=True))), lost, np.array([node.turn for node in nodes])

    def _vote(self, nodes: list[_TopNode]) -> None:
        weights = self._sampled.entries["weight"]
        roots = RootRows.joined([node.rows for node in nodes], [weights[node.rows] for node in nodes])
        for node, test in zip(nodes, _Test.each_of(self._grower.choose_tests(self._sampled, roots)[0]), strict=True):
            node.test, node.voted_weight = test, float(self._drawn[node.rows].sum())
            if test.kind != LEAF:
                self._lose_rows(node, test.attribute)

    def _lose_rows(self, node: _TopNode, attribute: int) -> None:
        if (missing := np.isnan(self._table.values[attribute, node.rows])).any():
            node.rows = node.rows[~missing]
            node.lost.append(attribute)

    def _children(self, node: _TopNode, shares: Floats) -> list[_TopNode]:
        branches, table_branches = (self._branches(node.test, rows) for rows in (node.rows, node.table_rows))
        missing, children = np.isnan(table_branches), []
        for branch, share in enumerate(shares):
            taken = (table_branches == branch) | (missing & (share > SMALL))
            weights = node.table_weights[taken] * np.where(missing[taken], share, 1.0)
            children.append(_TopNode(node.rows[branches == branch], node.table_rows[taken], weights, node.depth + 1))
        return children

    def _priorities(self, nodes: list[_TopNode], sizes: Floats) -> list[float]:
        criterion = self._top.criterion
        ratios: list[float | None] = [1.0] * len(nodes)
        if criterion in _ON_SAMPLES:
            ratios = [self._ratio_on_samples(node) for node in nodes]
        elif criterion in _ON_ALL_ROWS:
            roots = RootRows.joined([node.table_rows for node in nodes], [node.table_weights for node in nodes])
            tests, gains = self._grower.choose_tests(self._unsampled, roots)
            ratios = list(map(self._ratio_on_all_rows, nodes, _Test.each_of(tests), gains.tolist()))
        factors = sizes.tolist() if criterion in _BY_SIZE else [1.0] * len(nodes)
        return [NO_TEST if ratio is None else ratio * factor for ratio, factor in zip(ratios, factors, strict=True)]

    def _ratio_on_samples(self, node: _TopNode) -> float | None:
        if node.test.kind == LEAF:
            return None
        return gain_ratio(self._sums(node.test, node.rows, self._drawn[node.rows]), node.voted_weight, self._n_samples)

    def _ratio_on_all_rows(self, node: _TopNode, test: _Test, gain: float) -> float | None:
        if test.kind == LEAF:
            return None
        is_charged = test.kind == THRESHOLD and self._grower.search.rules.mdl_correction
        sums = self._sums(test, node.table_rows, node.table_weights)
        return gain_ratio(sums, float(node.table_weights.sum()), charged_gain=gain if is_charged else None)

    def _branches(self, test: _Test, rows: Ints) -> Floats:
        """NaN for a missing value."""
        values = self._table.values[test.attribute, rows]
        return values if test.kind == EACH_LEVEL else np.where(np.isnan(values), np.nan, values > test.cut)

    def _sums(self, test: _Test, rows: Ints, weights: Floats) -> Floats:
        """The weight of the known rows as [branch, class]."""
        branches, n_classes = self._branches(test, rows), self._table.n_classes
        known = ~np.isnan(branches)
        cells = branches[known].astype(np.int64) * n_classes + self._table.target[rows[known]]
        return np.bincount(cells, weights[known], test.n_children * n_classes).reshape(-1, n_classes).astype(float)
