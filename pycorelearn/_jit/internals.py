"""Compiling with Numba's internals: a shorter pipeline, and a cache of our own that loads faster."""

import copy
import functools
import gc
import pickle
import sys
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import caching, codegen, compiler, serialize
from numba.core.runtime import rtsys

from pycorelearn._jit.files import read_entry, write_entry
from pycorelearn._jit.keys import cache_key
from pycorelearn._jit.public import typed_by_signature

# Part of every key in the cache. Raise it with any change in this folder that changes the machine code.
_REVISION = 1

# Whether code for any processor of this family will do, where there is none for this very one.
accepts_portable = True


def kernel(function: Callable[..., Any], **flags: Any) -> Any:
    compiled = numba.njit(no_cfunc_wrapper=True, pipeline_class=_KernelCompiler, **flags)(function)
    compiled._cache = _Cache(function)
    return compiled


def first_class(function: Callable[..., Any], signature: Any, **flags: Any) -> Any:
    compiled = numba.njit(**flags)(function)
    compiled._cache = _Cache(function)
    compiled = typed_by_signature(compiled, signature)
    # Numba looks up the function's two addresses whenever a kernel is given it, which takes longer than a small node.
    result = compiled.get_compile_result(signature)
    result.library.get_pointer_to_function = functools.cache(result.library.get_pointer_to_function)
    compiled.get_compile_result = lambda _: result
    return compiled


class _KernelCompiler(compiler.Compiler):
    """Numba's own pipeline, less two things that only make the first call slower."""

    def __init__(self, typing_context: Any, target: Any, library: Any, *args: Any) -> None:
        super().__init__(typing_context, target, _KernelLibrary(target.codegen(), "kernel"), *args)
        self.state.library.enable_object_caching()

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        # The compiler makes millions of objects that stay, and the collector would look at them again and again.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if was_collecting:
                gc.enable()


class _KernelLibrary(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        """One round of optimisation. Numba's first one serves reference counts, which routines do not keep."""
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _RoutineCompiler(compiler.Compiler):
    """Stops at LLVM's intermediate code, which each kernel links in and optimises as a whole.

    Numba would otherwise optimise and assemble every routine on its own, and again inside each of its callers.
    """

    def __init__(self, typing_context: Any, target: Any, library: Any, *args: Any) -> None:
        super().__init__(typing_context, target, _UnassembledLibrary(target.codegen(), "routine"), *args)


ROUTINE_FLAGS = {"_nrt": False, "no_cfunc_wrapper": True, "pipeline_class": _RoutineCompiler}


class _UnassembledLibrary(codegen.JITCodeLibrary):
    @property
    def codegen(self) -> Any:
        # Without machine code there is no address to store the Python environment at; routines never use it.
        stand_in = copy.copy(self._codegen)
        stand_in.set_env = lambda name, environment: None
        return stand_in

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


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
        return f"{self._function.__name__}.{key}"
