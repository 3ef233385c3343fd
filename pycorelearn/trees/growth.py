"""Growing a single binary tree, for classes or for a numeric target."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Protocol

from pycorelearn._jobs import progress
from pycorelearn.binding import FromOption
from pycorelearn.data.table import Table
from pycorelearn.splitting.construction import ConstructionSettings, ConstructiveSplitter
from pycorelearn.splitting.constructs import Construct
from pycorelearn.splitting.node import NodeScorer
from pycorelearn.trees.flat import FlatTrees
from pycorelearn.trees.fractional import WeightedRows, all_rows, divide_rows
from pycorelearn.trees.single import ROOT, TreeBuilder


@dataclass(frozen=True)
class SingleTreeSettings:
    """The options that classification and regression trees have in common."""

    min_tree_node: Annotated[float, FromOption("minNodeWeightTree")]
    min_share_of_root: Annotated[float, FromOption("relMinNodeWeight")]
    min_row_weight: Annotated[float, FromOption("minInstanceWeight")]
    min_relief_estimate: Annotated[float, FromOption("minReliefEstimate")]
    pruning_m: Annotated[float, FromOption("mEstPruning")]
    construction: ConstructionSettings


class NodeRecorder(Protocol):
    """The part of growth that depends on the kind of target."""

    def add(self, *nodes: WeightedRows) -> None:
        """Record what the model keeps about new nodes: first the root, then pairs of children, in their order."""

    def scorer(self, node: int, rows: WeightedRows) -> NodeScorer | None:
        """What chooses the node's split, or None if a stopping rule makes the node a leaf."""

    def judge(self, scorer: Any) -> NodeScorer:
        """From one of its own scorers, the one that ranks constructs: the same one, unless the estimators differ."""


def grow_tree(table: Table, recorder: NodeRecorder, settings: SingleTreeSettings) -> tuple[FlatTrees, list[Construct]]:
    """Depth first and left before right, which is the order of CORElearn's random draws."""
    builder = TreeBuilder()
    splitter = ConstructiveSplitter(table, settings.construction, settings.min_relief_estimate, recorder.judge)
    for _ in progress(_grow_by_percent(builder, table.n_rows, splitter, recorder, settings), total=100, unit="%"):
        pass
    return builder.finish(), splitter.constructs


def _grow_by_percent(
    builder: TreeBuilder,
    n_rows: int,
    splitter: ConstructiveSplitter,
    recorder: NodeRecorder,
    settings: SingleTreeSettings,
) -> Iterator[None]:
    """Yields whenever another hundredth of the rows has reached a leaf."""
    pending, percent = [(ROOT, 0, root := all_rows(n_rows))], 0.0
    recorder.add(root)
    while pending:
        node, depth, rows = pending.pop()
        scorer = recorder.scorer(node, rows)
        if scorer and (split := splitter.best_split(scorer, depth)):
            left, right = divide_rows(splitter.columns, rows, split, settings.min_row_weight)
            # Only the best split is considered: if it leaves a side too small, the node stays a leaf.
            if len(left.rows) and len(right.rows) and min(left.weight, right.weight) >= settings.min_tree_node:
                left_node = builder.split(node, split)
                recorder.add(left, right)
                pending += [(left_node + 1, depth + 1, right), (left_node, depth + 1, left)]
                continue
        before, percent = percent, percent + 100 * rows.weight / root.weight
        yield from [None] * (int(percent) - int(before))
