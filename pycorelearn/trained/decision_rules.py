"""Giving any classifier a calibration and a decision rule, from scores of rows that it was not fitted on."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.costs import uniform_costs
from pycorelearn.evaluation.assessment import Assessment
from pycorelearn.evaluation.classification import confusion_matrix
from pycorelearn.evaluation.decision import decision_costs, threshold_of
from pycorelearn.evaluation.log_linear import Calibration
from pycorelearn.models.contract import OutOfBagScores, cheapest_classes
from pycorelearn.result import TunedRule
from pycorelearn.trained.model import TrainedModel


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Rows with a model's probabilities for them, standing for a population in which the classes have `counts`."""

    target: Ints
    probabilities: Floats  # [row, class]
    counts: Ints  # [class]: each that occurs must have a row here

    @property
    def weights(self) -> Floats:
        """[row]: how many of the population it stands for."""
        return self.counts[self.target] / np.bincount(self.target)[self.target]

    def under(self, calibration: Calibration) -> Self:
        return replace(self, probabilities=calibration.apply(self.probabilities))


def calibrated(model: TrainedModel, scores: HeldOut) -> tuple[TrainedModel, HeldOut]:
    """A copy of the model that is calibrated on these uncalibrated scores, and the scores as it would give them."""
    calibration = Calibration.fit(scores.target, scores.probabilities, scores.weights)
    return replace(model, calibration=calibration), scores.under(calibration)


def self_calibrated(model: TrainedModel, left_out: OutOfBagScores, costs: Floats | None) -> TrainedModel:
    """The model with a calibration, a decision rule and their figures. Real costs are the rule as they are."""
    model, rows = calibrated(model, HeldOut(left_out.target, left_out.scores, model.counts))
    rule = best_decision_rule(rows, None) if costs is None else costs
    return replace(
        model.with_costs(rule), assessment=Assessment.of(rows.target, rows.probabilities, rule, left_out.n_copies)
    )


def best_decision_rule(rows: HeldOut, costs: Floats | None) -> Floats:
    """The decision costs that give the least of the real `costs`, or without them the best balanced accuracy."""
    counts = rows.counts
    if costs is not None:
        return decision_costs(rows.target, rows.probabilities, costs, counts / counts.sum())
    if np.ptp(counts[counts > 0]) == 0:
        return uniform_costs(len(counts))  # no class is at a disadvantage, so there is nothing to make up for
    return decision_costs(rows.target, rows.probabilities, uniform_costs(len(counts)), (counts > 0).astype(np.float64))


def describe_decision_rule(rule: Floats, rows: HeldOut, costs: Floats | None, classes: Sequence[Hashable]) -> TunedRule:
    """The rule, and how it does in the population. `recall`, `precision` and `flagged` are by class."""
    counts, present = rows.counts, np.flatnonzero(rows.counts)
    confusion = confusion_matrix(rows.target, cheapest_classes(rows.probabilities, rule), len(classes))[present]
    rates = confusion / confusion.sum(axis=1, keepdims=True)
    shares = rates * (counts[present] / counts.sum())[:, None]
    labels, own = [classes[each] for each in present.tolist()], (np.arange(len(present)), present)
    recall, flagged = pd.Series(rates[own], index=labels), pd.Series(shares.sum(axis=0)[present], index=labels)
    minority = int(present[counts[present].argmin()])
    return TunedRule(
        costs=pd.DataFrame(rule, index=list(classes), columns=list(classes)),
        minority=classes[minority],
        threshold=threshold_of(rule, minority, int(present[present != minority][0])) if len(present) == 2 else None,
        recall=recall,
        precision=shares[own] / flagged,
        flagged=flagged,
        balanced_accuracy=float(recall.mean()),
        mean_cost=None if costs is None else float((shares * costs[present]).sum()),
    )
