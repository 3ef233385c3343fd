"""The sources that show options, results' keys and scikit-learn's parameters to editors and type checkers."""

import inspect
import re
import textwrap
import typing
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from pycorelearn import attrEval, discretize, imbalance, plugins, result, sklearn
from pycorelearn.api.estimator_call import FOR_TREES_ONLY, ClassificationScoring
from pycorelearn.estimators.ordinal.settings import OrdinalSettings
from pycorelearn.estimators.regression import RegressionScoring
from pycorelearn.models.contract import Model
from pycorelearn.models.forest import Forest
from pycorelearn.options.option import Option
from pycorelearn.options.table import OPTIONS, SHORTHANDS, options_of, sources_of

PACKAGE = Path(result.__file__).parent
_HEADER = '"""{} Made by `python -m docs.generate`: do not edit."""\n\n# fmt: off\n# ruff: noqa\n'
_SCORING = (ClassificationScoring, RegressionScoring)
# Keywords that are no field of any settings.
_OTHER_TYPES = {"minNodeWeight": "float", "weka": "str"}
_PARAMETER_TYPES = {"n_jobs": "int | None", "estimator": "str", "k": "int | str | None", "threshold": "float | None"}


def built_in_models() -> dict[str, type[Model]]:
    entries = {name: plugins.models.get(name) for name in plugins.models.names()}
    return {name: entry for name, entry in entries.items() if plugins.is_built_in(entry)}


def _field_types(settings_type: type) -> Iterator[tuple[str, object]]:
    hints = typing.get_type_hints(settings_type)
    for field, source in sources_of(settings_type).items():
        yield from [(source.name, hints[field])] if isinstance(source, Option) else _field_types(source)


def option_types() -> dict[str, str]:
    """An option has the type of its default, or if that is None, of the field that it sets. R numbers some names."""
    parts = [part for model in built_in_models().values() for part in (model.Settings, model.PredictionSettings)]
    hints = dict(pair for part in (*parts, *_SCORING) for pair in _field_types(part))
    types = {}
    for name, option in OPTIONS.items():
        hint = hints[name] if option.default is None else type(option.default)
        text = str(getattr(hint, "__name__", hint))
        types[name] = "str | int" if text == "str" and "whole number" in option.check.describe else text
    return types | {"attrWeights": "Any"} | {name: _OTHER_TYPES[name] for name in SHORTHANDS}


def _wrapped(start: str, items: Iterable[str], end: str, indent: str) -> str:
    """The items with commas between them, and line breaks only after those."""
    text = start + ",\t".join(items) + end
    lines = textwrap.wrap(text.replace(" ", "\0").replace("\t", " "), 120, subsequent_indent=indent)
    return "\n".join(lines).replace("\0", " ")


def option_keywords() -> str:
    types = option_types()
    predicting = options_of(*(model.PredictionSettings for model in built_in_models().values()))
    scoring = [name for name, option in options_of(*_SCORING).items() if option.field not in FOR_TREES_ONLY]
    forest = options_of(Forest.Settings, Forest.PredictionSettings)

    def declared(name: str, options: Collection[str], function: typing.Any = lambda: None) -> str:
        own = inspect.signature(function).parameters
        fields = [f'"{each}": {types[each]}' for each in types if each in options and each not in own]
        return _wrapped(f'{name} = TypedDict("{name}", {{', fields, "}, total=False)", "    ")

    declarations = [
        declared("ModelOptions", types),
        declared("PredictionOptions", predicting),
        declared("ScoringOptions", scoring, attrEval),
        declared("DiscretizationOptions", scoring, discretize),
        declared("OrdinalOptions", options_of(OrdinalSettings)),
        declared("TuningOptions", forest.keys() - {"minNodeWeightRF"}, imbalance.tune),
    ]
    head = _HEADER.format("The options as typed keywords.") + "from typing import Any, TypedDict"
    return "\n\n".join([head, *declarations]) + "\n"


def result_stub() -> str:
    lines = [
        _HEADER.format("The results, typed by key too.") + "from collections.abc import Hashable",
        "from typing import Any, Literal, overload\n\nimport pandas as pd\nfrom numpy.typing import NDArray\n",
        "class Result(dict[str, Any]):\n    def __getattr__(self, name: str) -> Any: ...",
    ]
    for record in result.Result.__subclasses__():
        if record.__module__ != result.__name__:
            continue
        fields, keys = re.findall(r"^    (\w+): (.+)$", inspect.getsource(record), re.MULTILINE), defaultdict(list)
        for name, hint in fields:
            keys[hint].append(f'"{name.rstrip("_")}"')
        lines.append(f"\nclass {record.__name__}(Result):")
        lines.append("    " + "; ".join(f"{name}: {hint}" for name, hint in fields))
        for key, hint in [*((f"Literal[{', '.join(names)}]", hint) for hint, names in keys.items()), ("str", "Any")]:
            lines.append(f"    @overload\n    def __getitem__(self, key: {key}, /) -> {hint}: ...")
    return "\n".join(lines) + "\n"


def sklearn_stub() -> str:
    """Each class as a subclass of itself that spells out the `__init__` which `parameters.declare` makes."""
    types, classes = option_types(), [getattr(sklearn, name) for name in sklearn.__all__]
    modules = sorted({each.__module__.rpartition(".")[2] for each in classes})
    lines = [_HEADER.format("The estimators with their parameters.") + "from typing import Any\n"]
    lines += [f"from pycorelearn.sklearn import {', '.join(modules)}\n"]
    for each in classes:
        origin = f"{each.__module__.rpartition('.')[2]}.{each.__name__}"
        if not each._parameters:
            lines.append(f"{each.__name__} = {origin}")
            continue
        signature, items = inspect.signature(each).parameters, ["self"]
        searched = inspect.signature(imbalance.tune).parameters if each is sklearn.TunedForestClassifier else ()
        for parameter in each._parameters:
            if signature[parameter.name].kind is inspect.Parameter.KEYWORD_ONLY and "*" not in items:
                items.append("*")
            hint = types.get(parameter.option or "", _PARAMETER_TYPES.get(parameter.name, "Any"))
            hint += " | None" * (parameter.default is None and not hint.endswith(("None", "Any")))
            default = "..." if isinstance(parameter.default, tuple) else repr(parameter.default)
            items.append(f"{parameter.name}: {'Any' if parameter.option in searched else hint} = {default}")
        lines += [f"class {each.__name__}({origin}):", _wrapped("    def __init__(", items, ") -> None: ...", " " * 8)]
    return "\n".join(lines) + "\n"


def typed_sources() -> dict[Path, str]:
    return {
        PACKAGE / "options" / "keywords.py": option_keywords(),
        PACKAGE / "result.pyi": result_stub(),
        PACKAGE / "sklearn" / "__init__.pyi": sklearn_stub(),
    }
