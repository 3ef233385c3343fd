"""The one place that sets compiler flags.

Everything compiles on first use, never at import, and without fast-math: parity rests on the order of operations.
Division follows IEEE 754, as in C, so 0 / 0 is NaN.

- `kernel`: called from Python. It releases the GIL, may allocate, and is cached on disk.
- `routine`: called from compiled code. It cannot allocate or return an array; in return it does no reference counting.
- `inlined`: a routine that is always merged into its caller, for the innermost loops.
- `first_class`: a function that a kernel takes as an argument, such as a split estimator.

A routine called from Python runs as plain Python.
"""

import contextlib
import copy
import functools
import gc
import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import caching, codegen, compiler
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys
from numba.extending import register_jitable
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])
Floats = NDArray[np.float64]
Ints = NDArray[Any]  # of any width
Bools = NDArray[np.bool_]

_FLAGS = {"error_model": "numpy"}
_PACKAGE = "pycorelearn."


def kernel(function: Function) -> Function:
    compiled = numba.njit(nogil=True, no_cfunc_wrapper=True, pipeline_class=_KernelCompiler, **_FLAGS)(function)
    if not numba.config.DISABLE_JIT:
        compiled._cache = _SourceKeyedCache(function)
    return compiled


def routine(function: Function) -> Function:
    return register_jitable(**_ROUTINE_FLAGS)(function)


def inlined(function: Function) -> Function:
    return register_jitable(forceinline=True, **_ROUTINE_FLAGS)(function)


def first_class(function: Function, signature: Any, *, trusted: bool) -> Function:
    """Compile `function` so that kernels see only its signature, and need no new compilation for another like it.

    Code that is not `trusted` gets bounds checks, and stays out of the disk cache.
    """
    if numba.config.DISABLE_JIT:
        return function
    options = {"nopython": True, **_FLAGS} | ({} if trusted else {"boundscheck": True})
    compiled = _FirstClassFunction(function, targetoptions=options)
    if trusted:
        compiled._cache = _SourceKeyedCache(function)
    compiled.compile(signature)
    compiled.function_type = numba.types.FunctionType(signature)
    return compiled


def bounds_checked(function: Function) -> Function:
    """Make a third party's function callable from compiled code, with every index checked."""
    return numba.njit(boundscheck=True, **_FLAGS)(getattr(function, "py_func", function))


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """A contiguous read-only view. Kernels compile once per array type, and this is the type of their inputs."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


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


_ROUTINE_FLAGS = {"_nrt": False, "no_cfunc_wrapper": True, "pipeline_class": _RoutineCompiler, **_FLAGS}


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


class _FirstClassFunction(CPUDispatcher):
    # Numba gives each compiled function a type of its own, so a kernel that takes one would miss the disk cache.
    function_type: Any = None

    @property
    def _numba_type_(self) -> Any:
        return self.function_type or super()._numba_type_


class _QuickCache(caching.FunctionCache):
    """Numba would import its whole compiler first, which takes half a second. Finished code needs only the runtime."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


class _SourceKeyedCache(caching.NullCache):
    """Numba's disk cache, keyed also on the source of all that a kernel can call, and optional if nothing is writable.

    Numba's own key misses a change to a callee in another file, even across an upgrade.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @functools.cached_property
    def _disk(self) -> Any:
        try:
            cache = _QuickCache(self._function)
        except RuntimeError:
            return caching.NullCache()
        name = f"{cache._impl.filename_base}.{_fingerprint(self._function.__module__)}"
        cache._cache_file = caching.IndexDataCacheFile(cache.cache_path, name, source_stamp=None)
        return cache

    def load_overload(self, signature: Any, context: Any) -> Any:
        compiled = self._disk.load_overload(signature, context)
        if compiled is None:
            _announce_compilation()
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):
            self._disk.save_overload(signature, compiled)


@functools.cache
def _announce_compilation() -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        print("pycorelearn: compiling for this machine; later runs start at once.", file=sys.stderr)


@functools.cache
def _fingerprint(module_name: str) -> str:
    """A hash of the module and of the package's modules that it draws on, directly or not."""
    digest = hashlib.sha256(f"{numba.config.BOUNDSCHECK}".encode())
    pending, seen = [module_name], set()
    while pending:
        name = pending.pop()
        if name in seen:
            continue
        seen.add(name)
        module = sys.modules[name]
        digest.update(Path(str(module.__file__)).read_bytes())
        for _, value in sorted(vars(module).items()):
            home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
            if isinstance(value, int | float):  # an imported constant does not say where it is from
                digest.update(repr(value).encode())
            elif isinstance(home, str) and home.startswith(_PACKAGE):
                pending.append(home)
    return digest.hexdigest()[:16]
