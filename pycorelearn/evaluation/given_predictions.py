"""True classes, predicted classes and probabilities from a caller, checked and matched by label."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Bools, Floats, Ints
from pycorelearn.data.columns import distinct_labels, sort_labels
from pycorelearn.data.costs import finite_floats
from pycorelearn.data.frames import as_frame
from pycorelearn.data.labels import match_labels
from pycorelearn.errors import DataError, listing
from pycorelearn.evaluation.curves import ClassScores
from pycorelearn.evaluation.given_scores import read_classes, read_numbers, scored_class

_THRESHOLDS = "thresholds"  # a key of `DataFrame.attrs`


@dataclass(frozen=True, eq=False)
class ClassPredictions:
    classes: list[Hashable]
    declared: list[Hashable]  # the levels of the true classes, if somebody chose their order
    true: Ints
    predicted: Ints | None
    probabilities: Floats  # [row, class]; 0 and 1 if only classes were predicted

    def positions(self, labels: Sequence[Hashable]) -> Ints:
        return _positions(self.classes, labels)

    def of_rows(self, chosen: Bools) -> "ClassPredictions":
        predicted = None if self.predicted is None else self.predicted[chosen]
        return replace(self, true=self.true[chosen], predicted=predicted, probabilities=self.probabilities[chosen])


def match_predictions(model_classes: Sequence[Hashable], correct: Any, predicted: Any, prob: Any) -> ClassPredictions:
    """Put all three on one list of classes. `model_classes` is empty if there is no model."""
    if predicted is None and prob is None:
        raise DataError("Give predictedClass, predictedProb or both.")
    given = {"correctClass": correct, "predictedClass": predicted, "predictedProb": prob}
    truth = read_classes(correct, "correctClass", complete=len(model_classes) < 2)
    guess = None if predicted is None else read_classes(predicted, "predictedClass", complete=False)
    true_labels = _spelt_as(model_classes, truth.labels, "correctClass")
    named = list(dict.fromkeys([*model_classes, *true_labels]))
    predicted_labels = _spelt_as(named, guess.labels if guess else (), "predictedClass")
    matrix, column_labels = (None, []) if prob is None else _read_probabilities(prob, named)
    check_same_rows({name: value for name, value in given.items() if value is not None})

    known = [*model_classes, *predicted_labels, *column_labels]
    if known and {isinstance(label, str) for label in known}.isdisjoint(
        isinstance(label, str) for label in true_labels
    ):
        raise DataError(
            f"correctClass has the labels {listing(true_labels)}, but the predictions are for "
            f"{listing(dict.fromkeys(known))}: one is text and the other is not."
        )
    classes = _class_order(model_classes, list(dict.fromkeys(true_labels)), truth.categorical, known)
    matched = _positions(classes, predicted_labels)[guess.codes] if guess else None
    probabilities = np.zeros((len(truth.codes), len(classes)))
    if matrix is None:
        probabilities[np.arange(len(probabilities)), matched] = 1
    else:
        by_predicted = guess and guess.categorical and len(predicted_labels) == matrix.shape[1]
        columns = column_labels or model_classes or (predicted_labels if by_predicted else classes)
        if matrix.shape[1] != len(columns):
            raise DataError(f"predictedProb has {matrix.shape[1]} columns, for the classes {listing(columns)}.")
        probabilities[:, _positions(classes, columns)] = matrix
    declared = true_labels if truth.declared else []
    return ClassPredictions(classes, declared, _positions(classes, true_labels)[truth.codes], matched, probabilities)


def mark_thresholds(probabilities: pd.DataFrame, thresholds: Mapping[Hashable, float]) -> pd.DataFrame:
    """Note a model's thresholds on its table of probabilities, so that a curve of the table can show them."""
    if thresholds:
        probabilities.attrs[_THRESHOLDS] = list(thresholds.items())
    return probabilities


