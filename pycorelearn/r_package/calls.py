"""What each R function asks of Python, with results in the forms that `wire` can carry."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import pycorelearn as cl
from pycorelearn._jit import Floats, Ints
from pycorelearn.api.core_model import CoreModel
from pycorelearn.api.ord_eval_result import fields_of
from pycorelearn.data.columns import Kind, kind_of
from pycorelearn.data.false_categories import refuse_amounts
from pycorelearn.errors import DataError, OptionError, suggestion, warn
from pycorelearn.evaluation.calibration import reliability
from pycorelearn.evaluation.given_scores import read_classes, read_numbers, scored_class
from pycorelearn.io.ord_eval_files import read_profiles
from pycorelearn.io.tables.csv.numbers import read_number
from pycorelearn.options.table import OPTIONS, SHORTHANDS, options_of
from pycorelearn.r_package import trees
from pycorelearn.trained.fitting import model_named
from pycorelearn.trained.forests import require_bags

Options = dict[str, Any] | None


class WithModel(NamedTuple):
    """The result of a call that makes or changes a model."""

    model: CoreModel
    value: Any


def _known(options: Options, function: Any, model: str | None = None) -> dict[str, Any]:
    """As in CORElearn, an unknown option is only a warning, since wrappers pass their own on, and "5" is 5."""
    known = _keywords_of(function)
    if model is not None:
        model_class = model_named(model)[1]
        known = known.union(options_of(model_class.Settings, model_class.PredictionSettings))
    for name in (given := options or {}):
        if name not in known:
            warn(f"There is no option {name!r}, so it is ignored.{suggestion(name, known)}")
    return {name: _as_number(value) if name in OPTIONS else value for name, value in given.items() if name in known}


@functools.cache
def _keywords_of(function: Any) -> frozenset[str]:
    own = (name for name, each in inspect.signature(function).parameters.items() if each.kind is each.KEYWORD_ONLY)
    return frozenset({*OPTIONS, *SHORTHANDS, *own})


def _as_number(value: Any) -> Any:
    number = read_number(value, ".") if isinstance(value, str) else None
    return value if number is None or number.unit else number.value


def _costs(costs: Any) -> Any:
    """R's code takes the cells in order, so a plain vector does too."""
    if isinstance(costs, list) and (side := round(len(costs) ** 0.5)) ** 2 == len(costs):
        return np.reshape(costs, (side, side), order="F")
    return costs


def _described(model: CoreModel, **more: Any) -> WithModel:
    """From this R makes the fields of its object."""
    attributes = [model.schema.attributes[each] for each in model.trained.formula_order]
    description = {
        "model": model.model,
        "positions": np.array([each.position + 1 for each in attributes], dtype=int),
        "nominal": np.array([each.nominal for each in attributes], dtype=bool),
        "priors": None if model.fitted.regression else model.trained.priors,
        "mean": float(model.avgTrainPrediction),
    }
    return WithModel(model, description | more)


def fit(data: pd.DataFrame, model: str, costs: Any, options: Options) -> WithModel:
    return _described(CoreModel(data.columns[0], data, model, _costs(costs), **_known(options, CoreModel, model)))


def tune(data: pd.DataFrame, options: Options) -> WithModel:
    found = cl.imbalance.tune(data.columns[0], data, **_known(options, cl.imbalance.tune))
    figures = {field.name: getattr(found, field.name) for field in dataclasses.fields(found) if field.name != "model"}
    return _described(found.model, tuning=figures | {"grid": _columns(found.grid), "summary": repr(found)})


def cross_validate(
    data: pd.DataFrame, model: str, costs: Any, folds: Any, stratified: bool, with_model: bool, options: Options
) -> Any:
    """`folds` is their number, or each row's fold if R has dealt them."""
    if isinstance(folds, np.ndarray):
        folds, stratified = [(folds != fold, folds == fold) for fold in np.unique(folds[folds > 0])], True
    known = _known(options, cl.cvCoreModel, model)
    found: Any = cl.cvCoreModel(data.columns[0], data, model, _costs(costs), folds, stratified, with_model, **known)
    figures = {name: (vars(found) if with_model else found)[name] for name in ("avgs", "stds", "evalList")}
    figures["evalList"] = _without_extras(figures["evalList"])
    return _described(found, figures=figures) if with_model else {"figures": figures}


def predict(model: CoreModel, data: pd.DataFrame, costs: Any, options: Options) -> Any:
    predicted = model.predict(data, costMatrix=_costs(costs), **_known(options, CoreModel.predict, model.model))
    if model.fitted.regression:
        return predicted.to_numpy()
    return {"codes": predicted["class"].array.codes + np.int32(1), "shares": predicted["probabilities"].to_numpy()}


def attr_eval(data: pd.DataFrame, estimator: str, costs: Any, with_cuts: bool, options: Options) -> Any:
    found = cl.attrEval(data.columns[0], data, estimator, _costs(costs), with_cuts, **_known(options, cl.attrEval))
    return found if with_cuts else {"attrEval": found}


def discretize(data: pd.DataFrame, options: Options, **arguments: Any) -> dict[Hashable, Floats]:
    return cl.discretize(data.columns[0], data, **arguments, **_known(options, cl.discretize))


def apply_discretization(data: pd.DataFrame, bounds: Mapping[Hashable, Any], decimals: int) -> dict[Hashable, Any]:
    cut = cl.applyDiscretization(data, bounds, decimals)
    return _columns(cut[[name for name in data if kind_of(data[name]) not in (Kind.NOMINAL, Kind.ORDERED)]])


