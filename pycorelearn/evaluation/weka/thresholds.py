"""The table of Weka's ThresholdCurve: how one class is told from the rest at each of its probabilities."""

import math

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.evaluation.curves import counts_by_threshold
from pycorelearn.evaluation.weka.rows import PredictedRows
from pycorelearn.models.c45.java_text import decimal_text, quoted_label

_ABOVE_THE_HIGHEST = 1e-5


def threshold_text(rows: PredictedRows, label: int, arff: bool) -> str:
    """As ARFF or CSV. There is a row, and all have a class."""
    with np.errstate(invalid="ignore", divide="ignore"):
        columns = _columns(rows, label)
    names = [quoted_label(name) for name in columns]
    attributes = (f"@attribute {name} numeric" for name in names)
    header = ["@relation ThresholdCurve", "", *attributes, "", "@data"] if arff else [",".join(names)]
    lines = (
        ",".join("?" if math.isnan(value) else decimal_text(value, 6) for value in point)
        for point in np.column_stack(list(columns.values())).tolist()
    )
    return "".join(f"{line}\n" for line in (*header, *lines))


def _columns(rows: PredictedRows, label: int) -> dict[str, Floats]:
    points = np.column_stack(counts_by_threshold(rows.true == label, rows.probabilities[:, label], rows.weights))[::-1]
    if points[-1, 1:].any():  # the curve ends where no row is flagged
        points = np.vstack([points, [points[-1, 0] + _ABOVE_THE_HIGHEST, 0, 0]])
    thresholds, hits, false_alarms = points.T
    positives, negatives, flagged = hits[0], false_alarms[0], hits + false_alarms
    recall, precision, share = hits / positives, hits / flagged, flagged / (positives + negatives)
    by_chance = share * positives
    return {
        "True Positives": hits,
        "False Negatives": positives - hits,
        "False Positives": false_alarms,
        "True Negatives": negatives - false_alarms,
        "False Positive Rate": false_alarms / negatives,
        "True Positive Rate": recall,
        "Precision": precision,
        "Recall": recall,
        "Fallout": false_alarms / flagged,
        "FMeasure": 2 * precision * recall / (precision + recall),
        "Sample Size": share,
        "Lift": np.where(by_chance < 1, np.nan, hits / by_chance),
        "Threshold": thresholds,
    }
