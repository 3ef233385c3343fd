"""What the last bit of a probability can change in Weka's output, where missing values make weights fractional."""

import contextlib
import re
from unittest import mock

import numpy as np

from pycorelearn.trained.model import TrainedModel

_POINT = re.compile(r"([-0-9.?]+,){12}[0-9.]+")
_CLASS_ROW = re.compile(r"( {17}|Weighted Avg. {4})[0-9?]")
_AREAS = slice(75, 95)


def settled(lines):
    """One point of a curve for each printed threshold, and none of the remainders of Weka's subtractions."""
    kept, last = [], None
    for line in lines:
        if not _POINT.fullmatch(line):
            kept.append(line)
            continue
        cells = ["0" if cell == "-0" else cell for cell in line.split(",")]
        cells[9] = "?" if cells[0] == "0" else cells[9]  # the F-measure without a hit
        if cells[-1] != last:
            kept.append(",".join(cells))
        last = cells[-1]
    return kept


def same_but_for_areas(one, other):
    """Rows that tie in one program are ranked in the other."""
    if not _CLASS_ROW.match(one) or one.replace(one[_AREAS], "") != other.replace(other[_AREAS], ""):
        return False
    areas = [[float(word.replace("?", "nan")) for word in line[_AREAS].split()] for line in (one, other)]
    return np.allclose(*areas, rtol=0, atol=0.0051, equal_nan=True)


@contextlib.contextmanager
def raised(label):
    """The probabilities of this class are larger in their last bits."""
    predict = TrainedModel.predict

    def nudged(model, values):
        return predict(model, values) * (1 + 1e-15 * (np.arange(len(model.classes)) == label))

    with mock.patch.object(TrainedModel, "predict", nudged):
        yield
