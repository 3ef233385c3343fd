"""What a model is given to fit, and the held-out scores that it may give back."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.table import Schema, Table
from pycorelearn.random.r_stream import Stream


@dataclass(frozen=True, eq=False)
class Training:
    """All that `Model.fit` is given besides its settings.

    Attributes
    ----------
    table : Table
        The encoded rows.
    schema : Schema
        Their names and labels.
    costs : ndarray
        By [true class, predicted class].
    seed : int, array or None
        None means the shared stream, or the model's own default seed. A state of R's stream is drawn from as a copy.
    columns : tuple
        The labels of the user's table, the target's among them.
    attrs : mapping
        What a file's reader noted about that table.
    groups : ndarray or None
        A number for each row, from 0 and with none unused. A forest holds each group out as a whole.
    weights : ndarray or None
        Each row's weight as the user gave it: above 0, unless the column rules keep such rows.

    Examples
    --------
    >>> from pycorelearn.extending import Training
    >>> def class_shares(training: Training):
    ...     return training.table.class_counts() / training.table.n_rows
    """

    table: Table
    schema: Schema
    costs: Floats
    seed: int | Stream | None
    columns: tuple[Hashable, ...] = ()
    attrs: Mapping[Hashable, Any] = field(default_factory=dict)
    groups: Ints | None = None
    weights: Floats | None = None

    def class_totals(self) -> Floats | Ints:
        """How much each class counts, as for priors.

        Returns
        -------
        ndarray
            Each class's rows, or with weights its part of as many rows.

        Examples
        --------
        >>> from pycorelearn.extending import Training
        >>> def priors(training: Training):
        ...     return training.class_totals() / training.table.n_rows
        """
        table, weights = self.table, self.weights
        if weights is None or not np.ptp(weights):
            return table.class_counts()
        return np.bincount(table.target, weights / weights.mean(), table.n_classes)


@dataclass(frozen=True, eq=False)
class OutOfBagScores:
    """The training rows, each scored by the part of a model that did not see it."""

    target: Ints
    scores: Floats  # [row, class], before any calibration
    weights: Floats | None = None  # [row]
