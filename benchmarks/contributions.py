"""Contributions beside shap's TreeExplainer, on the same trees and one thread."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import pycorelearn as cl
from benchmarks.timing import Comparison, cpu_seconds
from pycorelearn.data.encode import encode_new


def as_shap_trees(model: cl.CoreModel, positive: int) -> dict[str, Any]:
    """A forest on numeric columns, in the form in which shap takes any trees."""
    view = model.fitted.view(model.trained.prediction_settings())
    splits, trees = view.splits, []
    for start, end in zip(splits.roots, [*splits.roots[1:], len(view.weight)], strict=True):
        own = slice(start, end)
        inner, left = splits.n_children[own] > 0, splits.first_child[own] - start
        tree = {
            "children_left": np.where(inner, left, -1),
            "children_right": np.where(inner, left + 1, -1),
            "children_default": np.where(inner, left + splits.missing_branch[own], -1),
            "features": np.where(inner, splits.attribute[own], -2),
            "thresholds": np.where(inner, splits.cut[own], 0),
            "values": view.value[own, [positive]] / len(splits.roots),
            "node_sample_weight": view.weight[own].copy(),
        }
        trees.append(tree)
    return {"trees": trees}


def against_shap() -> Iterator[Comparison]:
    import shap

    rng = np.random.default_rng(1)
    for n_rows, n_columns, rate in [(20_000, 30, 0.01), (5_000, 20, 0.5), (2_000, 4, 0.05)]:
        data = pd.DataFrame(rng.normal(size=(n_rows, n_columns))).add_prefix("x")
        risk = data.x0 + data.x1 * data.x2 + rng.normal(size=n_rows)
        model = cl.CoreModel("y", data.assign(y=risk > risk.quantile(1 - rate)), seed=1, maxThreads=1)
        explainer = shap.TreeExplainer(as_shap_trees(model, 1))
        for rows in (data.head(100), data.head(1)):
            encoded = encode_new(model.schema, rows)[0].T
            ours, parts = cpu_seconds(lambda: model.contributions(rows), 3)  # noqa: B023
            theirs, values = cpu_seconds(lambda: explainer.shap_values(encoded, check_additivity=False))  # noqa: B023
            np.testing.assert_allclose(parts["values"], values, rtol=0, atol=1e-9)
            work = f"Contributions of {len(rows)} of {n_rows:,} x {n_columns}, {rate:.0%} positive, 100 trees"
            yield Comparison(work, "shap", ours, theirs, 2 if len(rows) > 1 else None)
