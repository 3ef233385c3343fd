"""The trees of our forest and of R's in one form: a line per node, parent first, then left, then right.

R's `saveRF` keeps six digits of a threshold, so ours are cut to the same. Attributes are numbered as R does it, the
numeric and the nominal ones apart, from 1.
"""

import re

from pycorelearn.models.forest import Forest
from pycorelearn.models.forest.r_format import Sizes, forest_text

_SAVED_NODE = re.compile(
    r'"leaf", classify=c\((?P<counts>[^)]*)\)'
    r"|attr=(?P<attribute>\d+), (?:split=(?P<threshold>[^,]+)|leftValues=c\((?P<levels>[^)]*)\))"
    r', NAdefault="(?P<side>\w+)"'
)


def saved_nodes(text: str) -> list[list[str]]:
    return [[_saved_node(match) for match in _SAVED_NODE.finditer(tree)] for tree in text.split("treeIdx=")[1:]]


def fitted_nodes(forest: Forest) -> list[list[str]]:
    n_levels = tuple(levels for levels in forest.table.n_levels.tolist() if levels)
    sizes = Sizes(forest.table.n_classes, n_levels, forest.table.n_attributes - len(n_levels))
    return saved_nodes("".join(forest_text(forest, sizes)))


def _saved_node(match: re.Match[str]) -> str:
    if match["counts"]:
        return "leaf " + ",".join(f"{float(count):g}" for count in match["counts"].split(","))
    if not match["threshold"]:
        return f"nominal {match['attribute']} in {match['levels']}, missing {match['side']}"
    # With minNodeWeightEst=0, R's threshold below a column of zeros is half of a stray subnormal number.
    threshold = float(match["threshold"])
    return f"numeric {match['attribute']} <= {threshold if abs(threshold) > 1e-310 else 0:g}, missing {match['side']}"
