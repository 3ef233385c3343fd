"""From proposals to one test for each node: every voter picks its attribute as C4.5 does, and the most votes win."""

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, kernel, routine
from pycorelearn.models.c45.growth.batch import NONE
from pycorelearn.models.c45.tree import SMALL

_BELOW_AVERAGE = 1e-3  # by how much a winner's gain may fall short of the mean
_MANY_LEVELS = 0.3  # as a share of the training rows


def averaged_attributes(n_levels: Ints, n_rows: int) -> Bools:
    """Those whose gains make up the mean. An attribute with many levels has a high gain by chance."""
    few_levels = (n_levels == 0) | (_MANY_LEVELS * n_rows - n_levels > SMALL)
    return few_levels | ~few_levels.any()


def count_votes(nodes: np.ndarray, proposals: np.ndarray, averaged: Bools, n_levels: Ints) -> tuple[Ints, Floats]:
    """Each node's attribute, or NONE if all its voters abstain, and its cut.

    The cut is the lower median of the winners' thresholds, or the level that most of them name.
    """
    choices = np.empty(proposals.shape[1], dtype=np.int64)
    _choose_for_all(proposals, averaged, choices)
    voters = np.flatnonzero(choices != NONE)
    node_of, choices = np.repeat(np.arange(len(nodes)), nodes["n_voters"])[voters], choices[voters]
    attributes, cuts = np.full(len(nodes), NONE), np.zeros(len(nodes))
    _fill_with_modes(attributes, node_of, choices)

    won = choices == attributes[node_of]
    node_of, proposed = node_of[won], proposals["cut"][choices[won], voters[won]]
    decided, first, n_winners = np.unique(node_of, return_index=True, return_counts=True)
    cuts[decided] = proposed[np.lexsort((proposed, node_of))[first + (n_winners - 1) // 2]]
    if (nominal := n_levels[attributes[node_of]] > 0).any():
        _fill_with_modes(cuts, node_of[nominal], proposed[nominal].astype(np.int64))
    return attributes, cuts


def _fill_with_modes(modes: np.ndarray, node_of: Ints, votes: Ints) -> None:
    """Set `modes[node]` to the commonest of its votes, and among equals the lowest."""
    keys, counts = np.unique((node_of << 32) + votes, return_counts=True)
    ranked = keys[np.lexsort((-counts, keys >> 32))]
    winners = ranked[np.diff(ranked >> 32, prepend=-1) > 0]
    modes[winners >> 32] = winners & (2**32 - 1)


@kernel
def _choose_for_all(proposals: np.ndarray, averaged: Bools, choices: Ints) -> None:
    for voter in range(len(choices)):
        choices[voter] = choose_attribute(proposals, voter, averaged)


@routine
def choose_attribute(proposals: np.ndarray, voter: int, averaged: Bools) -> int:
    """The best gain ratio among the attributes whose gain is not below the mean."""
    summed, n_valid, choice, best = 0.0, 0, NONE, 0.0
    for attribute in range(len(averaged)):
        gain = proposals[attribute, voter]["gain"]
        if averaged[attribute] and not np.isnan(gain):
            summed, n_valid = summed + gain, n_valid + 1
    for attribute in range(len(averaged) if n_valid else 0):
        proposal = proposals[attribute, voter]
        if proposal["gain"] >= summed / n_valid - _BELOW_AVERAGE and proposal["ratio"] - best > SMALL:
            choice, best = attribute, proposal["ratio"]
    return choice
