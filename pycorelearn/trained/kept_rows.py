"""Taking a forest's training rows out before it leaves the process, and giving them back."""

from dataclasses import replace
from typing import Any

import numpy as np

from pycorelearn.data.labelled_rows import labelled_rows
from pycorelearn.data.table import Table
from pycorelearn.errors import DataError, OptionError
from pycorelearn.models.auto import AutoForest
from pycorelearn.models.forest import Forest
from pycorelearn.trained.forests import decision_rule_text, figures_out_of_bag, require_ensemble
from pycorelearn.trained.model import TrainedModel


def without_rows(model: TrainedModel) -> TrainedModel:
    """The model, or a copy of it, with no training rows but those from which it predicts."""
    forest = model.fitted
    if isinstance(forest, AutoForest):
        return replace(model, fitted=replace(forest, left_out=None))
    if not isinstance(forest, Forest) or forest.rows is None or forest.predicts_from_rows:
        return model
    return replace(model, fitted=forest.without_rows(figures_out_of_bag(model), decision_rule_text(model)))


def with_rows(model: TrainedModel, data: Any) -> TrainedModel:
    forest = require_ensemble(model, "Giving a model its training rows")
    if isinstance(forest, AutoForest):
        raise OptionError(
            "'rfAuto' has no use for its training rows. Saving with training_rows=True keeps their out-of-bag scores."
        )
    if not isinstance(forest, Forest):
        raise OptionError("A forest from loadRF cannot take its rows back: R's files do not say which each tree saw.")
    rows = labelled_rows(model.schema, data)
    if not len(rows.classes):
        raise DataError("The data must be those that the forest was fitted on, but no row has a class.")
    target = rows.classes.astype(np.int32)
    table = Table(rows.values, model.schema.n_levels, target, len(model.classes), rows.values[:, :0])
    return replace(model, fitted=forest.with_rows(table, model.counts))
