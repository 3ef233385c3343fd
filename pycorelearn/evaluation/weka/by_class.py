"""The table of each class against the rest. NaN stands for an undefined measure."""

import math
from collections.abc import Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.evaluation.curves import precision_recall_curve, roc_curve
from pycorelearn.evaluation.weka.rows import PredictedRows, total

_WIDTHS = {"TP Rate": 9, "FP Rate": 9, "Precision": 11, "Recall": 9, "F-Measure": 11, "MCC": 9}
_WIDTHS |= {"ROC Area": 10, "PRC Area": 10}
_MARGIN = 17


def class_lines(rows: PredictedRows, confusion: Floats, classes: Sequence[object]) -> Iterator[str]:
    """All rows have a class."""
    measures = np.column_stack([*_rates(confusion), _areas(rows.where(rows.weights > 0))])
    yield " " * _MARGIN + "".join(f"{name:{width}}" for name, width in _WIDTHS.items()) + "Class"
    for own, label in zip(measures.tolist(), classes, strict=True):
        yield f"{'':{_MARGIN}}{_cells(own)}{label}"
    sizes = confusion.sum(axis=1)
    averages = [float(total((column * sizes)[sizes > 0]) / total(sizes)) for column in measures.T]
    yield f"{'Weighted Avg.':{_MARGIN}}{_cells(averages)}"


def _rates(confusion: Floats) -> list[Floats]:
    # Sums alone, since with weights a difference that should be 0 is not.
    others = 1 - np.eye(len(confusion))
    hits, misses, false_alarms = (
        confusion.diagonal(),
        (confusion * others).sum(axis=1),
        (confusion * others).sum(axis=0),
    )
    rejections = ((others @ confusion) * others).sum(axis=1)
    actual, predicted = confusion.sum(axis=1), confusion.sum(axis=0)
    recall, precision = hits / actual, hits / predicted
    f_measure = np.where((recall == 0) & (precision == 0), 0.0, 2 * precision * recall / (precision + recall))
    spread = np.sqrt(predicted * actual * (rejections + false_alarms) * (rejections + misses))
    correlation = (hits * rejections - false_alarms * misses) / spread
    return [recall, false_alarms / (false_alarms + rejections), precision, recall, f_measure, correlation]


def _areas(rows: PredictedRows) -> Floats:
    """[class, curve]."""
    areas = np.full((rows.probabilities.shape[1], 2), np.nan)
    for label in np.unique(rows.true).tolist():
        positive, scores = rows.true == label, rows.probabilities[:, label]
        areas[label] = [curve(positive, scores, rows.weights).area for curve in (roc_curve, precision_recall_curve)]
    return areas


def _cells(measures: Sequence[float]) -> str:
    texts = (
        "?" if math.isnan(value) else str(Decimal(repr(value)).quantize(Decimal("0.001"), ROUND_HALF_UP))
        for value in measures
    )
    return "".join(f"{text:{width}}" for text, width in zip(texts, _WIDTHS.values(), strict=True))