def scores_by_class(
    correct: Any, prob: Any, positive: Any, class1: Any, label: Any, threshold: float | bool
) -> dict[str, ClassScores]:
    """For each curve, by its name. A `threshold` of True stands for those that the probabilities came with."""
    truth = read_classes(correct, "correctClass")
    check_same_rows({"correctClass": correct, "predictedProb": prob if hasattr(prob, "__len__") else [prob]})
    present = np.flatnonzero(truth.counts).tolist()
    if len(present) < 2:
        raise DataError("A curve needs rows of at least two classes in correctClass.")
    if len(getattr(prob, "shape", ())) == 2:
        given = match_predictions((), correct, None, prob)
        each_in_turn = len(present) > 2 and positive is None and class1 is None
        chosen = present if each_in_turn else [scored_class(truth, positive, class1, "class1")]
        scores = {each: given.probabilities[:, given.classes.index(truth.labels[each])] for each in chosen}
    else:
        values = read_numbers(prob, "predictedProb")
        scores = {scored_class(truth, positive, class1, "class1", values, getattr(prob, "name", None)): values}
    curves, pairs = {}, getattr(prob, "attrs", {}).get(_THRESHOLDS, ()) if threshold is True else ()
    noted = {_spelt_as(truth.labels, [name], "predictedProb")[0]: cut for name, cut in pairs}
    for position, own in scores.items():
        if position not in present:
            raise DataError(f"No row of correctClass has the class {truth.labels[position]!r}.")
        cut = noted.get(truth.labels[position]) if isinstance(threshold, bool) else threshold
        name = f"{'' if label is None else f'{label}: '}{truth.labels[position]}"
        curves[name] = ClassScores(truth.codes == position, own, cut)
    return curves


def check_same_rows(given: dict[str, Any]) -> None:
    """Rows are paired by position, so they must be as many, and not visibly in another order."""
    (first_name, first), *others = given.items()
    if not len(first):
        raise DataError(f"{first_name} is empty.")
    for name, other in others:
        if len(other) != len(first):
            raise DataError(f"{first_name} has {len(first):,} rows, but {name} has {len(other):,}.")
        both_indexed = all(isinstance(each, pd.Series | pd.DataFrame) for each in (first, other))
        if both_indexed and not first.index.equals(other.index) and set(first.index) == set(other.index):
            raise DataError(
                f"{first_name} and {name} have the same index in different orders. Reorder one, or pass arrays to "
                f"pair the rows by position."
            )


def _spelt_as(classes: Sequence[Hashable], labels: Sequence[Hashable], subject: str) -> list[Hashable]:
    """Each label, or the class that it means, as "TRUE" from one file means True from another."""
    if tuple(labels) == tuple(classes):
        return list(classes)
    places = match_labels(labels, classes, subject).tolist()
    return [label if place < 0 else classes[place] for label, place in zip(labels, places, strict=True)]


def _positions(classes: Sequence[Hashable], labels: Sequence[Hashable]) -> Ints:
    position_of = {label: position for position, label in enumerate(classes)}
    return np.array([position_of[label] for label in labels], dtype=np.int64)


def _read_probabilities(prob: Any, classes: list[Hashable]) -> tuple[Floats, list[Hashable]]:
    """The matrix, and its columns' labels if it has any. Column names that spell a number or boolean class mean it."""
    labels: list[Hashable] = []
    if hasattr(prob, "columns"):
        prob = prob if isinstance(prob, pd.DataFrame) else as_frame(prob)
        if any(map(pd.isna, names := prob.columns.unique().tolist())):
            raise DataError("predictedProb has a column without a name.")
        labels = _spelt_as(classes, distinct_labels(names, None), "predictedProb")
        if len(set(labels)) < prob.shape[1]:
            raise DataError("predictedProb has more than one column for a class.")
        if isinstance(prob.columns, pd.RangeIndex) and not set(classes) <= set(labels):
            labels = []
        elif labels and set(labels).isdisjoint(classes):
            raise DataError(f"The columns of predictedProb, {listing(labels)}, are not the classes.")
    matrix = finite_floats(prob, "predictedProb")
    if matrix.ndim != 2:
        raise DataError(f"predictedProb needs a column for each class, but its shape is {matrix.shape}.")
    if matrix.size and (matrix.min() < -1e-9 or matrix.max() > 1 + 1e-9):
        raise DataError("predictedProb has values outside 0 to 1.")
    return matrix, labels


def _class_order(
    model_classes: Sequence[Hashable], true_labels: list[Hashable], true_is_categorical: bool, known: list[Hashable]
) -> list[Hashable]:
    """The true column's declared order, as in R, unless it has lost a class; else the model's order, or sorted."""
    everything = list(dict.fromkeys([*known, *true_labels]))
    if true_is_categorical and set(true_labels) >= set(known):
        return true_labels
    if model_classes or true_is_categorical:
        return (
            everything if set(known) >= set(true_labels) or model_classes else list(dict.fromkeys(true_labels + known))
        )
    return sort_labels(everything)
