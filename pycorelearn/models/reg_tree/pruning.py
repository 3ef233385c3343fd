"""The four ways of deciding, from the leaves up, where a node's own model should replace its subtree."""

import itertools
import math

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints
from pycorelearn._jobs import progress
from pycorelearn.estimators.counts import LN_2
from pycorelearn.estimators.regression.settings import LeafKind
from pycorelearn.models.reg_tree.code_lengths import summed_bits
from pycorelearn.models.reg_tree.growth import ModelTree
from pycorelearn.models.reg_tree.leaves import Leaves
from pycorelearn.models.reg_tree.nodes import Nodes
from pycorelearn.models.reg_tree.settings import Pruner, RegTreeSettings
from pycorelearn.splitting.construction import ConstructionSettings
from pycorelearn.splitting.constructs import Construct, Operator
from pycorelearn.trees.pruning import by_mean_error, cheaper, nodes_to_prune
from pycorelearn.trees.single import ROOT, cut_back

# Errors are worked out for several nodes at once, in arrays that fit the processor's cache.
_ROWS_PER_BLOCK = 10_000

_Subtree = tuple[float, int]  # its summed squared error, and its number of leaves


def prune(grown: ModelTree, leaves: Leaves, settings: RegTreeSettings) -> ModelTree:
    pruner = Pruner(settings.regression_pruner)
    if pruner is Pruner.NONE or len(grown.nodes.size) == 1:
        becomes_leaf = np.zeros(len(grown.nodes.size), dtype=np.bool_)
    elif pruner is Pruner.MDL:
        becomes_leaf = _by_description_length(grown, leaves, settings.construction)
    elif pruner is Pruner.M_ESTIMATE:
        becomes_leaf = by_mean_error(grown.tree, grown.nodes.weight, _m_estimates(grown, leaves, settings.pruning_m))
    elif pruner is Pruner.M5:
        becomes_leaf = by_mean_error(grown.tree, grown.nodes.weight, _penalised_errors(grown, leaves))
    else:
        becomes_leaf = _by_error_complexity(grown, settings.complexity_cost)
    tree, former = cut_back(grown.tree, becomes_leaf, leaves.table.n_levels, depth_first=pruner is Pruner.NONE)
    return ModelTree(tree, grown.nodes.take(former), grown.members.take(former), grown.constructs)


