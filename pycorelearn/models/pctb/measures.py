"""How long a tree's explanations are, and how far the base trees still agree with the top."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.models.c45.models import WekaTree
from pycorelearn.models.c45.pruning import heaviest_child
from pycorelearn.models.c45.tree import LEAF, SMALL, TOTAL, Counts, Tests
from pycorelearn.models.c45.units import shifted
from pycorelearn.models.pctb.base_trees import BaseTree


class TreeMeasures(NamedTuple):
    n_leaves: int
    n_tests: int
    explanation_length: float  # the mean number of tests on the way to a leaf
    weighted_explanation_length: float  # each leaf counts by its share of the root's weight

    @classmethod
    def of(cls, tree: WekaTree) -> Self:
        view = tree.view()
        n_leaves = int(view.splits.leaves_per_tree()[0])
        return cls(n_leaves, len(view.weight) - n_leaves, *view.explanation_lengths())


def agreement(top: Tests, counts: Counts, trees: Sequence[BaseTree], shifts: Sequence[int]) -> Floats:
    """[node of the top]: the share of the base trees that have kept its test; NaN for a leaf.

    Where a base tree has another test, it may have raised the heaviest branch, so the search goes on there.
    """
    n_agreeing, tolerances = np.zeros(len(top.kind)), [shifted(SMALL, -shift) for shift in shifts]
    for base in (tree.tests for tree in trees):
        waiting = [(0, 0)]
        while waiting:
            node, other = waiting.pop()
            if top.kind[node] == LEAF or base.kind[other] == LEAF:
                continue
            attribute = top.attribute[node]
            if attribute == base.attribute[other] and abs(top.cut[node] - base.cut[other]) < tolerances[attribute]:
                n_agreeing[node] += 1
                branches = range(top.n_children[node])
                waiting += [(top.first_child[node] + each, base.first_child[other] + each) for each in branches]
            else:
                waiting.append((heaviest_child(top, counts.branch[:, TOTAL], node), other))
    return np.where(top.kind == LEAF, np.nan, n_agreeing / len(trees))
