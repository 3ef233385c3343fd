"""Dropping the splits that shrinkage has all but undone. They are most of a forest's nodes."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.trees.flat import LEAF, FlatTrees, read_only_trees


class Pruned(NamedTuple):
    trees: FlatTrees
    leaf_counts: Ints
    node_of: Ints  # [node before]: the same node, or the leaf that has taken its rows


def pruned(trees: FlatTrees, counts: Floats, least_rows: float) -> Pruned:
    """The trees without the splits of nodes that have fewer rows. `counts` are [node, class]."""
    inner, above = np.flatnonzero(trees.attribute != LEAF), np.arange(len(counts))
    splits = (trees.attribute != LEAF) & (np.einsum("nc->n", counts) >= least_rows)
    dropped = inner[~splits[inner]]
    above[trees.link[dropped]] = above[trees.link[dropped] + 1] = dropped
    kept = above == np.arange(len(above))
    while not kept[above].all():
        above = above[above]
    number, splits = np.cumsum(kept) - 1, splits[kept]
    link = np.cumsum(~splits) - 1
    link[splits] = number[trees.link[kept][splits]]
    smaller = FlatTrees(
        roots=np.append(number[trees.roots[:-1]], len(splits)),
        attribute=np.where(splits, trees.attribute[kept], LEAF),
        link=link,
        threshold=np.where(splits, trees.threshold[kept], np.nan),
        missing_left=splits & trees.missing_left[kept],
        level_start=splits * trees.level_start[kept],
        level_bits=trees.level_bits,
    )
    return Pruned(read_only_trees(smaller), counts[kept][~splits].astype(np.int32), number[above])
