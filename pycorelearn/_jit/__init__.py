"""How functions are compiled. No module outside this folder sets a compiler flag.

Everything compiles on first use, never at import, and without fast-math: parity rests on the order of operations.
Division follows IEEE 754, as in C, so 0 / 0 is NaN.

- `kernel`: called from Python. It releases the GIL and is cached on disk. It may allocate, but compiles sooner and is
  cheaper to call if it does not.
- `rolled_kernel`: one with many short loops. They are not unrolled, which can double the time to compile it.
- `routine`: called from compiled code. It counts no references, so it can neither make an array nor take one that a
  callee made; either is an error when it compiles. It may return its arguments' arrays, and views of them.
- `inlined`: a routine that is always merged into its caller, with all that it calls; for the innermost loops.
- `allocating`: a routine that may allocate and return arrays. Only kernels and other such routines call it.
- `first_class`: a function that a kernel takes as an argument, such as a split estimator.

A routine called from Python runs as plain Python. `internals` compiles faster, on the versions of Numba that it is
tested with; `public` serves all others, with the same results.
"""

import os
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

from pycorelearn._jit import interrupts

TESTED_NUMBA = ("0.68.",)
USES_INTERNALS = numba.__version__.startswith(TESTED_NUMBA) and not os.environ.get("PYCORELEARN_PUBLIC_NUMBA")

if USES_INTERNALS:
    from pycorelearn._jit import internals as _compiler
else:
    from pycorelearn._jit import public as _compiler  # type: ignore[no-redef]

Function = TypeVar("Function", bound=Callable[..., Any])
Floats = NDArray[np.float64]
Ints = NDArray[Any]  # of any width
Bools = NDArray[np.bool_]

# Numba takes a flag that is not given from the first function to make a call, which may be a plugin's.
_FLAGS: dict[str, Any] = {"error_model": "numpy", "fastmath": False}

# All that have been defined, by their full names.
KERNELS: dict[str, Any] = {}

interrupts.install()


def kernel(function: Function) -> Function:
    if numba.config.DISABLE_JIT:
        return function
    KERNELS[name := f"{function.__module__}.{function.__name__}"] = _compiler.kernel(function, nogil=True, **_FLAGS)
    return KERNELS[name]


def rolled_kernel(function: Function) -> Function:
    function.is_rolled = True  # type: ignore[attr-defined]
    return kernel(function)


def routine(function: Function) -> Function:
    return _compiler.routine(function, **_FLAGS)


def inlined(function: Function) -> Function:
    function.is_inlined = True  # type: ignore[attr-defined]  # for the cache's key
    return _compiler.routine(function, forceinline=True, **_FLAGS)


def allocating(function: Function) -> Function:
    return _compiler.routine(function, _nrt=True, **_FLAGS)


def first_class(function: Function, signature: Any, *, trusted: bool) -> Function:
    """Compile `function` so that kernels see only its signature, and need no new compilation for another like it.

    Code that is not `trusted` gets bounds checks, and stays out of the disk cache.
    """
    if numba.config.DISABLE_JIT:
        return function
    if trusted:
        return _compiler.first_class(function, signature, **_FLAGS)
    return _compiler.typed_by_signature(bounds_checked(function), signature)


def bounds_checked(function: Function) -> Function:
    """Make a third party's function callable from compiled code, with every index checked."""
    return numba.njit(boundscheck=True, **_FLAGS)(getattr(function, "py_func", function))


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """A contiguous read-only view. Kernels compile once per array type, and this is the type of their inputs."""
    view = np.ascontiguousarray(array).view()
    view.setflags(write=False)
    return view
