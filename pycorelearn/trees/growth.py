"""Growing a single binary tree, for classes or for a numeric target.

Python can take any node, and asks a `NodeScorer` for its split. That costs more than the search in a small node, so
for the simplest estimators a kernel takes many nodes in a call. Both split them with `growing.split_node`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from pycorelearn._jobs import progress
from pycorelearn.binding import FromOption
from pycorelearn.data.table import Table
from pycorelearn.splitting.construction import ConstructionSettings, ConstructiveSplitter
from pycorelearn.splitting.constructs import Construct
from pycorelearn.splitting.node import NodeScorer
from pycorelearn.trees.flat import FlatTrees
from pycorelearn.trees.fractional import WeightedRows
from pycorelearn.trees.growing import Allowance, GrowingTree, allows, size_of

# In values read or cells counted: a fraction of a second, after which Python can notice Ctrl-C.
EFFORT_PER_CALL = 4_000_000
# The arrays need room for all that a call may add, and more than this would save no time.
_NODES_WORTH_A_CALL, _ROWS_WORTH_A_CALL = 256, 16_384


@dataclass(frozen=True)
class SingleTreeSettings:
    """The options that classification and regression trees have in common."""

    min_tree_node: Annotated[float, FromOption("minNodeWeightTree")]
    min_share_of_root: Annotated[float, FromOption("relMinNodeWeight")]
    min_row_weight: Annotated[float, FromOption("minInstanceWeight")]
    min_relief_estimate: Annotated[float, FromOption("minReliefEstimate")]
    pruning_m: Annotated[float, FromOption("mEstPruning")]
    construction: ConstructionSettings


class Effort(NamedTuple):
    """Roughly the most that a kernel's work takes, in the units of `EFFORT_PER_CALL`."""

    per_node: int
    per_row: int


class NodeRecorder(ABC):
    """The part of growth that depends on the kind of target."""

    def __init__(self, table: Table, n_notes: int, settings: SingleTreeSettings) -> None:
        self.table, self.tree = table, GrowingTree(table, n_notes, settings.min_row_weight, settings.min_tree_node)

    def record_new_nodes(self) -> None:  # noqa: B027
        """Called after each step, while the nodes that it added still have their rows."""

    @abstractmethod
    def compiled_effort(self) -> Effort | None:
        """None unless `take_nodes` can serve these settings."""

    @abstractmethod
    def take_nodes(self, allowance: Allowance) -> None:
        """In a kernel, take the top pending node and any more that are allowed, and split those that do not stop."""

    def include_cached(self, splitter: ConstructiveSplitter) -> bool:
        """Have `take_nodes` choose among the cached constructs too. False if it cannot."""
        return False

    @abstractmethod
    def scorer(self, node: int, rows: WeightedRows) -> NodeScorer | None:
        """Record a node that Python has taken. Returns what chooses its split, or None if a stopping rule applies."""

    @abstractmethod
    def judge(self, scorer: Any) -> NodeScorer:
        """From one of its own scorers, the one that ranks constructs: the same one, unless the estimators differ."""


def grow_tree(recorder: NodeRecorder, settings: SingleTreeSettings) -> tuple[FlatTrees, list[Construct]]:
    splitter = ConstructiveSplitter(recorder.table, settings.construction, settings.min_relief_estimate, recorder.judge)
    for _ in progress(_grow_by_percent(recorder, splitter, _allowance(recorder, settings)), total=100, unit="%"):
        pass
    return recorder.tree.finish(), splitter.constructs


def _allowance(recorder: NodeRecorder, settings: SingleTreeSettings) -> Allowance | None:
    if (effort := recorder.compiled_effort()) is None:
        return None
    n_nodes = min(EFFORT_PER_CALL // max(effort.per_node, 1), _NODES_WORTH_A_CALL)
    n_rows = EFFORT_PER_CALL // max(effort.per_row, 1)
    return Allowance(n_nodes, n_rows, settings.construction.construction_depth if settings.construction.is_on else 0)


def _grow_by_percent(
    recorder: NodeRecorder, splitter: ConstructiveSplitter, allowance: Allowance | None
) -> Iterator[None]:
    """Yields whenever another hundredth of the rows has reached a leaf."""
    tree, percent = recorder.tree, 0
    while len(tree.pending):
        if not (allowance and _take_many(recorder, splitter, allowance)):
            _take_one(recorder, splitter)
        recorder.record_new_nodes()
        waiting = sum(tree.arrays.weight[tree.pending].tolist()) / recorder.table.n_rows
        before, percent = percent, max(percent, int(100 * (1 - waiting)))
        yield from [None] * (percent - before)


def _take_many(recorder: NodeRecorder, splitter: ConstructiveSplitter, allowance: Allowance) -> bool:
    tree, top = recorder.tree, recorder.tree.pending[-1]
    if not allows(allowance, tree.arrays, top, 0, 0):
        return False
    if splitter.has_cached_constructs and not recorder.include_cached(splitter):
        return False
    n_rows = min(allowance.n_rows, max(int(size_of(tree.arrays, top)), _ROWS_WORTH_A_CALL))
    tree.make_room(allowance.n_nodes, n_rows)
    recorder.take_nodes(allowance._replace(n_rows=n_rows))
    return True


def _take_one(recorder: NodeRecorder, splitter: ConstructiveSplitter) -> None:
    """Only the best split is considered: if it leaves a side too small, the node stays a leaf."""
    node, rows = recorder.tree.take()
    scorer = recorder.scorer(node, rows)
    if scorer and (split := splitter.best_split(scorer, int(recorder.tree.arrays.depth[node]))):
        recorder.tree.split(node, split, splitter.columns[split.attribute])
