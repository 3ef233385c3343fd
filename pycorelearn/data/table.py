"""The encoded table that models are fitted on, and the schema that leads back to the user's names."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pycorelearn._jit import Floats, Ints, read_only
from pycorelearn.data.columns import Kind
from pycorelearn.data.expression import Expression
from pycorelearn.data.reading import Reading
from pycorelearn.errors import require_intact


@dataclass(frozen=True)
class Attribute:
    """One predictor, and how its values become floats.

    Attributes
    ----------
    term : Expression
        The column, or the formula's term, that gives the values.
    kind : Kind
        What the column held, such as numbers, labels or dates.
    position : int
        Its place among the formula's predictors, which is the order in which results are reported.
    nominal : bool
        Whether it is encoded as the position of its label among `levels`, from 0. An ordered attribute that is not
        nominal is encoded as that position from 1, as in R.
    levels : tuple
        Its labels.
    units_per_day : float
        The scale of dates and durations.
    loosely_typed : bool
        Whether it comes from R's saveRF, which calls logical and ordered columns numeric too.
    zoned : bool or None
        Whether times had a time zone; None if that is not known.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
    >>> tree.schema.attributes[0].levels
    ('favourable', 'unfavourable')
    """

    term: Expression
    kind: Kind
    position: int
    nominal: bool = False
    levels: tuple[Hashable, ...] = ()
    units_per_day: float = 86400.0
    loosely_typed: bool = False
    zoned: bool | None = None

    @property
    def name(self) -> Hashable:
        """What the user calls the predictor.

        Returns
        -------
        str or column label
            The column's label, or the text of the term.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.schema.attributes[0].name
        'local_histology'
        """
        return self.term.name

    @cached_property
    def place_of(self) -> dict[Hashable, int]:
        """The levels, for looking up.

        Returns
        -------
        dict
            Each label's position among `levels`, from 0.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.schema.attributes[0].place_of
        {'favourable': 0, 'unfavourable': 1}
        """
        return {level: place for place, level in enumerate(self.levels)}


@dataclass(frozen=True)
class Schema:
    """What leads from an encoded table back to the user's names and labels.

    Attributes
    ----------
    attributes : tuple of Attribute
        The predictors, in the order of the encoded table.
    target : Expression
        The column or term that is predicted.
    classes : tuple
        Its labels; none in regression.
    categorical_target : bool or None
        Whether the target was a categorical. Files of format 1 do not say.
    reading : Reading
        How the training table came from its file.
    array_widths : tuple of int
        The numbers of columns that an array of new rows may have; none if that is not known.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
    >>> tree.schema.classes
    ('relapse', 'remission')
    """

    attributes: tuple[Attribute, ...]
    target: Expression
    classes: tuple[Hashable, ...]
    categorical_target: bool | None = field(default=None, compare=False)
    reading: Reading = field(default=Reading(), compare=False)
    array_widths: tuple[int, ...] = field(default=(), compare=False)

    @property
    def classes_declared(self) -> bool:
        """Whether somebody chose the order of the classes, so that the first is the positive one.

        Returns
        -------
        bool
            For format 1, which sorted the classes of a plain column by code point, whether they are in another order.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.schema.classes_declared
        False
        """
        if self.categorical_target is not None:
            return self.categorical_target
        return list(self.classes) != sorted(self.classes, key=lambda label: (isinstance(label, str), label))

    @property
    def n_levels(self) -> Ints:
        """The number of levels of each attribute.

        Returns
        -------
        ndarray
            0 for one that is not nominal.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.schema.n_levels.tolist()
        [2, 2, 0, 0, 0]
        """
        return np.array([len(each.levels) * each.nominal for each in self.attributes], dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Table:
    """Training data as read-only arrays. Every value is finite or NaN, which stands for missing.

    Parameters
    ----------
    values : ndarray
        Floats as [attribute, row].
    n_levels : ndarray
        For each attribute; 0 for a numeric one.
    target : ndarray
        For each row, its class's position as int32, or a float in regression.
    n_classes : int
        The declared classes, used or not; 0 in regression.
    unlabelled : ndarray
        The rows without a target as [attribute, row], if the `ColumnRules` keep them.

    Examples
    --------
    >>> import numpy as np
    >>> from pycorelearn.extending import Table
    >>> ages = np.array([[30.0, 41.0, np.nan]])
    >>> table = Table(ages, np.array([0]), np.int32([0, 0, 1]), n_classes=2, unlabelled=ages[:, :0])
    >>> table.values[0].tolist()
    [30.0, 41.0, nan]
    """

    values: Floats  # [attribute, row]
    n_levels: Ints  # [attribute]: 0 for a numeric attribute
    target: NDArray[Any]  # [row]: the class's position as int32, or a float in regression
    n_classes: int  # declared classes, used or not; 0 in regression
    unlabelled: Floats  # [attribute, row]: the rows without a target, if the rules keep them

    def __post_init__(self) -> None:
        for name in ("values", "n_levels", "target", "unlabelled"):
            object.__setattr__(self, name, read_only(getattr(self, name)))

    @property
    def n_attributes(self) -> int:
        """The table's width.

        Returns
        -------
        int
            The number of predictors.

        Examples
        --------
        >>> import numpy as np
        >>> from pycorelearn.extending import Table
        >>> ages = np.array([[30.0, 41.0, np.nan]])
        >>> table = Table(ages, np.array([0]), np.int32([0, 0, 1]), n_classes=2, unlabelled=ages[:, :0])
        >>> table.n_attributes
        1
        """
        return self.values.shape[0]

    @property
    def n_rows(self) -> int:
        """The table's length.

        Returns
        -------
        int
            The number of rows that have a target.

        Examples
        --------
        >>> import numpy as np
        >>> from pycorelearn.extending import Table
        >>> ages = np.array([[30.0, 41.0, np.nan]])
        >>> table = Table(ages, np.array([0]), np.int32([0, 0, 1]), n_classes=2, unlabelled=ages[:, :0])
        >>> table.n_rows
        3
        """
        return self.values.shape[1]

    def class_counts(self) -> Ints:
        """Count the rows of each class.

        Returns
        -------
        ndarray
            A count for every declared class.

        Examples
        --------
        >>> import numpy as np
        >>> from pycorelearn.extending import Table
        >>> ages = np.array([[30.0, 41.0, np.nan]])
        >>> table = Table(ages, np.array([0]), np.int32([0, 0, 1]), n_classes=2, unlabelled=ages[:, :0])
        >>> table.class_counts().tolist()
        [2, 1]
        """
        return np.bincount(self.target, minlength=self.n_classes)

    def take(self, rows: Ints) -> Self:
        """Pick some of the rows.

        Parameters
        ----------
        rows : ndarray
            Their positions, which may repeat.

        Returns
        -------
        Table
            Just these rows, with the same attributes, levels and classes.

        Examples
        --------
        >>> import numpy as np
        >>> from pycorelearn.extending import Table
        >>> ages = np.array([[30.0, 41.0, np.nan]])
        >>> table = Table(ages, np.array([0]), np.int32([0, 0, 1]), n_classes=2, unlabelled=ages[:, :0])
        >>> table.take(np.array([2, 2])).class_counts().tolist()
        [0, 2]
        """
        return replace(self, values=self.values.take(rows, axis=1), target=self.target[rows])

    def check(self, schema: Schema) -> None:
        """Raise DataError unless a table that was read from a file is one that the schema could have encoded.

        Parameters
        ----------
        schema : Schema
            The model's predictors and classes.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=10, seed=1)
        >>> forest.fitted.table.check(forest.schema)
        """
        sizes_fit = self.values.ndim == 2 and self.n_attributes == len(schema.attributes) and self.n_rows > 0
        require_intact(sizes_fit and self.target.shape == (self.n_rows,), "its training rows")
        require_intact(self.values.dtype == np.float64 and not np.isinf(self.values).any(), "its training values")
        require_intact(np.array_equal(self.n_levels, schema.n_levels) and self.n_levels.dtype == np.int64, "its levels")
        for codes, n_levels in zip(self.values, self.n_levels, strict=True):
            require_intact(not n_levels or not ((codes < 0) | (codes >= n_levels)).any(), "its training levels")
        require_intact(self.n_classes == len(schema.classes), "its classes")
        if self.n_classes:
            known = self.target.dtype == np.int32 and 0 <= self.target.min() <= self.target.max() < self.n_classes
        else:
            known = self.target.dtype == np.float64 and np.isfinite(self.target).all()
        require_intact(known, "its training targets")
