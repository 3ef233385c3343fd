"""Which listed differences apply to a run on a table, had the user written its calls in R.

The run itself spares CORElearn the user's formula, labels and threads, so its numbers do not show all of them.
"""

import dataclasses
from typing import Any

import numpy as np

from pycorelearn._jit import Bools
from pycorelearn.api.core_model import CoreModel
from pycorelearn.data.encode import encode_new
from pycorelearn.data.expression import COLUMN
from pycorelearn.data.formula import resolve_formula
from pycorelearn.data.frames import as_frame
from pycorelearn.estimators.regression.lookup import estimator_named
from pycorelearn.models.forest import Forest
from pycorelearn.models.forest.out_of_bag import out_of_bag_votes
from pycorelearn.options.resolve import build_settings
from pycorelearn.parity.calls import Call, column_of
from pycorelearn.parity.listed import texts_listed_for
from pycorelearn.trees.printing import in_small_units

_PLAIN_FIT = Call("CoreModel")


def as_written(function: str, formula: Any, data: Any, arguments: dict[str, Any]) -> Call:
    frame = as_frame(data)
    terms = resolve_formula(formula, frame.columns.tolist())
    columns = tuple(column_of(term.name, term.evaluate(frame)) for term in (terms.target, *terms.predictors))
    transforms = any(term.operation != COLUMN for term in terms.predictors)
    return Call(function, arguments, {"frame": columns}, {"removes": terms.removes, "transforms": transforms})


def listed_for_model(model: CoreModel, newdata: Any, written: Call = _PLAIN_FIT) -> list[str]:
    """For the fit, the prediction of `newdata` and a forest's out-of-bag figures."""
    arguments = {**model.options, **written.arguments, "model": model.model}
    fit = dataclasses.replace(written, arguments=arguments, facts={**written.facts, **_facts_of_tree(model)})
    new, trained = as_frame(newdata), {column.name for column in fit.predictors}
    columns = tuple(column_of(name, column) for name, column in new.items() if str(name) in trained)
    shared = bool(rows_shared_between_branches(model, newdata).any())
    calls = [fit, Call("predict", {}, {"newdata": columns}, {"shared_rows": shared}, fit)]
    if isinstance(forest := model.fitted, Forest):
        voted = out_of_bag_votes(forest, forest.table.values).any(axis=1)
        calls.append(Call("rfOOB", facts={"never_left_out": not voted.all()}, fit=fit))
    return texts_listed_for(calls)


def listed_for_ranking(written: Call, scores: np.ndarray) -> list[str]:
    facts = {**written.facts, "undefined": bool(np.isnan(scores).any())}
    return texts_listed_for([dataclasses.replace(written, facts=facts)])


def rows_shared_between_branches(model: CoreModel, newdata: Any) -> Bools:
    """[row]: whether it lacks a value that a classification tree tests on its way. False for other models."""
    rows = encode_new(model.schema, newdata)[0].T
    if model.model != "tree":
        return np.zeros(len(rows), dtype=np.bool_)
    view, shared = model.fitted.view(), np.asarray(np.isnan(rows).any(axis=1))
    shared[shared] = [sum(not node.children for node, _ in view.path(row)) > 1 for row in rows[shared]]
    return shared


def _facts_of_tree(model: CoreModel) -> dict[str, bool]:
    if model.model not in ("tree", "regTree"):
        return {}
    fitted: Any = model.fitted
    return {"small_thresholds": bool(in_small_units(fitted.tree)), "plain_relief": _selects_by_relief(model)}


def _selects_by_relief(model: CoreModel) -> bool:
    settings: Any = build_settings(model.fitted.Settings, model.options)
    if model.fitted.regression:
        return estimator_named(settings.regression_estimator).is_relief
    return bool(settings.estimation.heeds_min_relief_estimate())
