"""Tables and vectors that have one entry per class, such as a cost matrix."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints, read_only
from pycorelearn.data.labels import match_labels
from pycorelearn.errors import DataError, listing


def uniform_costs(n_classes: int) -> Floats:
    return read_only(1.0 - np.eye(n_classes))


def errors_cost_alike(costs: Floats) -> bool:
    """Whether the costs are the uniform ones in some unit, so that the most probable class is the cheapest."""
    return np.array_equal(costs, costs.max() * uniform_costs(len(costs)))


def encode_costs(costs: Any, classes: Sequence[Hashable]) -> Floats:
    """A cost matrix as [true class, predicted class]. A DataFrame is matched by its labels, anything else by order."""
    if costs is None:
        return uniform_costs(len(classes))
    if isinstance(costs, pd.DataFrame):
        rows = class_positions(costs.index, classes, "The rows of costMatrix")
        costs = costs.iloc[rows, class_positions(costs.columns, classes, "The columns of costMatrix")]
    matrix = finite_floats(costs, "costMatrix")
    if matrix.shape != (len(classes), len(classes)):
        raise DataError(
            f"costMatrix needs a row and a column for each of the {len(classes)} classes ({listing(classes)}), "
            f"but its shape is {matrix.shape}."
        )
    return read_only(matrix)


def cheapest_classes(probabilities: Floats, costs: Floats) -> Ints:
    """The first class with the least expected cost, for each row."""
    if np.array_equal(costs, uniform_costs(len(costs))):
        risks = -probabilities  # but for each row's sum
    else:
        risks = np.einsum("rt,tp->rp", probabilities, costs)  # not `@`, whose threads maxThreads cannot limit
    classes = risks.argmin(axis=1)
    near_best = risks <= risks[np.arange(len(risks)), classes, None] + 1e-9 * np.abs(costs).max()
    tied = np.flatnonzero(np.einsum("rp->r", near_best, dtype=np.int32) > 1)
    if not len(tied):
        return classes
    # Rounding decides ties, so those risks are added up again in CORElearn's order, class by class.
    places, rivals = np.nonzero(near_best[tied])
    sums, exact = np.zeros(len(places)), np.full((len(tied), len(costs)), np.inf)
    for shares, row_of_costs in zip(probabilities[tied].T, costs, strict=True):
        sums += shares[places] * row_of_costs[rivals]
    exact[places, rivals] = sums
    classes[tied] = exact.argmin(axis=1)
    return classes


def class_positions(labels: pd.Index, classes: Sequence[Hashable], subject: str) -> list[int]:
    """Where each class stands among `labels`. An axis that was never labelled is taken in class order."""
    position_of = {label: position for position, label in enumerate(labels.tolist())}
    if len(labels) == len(classes) and position_of.keys() == set(classes):
        return [position_of[label] for label in classes]
    if isinstance(labels, pd.RangeIndex) and labels.equals(pd.RangeIndex(len(classes))):
        return list(range(len(classes)))
    places = match_labels(labels.tolist(), classes, subject)
    if sorted(places) == list(range(len(classes))):
        return np.argsort(places).tolist()
    raise DataError(f"{subject} must be the classes {listing(classes)}, but they are {listing(labels.tolist())}.")


def finite_floats(values: Any, name: str) -> Floats:
    try:
        # NumPy is slow to find the array in a pandas object.
        floats = np.array(values.values if isinstance(values, pd.Series | pd.DataFrame) else values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise DataError(f"{name} must hold numbers only, in rows of equal length.") from error
    if not np.isfinite(floats).all():
        raise DataError(f"{name} has missing or infinite values.")
    return floats
