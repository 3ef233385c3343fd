"""Shapley values by their definition, over all sets of players."""

import itertools
import math

import numpy as np

from pycorelearn.data.encode import encode_new
from pycorelearn.trees.splits import ALL_BRANCHES
from pycorelearn.trees.view import Combination


def shapley(worth, n_players):
    """The values as [player, ...], and the worth of the empty set."""
    sets = [frozenset(each) for k in range(n_players + 1) for each in itertools.combinations(range(n_players), k)]
    worths = {each: np.asarray(worth(each)) for each in sets}
    values = [
        sum(
            (worths[each | {player}] - worths[each]) / (n_players * math.comb(n_players - 1, len(each)))
            for each in sets
            if player not in each
        )
        for player in range(n_players)
    ]
    return np.array(values), worths[frozenset()]


def by_blanking(model, rows, columns, positive=None):
    """For models in which a gap takes all branches: hiding a column is leaving it empty. Only `predict` is used."""

    def worth(shown):
        hidden = [name for place, name in enumerate(columns) if place not in shown]
        predicted = model.predict(rows.assign(**{name: rows[name].iloc[:0].reindex(rows.index) for name in hidden}))
        return predicted if positive is None else predicted["probabilities"][positive]

    values, base = shapley(worth, len(columns))
    return values.T, base


def by_training_weights(model, rows, groups, divided=True):
    """The uncalibrated scores' values as [row, group of terms, class], and their base."""
    view, names = (
        model.fitted.view(model.trained.prediction_settings()),
        [each.name for each in model.schema.attributes],
    )
    splits, encoded = view.splits, encode_new(model.schema, rows)[0].T

    def expected(node, row, shown):
        if not (children := splits.children(node)):
            return view.value[node]
        attribute = splits.attribute[node]
        if names[attribute] in shown and (branch := splits.branch_of(node, row[attribute])) != ALL_BRANCHES:
            return expected(children[branch], row, shown)
        shares = view.weight / view.weight[node] if view.missing_share is None else view.missing_share
        return sum(shares[child] * expected(child, row, shown) for child in children)

    def worth(players):
        shown = {name for player in players for name in groups[player]}
        sums = np.array([sum(expected(root, row, shown) for root in splits.roots) for row in encoded])
        if not divided:
            return sums
        return sums / (len(splits.roots) if view.combination is Combination.MEAN else sums.sum(axis=1, keepdims=True))

    values, base = shapley(worth, len(groups))
    return values.transpose(1, 0, 2), base[0]
