"""The evaluation that Weka prints for a classifier, in its layout. NaN stands for an undefined measure."""

import math
import string
from collections.abc import Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple, Self

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.evaluation.classification import confusion_matrix, kappa
from pycorelearn.evaluation.curves import precision_recall_curve, roc_curve
from pycorelearn.models.c45.java_text import decimal_text

_CLASS_COLUMNS = {"TP Rate": 9, "FP Rate": 9, "Precision": 11, "Recall": 9, "F-Measure": 11, "MCC": 9}
_CLASS_COLUMNS |= {"ROC Area": 10, "PRC Area": 10}
_MARGIN = 17


class PredictedRows(NamedTuple):
    """The test rows that have a class."""

    true: Ints
    probabilities: Floats  # [row, class]
    baseline: Floats  # [row, class]: the shares in that row's training set, to which the relative errors refer

    @classmethod
    def joined(cls, folds: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*folds, strict=True)))


def report(title: str, rows: PredictedRows, classes: Sequence[object], n_unlabelled: int) -> str:
    confusion = confusion_matrix(rows.true, rows.probabilities.argmax(axis=1), len(classes))
    with np.errstate(invalid="ignore", divide="ignore"):
        sections = {
            title: _summary(rows, confusion, n_unlabelled),
            "Detailed Accuracy By Class": _by_class(rows, confusion, classes),
            "Confusion Matrix": _matrix(confusion, classes),
        }
        return "\n\n\n".join("\n".join([f"=== {name} ===\n", *lines]) for name, lines in sections.items())


def _summary(rows: PredictedRows, confusion: Ints, n_unlabelled: int) -> Iterator[str]:
    n_rows, n_right, truth = len(rows.true), int(np.trace(confusion)), np.eye(len(confusion))[rows.true]
    errors, baseline_errors = (np.abs(each - truth) for each in (rows.probabilities, rows.baseline))
    root, baseline_root = (np.sqrt(np.square(each).mean()) for each in (errors, baseline_errors))
    for label, count in (("Correctly", n_right), ("Incorrectly", n_rows - n_right)):
        yield f"{label + ' Classified Instances':35}{_aligned(count)}     {_aligned(100 * count / n_rows)} %"
    yield f"{'Kappa statistic':35}{_aligned(kappa(confusion))}"
    yield f"{'Mean absolute error':35}{_aligned(errors.mean())}"
    yield f"{'Root mean squared error':35}{_aligned(root)}"
    yield f"{'Relative absolute error':35}{_aligned(100 * errors.mean() / baseline_errors.mean())} %"
    yield f"{'Root relative squared error':35}{_aligned(100 * root / baseline_root)} %"
    yield f"{'Total Number of Instances':35}{_aligned(n_rows)}"
    if n_unlabelled:
        yield f"{'Ignored Class Unknown Instances':43}{_aligned(n_unlabelled)}"


def _aligned(value: float) -> str:
    """With its decimal point in a fixed column."""
    whole, point, fraction = decimal_text(value, 4).partition(".")
    return f"{whole:>7}{point + fraction:5}"


def _by_class(rows: PredictedRows, confusion: Ints, classes: Sequence[object]) -> Iterator[str]:
    measures, sizes = _class_measures(rows, confusion), confusion.sum(axis=1)
    yield " " * _MARGIN + "".join(f"{name:{width}}" for name, width in _CLASS_COLUMNS.items()) + "Class"
    for own, label in zip(measures, classes, strict=True):
        yield f"{'':{_MARGIN}}{_cells(own)}{label}"
    weighted = (measures * sizes[:, None])[sizes > 0]
    yield f"{'Weighted Avg.':{_MARGIN}}{_cells(np.cumsum(weighted, axis=0)[-1] / sizes.sum())}"


def _class_measures(rows: PredictedRows, confusion: Ints) -> Floats:
    """[class, measure], each class against the rest."""
    n_rows, hits = len(rows.true), confusion.diagonal().astype(np.float64)
    actual, predicted = confusion.sum(axis=1).astype(np.float64), confusion.sum(axis=0).astype(np.float64)
    recall, precision = hits / actual, hits / predicted
    f_measure = np.where((recall == 0) & (precision == 0), 0.0, 2 * precision * recall / (precision + recall))
    spread = np.sqrt(predicted * actual * (n_rows - predicted) * (n_rows - actual))
    correlation = (n_rows * hits - predicted * actual) / spread
    areas = [
        [curve(rows.true == label, scores).area for curve in (roc_curve, precision_recall_curve)]
        for label, scores in enumerate(rows.probabilities.T)
    ]
    false_alarm_rate = (predicted - hits) / (n_rows - actual)
    return np.column_stack([recall, false_alarm_rate, precision, recall, f_measure, correlation, areas])


def _cells(measures: Floats) -> str:
    texts = (
        "?" if math.isnan(value) else str(Decimal(repr(value)).quantize(Decimal("0.001"), ROUND_HALF_UP))
        for value in measures.tolist()
    )
    return "".join(f"{text:{width}}" for text, width in zip(texts, _CLASS_COLUMNS.values(), strict=True))


def _matrix(confusion: Ints, classes: Sequence[object]) -> Iterator[str]:
    keys = [_letters(position) for position in range(len(classes))]
    width = 1 + int(max(math.log(confusion.max()) / math.log(10), math.log(len(classes)) / math.log(26)))
    yield "".join(f" {key:>{width}}" for key in keys) + "   <-- classified as"
    for row, key, label in zip(confusion.tolist(), keys, classes, strict=True):
        yield "".join(f" {count:{width}}" for count in row) + f" | {key:>{width}} = {label}"


def _letters(position: int) -> str:
    """a to z, then aa, ab and so on."""
    rest, last = divmod(position, 26)
    return (_letters(rest - 1) if rest else "") + string.ascii_lowercase[last]
