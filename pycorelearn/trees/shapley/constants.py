"""Trees whose leaves hold constants: one walk over the nodes, whatever their depth.

Every row visits every node, so rows go down together. A lane is one row at one point of the quadrature, and the loops
over lanes have no branches, which lets the compiler turn them into vector instructions.
"""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, read_only, routine
from pycorelearn._jobs import run_jobs
from pycorelearn.trees.shapley.game import TINY, Game, Survey, branch_taken, quadrature
from pycorelearn.trees.splits import ALL_BRANCHES

_LANES = 256
_LANE_VISITS_PER_JOB = 30_000_000  # a few hundredths of a second


class _Path(NamedTuple):
    """What is known of the nodes from a root to the current one, as [depth] or [depth, lane]."""

    node: Ints
    branch: Ints  # the one that is being walked
    hidden: Floats  # what the player of the node's parent has let through so far, if it is hidden
    shown: Floats  # and if it is shown
    taken: Floats  # the branch that the lane's row takes
    others: Floats  # how much all players but the node's own let through
    inverse: Floats  # 1 / what the node's own player lets through above it
    below: Floats  # the expected prediction of a row that is at the node, from the branches walked so far


def constant_leaf_values(
    game: Game, survey: Survey, leaf_values: Floats, values: Floats, n_players: int, threads: int
) -> Floats:
    """[row, player]: the Shapley values of the sum of the trees. `leaf_values` is by node."""
    points, weights = quadrature(survey.most_players)
    result, leaf_values = np.zeros((values.shape[1], n_players)), read_only(leaf_values)
    per_block = max(1, _LANES // len(points))
    per_job = per_block * max(1, _LANE_VISITS_PER_JOB // (_LANES * (len(leaf_values) + n_players)))

    def explain_rows(first: int) -> None:
        for start in range(first, min(first + per_job, len(result)), per_block):
            block = result[start : start + per_block]
            lanes, by_depth = np.repeat(points, len(block)), (survey.depth + 1,)
            walk, sums = np.zeros((2, *by_depth), dtype=np.int64), np.zeros((n_players, len(lanes)))
            path = _Path(walk[0], walk[1], np.ones(by_depth), *np.ones((5, *by_depth, len(lanes))))
            _walk(
                game, survey.earlier, leaf_values, read_only(values[:, start : start + len(block)]), lanes, path, sums
            )
            block[:] = sum(weight * part for weight, part in zip(weights, np.split(sums.T, len(points)), strict=True))

    list(run_jobs(explain_rows, range(0, len(result), per_job), threads=threads, unit="blocks", local=True))
    return result


@kernel
def _walk(game: Game, earlier: Ints, leaf_values: Floats, values: Floats, t: Floats, path: _Path, sums: Floats) -> None:
    """Add to `sums`, as [player, lane], the derivative of the expected prediction at each lane's `t`."""
    for root in game.roots:
        depth, node = 0, root
        while game.n_children[root]:
            if node >= 0:
                _enter(game, earlier, node, depth, values, t, path)
            parent, branch = path.node[depth], path.branch[depth]
            if branch < game.n_children[parent]:
                node = game.first_child[parent] + branch
                if game.n_children[node]:
                    depth += 1
                    continue
                below, value = path.below[depth + 1], leaf_values[node]
                for lane in range(len(t)):
                    below[lane] = value
            elif depth:
                depth -= 1
            else:
                break
            _leave_branch(game, earlier, depth, t, path, sums)
            node = -1


@inlined
def _part(taken: float, branch: float, share: float) -> float:
    """How much of a row goes down a branch if its value is shown."""
    return (1.0 if taken == branch else 0.0) + (share if taken == ALL_BRANCHES else 0.0)


@routine
def _enter(game: Game, earlier: Ints, node: int, depth: int, values: Floats, t: Floats, path: _Path) -> None:
    others, inverse, below, taken = path.others[depth], path.inverse[depth], path.below[depth], path.taken[depth]
    path.node[depth], path.branch[depth] = node, 0
    if depth:
        above, branch, share = earlier[path.node[depth - 1]], float(path.branch[depth - 1]), game.share[node]
        hidden = path.hidden[depth] = path.hidden[above] * share
        shown, shown_above, taken_above = path.shown[depth], path.shown[above], path.taken[depth - 1]
        for lane in range(len(t)):
            shown[lane] = shown_above[lane] * _part(taken_above[lane], branch, share)
        others_above = path.others[depth - 1]
        for lane in range(len(t)):
            others[lane] = others_above[lane] * (t[lane] * shown[lane] + (1 - t[lane]) * hidden)
    if earlier[node]:
        shown, hidden = path.shown[earlier[node]], path.hidden[earlier[node]]
        for lane in range(len(t)):
            inverse[lane] = 1 / (t[lane] * shown[lane] + (1 - t[lane]) * hidden + TINY)
            others[lane] *= inverse[lane]
    else:
        for lane in range(len(t)):
            inverse[lane] = 1.0
    for lane in range(len(t)):
        below[lane] = 0.0
    n_rows = values.shape[1]
    for row in range(n_rows):
        branch = float(branch_taken(game, node, values, row))
        for lane in range(row, len(t), n_rows):
            taken[lane] = branch


@routine
def _leave_branch(game: Game, earlier: Ints, depth: int, t: Floats, path: _Path, sums: Floats) -> None:
    """Credit the node's player with what one branch changes, and add the branch to the node's expected prediction."""
    node, branch = path.node[depth], float(path.branch[depth])
    share, hidden = game.share[game.first_child[node] + path.branch[depth]], path.hidden[earlier[node]]
    shown, taken, others, inverse = (
        path.shown[earlier[node]],
        path.taken[depth],
        path.others[depth],
        path.inverse[depth],
    )
    below, from_branch, credit = path.below[depth], path.below[depth + 1], sums[game.player[node]]
    for lane in range(len(t)):
        part, value = _part(taken[lane], branch, share), from_branch[lane] * inverse[lane]
        credit[lane] += value * others[lane] * (shown[lane] * hidden) * (part - share)
        below[lane] += value * (t[lane] * shown[lane] * part + (1 - t[lane]) * (hidden * share))
    path.branch[depth] += 1
