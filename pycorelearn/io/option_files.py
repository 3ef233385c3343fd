"""CORElearn's option files, which have a line `name=value  # comment` for each option."""

import contextlib
import math
import re
from collections.abc import Iterator
from typing import Any

from pycorelearn.data.labels import TRUTH_WORDS
from pycorelearn.errors import (
    DataError,
    NotSupportedError,
    OptionError,
    errors_prefixed,
    suggestion,
    warn,
)
from pycorelearn.io.disk import FilePath, as_text, content_of, opened, replacing
from pycorelearn.models.contract import Model
from pycorelearn.options import corelearn
from pycorelearn.options.option import Option
from pycorelearn.options.resolve import check_options
from pycorelearn.options.table import options_of
from pycorelearn.trained.model import TrainedModel
from pycorelearn.trees.smoothing import BUILT_IN_SMOOTHERS

_R_OPTIONS = {option.name: option for option in (*corelearn.OPTIONS, *corelearn.UNSUPPORTED)}
# A file gives these choices by number.
_ESTIMATORS = dict(enumerate(corelearn.CLASSIFICATION_ESTIMATORS, start=1))
_REGRESSION_ESTIMATORS = dict(enumerate(corelearn.REGRESSION_ESTIMATORS, start=1))
_NUMBERED = {
    "selectionEstimator": _ESTIMATORS,
    "constructionEstimator": _ESTIMATORS,
    "selectionEstimatorReg": _REGRESSION_ESTIMATORS,
    "constructionEstimatorReg": _REGRESSION_ESTIMATORS,
    "smoothingType": dict(enumerate(BUILT_IN_SMOOTHERS)),
}
# R writes these into every file, but they only steer CORElearn's stand-alone program and ordEval.
_NOT_FOR_MODELS = {
    *("action", "a", "domainName", "dataDirectory", "resultsDirectory", "NAstring", "defaultEditor", "printTreeInDot"),
    *("splitSelection", "numberOfSplits", "trainProportion", "rndSeedSplit", "splitIdx", "outProbDistr", "rfRndSeed"),
    *("rfAttrEvaluate", "attrWeights", *(name for name in _R_OPTIONS if name.startswith("ordEval"))),
    *(f"est{name}" for name in (*corelearn.CLASSIFICATION_ESTIMATORS, *corelearn.REGRESSION_ESTIMATORS)),
}
_TWO_DECIMALS = re.compile("min.*Weight")


def read_option_file(path: FilePath, model_class: type[Model]) -> dict[str, Any]:
    """The file's options that this kind of model takes, checked."""
    applicable = _applicable(model_class)
    with opened(path) as file:
        return dict(_parse(as_text(content_of(file), "latin-1"), applicable))


def _applicable(model_class: type[Model]) -> dict[str, Option]:
    own = options_of(model_class.Settings, model_class.PredictionSettings)
    applicable = {name: own[name] for name in _R_OPTIONS if name in own}
    if applicable.keys() <= {"maxThreads"}:
        raise OptionError(f"Option files hold CORElearn's options, and a {model_class.title} takes none of them.")
    return applicable


def without_defaults(values: dict[str, Any], model_class: type[Model]) -> dict[str, Any]:
    applicable = _applicable(model_class)
    return {name: value for name, value in values.items() if value != applicable[name].default}


def with_file_options(model: TrainedModel, found: dict[str, Any]) -> TrainedModel:
    """A copy that predicts with the options that were read, with a warning of those that only a fit could use."""
    model_class = type(model.fitted)
    for_prediction = {name: found[name] for name in options_of(model_class.PredictionSettings) if name in found}
    kept = {name: value for name, value in model.options.items() if name not in for_prediction}
    model, applicable = (
        model.with_options_replaced(kept | without_defaults(for_prediction, model_class)),
        _applicable(model_class),
    )
    too_late = [
        name
        for name, value in found.items()
        if _differs(name, value, model.options.get(name, applicable[name].default))
    ]
    if too_late:
        warn(f"{', '.join(too_late)} cannot change a fitted model. Pass the returned options to CoreModel.")
    return model


def _differs(name: str, read: Any, own: Any) -> bool:
    """R writes two or six decimals."""
    if isinstance(read, float) and isinstance(own, float):
        return not math.isclose(read, own, abs_tol=0.0051 if _TWO_DECIMALS.match(name) else 5.1e-7)
    return bool(read != own)


def _parse(text: str, applicable: dict[str, Option]) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(text.removeprefix("\xef\xbb\xbf").split("\n"), start=1):
        name, equals, value = (part.strip() for part in re.split("[#%]", line, maxsplit=1)[0].partition("="))
        if not (name or equals) or name in _NOT_FOR_MODELS:
            continue
        with errors_prefixed(f"Line {number:,} of the option file"):
            plain = _plain_value(name, equals, value)
            if name in applicable:
                yield name, applicable[name].check(name, plain)
            if _R_OPTIONS[name].supported is not None:  # refused unless it has a value that is built
                check_options({name: plain}, subject="this model")


def _plain_value(name: str, equals: str, text: str) -> Any:
    if not equals:
        raise DataError(f"It should be name=value, but it is {name[:40]!r}.")
    if name in ("optionFile", "o"):
        raise NotSupportedError("One option file cannot include another; read them one after the other.")
    if name not in _R_OPTIONS:
        raise OptionError(f"There is no option {name[:40]!r}.{suggestion(name[:40], _R_OPTIONS)}")
    value: Any = TRUTH_WORDS.get(text.lower(), text)
    with contextlib.suppress(ValueError):
        value = float(text)
    return _NUMBERED.get(name, {}).get(value, value)


def write_option_file(model: TrainedModel, path: FilePath) -> dict[str, Any]:
    applicable = _applicable(type(model.fitted))
    values = {name: model.options.get(name, option.default) for name, option in applicable.items()}
    if left_out := [name for name in model.options if name not in applicable]:
        warn(f"An option file holds only CORElearn's options, so it lacks {', '.join(left_out)}.")
    lines = [f"{name}={_spelled(name, value)}  # {applicable[name].summary}\n" for name, value in values.items()]
    with replacing(path) as file:
        file.write("".join(["# Options for CORElearn and pycorelearn, one name=value a line.\n", *lines]).encode())
    return without_defaults(values, type(model.fitted))


def _spelled(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return "Y" if value else "N"
    if name not in _NUMBERED:
        return repr(value)
    if number := [number for number, choice in _NUMBERED[name].items() if choice == value]:
        return str(number[0])
    if not re.fullmatch(r"[A-Za-z][\w .-]*", value, re.ASCII):
        raise OptionError(f"The name {value!r} cannot stand in an option file.")
    warn(f"{name}={value!r} is a plugin, which R will not know.")
    return str(value)
