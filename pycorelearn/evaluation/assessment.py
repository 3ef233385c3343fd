"""How well a classifier does on rows that it was not fitted on, in a few figures that are saved with it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.errors import require_intact
from pycorelearn.evaluation.classification import auc, class_rates, confusion_matrix, log_loss
from pycorelearn.evaluation.curves import precision_recall_curve, roc_curve
from pycorelearn.evaluation.thresholds import Goal, Thresholds

ByClass = tuple[float, ...]  # NaN where a class has no such figure

# With more classes than this, the thresholds of each would be a large part of a model's file.
MOST_CLASSES_WITH_THRESHOLDS = 10


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Rows with a model's probabilities for them, standing for a population in which the classes have `totals`."""

    target: Ints
    probabilities: Floats  # [row, class]
    totals: Floats  # [class]: each that is above 0 must have a row here
    given_weights: Floats | None = None  # [row]
    out_of_bag: bool = True
    n_copies: int = 0  # rows that were taken for copies of others, and held out with them
    units: Ints | None = None  # [row]: a number that it shares with its copies, or with its group

    @cached_property
    def weights(self) -> Floats:
        """[row]: how much of the population it stands for."""
        own = self.totals[self.target] / np.bincount(self.target, self.given_weights)[self.target]
        return own if self.given_weights is None else own * self.given_weights

    @cached_property
    def cases(self) -> Ints:
        """[class]: its rows, those of one unit counted once."""
        n_classes = len(self.totals)
        labels = self.target if self.units is None else np.unique(self.units * n_classes + self.target) % n_classes
        return np.bincount(labels, minlength=n_classes)

    def beats_chance(self, label: int) -> bool:
        """Whether the class's AUC against the rest is two standard errors above that of random scores."""
        own, n_own = self.target == label, self.cases[label]
        error = np.sqrt((1 / n_own + 1 / (self.cases.sum() - n_own)) / 12)
        return bool(roc_curve(own, self.probabilities[:, label], self.weights).area > 0.5 + 2 * error)

    def thresholds(self, positive: int) -> Thresholds | None:
        """None unless there are rows of that class and of another."""
        own = self.target == positive
        return Thresholds.of(own, self.probabilities[:, positive], self.weights) if 0 < own.sum() < len(own) else None


@dataclass(frozen=True)
class RuleFigures:
    """What a decision rule does with the rows."""

    costs: tuple[tuple[float, ...], ...] | None  # the rule that they hold for; None for the model's own choice
    recall: ByClass
    precision: ByClass
    flagged: ByClass  # the share of all rows that is given the class
    goal: Goal | None = None
    positive: int | None = None  # the class that the user asked about
    threshold: float | None = None  # on its probability, if the rule was chosen as one
    unfavoured: tuple[int, ...] = ()  # the smaller classes that a balanced rule had no grounds to favour

    @classmethod
    def of(cls, rows: HeldOut, chosen: Ints, costs: tuple[tuple[float, ...], ...] | None) -> Self:
        confusion = confusion_matrix(rows.target, chosen, len(rows.totals), rows.weights)
        recall, _, precision, _ = class_rates(confusion, 1.0)
        flagged = confusion.sum(axis=0) / confusion.sum()
        return cls(costs, tuple(recall.tolist()), tuple(precision.tolist()), tuple(flagged.tolist()))


@dataclass(frozen=True)
class Assessment:
    """Nothing here has an entry for each row."""

    auc: float
    average_precision: ByClass
    log_loss: float
    counts: tuple[int, ...]  # [class]: the rows that were judged
    shares: ByClass  # of the population
    out_of_bag: bool
    weighted: bool
    n_copies: int
    thresholds: tuple[Thresholds | None, ...]  # [class]: from which to choose another rule without the rows
    rule: RuleFigures | None = None  # None if the figures are kept only for that purpose
    cases: tuple[int, ...] = ()  # [class]: `counts`, with the rows of a group or the copies of a row counted once

    @classmethod
    def of(cls, rows: HeldOut) -> Self:
        target, probabilities, weights = rows.target, rows.probabilities, rows.weights
        counts = np.bincount(target, minlength=len(rows.totals))
        precisions = [
            precision_recall_curve(target == label, probabilities[:, label], weights).area if count else np.nan
            for label, count in enumerate(counts)
        ]
        few = np.count_nonzero(counts) <= MOST_CLASSES_WITH_THRESHOLDS
        whole = (rows.thresholds(label) if few else None for label in range(len(counts)))
        return cls(
            auc=auc(target, probabilities, rows.given_weights),
            average_precision=tuple(precisions),
            log_loss=log_loss(target, probabilities, weights),
            counts=tuple(counts.tolist()),
            shares=tuple((rows.totals / rows.totals.sum()).tolist()),
            out_of_bag=rows.out_of_bag,
            weighted=rows.given_weights is not None,
            n_copies=rows.n_copies,
            thresholds=tuple(each and each.abridged() for each in whole),
            cases=tuple(rows.cases.tolist()),
        )

    def check(self, n_classes: int) -> None:
        by_class = [self.average_precision, self.counts, self.shares, self.thresholds, self.cases or self.counts]
        if (rule := self.rule) is not None:
            by_class += [rule.recall, rule.precision, rule.flagged]
            named = rule.positive, rule.goal.positive if rule.goal else None, *rule.unfavoured
            require_intact(all(each is None or 0 <= each < n_classes for each in named), "its rule's classes")
        fits = all(len(each) == n_classes for each in by_class) and all(0 <= each <= 1 for each in self.shares)
        require_intact(fits, "its out-of-bag figures")
        for each in filter(None, self.thresholds):
            each.check()
