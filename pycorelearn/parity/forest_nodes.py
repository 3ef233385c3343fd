"""The trees of our forest and of R's in one form: a line per node, parent first, then left, then right.

R's `saveRF` keeps six digits of a threshold, so ours are cut to the same. Attributes are numbered as R does it, the
numeric and the nominal ones apart, from 1.
"""

import re
from collections.abc import Iterator

import numpy as np

from pycorelearn.models.forest import Forest
from pycorelearn.trees.flat import LEAF, left_levels

_SAVED_NODE = re.compile(
    r'"leaf", classify=c\((?P<counts>[^)]*)\)'
    r"|attr=(?P<attribute>\d+), (?:split=(?P<threshold>[^,]+)|leftValues=c\((?P<levels>[^)]*)\))"
    r', NAdefault="(?P<side>\w+)"'
)


def saved_nodes(text: str) -> list[list[str]]:
    return [[_saved_node(match) for match in _SAVED_NODE.finditer(tree)] for tree in text.split("treeIdx=")[1:]]


def fitted_nodes(forest: Forest) -> list[list[str]]:
    return [list(_walk(forest, root)) for root in forest.trees.roots[:-1]]


def _saved_node(match: re.Match[str]) -> str:
    if match["counts"]:
        return f"leaf {match['counts']}"
    if match["threshold"]:
        return _numeric_node(int(match["attribute"]), float(match["threshold"]), match["side"])
    return _nominal_node(int(match["attribute"]), match["levels"], match["side"])


def _walk(forest: Forest, root: int) -> Iterator[str]:
    trees, n_levels = forest.trees, forest.table.n_levels
    n_nominal, pending = np.count_nonzero(n_levels), [root]
    while pending:
        node = pending.pop()
        attribute, side = trees.attribute[node], "left" if trees.missing_left[node] else "right"
        if attribute == LEAF:
            yield "leaf " + ",".join(f"{count:g}" for count in forest.leaf_counts[trees.link[node]].tolist())
            continue
        if n_levels[attribute]:
            levels = left_levels(trees, node, n_levels[attribute]) + 1
            yield _nominal_node(attribute + 1, ",".join(map(str, levels)), side)
        else:
            yield _numeric_node(attribute - n_nominal + 1, trees.threshold[node], side)
        pending += [trees.link[node] + 1, trees.link[node]]


def _numeric_node(attribute: int, threshold: float, side: str) -> str:
    # With minNodeWeightEst=0, R's threshold below a column of zeros is half of a stray subnormal number.
    return f"numeric {attribute} <= {threshold if abs(threshold) > 1e-310 else 0:g}, missing {side}"


def _nominal_node(attribute: int, levels: str, side: str) -> str:
    return f"nominal {attribute} in {levels}, missing {side}"
