"""The four ways of deciding, from the leaves up, where a node's own model should replace its subtree."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from pycorelearn._jit import Bools, Floats
from pycorelearn._jobs import progress
from pycorelearn.estimators.counts import LN_2
from pycorelearn.estimators.regression.settings import LeafKind
from pycorelearn.models.reg_tree.code_lengths import summed_bits
from pycorelearn.models.reg_tree.growth import GrownTree
from pycorelearn.models.reg_tree.leaves import Leaves, Members
from pycorelearn.models.reg_tree.settings import Pruner, RegTreeSettings
from pycorelearn.trees.flat import LEAF, FlatTrees
from pycorelearn.trees.single import ROOT, cut_back

# CORElearn's code for a test says which of its four kinds of constructed feature that is, although only one is in use.
_BITS_FOR_KIND_OF_TEST = 2.0


def prune(grown: GrownTree, leaves: Leaves, settings: RegTreeSettings) -> GrownTree:
    pruner = Pruner(settings.regression_pruner)
    if pruner is Pruner.NONE or len(grown.nodes.size) == 1:
        return grown
    if pruner is Pruner.MDL:
        becomes_leaf = _by_description_length(grown, leaves)
    elif pruner is Pruner.M_ESTIMATE:
        becomes_leaf = _by_mean_error(grown, _m_estimates(grown, leaves, settings.pruning_m))
    elif pruner is Pruner.M5:
        becomes_leaf = _by_mean_error(grown, _penalised_errors(grown, leaves))
    else:
        becomes_leaf = _by_error_complexity(grown, settings.complexity_cost)
    tree, former = cut_back(grown.tree, becomes_leaf, leaves.table.n_levels)
    return GrownTree(tree, grown.nodes.take(former), Members.joined([grown.members.of(node) for node in former]))


def _bottom_up(tree: FlatTrees) -> Iterator[tuple[int, int]]:
    """Each inner node with its left child, after all the nodes below it."""
    inner = np.flatnonzero(tree.attribute != LEAF)[::-1]
    return zip(inner.tolist(), tree.link[inner].tolist(), strict=True)


def _keep_cheaper(tree: FlatTrees, as_leaf: Sequence[float], as_fork: Callable[[int, float, float], float]) -> Bools:
    """`as_fork(node, left, right)` is a node's cost, given those of its subtrees. A leaf wins a tie."""
    costs, becomes_leaf = list(as_leaf), np.zeros(len(as_leaf), dtype=np.bool_)
    for node, left in _bottom_up(tree):
        cost = as_fork(node, costs[left], costs[left + 1])
        becomes_leaf[node], costs[node] = costs[node] <= cost, min(costs[node], cost)
    return becomes_leaf


def _by_mean_error(grown: GrownTree, errors: Floats) -> Bools:
    def mixed(node: int, left: float, right: float) -> float:
        share = grown.nodes.weight[grown.tree.link[node]] / grown.nodes.weight[node]
        return share * left + (1.0 - share) * right

    return _keep_cheaper(grown.tree, errors.tolist(), mixed)


def _m_estimates(grown: GrownTree, leaves: Leaves, m: float) -> Floats:
    """Each model's squared error, as if its node had `m` more rows that were drawn from the whole table."""
    nodes, target = grown.nodes, leaves.table.target
    constants = np.clip(nodes.coefficients[:, -1], nodes.lowest, nodes.highest)
    overall = target.var() + (constants - target.mean()) ** 2
    varying = np.flatnonzero(nodes.coefficients[:, :-1].any(axis=1) | leaves.settings.is_local).tolist() if m else []
    for node in progress(varying, total=len(varying), unit="nodes"):
        overall[node] = np.mean(leaves.errors(nodes, grown.members, node, grown.members.of(ROOT)) ** 2)
    with np.errstate(over="ignore"):
        return (m * overall + nodes.weight * nodes.squared_error) / (m + nodes.weight)


def _penalised_errors(grown: GrownTree, leaves: Leaves) -> Floats:
    """Quinlan's absolute error, raised for each parameter. Of the local models, only the plain mean has one."""
    nodes = grown.nodes
    counts = np.array([len(nodes.terms(node)) for node in range(len(nodes.size))])
    counts *= (nodes.weight > counts) & (leaves.settings.kind < LeafKind.KERNEL)
    return nodes.absolute_error * (nodes.weight + counts) / (nodes.weight - counts)


def _by_error_complexity(grown: GrownTree, cost_of_leaf: float) -> Bools:
    """Breiman's rule: a subtree must save at least this much squared error for each leaf that it adds."""
    errors, n_leaves = (grown.nodes.squared_error * grown.nodes.size).tolist(), [1] * len(grown.nodes.size)
    becomes_leaf = np.zeros(len(errors), dtype=np.bool_)
    for node, left in _bottom_up(grown.tree):
        below = n_leaves[left] + n_leaves[left + 1]
        becomes_leaf[node] = (errors[node] - errors[left] - errors[left + 1]) / (below - 1) < cost_of_leaf
        if not becomes_leaf[node]:
            errors[node], n_leaves[node] = errors[left] + errors[left + 1], below
    return becomes_leaf


def _by_description_length(grown: GrownTree, leaves: Leaves) -> Bools:
    """Every node also takes one bit to say whether it is a leaf."""
    nodes, members, settings, ramps = grown.nodes, grown.members, leaves.settings, leaves.ramps
    as_leaf = [
        1.0
        + _model_bits(grown, node, leaves)
        + summed_bits(leaves.errors(nodes, members, node, members.of(node)), settings.mdl_error_precision)
        for node in range(len(nodes.size))
    ]
    threshold_bits = np.log2(ramps.span) - np.log2(ramps.scale) - math.log2(settings.mdl_model_precision)
    test_bits = np.where(ramps.n_levels > 0, ramps.n_levels, threshold_bits.clip(min=0))
    test_bits += 1.0 + _BITS_FOR_KIND_OF_TEST + math.log2(len(test_bits))
    return _keep_cheaper(grown.tree, as_leaf, lambda node, *sides: sum(sides) + test_bits[grown.tree.attribute[node]])


def _model_bits(grown: GrownTree, node: int, leaves: Leaves) -> float:
    """A line says how many terms it has, which, and their coefficients. A local model is free."""
    nodes, settings = grown.nodes, leaves.settings
    if settings.is_local:
        return 0.0
    if not settings.is_linear:
        span = nodes.highest[ROOT] - nodes.lowest[ROOT]
        return max(math.log2(span) - math.log2(settings.mdl_error_precision), 0.0)
    terms, n_terms = nodes.terms(node), nodes.coefficients.shape[1]
    choice = math.log(n_terms * math.comb(n_terms, len(terms))) / LN_2
    return choice + summed_bits(nodes.coefficients[node, terms], settings.mdl_model_precision)
