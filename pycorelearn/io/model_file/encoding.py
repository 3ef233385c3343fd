"""Frozen records as JSON and a list of arrays, and back.

On the way back the annotations alone decide which types are built, so a file can neither name a module nor run code.
"""

import dataclasses
import enum
import functools
import math
import types
import typing
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from pycorelearn.errors import DataError, PluginError

_UNTYPED = (Any, Hashable, object)
_SEQUENCES = (tuple, list, Sequence)


class Encoder:
    """Turns values into what JSON can hold, and collects their arrays."""

    def __init__(self) -> None:
        self.arrays: list[NDArray[Any]] = []
        self._numbers: dict[int, int] = {}

    def encode(self, value: Any) -> Any:
        value = value.item() if isinstance(value, np.generic) and value.dtype.kind in "fiubU" else value
        if isinstance(value, enum.Enum):
            return {"member": value.name}
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": repr(value)}
        if value is None or isinstance(value, str | int | float):
            return value
        if type(value) is np.ndarray and value.dtype.kind in "fiub" and value.itemsize <= 8:
            return {"array": self._number_of(value)}
        if _is_record(type(value)):
            kind: type = type(value)
            fields = {name: self.encode(getattr(value, name)) for name in _fields(kind)}
            return {"record": type(value).__name__, "fields": fields}
        if isinstance(value, tuple | list):
            return [self.encode(item) for item in value]
        if isinstance(value, dict):
            return {"pairs": [[self.encode(key), self.encode(item)] for key, item in value.items()]}
        raise DataError(f"it holds a {type(value).__name__}, where only numbers, text and arrays of numbers can be.")

    def _number_of(self, array: NDArray[Any]) -> int:
        if id(array) not in self._numbers:
            self._numbers[id(array)] = len(self.arrays)
            self.arrays.append(array)
        return self._numbers[id(array)]


class Decoder:
    """Builds the value that an annotation asks for from encoded data, or raises DataError."""

    def __init__(self, arrays: Sequence[NDArray[Any]] = ()) -> None:
        self._arrays = arrays

    def decode(self, data: Any, annotation: Any, place: str) -> Any:
        if isinstance(annotation, type) and not isinstance(data, list | dict):  # most are, and need no taking apart
            return _plain(data, annotation, place)
        origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
        if hasattr(origin, "__value__"):  # made by a `type` statement, as NDArray is from NumPy 2.5 on
            return self.decode(data, origin.__value__[arguments] if arguments else origin.__value__, place)
        if origin in (typing.Union, types.UnionType):
            return self._one_of(data, arguments, place)
        if origin is typing.Literal:
            return data if data in arguments else _refuse(place)
        if isinstance(data, list) and (origin in _SEQUENCES or origin in _UNTYPED):
            items = self._items(data, arguments if origin is tuple else (*arguments[:1], ...), place)
            return list(items) if origin is list else items
        if isinstance(data, dict):
            return self._tagged(data, origin, arguments, place)
        return _plain(data, origin, place)

    def _one_of(self, data: Any, choices: Sequence[Any], place: str) -> Any:
        named = data.get("record") if isinstance(data, dict) else None
        *others, last = sorted(choices, key=lambda choice: getattr(choice, "__name__", "") != named)
        for choice in others:
            try:
                return self.decode(data, choice, place)
            except DataError:
                continue
        return self.decode(data, last, place)

    def _items(self, data: list[Any], arguments: tuple[Any, ...], place: str) -> tuple[Any, ...]:
        if not arguments or arguments[-1] is ...:
            arguments = (arguments[0] if len(arguments) == 2 else Any,) * len(data)
        if len(arguments) != len(data):
            _refuse(place)
        return tuple(self.decode(item, own, place) for item, own in zip(data, arguments, strict=True))

    def _tagged(self, data: dict[str, Any], origin: Any, arguments: tuple[Any, ...], place: str) -> Any:
        match data:
            case {"float": "inf" | "-inf" | "nan" as text}:
                return _plain(float(text), origin, place)
            case {"array": int(number)} if 0 <= number < len(self._arrays) and origin in (np.ndarray, Any):
                return self._arrays[number] if _dtype_fits(self._arrays[number], arguments) else _refuse(place)
            case {"member": str(name)} if isinstance(origin, enum.EnumType) and name in origin.__members__:
                return origin.__members__[name]
            case {"record": str(name), "fields": dict(fields)} if isinstance(origin, type) and origin not in _UNTYPED:
                return self.record(fields, _record_type(origin, name, place), place)
            case {"pairs": list(pairs)} if origin in (dict, Any):
                key_type, item_type = arguments or (Hashable, Any)
                return dict(self._items(pairs, (types.GenericAlias(tuple, (key_type, item_type)), ...), place))
        _refuse(place)

    def record(self, fields: dict[str, Any], record_type: type, place: str) -> Any:
        """A field that the data lack takes its default, so that a later release can add one."""
        annotations = _fields(record_type)
        if unknown := fields.keys() - annotations.keys():
            _refuse(f"{place}.{min(unknown)[:40]}")
        values = {name: self.decode(data, annotations[name], f"{place}.{name}") for name, data in fields.items()}
        try:
            return record_type(**values)
        except (TypeError, ValueError):
            _refuse(place)


def _plain(data: Any, annotation: Any, place: str) -> Any:
    if annotation in _UNTYPED or (type(data) is annotation and annotation is not int):
        return data
    # Kernels take 64 bits. A whole number may stand for a float, and a truth value for either, as in Python.
    fits = isinstance(data, int) and annotation in (int, float) and -(2**63) <= data < 2**63
    return data if fits else _refuse(place)


def _dtype_fits(array: NDArray[Any], arguments: tuple[Any, ...]) -> bool:
    scalar = next(iter(typing.get_args(arguments[1])), Any) if len(arguments) == 2 else Any
    scalar = typing.get_origin(scalar) or scalar
    return not (isinstance(scalar, type) and issubclass(scalar, np.generic)) or np.issubdtype(array.dtype, scalar)


def _is_record(kind: type) -> bool:
    return dataclasses.is_dataclass(kind) or (issubclass(kind, tuple) and hasattr(kind, "_fields"))


@functools.cache
def _fields(record_type: Any) -> dict[str, Any]:
    try:
        hints = typing.get_type_hints(record_type)
    except NameError as error:
        raise PluginError(
            f"The annotations of {record_type.__name__} must be importable for saving: {error}."
        ) from error
    if dataclasses.is_dataclass(record_type):
        return {field.name: hints[field.name] for field in dataclasses.fields(record_type) if field.init}
    return {name: hints.get(name, Any) for name in record_type._fields}


def _record_type(annotated: type, name: str, place: str) -> type:
    """The annotated type or one of its subclasses. The saved name only chooses among those."""
    named = next((kind for kind in _family(annotated) if kind.__name__ == name and _is_record(kind)), annotated)
    return named if _is_record(named) else _refuse(place)


def _family(kind: type) -> Iterator[type]:
    yield kind
    subclasses: list[type] = [] if kind.__module__ == "builtins" else kind.__subclasses__()
    for subclass in subclasses:
        yield from _family(subclass)


def _refuse(place: str) -> NoReturn:
    raise DataError(f"The model is damaged: {place} is not what it should be.")
