"""The evaluation that Weka prints for a classifier."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.evaluation.classification import confusion_matrix
from pycorelearn.evaluation.weka import summary
from pycorelearn.evaluation.weka.by_class import class_lines
from pycorelearn.evaluation.weka.layout import aligned, confusion_lines
from pycorelearn.evaluation.weka.rows import PredictedRows, total


@dataclass(frozen=True, eq=False)
class WekaReport:
    """What a report holds."""

    classes: Sequence[object]
    costs: Floats | None  # [true class, predicted class]; they are added up, and change no prediction
    information: bool
    by_class: bool

    def text(self, title: str, all_rows: PredictedRows) -> str:
        rows = all_rows.labelled()
        confusion = confusion_matrix(rows.true, rows.predicted, len(self.classes), rows.weights).astype(np.float64)
        sections = {title: self._summary(rows, confusion, total(all_rows.weights[all_rows.true < 0]))}
        if self.by_class:
            sections["Detailed Accuracy By Class"] = class_lines(rows, confusion, self.classes)
        sections["Confusion Matrix"] = confusion_lines(confusion, self.classes)
        with np.errstate(invalid="ignore", divide="ignore"):
            return "\n\n\n".join("\n".join([f"=== {name} ===\n", *lines]) for name, lines in sections.items())

    def _summary(self, rows: PredictedRows, confusion: Floats, unlabelled: float) -> Iterator[str]:
        if rows.weights.any():
            yield from summary.agreement_lines(rows, confusion)
            if self.costs is not None:
                yield from summary.total_cost_lines(rows, self.costs)
            if self.information:
                yield from summary.information_lines(rows)
            yield from summary.error_lines(rows)
        yield summary.figure("Total Number of Instances", total(rows.weights))
        if unlabelled:
            yield f"{'Ignored Class Unknown Instances':43}{aligned(unlabelled)}"
