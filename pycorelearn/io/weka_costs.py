"""Weka's cost files: a matrix under its size, or the older list of the cells that are not 1."""

import itertools
import math

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.errors import DataError
from pycorelearn.io.disk import FilePath, as_text, content_of, opened

Line = tuple[int, list[str]]

_FORMATS = (
    "A cost file starts with its size, as in '2 2', and then has a row for each true class; "
    "or each line has a true class from 0, a predicted class and a cost, as in '1 0 5'."
)


def read_costs(path: FilePath, n_classes: int) -> Floats:
    """[true class, predicted class]."""
    with opened(path) as file:
        numbered = enumerate(as_text(content_of(file)).split("\n"), start=1)
        lines = [(number, words) for number, line in numbered if (words := line.partition("%")[0].split())]
        if not lines:
            raise DataError(f"The file holds no costs. {_FORMATS}")
        # The list cannot name a cell of the diagonal, so two equal numbers are a size.
        first = lines[0][1]
        return (_matrix if len(first) == 2 or first[:1] == first[1:2] else _listed_cells)(lines, n_classes)


def _matrix(lines: list[Line], n_classes: int) -> Floats:
    size = _numbers(lines[0], 2)
    if size != [n_classes, n_classes]:
        raise DataError(
            f"The size is given as {size[0]:g} by {size[1]:g}, but there are {n_classes} classes. {_FORMATS}"
        )
    if len(lines) != n_classes + 1:
        raise DataError(f"The costs need {n_classes} rows under their size, but have {len(lines) - 1}.")
    return np.array([_numbers(line, n_classes) for line in lines[1:]])


def _listed_cells(lines: list[Line], n_classes: int) -> Floats:
    costs = 1 - np.eye(n_classes)
    for number, words in lines:
        for start in range(0, len(words), 3):
            true, predicted, cost = _numbers((number, words[start : start + 3]), 3)
            if true == predicted or not {true, predicted} <= set(range(n_classes)) or cost <= 0:
                raise DataError(
                    f"Line {number} needs two different classes from 0 to {n_classes - 1}, and a cost above 0. "
                    f"{_FORMATS}"
                )
            costs[int(true), int(predicted)] = cost
    return costs


def _numbers(line: Line, count: int) -> list[float]:
    """A remark may follow them."""
    number, words = line
    found = list(itertools.takewhile(math.isfinite, map(_number, words)))
    if len(found) < min(count, len(words)):
        raise DataError(f"Line {number} has {words[len(found)][:40]!r}, which is not a number. {_FORMATS}")
    if len(found) != count:
        raise DataError(f"Line {number} needs {count} numbers, but has {len(found)}. {_FORMATS}")
    return found


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return math.nan
