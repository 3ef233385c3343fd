"""A slow and obvious forest tree on numeric columns: no ranks, no quick scores, every cut scored by the estimator."""

import numpy as np


def best_cut(column, target, n_classes, score, min_side):
    known = ~np.isnan(column)
    order = np.argsort(column[known], kind="stable")
    values, labels = column[known][order], target[known][order]
    best = (-np.inf, None)
    for j in range(int(np.ceil(min_side)), int(len(values) - min_side)):
        if values[j - 1] != values[j]:
            counts = [np.bincount(side, minlength=n_classes) for side in (labels[:j], labels[j:])]
            if (found := score(np.array(counts, dtype=float))) > best[0]:
                best = (found, (values[j] + values[j - 1]) / 2)
    return best


def grow(table, rows, score, min_side, min_weight):
    """Nested tuples: class counts for a leaf, else (attribute, threshold, missing left, left, right)."""
    leaf = np.bincount(table.target[rows], minlength=table.n_classes).tolist()
    if len(rows) < min_weight or max(leaf) == len(rows):
        return leaf
    cuts = [best_cut(column[rows], table.target[rows], table.n_classes, score, min_side) for column in table.values]
    attribute = int(np.argmax([found for found, _ in cuts]))
    if (threshold := cuts[attribute][1]) is None:
        return leaf
    column = table.values[attribute]
    top = column[: len(rows)][~np.isnan(column[: len(rows)])]
    fill = np.cumsum(top)[-1] / len(top) if len(top) else (np.nanmax(column) + np.nanmin(column)) / 2
    left = np.where(np.isnan(column[rows]), fill, column[rows]) <= threshold
    if min(left.sum(), (~left).sum()) < max(min_weight, 1):
        return leaf
    children = [grow(table, rows[side], score, min_side, min_weight) for side in (left, ~left)]
    return (attribute, threshold, bool(fill <= threshold), *children)


def nested(forest, node):
    """One of our trees in the same form."""
    trees = forest.trees
    if trees.attribute[node] < 0:
        return forest.leaf_counts[trees.link[node]].tolist()
    children = [nested(forest, trees.link[node] + side) for side in (0, 1)]
    return (trees.attribute[node], trees.threshold[node], trees.missing_left[node], *children)


def leaf_of(tree, row):
    while isinstance(tree, tuple):
        attribute, threshold, missing_left, left, right = tree
        tree = left if (missing_left if np.isnan(row[attribute]) else row[attribute] <= threshold) else right
    return tree
