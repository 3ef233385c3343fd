"""Taking a forest's training rows out before it leaves the process, and giving them back."""

import copy
from typing import Any, TypeVar

import numpy as np

from pycorelearn.api.core_model import CoreModel
from pycorelearn.api.forests import figures_out_of_bag, require_ensemble, rule_text
from pycorelearn.api.labelled_rows import labelled_rows
from pycorelearn.data.table import Table
from pycorelearn.errors import DataError, OptionError
from pycorelearn.models.forest import Forest

AnyModel = TypeVar("AnyModel", bound=CoreModel)


def without_rows(model: AnyModel) -> AnyModel:
    """The model, or a copy of it, with no training rows but those from which it predicts."""
    forest = model.fitted
    if not isinstance(forest, Forest) or forest.rows is None or forest.predicts_from_rows:
        return model
    return _with_forest(model, forest.without_rows(figures_out_of_bag(model), rule_text(model)))


def with_rows(model: AnyModel, data: Any) -> AnyModel:
    forest = require_ensemble(model, "Giving a model its training rows")
    if not isinstance(forest, Forest):
        raise OptionError("A forest from loadRF cannot take its rows back: R's files do not say which each tree saw.")
    rows = labelled_rows(model, data)
    if not len(rows.classes):
        raise DataError("The data must be those that the forest was fitted on, but no row has a class.")
    target = rows.classes.astype(np.int32)
    table = Table(rows.values, model.schema.n_levels, target, model.noClasses, rows.values[:, :0])
    return _with_forest(model, forest.with_rows(table, model.class_counts))


def _with_forest(model: AnyModel, forest: Forest) -> AnyModel:
    other = copy.copy(model)
    other.fitted = forest
    return other
