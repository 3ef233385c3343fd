"""The thresholds that a class's probabilities allow, and the one among them that meets a user's goal."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pycorelearn._jit import Bools, Floats
from pycorelearn.errors import OptionError, require_intact
from pycorelearn.evaluation.curves import counts_by_threshold

MEASURES = ("F1", "MCC", "balanced")
_ROUNDING = 1e-9  # scores or shares that differ by a smaller part than this count as equal
# What a saved model keeps: the best threshold for each of these recalls, and for each of these shares of flagged rows.
_KEPT_RECALLS = np.arange(1, 201) / 200
_KEPT_BUDGETS = np.outer(10.0 ** np.arange(-5, 0), [1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 7.5, 8, 9]).ravel()


@dataclass(frozen=True)
class Goal:
    """What a decision rule was chosen for."""

    kind: str  # "precision", "recall", "flagged", "costs", or one of MEASURES
    level: float = 0.0  # for the first three
    costs: tuple[tuple[float, ...], ...] = ()
    positive: int | None = None  # the class that is set against the rest; None if the goal is one for all classes

    def __str__(self) -> str:
        return {
            "precision": f"a precision of at least {self.level:g}",
            "recall": f"a recall of at least {self.level:g}",
            "flagged": f"flagging at most {100 * self.level:g}% of the rows",
            "costs": "the least cost",
            "balanced": "the best balanced accuracy",
        }.get(self.kind, f"the best {self.kind}")


@dataclass(frozen=True)
class Thresholds:
    """From the one that flags no row to the one that flags all. Rows with equal scores are flagged together."""

    cuts: tuple[float, ...]  # each is midway between two scores
    hits: tuple[float, ...]  # [cut]: the weight of the class's rows above it
    false_alarms: tuple[float, ...]  # [cut]: and of the other rows
    margin: float  # no score is nearer to a cut

    @classmethod
    def of(cls, positive: Bools, scores: Floats, weights: Floats) -> Self:
        levels, hits, false_alarms = counts_by_threshold(positive, scores, weights)
        # The outer cuts lie beyond any probability, and so flag no new row or all of them.
        above, below = np.append(1 + _ROUNDING, levels), np.append(levels, -_ROUNDING)
        cuts, gaps = (above + below) / 2, above - below
        cuts[0], cuts[-1], gaps[0], gaps[-1] = 1.001, -0.001, 0.001, 0.001
        clear = gaps > _ROUNDING * np.maximum(above, _ROUNDING)
        columns = np.array([cuts, np.append(0.0, hits), np.append(0.0, false_alarms)])
        return cls._of_columns(columns[:, clear], float(gaps[clear].min() / 2))

    @classmethod
    def _of_columns(cls, columns: Floats, margin: float) -> Self:
        cuts, hits, false_alarms = map(tuple, columns.tolist())
        return cls(cuts, hits, false_alarms, margin)

    @property
    def recall(self) -> Floats:
        return np.array(self.hits) / self.hits[-1]

    @property
    def precision(self) -> Floats:
        """0 where nothing is flagged."""
        flagged = np.add(self.hits, self.false_alarms)
        return np.divide(self.hits, flagged, out=np.zeros(len(flagged)), where=flagged > 0)

    @property
    def flagged(self) -> Floats:
        return np.add(self.hits, self.false_alarms) / (self.hits[-1] + self.false_alarms[-1])

    def abridged(self) -> Self:
        """A few hundred at most, however many rows there were. With up to 200 positive rows, no best one is lost."""
        flagged = self.flagged
        kept = [0, 1, len(flagged) - 1, *(self._best(measure) for measure in MEASURES)]
        kept += np.searchsorted(self.recall, _KEPT_RECALLS * (1 - _ROUNDING)).tolist()
        kept += (np.searchsorted(flagged, _KEPT_BUDGETS * (1 + _ROUNDING), "right") - 1).tolist()
        return self._of_columns(np.array([self.cuts, self.hits, self.false_alarms])[:, np.unique(kept)], self.margin)

    def meeting(self, goal: Goal, subject: str) -> int:
        """The place of the cut that meets the goal. `subject` names the class and the rows, for an error."""
        if goal.kind == "recall":
            return int(np.searchsorted(self.recall, goal.level * (1 - _ROUNDING)))
        if goal.kind == "precision":
            return self._for_precision(goal.level, subject)
        if goal.kind == "flagged":
            return self._for_budget(goal.level, subject)
        if goal.kind == "costs":
            assert goal.positive is not None
            own, other, costs = goal.positive, 1 - goal.positive, np.array(goal.costs)
            gain, loss = costs[own, other] - costs[own, own], costs[other, own] - costs[other, other]
            return _first_best(gain * np.array(self.hits) - loss * np.array(self.false_alarms))
        return self._best(goal.kind)

    def check(self) -> None:
        fits = len(self.cuts) == len(self.hits) == len(self.false_alarms) > 1 and self.margin > 0
        require_intact(fits and np.isfinite([self.cuts, self.hits, self.false_alarms]).all(), "its thresholds")
        require_intact(min(self.hits[-1], self.false_alarms[-1]) > 0, "its thresholds")

    def _for_precision(self, least: float, subject: str) -> int:
        precision, recall = self.precision, self.recall
        if not (enough := precision >= least * (1 - _ROUNDING)).any():
            best = _first_best(recall * (precision >= precision.max() * (1 - _ROUNDING)))
            raise OptionError(
                f"No threshold gives a precision of {least:g} for {subject}. The highest is "
                f"{_rounded(precision[best], np.floor)}, at a recall of {recall[best]:.3g}."
            )
        return _first_best(np.where(enough, recall, -1))

    def _for_budget(self, most: float, subject: str) -> int:
        flagged = self.flagged
        if not (place := int(np.searchsorted(flagged, most * (1 + _ROUNDING), "right")) - 1):
            raise OptionError(
                f"No threshold flags a share as small as {most:g} for {subject}. The least is "
                f"{_rounded(flagged[1], np.ceil)}: the rows that have the highest score."
            )
        return place

    def _best(self, measure: str) -> int:
        total = self.hits[-1] + self.false_alarms[-1]
        hits, flagged, share = np.array(self.hits) / total, self.flagged, self.hits[-1] / total
        if measure == "F1":
            return _first_best(hits / (flagged + share))
        # Balanced accuracy rises with the covariance of truth and flag, and MCC is their correlation.
        covariance, spread = hits - flagged * share, np.sqrt(np.maximum(flagged * (1 - flagged), 0))
        if measure == "balanced":
            return _first_best(covariance)
        return _first_best(np.divide(covariance, spread, out=np.zeros(len(hits)), where=spread > 0))


def threshold_costs(threshold: float, margin: float, positive: int, n_classes: int) -> Floats:
    """Decision costs that give `positive` where its probability is above the threshold, and else the likeliest other.

    The others' mistakes among themselves cost too little to move the threshold by `margin`.
    """
    costs = (1 - np.eye(n_classes)) * min(margin / 2, 1e-7 * abs(threshold))
    costs[:, positive], costs[positive, :] = threshold, 1 - threshold
    costs[positive, positive] = 0.0
    return costs


def _first_best(values: Floats) -> int:
    """Of cuts that are equally good, the one that flags least."""
    return int(np.argmax(values >= values.max() - 1e-12 * np.abs(values).max()))


def _rounded(share: float, direction: np.ufunc) -> str:
    """To three digits, in the direction in which the figure can be asked for."""
    unit = 10.0 ** (np.floor(np.log10(share)) - 2)
    return f"{direction(round(share / unit, 6)) * unit:.3g}"
