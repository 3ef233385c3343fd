"""Reading a C4.5 or consolidated tree: its rules, and the path behind one prediction."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.data.columns import Kind
from pycorelearn.data.encode import encode_new
from pycorelearn.data.table import Attribute
from pycorelearn.errors import DataError, NotSupportedError
from pycorelearn.models.c45.models import WekaTree
from pycorelearn.models.c45.prediction import Verdicts, likeliest_classes
from pycorelearn.models.c45.text import Place, Wording, preorder
from pycorelearn.models.c45.tree import MISSING, THRESHOLD, TOTAL, branch_of


def rules(model: CoreModel) -> pd.DataFrame:
    """A row for each leaf, in the order of `display`.

    The columns are `rule`, `depth`, the predicted `class`, the `weight` and the `errors` of the training rows that the
    leaf predicts from, and a probability `P(label)` for each class.
    """
    tree, verdicts = _read(model, "rules")
    path, texts, leaves = list[str](), [], []
    for place in preorder(tree.tests):
        path[max(place.depth - 1, 0) :] = [_condition(tree, place)] if place.depth else []
        if tree.is_leaf(place.node):
            texts.append(" and ".join(path) or "always")
            leaves.append(place)
    outcomes = _outcomes(tree, verdicts, np.array([leaf.node for leaf in leaves]))
    return pd.DataFrame({"rule": texts, "depth": [leaf.depth for leaf in leaves], **outcomes})


def explain(model: CoreModel, row: Any) -> pd.DataFrame:
    """A row for each branch that one row of data takes, from the root down.

    `row` is a mapping, a Series, or a table of one row. Where a value is missing it takes every branch, each with its
    `share`. `rule` is a leaf's number in `rules`, and the prediction is the leaves' probabilities weighed by share.
    """
    tree, verdicts = _read(model, "explain")
    values = encode_new(model.schema, row)[0]
    if values.shape[1] != 1:
        raise DataError(f"explain takes one row, but was given {values.shape[1]:,}.")
    leaves = (place.node for place in preorder(tree.tests) if tree.is_leaf(place.node))
    rule_numbers = {node: number for number, node in enumerate(leaves)}
    visits = list(_visits(tree, verdicts, values[:, 0]))
    places, shares = zip(*(visits[1:] or visits), strict=True)
    tested = [tree.tests.attribute[place.parent] if place.depth else None for place in places]
    attributes = model.schema.attributes
    return pd.DataFrame(
        {
            "depth": [place.depth for place in places],
            "attribute": [None if i is None else attributes[i].name for i in tested],
            "value": pd.Series(
                [None if i is None else _decoded(attributes[i], values[i, 0]) for i in tested], dtype=object
            ),
            "condition": [_condition(tree, place) if place.depth else "always" for place in places],
            "share": shares,
            "rule": pd.array([rule_numbers.get(place.node) for place in places], dtype="Int64"),
            **_outcomes(tree, verdicts, np.array([place.node for place in places])),
        }
    )


def _read(model: CoreModel, function: str) -> tuple[Wording, Verdicts]:
    fitted = require_model(model, function).fitted
    if not isinstance(fitted, WekaTree):
        raise NotSupportedError(f"{function} needs a model of the kind 'ctc' or 'c45', not a {fitted.title}.")
    return fitted.wording(model.schema), fitted.verdicts(model.trained.prediction_settings().laplace)


def _visits(tree: Wording, verdicts: Verdicts, values: Floats) -> Iterator[tuple[Place, float]]:
    tests, waiting = tree.tests, [(Place(0, -1, 0), 1.0)]
    while waiting:
        (node, _, depth), share = visit = waiting.pop()
        yield visit
        if tree.is_leaf(node):
            continue
        first, branch = (
            tests.first_child[node],
            branch_of(tests.kind[node], tests.cut[node], values[tests.attribute[node]]),
        )
        if branch != MISSING:
            waiting.append((Place(first + branch, node, depth + 1), share))
        else:
            children = first + np.flatnonzero(verdicts.shares[first : first + tests.n_children[node]])
            waiting += [(Place(child, node, depth + 1), share * verdicts.shares[child]) for child in children[::-1]]


def _outcomes(tree: Wording, verdicts: Verdicts, nodes: Ints) -> dict[str, Any]:
    probabilities, weights, classes = verdicts.probabilities[nodes], tree.counts.own[nodes], list(tree.schema.classes)
    predicted = likeliest_classes(probabilities)
    return {
        "class": pd.Categorical.from_codes(predicted, classes),
        "weight": weights[:, TOTAL],
        "errors": np.maximum(weights[:, TOTAL] - weights[np.arange(len(nodes)), predicted], 0),
        **{f"P({label})": column for label, column in zip(classes, probabilities.T, strict=True)},
    }


def _condition(tree: Wording, place: Place) -> str:
    """As `display` has it, but with every digit of a threshold, and with dates as dates."""
    answer = tree.answer(place.node, place.parent)
    if tree.tests.kind[place.parent] == THRESHOLD:
        threshold = _decoded(tree.schema.attributes[tree.tests.attribute[place.parent]], tree.tests.cut[place.parent])
        answer = f"{answer.split()[0]} {str(threshold).removesuffix('.0')}"
    return f"{tree.attribute(place.parent)} {answer}"


def _decoded(attribute: Attribute, value: float) -> Any:
    if np.isnan(value):
        return None
    if attribute.nominal:
        return attribute.levels[int(value)]
    if attribute.kind in (Kind.DATE, Kind.DURATION):
        microseconds = round(value * (86_400e6 / attribute.units_per_day))
        return (pd.Timestamp if attribute.kind is Kind.DATE else pd.Timedelta)(microseconds, unit="us")
    return float(value)
