"""The constructs of a finished tree. A node that tests `constructs[i]` names the attribute `n_attributes + i`."""

from collections.abc import Sequence

import numpy as np

from pycorelearn._jit import Ints
from pycorelearn.errors import require_intact
from pycorelearn.splitting.constructs import CONJUNCTION_CUT, Construct, Operator, Term
from pycorelearn.trees.flat import FlatTrees, check_trees, read_only_trees


def keep_used(
    tree: FlatTrees, constructs: Sequence[Construct], n_attributes: int
) -> tuple[FlatTrees, tuple[Construct, ...]]:
    """Without those that pruning has left idle. A sum or a product of one attribute becomes that attribute."""
    attribute, kept = tree.attribute.copy(), dict[Construct, int]()
    for node in np.flatnonzero(attribute >= n_attributes):
        construct = constructs[attribute[node] - n_attributes]
        if len(construct.terms) == 1 and construct.operator is not Operator.CONJUNCTION:
            attribute[node] = construct.terms[0].attribute
        else:
            attribute[node] = n_attributes + kept.setdefault(construct, len(kept))
    return read_only_trees(tree._replace(attribute=attribute)), tuple(kept)


def check_tree_and_constructs(tree: FlatTrees, constructs: Sequence[Construct], n_levels: Ints) -> int:
    """As `check_trees`, which returns the number of leaves."""
    n_leaves = check_trees(tree, np.pad(n_levels, (0, len(constructs))))
    for column, (operator, terms) in enumerate(constructs, start=len(n_levels)):
        require_intact(len(terms) > 0 and all(_fits(term, operator, n_levels) for term in terms), "its constructs")
        cuts = tree.threshold[tree.attribute == column]
        require_intact(operator is not Operator.CONJUNCTION or (cuts == CONJUNCTION_CUT).all(), "its constructs")
    return n_leaves


def _fits(term: Term, operator: Operator, n_levels: Ints) -> bool:
    if not 0 <= term.attribute < len(n_levels):
        return False
    if not n_levels[term.attribute]:
        return term.above < term.up_to
    is_one_level = term.up_to in range(n_levels[term.attribute]) and term.above == term.up_to - 1
    return operator is Operator.CONJUNCTION and is_one_level
