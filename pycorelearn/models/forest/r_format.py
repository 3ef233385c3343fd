"""The text in which R's saveRF keeps a forest's trees: one nested R expression, which `r_reader` never evaluates.

R numbers the nominal and the numeric attributes apart, each from 1. Here the nominal ones come first.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, NoReturn

from pycorelearn.errors import NotSupportedError
from pycorelearn.models.forest.ensemble import Ensemble
from pycorelearn.models.training import Training
from pycorelearn.trees.flat import LEAF, left_levels

MISSING_SIDE = {True: "left", False: "right"}


@dataclass(frozen=True, eq=False)
class ForestFromR(Ensemble):
    """A forest from loadRF. It predicts like any other, but has no training rows."""

    @classmethod
    def fit(cls, training: Training, settings: object) -> NoReturn:
        raise NotSupportedError("This kind of forest only comes from loadRF; fit the model 'rf'.")


class Sizes(NamedTuple):
    n_classes: int
    n_levels: tuple[int, ...]  # of each nominal attribute
    n_numeric: int


def forest_text(forest: Ensemble, sizes: Sizes) -> Iterator[str]:
    """The file, tree by tree. Thresholds get all their digits, which R's reader accepts."""
    n_nominal = len(sizes.n_levels)
    yield (
        f'list(modelType="randomForest", rfNoTrees={forest.n_trees}, noClasses={sizes.n_classes}, '
        f"noAttr={n_nominal + sizes.n_numeric}, noNumeric={sizes.n_numeric}, noDiscrete={n_nominal}, "
        f"discNoValues=c({_joined(sizes.n_levels)}),\n   trees=list(\n"
    )
    numbers = {i: [str(level + 1) for level in range(n_levels)] for i, n_levels in enumerate(sizes.n_levels)}
    for tree, (root, end) in enumerate(pairwise(forest.trees.roots.tolist())):
        nodes = "".join(_tree_text(forest, slice(root, end), numbers))
        yield (",\n" if tree else "") + f"     list(treeIdx={tree}, structure=list({nodes}))"
    yield ")\n)\n"


def _tree_text(forest: Ensemble, own: slice, level_numbers: dict[int, list[str]]) -> Iterator[str]:
    trees, levels = forest.trees, left_levels(forest.trees, own, level_numbers)
    columns = trees.attribute[own], trees.link[own] - own.start, trees.threshold[own], trees.missing_left[own]
    attributes, lefts, thresholds, missing_left = (column.tolist() for column in columns)
    leaves = (trees.attribute[own] == LEAF).nonzero()[0]
    counts = dict(zip(leaves.tolist(), forest.leaf_counts[trees.link[own][leaves]].tolist(), strict=True))
    pending: list[int | str] = [0]
    while pending:
        if isinstance(node := pending.pop(), str):
            yield node
        elif node in counts:
            yield f'nodeId="leaf", classify=c({_joined(counts[node])}), weight={sum(counts[node])}'
        else:
            if node in levels:
                test = f'"discreteSplit", attr={attributes[node] + 1}, leftValues=c({",".join(levels[node])})'
            else:
                test = f'"numericSplit", attr={attributes[node] - len(level_numbers) + 1}, split={thresholds[node]!r}'
            yield f'nodeId={test}, NAdefault="{MISSING_SIDE[missing_left[node]]}",\n       leftTree=list('
            pending += ")", lefts[node] + 1, "),\n       rightTree=list(", lefts[node]


def _joined(numbers: list[int] | tuple[int, ...]) -> str:
    return ",".join(map(str, numbers))
