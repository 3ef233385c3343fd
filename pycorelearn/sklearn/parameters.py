"""From the table of options to an estimator's parameters, and from their values back to options."""

import contextlib
import inspect
import re
import textwrap
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import joblib
import numpy as np
from sklearn.utils import check_random_state

from pycorelearn.checks import R_INTEGER_MAX, integer, is_number
from pycorelearn.errors import NotSupportedError, OptionError, suggestion
from pycorelearn.options.table import options_of

_WORD = re.compile(r"[A-Z]{2,}|[A-Z]?[^A-Z]+|[A-Z]")
_NODE_WEIGHTS = ("minNodeWeightRF", "minNodeWeightTree")  # the first that a model has is its min_node_weight
_THREADS = "maxThreads"


@dataclass(frozen=True, eq=False)
class Parameter:
    name: str
    default: Any
    summary: str
    option: str | None = None  # the keyword that it is passed on as, if it is simply passed on

    def is_default(self, value: Any) -> bool:
        alike = type(value) is type(self.default) or (is_number(value) and is_number(self.default))
        return value is self.default or (alike and np.array_equal(value, self.default))


COST_MATRIX = Parameter(
    "cost_matrix",
    None,
    "Costs by true class (rows) and predicted class (columns): an array in the order of classes_, or a DataFrame "
    "labelled by class. They guide the fit where the options weigh costs, and choose the predicted class.",
)
RANDOM_STATE = Parameter("random_state", None, "A whole number is the seed of CoreModel. None follows np.random.seed.")
N_JOBS = Parameter("n_jobs", None, "The most threads: None is 1, and -1 all. Results do not depend on it.")


def snake_case(name: str) -> str:
    return "_".join(_WORD.findall(name)).lower()


def parameters_for(*settings_types: type, without: Collection[str] = ()) -> list[Parameter]:
    """One for each option of these settings, but for those whose fields are in `without`."""
    options = options_of(*settings_types)
    node_weight = next((name for name in _NODE_WEIGHTS if name in options), None)
    return [
        Parameter("min_node_weight" if name == node_weight else snake_case(name), option.default, option.summary, name)
        for name, option in options.items()
        if name != _THREADS and option.field not in without
    ] + [N_JOBS] * (_THREADS in options)


def declare(cls: type, parameters: Sequence[Parameter], n_positional: int = 0) -> None:
    """Give the class an `__init__` with these parameters, which only stores them, as scikit-learn requires."""
    kinds = [inspect.Parameter.POSITIONAL_OR_KEYWORD] * n_positional + [inspect.Parameter.KEYWORD_ONLY] * len(
        parameters
    )
    declared = [inspect.Parameter(p.name, kind, default=p.default) for p, kind in zip(parameters, kinds, strict=False)]
    signature = inspect.Signature([inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD), *declared])

    def __init__(self: Any, *values: Any, **keywords: Any) -> None:
        _refuse_unknown(keywords, parameters, cls.__name__)
        bound = signature.bind(self, *values, **keywords)
        bound.apply_defaults()
        vars(self).update({parameter.name: bound.arguments[parameter.name] for parameter in parameters})

    vars(__init__)["__signature__"], __init__.__qualname__ = signature, f"{cls.__qualname__}.__init__"
    entries = (
        f"{p.name} : default {p.default!r}\n{textwrap.indent(textwrap.fill(p.summary, 112), '    ')}"
        for p in parameters
    )
    opening, *sections = re.split(r"\n\n(?=\w+\n---)", inspect.cleandoc(cls.__doc__ or ""))
    doc = "\n\n".join([opening, "\n".join(["Parameters", "----------", *entries]), *sections])
    for name, value in {"__init__": __init__, "__doc__": doc, "_parameters": tuple(parameters)}.items():
        setattr(cls, name, value)


def _refuse_unknown(keywords: Collection[str], parameters: Sequence[Parameter], owner: str) -> None:
    names = {parameter.name for parameter in parameters}
    meant = {"seed": "random_state", _THREADS: "n_jobs", "n_estimators": "rf_no_trees"}
    meant |= dict.fromkeys(_NODE_WEIGHTS, "min_node_weight")
    for keyword in keywords:
        if keyword not in names:
            ours = meant.get(keyword) or snake_case(keyword)
            hint = f" Did you mean {ours!r}?" if ours in names else suggestion(ours, names)
            raise TypeError(f"{owner} has no parameter {keyword!r}.{hint}")


def options_set_on(estimator: Any) -> dict[str, Any]:
    """The keywords for the parameters that were changed, so that only those can draw a warning, and for the threads."""
    values = {parameter: getattr(estimator, parameter.name) for parameter in estimator._parameters}
    options = {p.option: value for p, value in values.items() if p.option and not p.is_default(value)}
    return options | ({_THREADS: _threads(values[N_JOBS])} if N_JOBS in values else {})


def _threads(n_jobs: Any) -> int:
    if n_jobs is not None and not integer(-R_INTEGER_MAX)("n_jobs", n_jobs):
        raise OptionError("n_jobs must not be 0; -1 means all cores.")
    return joblib.effective_n_jobs(None if n_jobs is None else int(n_jobs))


def seed_from(random_state: Any) -> int:
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int(check_random_state(random_state).randint(R_INTEGER_MAX))
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(R_INTEGER_MAX))
    seed = integer(-R_INTEGER_MAX, 2**32 - 1)("random_state", random_state)
    return seed if seed <= R_INTEGER_MAX else seed - 2**31  # NumPy's seeds have one bit more than R's


@contextlib.contextmanager
def errors_in_snake_case(parameters: Sequence[Parameter]) -> Iterator[None]:
    """An error about an option names the parameter that the user set."""
    try:
        yield
    except NotSupportedError as error:
        error.args = (str(error).replace("take row weights.", "take row weights, such as sample_weight."),)
        raise
    except OptionError as error:
        names = {parameter.option: parameter.name for parameter in parameters if parameter.option}
        error.args = (re.sub(r"(?<!')\b\w+", lambda word: names.get(word[0], word[0]), str(error)),)
        raise
