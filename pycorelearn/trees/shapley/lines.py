"""Regression trees whose nodes hold lines, or blend their own prediction with their branches'.

In a line a hidden value counts as a missing one does. A line is kept within limits, so it is not a sum of its terms.
The sets of shown terms are therefore searched, largest term first, until the rest can no longer cross a limit.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, read_only, routine
from pycorelearn._jobs import run_jobs
from pycorelearn.trees.node_models import Line
from pycorelearn.trees.shapley.game import TINY, Game, branch_taken, quadrature
from pycorelearn.trees.splits import ALL_BRANCHES
from pycorelearn.trees.view import TreeView

# The search may take twice as long with each further term.
MOST_TERMS = 24
_ROWS_PER_JOB = 256
_STEPS_PER_CALL = 2**23

# By player: what it lets through of each row if it is shown, and of any row if it is hidden.
Passage = dict[int, tuple[Floats, float]]


class _Search(NamedTuple):
    """Room for one row's search, as [term] or [term, point], with one more place for the end of the terms."""

    bounds: Floats  # [term, 2]: the least and the most that the terms from this one on can add
    total: Floats  # the line's value with the terms that are shown so far
    step: Ints  # 0 on arrival, 1 after the term was hidden, 2 after it was shown
    chance: Floats  # that the term is shown
    rest: Floats  # what the terms from this one on are expected to add
    reach: Floats  # the chance of the choices so far
    expected: Floats  # the clipped value under the choices so far
    free: Floats  # the chance that the search ends at this term, with no limit in reach
    gain: Floats  # the expected value if the term is shown, less that if it is hidden


def lines_of(view: TreeView) -> dict[int, Line] | None:
    """By node that predicts, a constant being a line without terms. None if the nodes hold other models."""
    nodes = range(len(view.weight)) if view.blend else np.flatnonzero(view.splits.n_children == 0).tolist()
    if view.models is None:
        no_terms = np.zeros(0, dtype=np.int64), np.zeros(0), np.zeros(0)
        return {node: Line(view.value[node], *no_terms, -math.inf, math.inf) for node in nodes}
    lines = {node: line for node in nodes if isinstance(line := view.models.parameters(node), Line)}
    return lines if len(lines) == len(nodes) else None


def line_values(
    view: TreeView, game: Game, lines: dict[int, Line], player_of: Ints, values: Floats, threads: int
) -> Floats:
    """[row, player]: the Shapley values of the sum of the trees."""
    result = np.zeros((values.shape[1], player_of.max(initial=-1) + 1))

    def explain_rows(start: int) -> None:
        rows = slice(start, start + _ROWS_PER_JOB)
        block = read_only(values[:, rows])
        for node, passage in _passages(view, game, block):
            _add_line(lines[node], passage, player_of, block, result[rows])

    list(run_jobs(explain_rows, range(0, len(result), _ROWS_PER_JOB), threads=threads, unit="blocks", local=True))
    return result


def line_base(view: TreeView, game: Game, lines: dict[int, Line]) -> float:
    """The sum of the trees for a row of which everything is hidden."""
    nothing = read_only(np.full((game.attribute.max(initial=0) + 1, 0), np.nan))
    return math.fsum(
        math.prod(hidden for _, hidden in passage.values())
        * min(max(_without_values(lines[node]), lines[node].lowest), lines[node].highest)
        for node, passage in _passages(view, game, nothing)
    )


def _without_values(line: Line) -> float:
    return float(line.intercept + line.coefficients @ line.fill_in)


def _passages(view: TreeView, game: Game, values: Floats) -> Iterator[tuple[int, Passage]]:
    """Each node that predicts, with how much of the rows its prediction counts for."""
    waiting: list[tuple[int, Passage]] = [(root, {}) for root in game.roots.tolist()]
    while waiting:
        node, passage = waiting.pop()
        if not (children := view.splits.children(node)):
            yield node, passage
            continue
        player, taken = int(game.player[node]), _branches(game, node, values)
        shown, hidden = passage.get(player, (1.0, 1.0))
        own, own_if_hidden = np.zeros(len(taken)), 0.0
        if view.blend:
            own_if_hidden = view.blend.all_branches[node]
            own = np.where(taken == ALL_BRANCHES, own_if_hidden, view.blend.one_branch[children.start + taken])
            yield node, passage | {player: (shown * own, hidden * own_if_hidden)}
        for branch, child in enumerate(children):
            part = np.where(taken == ALL_BRANCHES, game.share[child], taken == branch)
            through = shown * (1 - own) * part, hidden * (1 - own_if_hidden) * game.share[child]
            waiting.append((child, passage | {player: through}))


