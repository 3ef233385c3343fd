"""Four registries: split estimators, smoothers, samplers and models.

An entry comes from a decorator, such as `@plugins.estimator("Name")`, or from an entry point of an installed
distribution, in the group `pycorelearn.estimators`, `.smoothers`, `.samplers` or `.models`. An entry point is loaded
only when its name is used, so a broken plugin breaks nothing else.
"""

from collections.abc import Callable
from importlib import metadata
from typing import Any, TypeVar

from pycorelearn.errors import OptionError, PluginError, listing, suggestion

__all__ = ["estimator", "model", "sampler", "smoother"]

Entry = TypeVar("Entry")


def is_built_in(entry: object) -> bool:
    return str(getattr(entry, "__module__", "")).startswith("pycorelearn.")


class Registry:
    """Named entries of one kind."""

    def __init__(self, kind: str, group: str) -> None:
        self.kind = kind
        self.group = group
        self._entries: dict[str, Any] = {}

    def register(self, name: str) -> Callable[[Entry], Entry]:
        """Make a decorator that registers a plugin. docs/plugins.md says what each kind must do.

        An estimator is `f(counts)`, a smoother `f(counts, priors, value)`, a sampler `f(X, y, rng)`, and a model a
        subclass of `extending.Model`.

        Parameters
        ----------
        name : str
            The name by which options choose it. It may replace a plugin, but never a built-in.

        Returns
        -------
        callable
            The decorator, which returns its subject unchanged.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> @cl.plugins.smoother("halfway")
        ... def halfway(counts, priors, value):
        ...     return (counts / counts.sum(axis=1, keepdims=True) + priors) / 2
        >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=5, smoothingType="halfway")
        """
        if not isinstance(name, str) or not name:
            raise PluginError(f"Give the {self.kind} a name in the decorator, as in @plugins.{self.kind}('Name').")

        def enter(entry: Entry) -> Entry:
            if not callable(entry):
                raise PluginError(f"The {self.kind} {name!r} is not a function or a class: {entry!r}.")
            if is_built_in(self._entries.get(name)):
                raise PluginError(f"{name!r} is a built-in {self.kind}; choose another name.")
            self._entries[name] = entry
            return entry

        return enter

    def names(self) -> list[str]:
        """The registered names, then those that installed distributions offer."""
        return list(dict.fromkeys([*self._entries, *metadata.entry_points(group=self.group).names]))

    def __contains__(self, name: object) -> bool:
        return name in self._entries or name in self.names()

    def get(self, name: str) -> Any:
        if name not in self._entries:
            self._load(name)
        return self._entries[name]

    def _load(self, name: str) -> None:
        offered = metadata.entry_points(group=self.group, name=name)
        if not offered:
            hint = suggestion(name, self.names()) or f" Choose from {listing(self.names(), most=12)}."
            raise OptionError(f"There is no {self.kind} {name!r}.{hint}")
        entry_point = offered[name]
        try:
            entry = entry_point.load()
        except Exception as error:
            raise PluginError(f"The {self.kind} {name!r} ({entry_point.value}) failed to load: {error!r}") from error
        self.register(name)(entry)


estimators = Registry("estimator", "pycorelearn.estimators")
smoothers = Registry("smoother", "pycorelearn.smoothers")
samplers = Registry("sampler", "pycorelearn.samplers")
models = Registry("model", "pycorelearn.models")

estimator = estimators.register
smoother = smoothers.register
sampler = samplers.register
model = models.register
