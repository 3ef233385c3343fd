"""How well a classifier does on rows that it was not fitted on, in a few figures that are saved with it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.errors import require_intact
from pycorelearn.evaluation.classification import auc, class_rates, confusion_matrix
from pycorelearn.evaluation.curves import precision_recall_curve
from pycorelearn.models.contract import cheapest_classes

ByClass = tuple[float, ...]  # NaN where a class has no such figure


@dataclass(frozen=True)
class RuleFigures:
    """What a decision rule does with the rows."""

    costs: tuple[tuple[float, ...], ...]  # the rule that they hold for
    recall: ByClass
    precision: ByClass
    flagged: ByClass  # the share of all rows that is given the class

    @classmethod
    def of(cls, target: Ints, probabilities: Floats, costs: Floats) -> Self:
        confusion = confusion_matrix(target, cheapest_classes(probabilities, costs), len(costs))
        recall, _, precision, _ = class_rates(confusion, 1.0)
        by_class = recall, precision, confusion.sum(axis=0) / len(target)
        return cls(tuple(map(tuple, costs.tolist())), *(tuple(each.tolist()) for each in by_class))


@dataclass(frozen=True)
class Assessment:
    auc: float
    average_precision: ByClass
    log_loss: float
    rule: RuleFigures
    n_copies: int  # rows that were taken for copies of others, and held out with them

    @classmethod
    def of(cls, target: Ints, probabilities: Floats, costs: Floats, n_copies: int) -> Self:
        counts = np.bincount(target, minlength=len(costs))
        precisions = [
            precision_recall_curve(target == label, probabilities[:, label]).area if count else np.nan
            for label, count in enumerate(counts)
        ]
        own = np.maximum(probabilities[np.arange(len(target)), target], np.finfo(np.float64).tiny)
        rule = RuleFigures.of(target, probabilities, costs)
        return cls(auc(target, probabilities), tuple(precisions), float(0.0 - np.log(own).mean()), rule, n_copies)

    def check(self, n_classes: int) -> None:
        by_class = self.average_precision, self.rule.recall, self.rule.precision, self.rule.flagged
        require_intact(all(len(each) == n_classes for each in by_class), "its out-of-bag figures")