def _add_line(line: Line, passage: Passage, player_of: Ints, values: Floats, result: Floats) -> None:
    in_line = player_of[line.attributes].tolist()
    places = {player: place for place, player in enumerate(dict.fromkeys([*passage, *in_line]))}
    shown, hidden = np.ones((len(result), len(places))), np.ones(len(places))
    for player, through in passage.items():
        shown[:, places[player]], hidden[places[player]] = through
    terms = np.zeros(shown.shape)
    for player, attribute, coefficient, fill_in in zip(in_line, *line[1:4], strict=True):
        terms[:, places[player]] += np.where(
            np.isnan(values[attribute]), 0, coefficient * (values[attribute] - fill_in)
        )
    terms[shown == 0] = 0  # the node does not count for a row once such a player is shown
    order = np.argsort(-np.abs(terms), axis=1, kind="stable")
    limits = _without_values(line), float(line.lowest), float(line.highest)
    points, weights = quadrature(len(places))
    ends, credit = len(places) + 1, np.zeros(shown.shape)
    search = _Search(np.zeros((ends, 2)), np.zeros(ends), np.zeros(ends, np.int64), *np.zeros((6, ends, len(points))))
    per_call = max(1, _STEPS_PER_CALL >> len(in_line))  # so that Ctrl-C is seen
    for rows in (slice(start, start + per_call) for start in range(0, len(result), per_call)):
        _credit_players(shown[rows], hidden, terms[rows], order[rows], limits, points, weights, search, credit[rows])
    result[:, list(places)] += credit


@kernel
def _branches(game: Game, node: int, values: Floats) -> Ints:
    taken = np.empty(values.shape[1], dtype=np.int64)
    for row in range(len(taken)):
        taken[row] = branch_taken(game, node, values, row)
    return taken


@kernel
def _credit_players(
    shown: Floats,
    hidden: Floats,
    terms: Floats,
    order: Ints,
    limits: tuple[float, float, float],
    points: Floats,
    weights: Floats,
    search: _Search,
    credit: Floats,
) -> None:
    """The Shapley values of one line, as [row, player]. `limits`: its value without terms, lowest, highest."""
    n_players = len(hidden)
    sorted_terms, passing = np.empty(n_players), np.empty((n_players, len(points)))
    for row in range(len(credit)):
        for k in range(n_players):
            player = order[row, k]
            sorted_terms[k] = terms[row, player]
            for q, t in enumerate(points):
                passing[k, q] = t * shown[row, player] + (1 - t) * hidden[player] + TINY
                search.chance[k, q] = t * shown[row, player] / passing[k, q]
        _expect(sorted_terms, limits, search)
        for q in range(len(points)):
            reach, free = weights[q], 0.0
            for k in range(n_players):
                reach *= passing[k, q]
            for k in range(n_players):
                free += search.free[k, q]
                player, gain = order[row, k], search.gain[k, q] + free * sorted_terms[k]
                by_path = (shown[row, player] - hidden[player]) * search.expected[0, q]
                by_line = shown[row, player] * hidden[player] / passing[k, q] * gain
                credit[row, player] += reach / passing[k, q] * (by_path + by_line)


@routine
def _start(terms: Floats, search: _Search) -> None:
    for k in range(len(terms), -1, -1):
        for q in range(search.rest.shape[1]):
            search.free[k, q], search.gain[k, q], search.reach[k, q] = 0.0, 0.0, 1.0
            if k < len(terms):
                search.rest[k, q] = search.rest[k + 1, q] + search.chance[k, q] * terms[k]
        if k < len(terms):
            search.bounds[k, 0] = search.bounds[k + 1, 0] + min(terms[k], 0.0)
            search.bounds[k, 1] = search.bounds[k + 1, 1] + max(terms[k], 0.0)


@routine
def _settle(k: int, lowest: float, highest: float, search: _Search) -> bool:
    """Fill in the expected value, if the terms from `k` on cannot take the line across a limit."""
    total = search.total[k]
    least, most = total + search.bounds[k, 0], total + search.bounds[k, 1]
    clipped, free = most <= lowest or least >= highest, lowest <= least and most <= highest
    for q in range(search.rest.shape[1]):
        if clipped:
            search.expected[k, q] = lowest if most <= lowest else highest
        elif free:
            search.expected[k, q] = total + search.rest[k, q]
            search.free[k, q] += search.reach[k, q]
    return clipped or free


@routine
def _expect(terms: Floats, limits: tuple[float, float, float], search: _Search) -> None:
    """Fill in `expected[0]`, `free` and `gain`."""
    _start(terms, search)
    k, search.total[0], search.step[0] = 0, limits[0], 0
    while k >= 0:
        step = search.step[k]
        if step == 0 and (_settle(k, limits[1], limits[2], search) or k == len(terms)):
            k -= 1
            continue
        expected, outcome, chance, reach = search.expected[k], search.expected[k + 1], search.chance[k], search.reach[k]
        for q in range(len(chance)):
            if step == 2:
                search.gain[k, q] += reach[q] * (outcome[q] - expected[q])
                expected[q] += chance[q] * (outcome[q] - expected[q])
            else:
                expected[q] = outcome[q]
                search.reach[k + 1, q] = reach[q] * (chance[q] if step else 1 - chance[q])
        if step == 2:
            k -= 1
        else:
            search.step[k], search.step[k + 1], search.total[k + 1] = step + 1, 0, search.total[k] + step * terms[k]
            k += 1
