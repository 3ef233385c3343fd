"""The read-only attributes of a `CoreModel`."""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.table import Schema
from pycorelearn.evaluation.given_predictions import mark_thresholds
from pycorelearn.evaluation.log_linear import Calibration
from pycorelearn.models.contract import Model
from pycorelearn.result import OperatingPoint
from pycorelearn.trained import operating_point as points
from pycorelearn.trained.forest_inspection import impurity_importances
from pycorelearn.trained.held_out import out_of_bag_table
from pycorelearn.trained.model import TrainedModel


class ModelAttributes:
    trained: TrainedModel  # all of a model's state

    @property
    def model(self) -> str:
        """The kind of model.

        Returns
        -------
        str
            Its full name, such as `"rf"`.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).model
        'c45'
        """
        return self.trained.model

    @property
    def options(self) -> dict[str, Any]:
        """The options that were given.

        Returns
        -------
        dict
            Their values by name, in their plain form. All others are at their defaults.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).options
        {'minNumObj': 100}
        """
        return self.trained.options

    @property
    def schema(self) -> Schema:
        """How the model reads a table.

        Returns
        -------
        Schema
            The predictors with their kinds and levels, the target and the classes.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).schema.target.name
        'outcome'
        """
        return self.trained.schema

    @property
    def fitted(self) -> Model:
        """The part that learnt from the data, for authors of plugins.

        Returns
        -------
        extending.Model
            It works on encoded arrays, and knows no names, calibration or costs.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).fitted.title
        'C4.5 tree'
        """
        return self.trained.fitted

    @property
    def class_counts(self) -> Ints:
        """The number of training rows in each class.

        Returns
        -------
        ndarray
            In the order of `classes`; empty in regression.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).class_counts
        array([ 571, 3457])
        """
        return self.trained.counts

    @property
    def n_rows(self) -> int:
        """The size of the training table.

        Returns
        -------
        int
            The rows that had a target.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).n_rows
        4028
        """
        return self.trained.n_rows

    @property
    def avgTrainPrediction(self) -> float:
        """The baseline against which `modelEval` measures a regression's relative errors.

        Returns
        -------
        float
            The mean of the training target; 0 for a classifier.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("response ~ .", cl.regDataGen(50, seed=1), model="regTree")
        >>> round(tree.avgTrainPrediction, 2)
        0.58
        """
        return self.trained.mean_target

    @property
    def decision_costs(self) -> Floats | None:
        """The costs by which `predict` chooses classes when the call gives none.

        Returns
        -------
        ndarray or None
            By true class (rows) and predicted class (columns). None means the most probable class.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.with_defaults(decision_costs=[[0, 5], [1, 0]]).decision_costs.tolist()
        [[0.0, 5.0], [1.0, 0.0]]
        """
        return self.trained.costs

    @property
    def calibration(self) -> Calibration | None:
        """What turns the model's raw scores into probabilities that hold, if it was tuned.

        Returns
        -------
        Calibration or None
            `predict` applies it. None if the model is not calibrated.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=10, seed=1)
        >>> forest.calibration is None
        True
        """
        return self.trained.calibration

    @property
    def classes(self) -> list[Hashable]:
        """The class labels: R's `class.lev`.

        Returns
        -------
        list
            In the order of the columns of the probabilities and of a cost matrix; empty in regression.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).classes
        ['relapse', 'remission']
        """
        return self.trained.classes

    @property
    def noClasses(self) -> int:
        """The number of classes.

        Returns
        -------
        int
            0 in regression.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).noClasses
        2
        """
        return len(self.schema.classes)

    @property
    def priorClassProb(self) -> pd.Series:
        """How common each class is.

        Returns
        -------
        Series
            Each class's share of the training rows, by weight if they had weights.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.priorClassProb.round(2).to_dict()
        {'relapse': 0.14, 'remission': 0.86}
        """
        return pd.Series(self.trained.priors, index=self.classes)

    @property
    def predictors(self) -> list[Hashable]:
        """The columns or terms that the model uses.

        Returns
        -------
        list
            Their names, in the formula's order.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100).predictors
        ['local_histology', 'central_histology', 'stage', 'study', 'age_months']
        """
        return self.trained.predictors

    @property
    def feature_importances_(self) -> pd.Series:
        """How much a forest's splits owe to each predictor.

        Returns
        -------
        Series
            Each predictor's share of the decrease in Gini impurity. It favours those with many values.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=10, seed=1)
        >>> forest.feature_importances_.nlargest(2).round(2).to_dict()
        {'age_months': 0.61, 'stage': 0.14}
        """
        return impurity_importances(self.trained)

    @property
    def out_of_bag(self) -> pd.DataFrame:
        """A forest's probabilities for its training rows, each from the trees that did not see the row or its group.

        Returns
        -------
        DataFrame
            A column for each class, calibrated if the model is, and indexed like the training table. A row that had no
            target or no weight, or that no tree left out, has NaN.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=30, seed=1)
        >>> forest.out_of_bag.shape
        (4028, 2)
        """
        return mark_thresholds(out_of_bag_table(self.trained), points.thresholds_by_label(self.trained))

    @property
    def operating_point(self) -> OperatingPoint | None:
        """What the decision rule did on the rows that it was chosen on; None if it was not chosen on any.

        Returns
        -------
        OperatingPoint or None
            The fields are `positive`, `threshold`, `goal`, `recall`, `precision` and `flagged`.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=30, seed=1)
        >>> round(forest.with_rule(flagged=0.1).operating_point.flagged, 2)
        0.1
        """
        return points.operating_point(self.trained)

    @property
    def threshold(self) -> float | None:
        """The positive class's probability above which it is predicted, if a decision rule has that form.

        Returns
        -------
        float or None
            None without a decision rule, and for one that weighs more than two classes against each other.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=30, seed=1)
        >>> forest.with_defaults(decision_costs=[[0, 9], [1, 0]]).threshold
        0.1
        """
        trained = self.trained
        return None if trained.decision_costs is None else points.threshold_on(trained, points.leading_class(trained))
