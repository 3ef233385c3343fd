"""Compiling with Numba's internals: the shorter `pipeline`, and a cache of our own that loads faster."""

import functools
import pickle
import sys
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import caching, compiler, serialize, targetconfig
from numba.core.runtime import rtsys
from numba.core.typing import templates

from pycorelearn._jit.files import read_entry, write_entry
from pycorelearn._jit.keys import cache_key
from pycorelearn._jit.pipeline import LENDERS, KernelCompiler, RoutineCompiler
from pycorelearn._jit.public import typed_by_signature

# Part of every key in the cache. Raise it with any change in this folder that changes the machine code.
_REVISION = 4

# Whether code for any processor of this family will do, where there is none for this very one.
accepts_portable = True


def kernel(function: Callable[..., Any], **flags: Any) -> Any:
    flags |= {"_nrt": True, "forceinline": False}  # or it would take these from a routine that is the first to call it
    compiled = numba.njit(no_cfunc_wrapper=True, pipeline_class=KernelCompiler, **flags)(function)
    compiled._cache = _Cache(function)
    return compiled


def routine(function: Callable[..., Any], forceinline: bool = False, **flags: Any) -> Any:
    """As `register_jitable`, which would compile it anew for callers that differ in any flag."""
    flags |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "pipeline_class": RoutineCompiler}
    if not flags.setdefault("_nrt", False):
        LENDERS.add(function)
    dispatchers: dict[bool, Any] = {}

    def dispatcher_for(_: Any, argument_types: Any, keywords: Any) -> tuple[Any, Any]:
        is_inlined = forceinline or targetconfig.ConfigStack().top().forceinline  # as all that an inlined one calls
        if is_inlined not in dispatchers:
            dispatchers[is_inlined] = numba.njit(forceinline=is_inlined, **flags)(function)
        return dispatchers[is_inlined], argument_types

    template = templates.make_overload_template(function, lambda *_, **__: function, flags, False, "never")
    template._get_impl = dispatcher_for
    templates.infer_global(function, numba.types.Function(template))
    return function


def first_class(function: Callable[..., Any], signature: Any, **flags: Any) -> Any:
    compiled = numba.njit(pipeline_class=KernelCompiler, **flags)(function)
    compiled._cache = _Cache(function)
    compiled = typed_by_signature(compiled, signature)
    # Numba looks up the function's two addresses whenever a kernel is given it, which takes longer than a small node.
    result = compiled.get_compile_result(signature)
    result.library.get_pointer_to_function = functools.cache(result.library.get_pointer_to_function)
    compiled.get_compile_result = lambda _: result
    return compiled


class _Cache(caching.NullCache):
    """A file for each kernel and signature. Numba's own cache misses a change to a callee, and trusts its files."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        processor = context.codegen().magic_tuple()  # the family, the name and the features
        stored = read_entry(self._name(signature, processor))
        if stored is None and accepts_portable:
            stored = read_entry(self._name(signature, (processor[0], "generic", "")))
        if stored is None:
            return None
        # Numba would import its whole compiler first, which takes half a second. Finished code needs only the runtime.
        rtsys.initialize(context)
        return compiler.CompileResult._rebuild(context, *pickle.loads(stored))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # addresses that hold in this process only
            write_entry(self._name(signature, compiled.codegen.magic_tuple()), serialize.dumps(compiled._reduce()))

    def _name(self, signature: Any, processor: tuple[str, ...]) -> str:
        versions = _REVISION, sys.implementation.cache_tag, numba.__version__, np.__version__
        platform = versions, processor, numba.config.BOUNDSCHECK
        key = cache_key(self._function, getattr(signature, "args", signature), platform)
        return f"{self._function.__name__}.{key}" + ".rolled" * hasattr(self._function, "is_rolled")
