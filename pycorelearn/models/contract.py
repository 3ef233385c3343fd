"""What every model is to the rest of the package."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, ClassVar, Self

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.costs import cheapest_classes, uniform_costs
from pycorelearn.data.encode import CORELEARN_RULES, ColumnRules
from pycorelearn.data.table import Schema
from pycorelearn.errors import NotSupportedError
from pycorelearn.models.training import OutOfBagScores, Training
from pycorelearn.trees.view import TreeView


@dataclass(frozen=True)
class NoSettings:
    """For a model that takes no options."""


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
    takes_groups: ClassVar[bool] = False
    takes_weights: ClassVar[bool] = False
    column_rules: ClassVar[ColumnRules] = CORELEARN_RULES
    exposed: ClassVar[tuple[str, ...]] = ()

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
        return cheapest_classes(probabilities, uniform_costs(probabilities.shape[1]))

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
        >>> cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).fitted.summary()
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
