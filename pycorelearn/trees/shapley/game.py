"""The trees of a view as the kernels walk them, and what does not depend on the row."""

import functools
import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, read_only
from pycorelearn.trees.splits import ALL_BRANCHES, SplitKind
from pycorelearn.trees.view import TreeView

_THRESHOLD, _EACH_LEVEL, _ONE_LEVEL = int(SplitKind.THRESHOLD), int(SplitKind.EACH_LEVEL), int(SplitKind.ONE_LEVEL)
# Added to a divisor that is 0 only where no part of the row arrives.
TINY = 1e-150


class Game(NamedTuple):
    """The arrays of `Splits` in fixed types, so that one compilation serves every model, and two more by node."""

    kind: Ints
    attribute: Ints
    cut: Floats
    first_child: Ints
    n_children: Ints
    missing_branch: Ints
    roots: Ints
    level_start: Ints
    level_bits: Ints
    player: Ints  # whose attribute the node tests
    share: Floats  # the node's part of a row whose value at the parent is hidden


class Survey(NamedTuple):
    reach: Floats  # [node]: its part of a row of which everything is hidden
    earlier: Ints  # [node]: the depth just below the last test of the node's player above it; 0 if there is none
    depth: int  # of the deepest leaf
    most_players: int  # on one path


def game_of(view: TreeView, player_of: Ints) -> Game:
    """Where a gap takes all branches, a hidden value is a gap. Elsewhere it divides as the training rows did."""
    splits = view.splits
    inner = np.flatnonzero(splits.n_children)
    sizes = splits.n_children[inner].astype(np.int64)
    parents = np.repeat(inner, sizes)
    children = np.repeat(splits.first_child[inner] - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
    share, player = np.ones(len(splits.kind)), np.zeros(len(splits.kind), dtype=np.int32)
    weights = view.weight[children] + TINY  # the branches of a node without rows count alike
    share[children] = weights / np.bincount(parents, weights)[parents]
    if view.missing_share is not None:
        divided = children[splits.missing_branch[parents] == ALL_BRANCHES]
        share[divided] = view.missing_share[divided]
    player[inner] = player_of[splits.attribute[inner]]
    types = {"cut": np.float64, "level_start": np.int64, "level_bits": np.uint8}
    arrays = (getattr(splits, name).astype(types.get(name, np.int32), copy=False) for name in Game._fields[:-2])
    return Game(*map(read_only, [*arrays, player, share]))


def survey(game: Game) -> Survey:
    reach, earlier = np.ones(len(game.kind)), np.zeros(len(game.kind), dtype=np.int32)
    depth, most_players = _survey(game, np.zeros(game.player.max() + 1, dtype=np.int64), reach, earlier)
    return Survey(reach, read_only(earlier), depth, most_players)


@functools.cache
def quadrature(n_players: int) -> tuple[Floats, Floats]:
    """The points and weights on [0, 1] that integrate a product of this many players' factors.

    Half as many points as players are exact. The error with n points is of the order of exp(-2 n² / players), so beyond
    81 players fewer bring it below rounding.
    """
    n_points = max(1, math.ceil(min(n_players / 2, 4.5 * math.sqrt(n_players))))
    points, weights = np.polynomial.legendre.leggauss(n_points)
    return read_only((points + 1) / 2), read_only(weights / 2)


@inlined
def branch_taken(game: Game, node: int, values: Floats, row: int) -> int:
    """As `Splits.branch_of`."""
    kind, value = game.kind[node], values[game.attribute[node], row]
    if math.isnan(value):
        return game.missing_branch[node]
    if kind == _THRESHOLD:
        return int(value > game.cut[node])
    if kind == _EACH_LEVEL:
        return int(value)
    if kind == _ONE_LEVEL:
        return int(value != game.cut[node])
    return 1 - ((game.level_bits[game.level_start[node] + (int(value) >> 3)] >> (int(value) & 7)) & 1)


@kernel
def _survey(game: Game, latest: Ints, reach: Floats, earlier: Ints) -> tuple[int, int]:
    """`latest` is by player, and holds for the current path what `earlier` would be."""
    waiting = np.empty(len(reach), dtype=np.int64)  # a stack of nodes to enter, and as ~node, to leave
    deepest = most_players = depth = n_players = 0
    for root in game.roots:
        waiting[0], n_waiting = root, 1
        while n_waiting:
            n_waiting -= 1
            node = waiting[n_waiting]
            if node < 0:
                latest[game.player[~node]] = earlier[~node]
                depth, n_players = depth - 1, n_players - (earlier[~node] == 0)
            elif game.n_children[node]:
                earlier[node] = latest[game.player[node]]
                depth, n_players = depth + 1, n_players + (earlier[node] == 0)
                latest[game.player[node]] = depth
                deepest, most_players = max(deepest, depth), max(most_players, n_players)
                waiting[n_waiting], n_waiting = ~node, n_waiting + 1
                for child in range(game.first_child[node], game.first_child[node] + game.n_children[node]):
                    reach[child] = reach[node] * game.share[child]
                    waiting[n_waiting], n_waiting = child, n_waiting + 1
    return deepest, most_players
