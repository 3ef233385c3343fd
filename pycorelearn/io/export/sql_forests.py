"""Two ways for a query to add up the leaves of binary trees: a CASE for each tree, or a walk through lists of nodes."""

from collections.abc import Callable

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.io.export.backend import BinaryTest, Value, distinct_leaves
from pycorelearn.io.export.sql_backend import OPERANDS_AT_ONCE, SqlBackend
from pycorelearn.io.export.sql_steps import SqlExpression
from pycorelearn.trees.view import TreeView

_IN_LAMBDA = 12


class ForestsAsCases(SqlBackend):
    """A CASE finds each tree's leaf, and each class looks its value up."""

    def sum_of_leaves(self, view: TreeView, test_at: Callable[[int], BinaryTest]) -> list[Value]:
        n_trees = len(view.splits.roots)
        sums: list[list[Value]] = [[] for _ in np.atleast_1d(view.value[0])]
        for tree in range(n_trees):
            table, places = distinct_leaves(view, tree)
            place = self.shared(self._leaf(view, tree, test_at, places))
            for parts, values in zip(sums, table.T, strict=True):
                parts.append(self.look_up(place, values))
            if len(sums[0]) > OPERANDS_AT_ONCE or tree == n_trees - 1:
                sums = [[self.shared(self.fold("+", parts))] for parts in sums]
        return [parts[0] for parts in sums]

    def _leaf(self, view: TreeView, tree: int, test_at: Callable[[int], BinaryTest], results: dict[int, int]) -> Value:
        """A node's larger side continues its CASE, so the nesting grows only with the logarithm of the tree's size."""
        chains: dict[int, tuple[list[tuple[Value, Value]], int, int]] = {}  # the cases, last first; the rest; a size
        for node in reversed(list(view.splits.walk(tree))):
            if not node.children:
                chains[node.number] = [], results[node.number], 1
                continue
            sides = [chains.pop(child) for child in node.children]
            branch = int(sides[1][2] < sides[0][2])
            (small_cases, small_rest, small_size), (cases, rest, size) = sides[branch], sides[1 - branch]
            if cases or small_cases or rest != small_rest:
                condition = self.branch_condition(test_at(node.number), branch)
                condition = self.or_missing(condition) if node.missing_branch == branch else condition
                cases.append((condition, self.cases(small_cases[::-1], small_rest)))
            chains[node.number] = cases, rest, size + small_size
        cases, rest, _ = chains.popitem()[1]
        return self.cases(cases[::-1], rest)


class ForestsAsLists(ForestsAsCases):
    """For DuckDB, which sets aside a vector for every constant and comparison, and so gigabytes for a large forest."""

    most_nodes_as_cases = 5000

    def _leaf(self, view: TreeView, tree: int, test_at: Callable[[int], BinaryTest], results: dict[int, int]) -> Value:
        """Each tree has lists of its own, since a list costs time by its length in every batch of rows."""
        if len(view.splits.kind) <= self.most_nodes_as_cases or len(results) == 1:
            return super()._leaf(view, tree, test_at, results)
        nodes = list(view.splits.walk(tree))
        tests = {node.number: test_at(node.number) for node in nodes if node.children}
        by_cut = {node: test for node, test in tests.items() if test.levels is None}
        by_level = {node: test for node, test in tests.items() if test.levels is not None}
        # Splits on numbers count from 1, and then those on levels. A leaf is minus its result.
        numbers = {node: 1 + place for place, node in enumerate([*by_cut, *by_level])}
        numbers |= {leaf: -result for leaf, result in results.items()}
        cases = [(SqlExpression("(node <= 0)"), SqlExpression("node"))]
        if by_level:
            place = f"(node - {len(by_cut)})"
            step = self._step(view, numbers, by_level, place, self._level_branch(view, by_level, place))
            cases.append((SqlExpression(f"({place} > 0)"), step))
        step = self._step(view, numbers, by_cut, "node", self._cut_branch(view, by_cut)) if by_cut else 0
        depth, root = max(node.depth for node in nodes), numbers[nodes[0].number]
        walk = f"-list_reduce(range({depth}), lambda node, turn: {{}}, CAST({root} AS BIGINT))"
        return self.compose(walk.format, [(self.cases(cases, step), 0)])

    def _step(
        self, view: TreeView, numbers: dict[int, int], tests: dict[int, BinaryTest], place: str, branch: Value
    ) -> Value:
        children = np.array([numbers[child] for node in tests for child in view.splits.children(node)])
        return self.compose(lambda text: f"{_listed(children)}[2 * {place} - 1 + {text}]", [(branch, _IN_LAMBDA)])

    def _cut_branch(self, view: TreeView, tests: dict[int, BinaryTest]) -> Value:
        """A gap counts as the infinity on the side to which it goes."""
        fills = np.where(view.splits.missing_branch[list(tests)], np.inf, -np.inf).tolist()
        tested = self._tested([(test.value, fill) for test, fill in zip(tests.values(), fills, strict=True)], "node")
        cuts = _listed(np.array([test.cut for test in tests.values()]))
        return self.compose(lambda text: f"CAST({text} > {cuts}[node] AS BIGINT)", [(tested, 1)])

    def _level_branch(self, view: TreeView, tests: dict[int, BinaryTest], place: str) -> Value:
        """Each node has a run of branches: that of a gap, whose code counts as -1, and then one for each level."""
        runs: dict[tuple[int, ...], int] = {}
        starts, size = [], 0
        for node, test in tests.items():
            run = (int(view.splits.missing_branch[node]), *np.where(np.asarray(test.levels), 0, 1).tolist())
            size += len(run) * (runs.setdefault(run, size) == size)
            starts.append(runs[run] + 2)
        branches = _listed(np.array([branch for run in runs for branch in run]))
        tested = self._tested([(test.value, -1) for test in tests.values()], place)
        return self.compose(lambda text: f"{branches}[{_listed(np.array(starts))}[{place}] + {text}]", [(tested, 1)])

    def _tested(self, by_node: list[tuple[Value, float]], place: str) -> Value:
        """The value that the node at this place tests, from each node's value and what fills its gaps."""
        positions = {pair: 1 + position for position, pair in enumerate(sorted(set(by_node), key=str))}
        filled = [(self.apply("coalesce", *pair), 1) for pair in positions]
        row = self.shared(self.compose(lambda *texts: f"[{', '.join(texts)}]", filled))
        which = _listed(np.array([positions[pair] for pair in by_node]))
        return self.compose(lambda text: f"{text}[{which}[{place}]]", [(row, 1)])


def _listed(numbers: Floats | Ints) -> str:
    """As text, which is one constant to the parser however long it is."""
    kind = "DOUBLE" if numbers.dtype.kind == "f" else "BIGINT"
    return f"(CAST('[{','.join(map(repr, numbers.tolist()))}]' AS {kind}[]))"
