"""What every model is to the rest of the package."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, ClassVar, Self

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.encode import CORELEARN_RULES, ColumnRules
from pycorelearn.data.table import Schema, Table
from pycorelearn.errors import NotSupportedError, require_intact
from pycorelearn.random.r_stream import Stream
from pycorelearn.trees.rules import tree_text
from pycorelearn.trees.view import TreeView


@dataclass(frozen=True)
class NoSettings:
    """For a model that takes no options."""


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
    costs: Floats  # [true class, predicted class]
    # None means the shared stream, or the model's own default seed. A state of R's stream is drawn from as a copy.
    seed: int | Stream | None
    columns: tuple[Hashable, ...] = ()  # of the user's table, the target's among them
    attrs: Mapping[Hashable, Any] = field(default_factory=dict)  # what a file's reader noted about that table
    groups: Ints | None = None  # [row]: numbers from 0, none unused. A forest holds each group out as a whole.
    weights: Floats | None = None  # [row]: as the user gave them; above 0, unless the column rules keep such rows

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
    n_copies: int  # rows that were taken for copies of others, and held out with them
    weights: Floats | None = None  # [row]

    def check(self, n_classes: int) -> None:
        fits = self.target.dtype == np.int32 and self.scores.shape == (*self.target.shape, n_classes)
        require_intact(fits and 0 <= self.target.min() <= self.target.max() < n_classes, "its out-of-bag scores")
        require_intact(((self.scores >= 0) & (self.scores <= 1)).all(), "its out-of-bag scores")
        if (weights := self.weights) is not None:
            require_intact(weights.shape == self.target.shape and (weights > 0).all(), "its rows' weights")


class Model(ABC):
    """The base of every fitted model. Subclasses are frozen dataclasses of arrays, numbers, text and such dataclasses.

    Attributes
    ----------
    title : str
        A phrase for messages.
    Settings, PredictionSettings : type
        Frozen dataclasses. Their fields, and those of dataclasses nested in them, are the model's options.
    regression, is_forest : bool
        Whether it predicts a number, and whether the functions for forests apply.
    takes_weights, takes_groups : bool
        Whether its fit heeds `Training.weights` and `Training.groups`. If not, they are refused.
    column_rules : ColumnRules
        How it reads a table.
    exposed : tuple of str
        The attributes that the user may read from the `CoreModel`.

    Examples
    --------
    >>> from dataclasses import dataclass
    >>> import numpy as np
    >>> import pycorelearn as cl
    >>> from pycorelearn import extending
    >>> @extending.model("prior")
    ... @dataclass(frozen=True, eq=False)
    ... class Prior(extending.Model):
    ...     title = "model of the priors"
    ...     shares: np.ndarray
    ...     @classmethod
    ...     def fit(cls, training, settings):
    ...         return cls(training.table.class_counts() / training.table.n_rows)
    ...     def predict(self, values, settings):
    ...         return np.tile(self.shares, (values.shape[1], 1))
    >>> cl.CoreModel("outcome ~ .", cl.example_data(), model="prior").fitted.shares.round(2).tolist()
    [0.14, 0.86]
    """

    title: ClassVar[str]
    Settings: ClassVar[type] = NoSettings
    PredictionSettings: ClassVar[type] = NoSettings
    regression: ClassVar[bool] = False
    is_forest: ClassVar[bool] = False
    takes_groups: ClassVar[bool] = False  # a model that does not is never given any
    takes_weights: ClassVar[bool] = False
    column_rules: ClassVar[ColumnRules] = CORELEARN_RULES
    exposed: ClassVar[tuple[str, ...]] = ()  # attributes that the user may read from the CoreModel

    @classmethod
    @abstractmethod
    def fit(cls, training: Training, settings: Any) -> Self:
        """Learn from encoded rows. `CoreModel` calls it, once all is checked.

        Parameters
        ----------
        training : Training
            The table, its schema, the costs and the seed.
        settings : Settings
            The options, with defaults for those not given.

        Returns
        -------
        Model
            A new instance.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> type(tree.fitted).__name__
        'C45Tree'
        """

    @abstractmethod
    def predict(self, values: Floats, settings: Any) -> Floats:
        """Score encoded rows.

        Parameters
        ----------
        values : ndarray
            Floats as [attribute, row], with NaN for a missing value or an unseen level.
        settings : PredictionSettings
            The options of prediction.

        Returns
        -------
        ndarray
            Probabilities as [row, class], or one number a row in regression.

        Examples
        --------
        >>> import numpy as np
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.fitted.predict(np.zeros((5, 1)), tree.trained.prediction_settings()).round(2).tolist()
        [[0.11, 0.89]]
        """

    def choose_classes(self, probabilities: Floats) -> Ints:
        """Choose each row's class when the caller gives no costs.

        Parameters
        ----------
        probabilities : ndarray
            As [row, class].

        Returns
        -------
        ndarray
            Positions among the classes; by default the first of the most probable.

        Examples
        --------
        >>> import numpy as np
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.fitted.choose_classes(np.array([[0.2, 0.8]])).tolist()
        [1]
        """
        return cheapest_classes(probabilities, 1.0 - np.eye(probabilities.shape[1]))

    def out_of_bag_scores(self) -> OutOfBagScores | None:
        """The training rows' scores, from which a new model gets a calibration and a decision rule.

        Returns
        -------
        OutOfBagScores or None
            Each row's `target`, and its `scores` by the part of the model that did not see it. None by default.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.fitted.out_of_bag_scores() is None
        True
        """
        return None

    def summary(self) -> str:
        """Describe the fitted model's size, for its repr.

        Returns
        -------
        str
            A phrase, which may be empty.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.fitted.summary()
        '3 leaves'
        """
        return ""

    def display(self, schema: Schema, dot: bool) -> str:
        """Write the model out, for the function `display`.

        Parameters
        ----------
        schema : Schema
            The model's predictors and classes.
        dot : bool
            Use Graphviz's DOT language.

        Returns
        -------
        str
            The text. By default a model has none, and raises NotSupportedError.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.fitted.display(tree.schema, dot=True).splitlines()[0]
        'digraph J48Tree {'
        """
        raise NotSupportedError(f"A {self.title} cannot be displayed; single trees can.")

    def view(self, settings: Any = None) -> TreeView:
        """The model's trees, as read-only arrays.

        Parameters
        ----------
        settings : PredictionSettings, optional
            The options of prediction. None means no smoothing.

        Returns
        -------
        TreeView
            The trees as they predict under these settings. A model without trees raises NotSupportedError.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=10, seed=1)
        >>> len(forest.fitted.view().splits.roots)
        10
        """
        raise NotSupportedError(f"A {self.title} is not made of trees.")

    def single_tree(self, settings: Any = None) -> TreeView:
        """The one tree that is drawn and read as rules.

        Parameters
        ----------
        settings : PredictionSettings, optional
            The options of prediction. None means no smoothing.

        Returns
        -------
        TreeView
            Its view. A model that has no such tree raises NotSupportedError.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.fitted.single_tree().splits.roots.tolist()
        [0]
        """
        raise NotSupportedError(f"A {self.title} cannot be drawn as a tree, or read as rules.")

    def member(self, number: int) -> "Model":
        """One of a forest's trees, for `CoreModel.tree`.

        Parameters
        ----------
        number : int
            Which tree, counting from 0.

        Returns
        -------
        Model
            The tree as a model of its own. Any other model than a forest raises NotSupportedError.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=10, seed=1)
        >>> forest.fitted.member(0).summary()
        '424 leaves'
        """
        raise NotSupportedError(f"A {self.title} has no trees to choose from; a forest has.")

    def check(self, schema: Schema) -> None:
        """Raise DataError unless the arrays fit each other and the schema. Kernels trust them, and files can lie.

        Parameters
        ----------
        schema : Schema
            The model's predictors and classes.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.fitted.check(tree.schema)
        """
        return

    @classmethod
    def uses_costs(cls, settings: Any) -> bool:
        """Whether a cost matrix changes a fit. If not, a user who gives one is warned.

        Parameters
        ----------
        settings : Settings
            The options of the fit.

        Returns
        -------
        bool
            False by default.

        Examples
        --------
        >>> from pycorelearn.extending import Model
        >>> Model.uses_costs(Model.Settings())
        False
        """
        return False

    @classmethod
    def idle_fields(cls, settings: Any) -> set[str]:
        """The settings that the others make pointless, so that a user who sets one can be warned.

        Parameters
        ----------
        settings : Settings
            The options of the fit.

        Returns
        -------
        set of str
            Names of fields; none by default.

        Examples
        --------
        >>> from pycorelearn.extending import Model
        >>> Model.idle_fields(Model.Settings())
        set()
        """
        return set()

    def idle_prediction_fields(self) -> set[str]:
        """The prediction settings that this fitted model has no use for, so that a user who sets one can be warned.

        Returns
        -------
        set of str
            Names of fields; none by default.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.fitted.idle_prediction_fields()
        set()
        """
        return set()

    def __getstate__(self: Any) -> dict[str, object]:
        """Pickle the fields, not what was cached from them."""
        return {each.name: getattr(self, each.name) for each in fields(self)} if is_dataclass(self) else vars(self)


class TreeModel(Model):
    """The base of a model that is one tree. Its `view` gives it text, pictures, rules and sizes.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
    >>> from pycorelearn.extending import TreeModel
    >>> isinstance(tree.fitted, TreeModel)
    True
    """

    exposed: ClassVar[tuple[str, ...]] = ("n_leaves", "n_nodes")

    @abstractmethod
    def view(self, settings: Any = None) -> TreeView: ...

    def single_tree(self, settings: Any = None) -> TreeView:
        return self.view(settings)

    @property
    def n_nodes(self) -> int:
        """The size of the tree.

        Returns
        -------
        int
            Its tests and its leaves.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.n_nodes
        5
        """
        return len(self.view().weight)

    @property
    def n_leaves(self) -> int:
        """The number of the tree's rules.

        Returns
        -------
        int
            Its leaves.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.n_leaves
        3
        """
        return int(self.view().splits.leaves_per_tree()[0])

    def summary(self) -> str:
        return "1 leaf" if (n_leaves := self.n_leaves) == 1 else f"{n_leaves:,} leaves"

    def display(self, schema: Schema, dot: bool) -> str:
        return tree_text(self.view(), schema, self.choose_classes, dot)


def cheapest_classes(probabilities: Floats, costs: Floats) -> Ints:
    """The first class with the least expected cost, for each row."""
    risks = np.einsum("rt,tp->rp", probabilities, costs)  # not `@`, whose threads maxThreads cannot limit
    classes = risks.argmin(axis=1)
    near_best = risks <= risks[np.arange(len(risks)), classes, None] + 1e-9 * np.abs(costs).max()
    tied = np.flatnonzero(near_best.sum(axis=1) > 1)
    # Rounding decides ties, so those rows are added up again in CORElearn's order, class by class.
    exact = np.zeros((len(tied), len(costs)))
    for shares, row_of_costs in zip(probabilities[tied].T, costs, strict=True):
        exact += shares[:, None] * row_of_costs
    classes[tied] = exact.argmin(axis=1)
    return classes