def model_eval(model: CoreModel | None = None, *, labels: Any, costs: Any, priors: Any, **arguments: Any) -> Any:
    if labels is not None:
        arguments["predictedProb"] = pd.DataFrame(arguments["predictedProb"], columns=labels)
    return _without_extras(cl.modelEval(model, costMatrix=_costs(costs), priorClProb=priors, **arguments))


def _without_extras(measures: Mapping[str, Any]) -> dict[str, Any]:
    """R's scripts run over all fields, as in `unlist` and `sapply(gatherFromList(...), mean)`."""
    return {name: value for name, value in measures.items() if name not in ("positive", "byClass")}


def reliability_boxes(scores: Any, truth: Any, boxing: str, n_boxes: int, wanted: Any) -> dict[str, Floats]:
    if len(scores := read_numbers(scores, "probScore")) != len(truth):
        raise DataError(f"probScore has {len(scores):,} values, but trueProb has {len(truth):,}.")
    if truth.dtype.kind != "f" or not (truth % 1 > 0).any():
        classes = read_classes(truth, "trueProb")
        truth = (classes.codes == scored_class(classes, None, wanted, "classValue", scores)).astype(float)
    return reliability(scores, truth, boxing, n_boxes)._asdict()


def with_rows(model: CoreModel, **arguments: Any) -> WithModel:
    return WithModel(model.with_training_rows(**arguments), None)


def _with_rows_from(function: Callable[..., Any]) -> Callable[..., Any]:
    """A forest that went through a file or another process has no rows, but these calls are often given them."""

    def call(model: CoreModel, **arguments: Any) -> Any:
        if require_bags(model.trained, function.__name__).rows is None:
            if arguments.get("dataset") is None:
                raise OptionError(
                    f"{function.__name__} needs the training rows, which a forest does not take into a file or another "
                    "process. Give them back with withTrainingRows(model, data)."
                )
            model = model.with_training_rows(arguments["dataset"])
        return function(model, **arguments)

    return call


def load_forest(path: str) -> WithModel:
    model = cl.loadRF(path)
    sources = (str(label) for each in model.schema.attributes for label in each.term.sources())
    return WithModel(model, [*map(str, model.schema.target.sources()), *dict.fromkeys(sources)])


def option_file(model: CoreModel, path: str, io: str) -> WithModel | None:
    cl.paramCoreIO(changed := CoreModel.from_trained(model.trained), path, io)
    return WithModel(changed, None) if io == "read" else None


def forest_record(model: CoreModel) -> dict[str, Any]:
    record = {name: value for name, value in cl.getCoreModel(model).items() if not name.endswith("AttrNames")}
    return record | {"discNoValues": np.array(record["discNoValues"], dtype=int)}


def ord_eval(data: pd.DataFrame, options: Options, **arguments: Any) -> dict[str, Any]:
    return _ord_eval_fields(cl.ordEval(data.columns[0], data, **arguments, **_known(options, cl.ordEval)))


def read_ord_eval(file: str, rndFile: str | None) -> dict[str, Any]:
    return _ord_eval_fields(fields_of(read_profiles(file, rndFile)))


def _ord_eval_fields(found: Mapping[str, Any]) -> dict[str, Any]:
    """Up to those that merely repeat the call."""
    fields = {name: found[name] for name in list(found)[: list(found).index("ordVal") + 1]}
    for name in ("rndReinfPosAV", "rndReinfNegAV", "rndAnchorAV"):
        fields[name] = found[name].to_numpy().reshape(found["noAttr"], found["ordVal"], -1)
    labels = [list(map(str, values)) for values in found["valueNames"]]
    return fields | {"valueNames": labels, "ordVal": float(found["ordVal"])}


def _columns(frame: pd.DataFrame) -> dict[Hashable, Floats | Ints | pd.Categorical]:
    return {name: column.array if column.dtype == "category" else column.to_numpy() for name, column in frame.items()}


def _generated(function: Callable[..., pd.DataFrame]) -> Callable[..., Any]:
    return lambda **arguments: _columns(function(**arguments))


_AS_THEY_ARE: list[Callable[..., Any]] = [
    *(cl.applyCalibration, cl.calibrate, cl.classPrototypes, cl.display, cl.getRFsizes, cl.infoCore),
    *(cl.intervalMidPoint, cl.noEqualRows, cl.rfOOB, cl.saveRF, cl.versionCore),
]
_NEED_ROWS: list[Callable[..., Any]] = [
    cl.rfAttrEval,
    cl.rfAttrEvalClustering,
    cl.rfClustering,
    cl.rfOutliers,
    cl.rfProximity,
]
_GENERATORS: list[Callable[..., Any]] = [cl.classDataGen, cl.ordDataGen, cl.regDataGen]
_ADAPTED: list[Callable[..., Any]] = [
    *(apply_discretization, attr_eval, cross_validate, discretize, fit, forest_record, load_forest, model_eval),
    *(option_file, ord_eval, predict, read_ord_eval, reliability_boxes, trees.tree_nodes, tune, with_rows),
]
CALLS: dict[str, Callable[..., Any]] = {
    **{each.__name__: each for each in (*_AS_THEY_ARE, *_ADAPTED)},
    **{each.__name__: _with_rows_from(each) for each in _NEED_ROWS},
    **{each.__name__: _generated(each) for each in _GENERATORS},
    "refuse_amounts": lambda target, name: refuse_amounts(pd.Series(target, name=name).dropna()),
    "summary": repr,
}
