"""The name of a kernel's machine code in the cache: a hash of all that the code was made from.

It is taken from the functions in memory, never from their files, which may have changed since they were imported.
"""

import hashlib
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_PACKAGE = "pycorelearn."


def cache_key(function: Callable[..., Any], argument_types: Any, platform: object) -> str:
    """`argument_types` are Numba's types, and `platform` is whatever else shapes the code."""
    facts = [repr(platform), *_type_facts(argument_types), *_value_facts(function, set())]
    return hashlib.sha256("\0".join(facts).encode()).hexdigest()[:24]


def _type_facts(numba_types: Any) -> Iterator[str]:
    """Numba's name of a named tuple leaves out the order of its fields."""
    for each in numba_types:
        yield str(each)
        if hasattr(each, "instance_class"):
            yield from _value_facts(each.instance_class, set())
        yield from _type_facts(each.signature.args if hasattr(each, "signature") else getattr(each, "types", ()))


def _value_facts(value: Any, seen: set[object]) -> Iterator[str]:
    value = getattr(value, "py_func", value)
    if isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {value.tobytes().hex()}"
    elif isinstance(value, tuple):
        yield f"{getattr(value, '_fields', '')} {len(value)}"
        for item in value:
            yield from _value_facts(item, seen)
    elif isinstance(value, frozenset):
        yield repr(sorted(map(repr, value)))
    elif callable(value) or isinstance(value, ModuleType):
        yield f"{getattr(value, '__module__', '')} {getattr(value, '__name__', '')}"
        yield f"{getattr(value, '_fields', '')} {getattr(value, '_field_defaults', '')}"
        yield str(getattr(value, "__members__", ""))  # of an enum
        if isinstance(value, FunctionType) and value.__module__.startswith(_PACKAGE) and value not in seen:
            seen.add(value)
            closed_over = tuple(cell.cell_contents for cell in value.__closure__ or ())
            yield from _value_facts((value.__defaults__, closed_over, hasattr(value, "is_inlined")), seen)
            yield from _code_facts(value.__code__, value, seen)
    else:
        yield repr(value)


def _code_facts(code: CodeType, function: FunctionType, seen: set[object]) -> Iterator[str]:
    yield f"{code.co_code.hex()} {code.co_exceptiontable.hex()} {code.co_names} {code.co_varnames}"
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_facts(constant, function, seen)
        elif constant is not function.__doc__:
            yield from _value_facts(constant, seen)
    # A name stands for a global, or for an attribute of one of our modules that the function names too.
    named = [function.__globals__[name] for name in code.co_names if name in function.__globals__]
    modules = [vars(each) for each in named if isinstance(each, ModuleType) and each.__name__.startswith(_PACKAGE)]
    for value in [*named, *(module[name] for module in modules for name in code.co_names if name in module)]:
        yield from _value_facts(value, seen)
