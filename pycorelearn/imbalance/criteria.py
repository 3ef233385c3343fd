"""The measures by which `tune` can choose a forest."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.evaluation.classification import auc, log_loss
from pycorelearn.evaluation.curves import precision_recall_curve
from pycorelearn.evaluation.measure_names import AUC, AVERAGE_PRECISION, LOG_LOSS

# An unsmoothed forest says 0 for some rows. That counts as this part of the rarest class's share.
_LEAST_PROBABILITY = 0.01


@dataclass(frozen=True)
class Criterion:
    name: str = AUC
    classes: tuple[int, ...] = ()  # whose average precisions are averaged
    floor: float = 0.0

    @classmethod
    def of(cls, name: str, counts: Ints, totals: Floats, positive: int | None) -> Self:
        """Without a `positive` class, the average precision is that of all classes but the one with most rows."""
        others = [each for each in np.flatnonzero(counts).tolist() if each != counts.argmax()]
        floor = _LEAST_PROBABILITY * float(totals[totals > 0].min() / totals.sum())
        return cls(name, tuple(others if positive is None else [positive]), floor)

    @property
    def columns(self) -> list[str]:
        """What is measured at each point. The last one decides."""
        return list(dict.fromkeys([AUC, self.name]))

    def measure(self, target: Ints, probabilities: Floats, weights: Floats | None) -> list[float]:
        """A figure for each of `columns`; NaN if the rows do not define it."""
        figures = [auc(target, probabilities, weights)]
        if self.name == LOG_LOSS:
            figures.append(log_loss(target, probabilities, weights, self.floor))
        elif self.name == AVERAGE_PRECISION:
            present = [each for each in self.classes if (target == each).any()]
            areas = [precision_recall_curve(target == each, probabilities[:, each], weights).area for each in present]
            figures.append(float(np.mean(areas)) if areas else np.nan)
        return figures


def merit(name: str, figures: Any) -> Any:
    """The figures of a measure, turned so that higher is better."""
    return -figures if name == LOG_LOSS else figures
