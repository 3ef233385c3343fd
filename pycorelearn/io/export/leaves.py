"""What a node predicts by itself: fixed values, a line, or naive Bayes."""

from collections.abc import Sequence

import numpy as np

from pycorelearn.errors import NotSupportedError
from pycorelearn.io.export.attributes import TestedValues
from pycorelearn.io.export.backend import Backend, Value
from pycorelearn.io.export.terms import exponential
from pycorelearn.trees.node_models import BayesTables, Line
from pycorelearn.trees.view import TreeView

_SAFE_LOGARITHM = 300.0  # products within e to this power, and their quotients, are ordinary floats


def own_prediction(out: Backend, view: TreeView, row: TestedValues, node: int) -> Sequence[Value]:
    """A value for each class, or one in regression."""
    if view.models is None:
        return np.atleast_1d(view.value[node]).tolist()
    model = view.models.parameters(node)
    if isinstance(model, Line):
        return [_line(out, model, row)]
    if isinstance(model, BayesTables):
        return _bayes(out, model, row)
    raise NotSupportedError(
        f"A model that predicts from {view.models.name} cannot be exported, since it needs its training rows."
    )


def _line(out: Backend, line: Line, row: TestedValues) -> Value:
    if not len(line.attributes):
        return float(np.clip(line.intercept, line.lowest, line.highest))
    terms = [
        out.apply("*", out.apply("coalesce", row.attributes[attribute], float(fill_in)), float(coefficient))
        for attribute, coefficient, fill_in in zip(line.attributes, line.coefficients, line.fill_in, strict=True)
    ]
    total = out.fold("+", [float(line.intercept), *terms])
    return out.fold("least", [out.fold("greatest", [total, float(line.lowest)]), float(line.highest)])


def _bayes(out: Backend, tables: BayesTables, row: TestedValues) -> list[Value]:
    bins = []
    for attribute, cuts in enumerate(tables.cuts):
        value = row.attributes[attribute]
        below = [(out.apply("<", value, cut), 1 + place) for place, cut in enumerate(cuts.tolist())]
        last = out.apply("+", value, 1) if row.n_levels[attribute] else 1 + len(cuts)
        bins.append(out.cases([(out.apply("missing", value), 0), *below], last))
    factors = [tables.priors[None], *tables.factors]
    logarithms = [np.log(np.maximum(each, np.finfo(float).tiny)) for each in factors]
    in_range = sum(np.abs(each).max() for each in logarithms) < _SAFE_LOGARITHM
    priors, *by_attribute = factors if in_range else logarithms
    combined = [
        out.fold("*" if in_range else "+", [prior, *map(out.look_up, bins, (each[:, label] for each in by_attribute))])
        for label, prior in enumerate(priors[0].tolist())
    ]
    return shares_of(out, combined) if in_range else softmax(out, combined)


def shares_of(out: Backend, values: Sequence[Value]) -> list[Value]:
    values = [out.shared(value) for value in values]
    total = out.fold("+", values)
    total = out.shared(total) if len(values) > 3 else total  # a short sum is not worth a column of a query
    return [out.apply("/", value, total) for value in values]


def softmax(out: Backend, logits: Sequence[Value]) -> list[Value]:
    logits = [out.shared(logit) for logit in logits]
    greatest = out.shared(out.fold("greatest", logits))
    return shares_of(out, [exponential(out, out.apply("-", logit, greatest)) for logit in logits])