def _m_estimates(grown: ModelTree, leaves: Leaves, m: float) -> Floats:
    """Each model's squared error, as if its node had `m` more rows that were drawn from the whole table."""
    nodes, target = grown.nodes, leaves.table.target
    constants = np.clip(nodes.coefficients[:, -1], nodes.lowest, nodes.highest)
    overall = target.var() + (constants - target.mean()) ** 2
    varying = np.flatnonzero((nodes.coefficients[:, :-1].any(axis=1) | leaves.settings.is_local) & (m != 0))
    per_block, all_rows = max(_ROWS_PER_BLOCK // len(target), 1), np.arange(len(target))
    blocks = [varying[start : start + per_block] for start in range(0, len(varying), per_block)]
    for block in progress(blocks, total=len(blocks), unit="blocks"):
        errors = leaves.errors(nodes, grown.members, block.repeat(len(target)), np.tile(all_rows, len(block)))
        overall[block] = np.mean(errors.reshape(len(block), -1) ** 2, axis=1)
    with np.errstate(over="ignore"):
        return (m * overall + nodes.weight * nodes.squared_error) / (m + nodes.weight)


def _penalised_errors(grown: ModelTree, leaves: Leaves) -> Floats:
    """Quinlan's absolute error, raised for each parameter. Of the local models, only the plain mean has one."""
    nodes = grown.nodes
    counts = nodes.has_term().sum(axis=1)
    counts *= (nodes.weight > counts) & (leaves.settings.kind < LeafKind.KERNEL)
    return nodes.absolute_error * (nodes.weight + counts) / (nodes.weight - counts)


def _by_error_complexity(grown: ModelTree, cost_of_leaf: float) -> Bools:
    """Breiman's rule: a subtree must save at least this much squared error for each leaf that it adds."""

    def rule(node: int, as_leaf: _Subtree, left: _Subtree, right: _Subtree) -> tuple[bool, _Subtree]:
        n_leaves = left[1] + right[1]
        saves_too_little = (as_leaf[0] - left[0] - right[0]) / (n_leaves - 1) < cost_of_leaf
        return saves_too_little, as_leaf if saves_too_little else (left[0] + right[0], n_leaves)

    errors = (grown.nodes.squared_error * grown.nodes.size).tolist()
    return nodes_to_prune(grown.tree, ((error, 1) for error in errors), rule)


def _by_description_length(grown: ModelTree, leaves: Leaves, construction: ConstructionSettings) -> Bools:
    """Every node also takes one bit to say whether it is a leaf."""
    settings, ramps = leaves.settings, leaves.ramps
    as_leaf = (1.0 + _model_bits(grown.nodes, leaves) + _error_bits(grown, leaves)).tolist()
    threshold_bits = np.log2(ramps.span) - np.log2(ramps.scale) - math.log2(settings.mdl_model_precision)
    test_bits = np.where(ramps.n_levels > 0, ramps.n_levels, threshold_bits.clip(min=0))
    # CORElearn's code for a test says which of the allowed kinds it is, even in a tree that constructs none.
    kind_bits, n_attributes = 1.0 + math.log2(1 + len(construction.operators)), len(test_bits)
    test_bits += kind_bits + math.log2(n_attributes)
    bits = test_bits.take(grown.tree.attribute, mode="clip")
    for node in np.flatnonzero(grown.tree.attribute >= n_attributes):
        construct, cut = grown.constructs[grown.tree.attribute[node] - n_attributes], grown.tree.threshold[node]
        bits[node] = kind_bits + math.log2(construction.max_terms) + _construct_bits(construct, cut, leaves)
    return nodes_to_prune(grown.tree, as_leaf, lambda node, own, left, right: cheaper(own, left + right + bits[node]))


def _construct_bits(construct: Construct, cut: float, leaves: Leaves) -> float:
    """A sum or a product says which numbers it joins, and its cut. A condition names a level, or two bounds."""
    settings, ramps, attributes = leaves.settings, leaves.ramps, [term.attribute for term in construct.terms]
    if construct.operator is not Operator.CONJUNCTION:
        choice = math.log2(math.comb(int(np.count_nonzero(ramps.n_levels == 0)), len(attributes)))
        return choice + summed_bits(np.array([cut]), settings.mdl_model_precision)
    bound_bits = np.log2(ramps.span) - np.log2(ramps.scale) - math.log2(settings.mdl_error_precision)
    bits = np.where(ramps.n_levels > 0, np.log2(ramps.n_levels.clip(min=1)), 2 * bound_bits.clip(min=0))
    return float((bits[attributes] + math.log2(len(bits))).sum())


def _model_bits(nodes: Nodes, leaves: Leaves) -> Floats | float:
    """A line says how many terms it has, which, and their coefficients. A local model is free."""
    settings = leaves.settings
    if settings.is_local:
        return 0.0
    if not settings.is_linear:
        span = nodes.highest[ROOT] - nodes.lowest[ROOT]
        return max(math.log2(span) - math.log2(settings.mdl_error_precision), 0.0)
    has_term, n_terms = nodes.has_term(), nodes.coefficients.shape[1]
    counts = has_term.sum(axis=1)
    choices = np.array([math.log(n_terms * math.comb(n_terms, count)) / LN_2 for count in counts.tolist()])
    return choices + _bits_by_part(nodes.coefficients[has_term], counts, settings.mdl_model_precision)


def _error_bits(grown: ModelTree, leaves: Leaves) -> Floats:
    """[node]: of its model's errors on its own rows, which are worked out for a block of nodes at a time."""
    nodes, members, precision = grown.nodes, grown.members, leaves.settings.mdl_error_precision
    bits, firsts = [], np.unique(members.starts[:-1] // _ROWS_PER_BLOCK, return_index=True)[1].tolist()
    for first, end in itertools.pairwise([*firsts, len(nodes.size)]):
        rows, sizes = members.rows[members.starts[first] : members.starts[end]], nodes.size[first:end]
        errors = leaves.errors(nodes, members, np.arange(first, end).repeat(sizes), rows)
        bits.append(_bits_by_part(errors, sizes, precision))
    return np.concatenate(bits)


def _bits_by_part(numbers: Floats, sizes: Ints, precision: float) -> Floats:
    parts = itertools.pairwise([0, *sizes.cumsum().tolist()])
    return np.array([summed_bits(numbers[start:end], precision) for start, end in parts])
