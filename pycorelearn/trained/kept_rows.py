"""Taking a forest's training rows out before it leaves the process, and giving them back."""

import contextlib
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from pycorelearn.data.labelled_rows import rows_with_roles
from pycorelearn.data.table import Table
from pycorelearn.errors import NotSupportedError, OptionError
from pycorelearn.evaluation.assessment import MOST_CLASSES_WITH_THRESHOLDS, Assessment
from pycorelearn.models.forest import Forest
from pycorelearn.models.forest.bagged import BaggedForest
from pycorelearn.trained.decision_rules import as_predicted
from pycorelearn.trained.forests import decision_rule_text, figures_out_of_bag, require_ensemble
from pycorelearn.trained.held_out import out_of_bag_rows
from pycorelearn.trained.model import TrainedModel


def without_rows(model: TrainedModel, assessed: bool = True) -> TrainedModel:
    """The model, or a copy of it, with no training rows but those from which it predicts.

    What a forest knew only from its rows is summed up first, so that `rfOOB` and `with_rule` work without them.
    The latter needs it `assessed`, which costs a pass over the rows.
    """
    model, forest = replace(model, places=None), model.fitted
    if not isinstance(forest, BaggedForest) or forest.rows is None or forest.predicts_from_rows:
        return model
    if assessed and model.assessment is None and 1 < np.count_nonzero(model.counts) <= MOST_CLASSES_WITH_THRESHOLDS:
        with contextlib.suppress(NotSupportedError, OptionError):  # if some class is never out of bag, there are none
            model = replace(model, assessment=Assessment.of(as_predicted(model, out_of_bag_rows(model))))
    if not isinstance(forest, Forest):
        return replace(model, fitted=forest.without_rows())
    return replace(model, fitted=forest.without_rows(figures_out_of_bag(model), decision_rule_text(model)))


def with_rows(model: TrainedModel, data: Any, groups: Any = None, weights: Any = None) -> TrainedModel:
    forest = require_ensemble(model, "Giving a model its training rows")
    if not isinstance(forest, BaggedForest):
        raise OptionError("A forest from loadRF cannot take its rows back: R's files do not say which each tree saw.")
    groups = _as_fitted("groups", groups, bool(model.n_groups), model.group_column)
    weights = _as_fitted("weights", weights, model.weighted, model.weight_column)
    rows, roles = rows_with_roles(model.schema, data, groups, weights)
    target = rows.classes.astype(np.int32)
    table = Table(rows.values, model.schema.n_levels, target, len(model.classes), rows.values[:, :0])
    if forest.subsample is not None:
        chosen = forest.subsample.rows(target)
        table, roles = table.take(chosen), roles.take(chosen)
    fitted = forest.with_rows(table, model.counts, roles.groups, roles.weights if model.weighted else None)
    return replace(model, fitted=fitted, places=roles.places)


def _as_fitted(role: str, given: Any, fitted_with: bool, column: Hashable) -> Any:
    if given is not None and not fitted_with:
        raise OptionError(f"The forest was fitted without {role}.")
    if given is None and fitted_with and column is None:
        raise OptionError(
            f"The forest was fitted with {role}, which no file holds. Give them again, as in "
            f"model.with_training_rows(data, {role}=...)."
        )
    return column if given is None else given
