"""Compiling through Numba's documented interface alone, for the versions that `internals` is not tested with.

Numba's own cache neither notices a change to a callee in another file nor checks what it loads. So it gets a folder for
each state of the package's source, and files in it that do not match their checksums are removed before any is used.
Numba also insists on a folder that it can write to, unless it is given a locator of our own.
"""

import atexit
import contextlib
import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding as llvm
from numba.extending import register_jitable

from pycorelearn._jit.files import COMPLETE, cache_folders, checksum, folders_to_read, writable

# The files that passed the check, with their identities. Numba never changes a file, but replaces it.
_sound: dict[Path, int] = {}


def kernel(function: Callable[..., Any], **flags: Any) -> Any:
    dispatcher = _cached(functools.partial(numba.njit, function, **flags))
    compile_and_save = dispatcher.compile

    def compile_even_unsaved(signature: Any) -> Any:
        try:
            return compile_and_save(signature)
        except OSError:  # a read-only folder or a full disk; the code is in memory by now
            return compile_and_save(signature)

    dispatcher.compile = compile_even_unsaved
    return dispatcher


def routine(function: Callable[..., Any], **flags: Any) -> Any:
    flags.pop("_nrt", None)  # here any routine may allocate
    return register_jitable(**flags)(function)


def first_class(function: Callable[..., Any], signature: Any, **flags: Any) -> Any:
    return _cached(lambda cache: numba.cfunc(signature, cache=cache, **flags)(function))


def typed_by_signature(compiled: Any, signature: Any) -> Any:
    """Like a `cfunc`, it does not give the kernel that takes it a new type; unlike one, it can raise."""
    compiled.compile(signature)
    compiled.__class__ = type("Typed", (type(compiled),), {"_numba_type_": numba.types.FunctionType(signature)})
    return compiled


class Locator:
    """For Numba's setting NUMBA_CACHE_LOCATOR_CLASSES. Neither the package's path nor its files' times matter to it."""

    def __init__(self, function: Any, source: str) -> None:
        self._function, self._py_file = function, source

    @classmethod
    def from_function(cls, function: Any, source: str) -> "Locator":
        return cls(function, source)

    def get_cache_path(self) -> str:
        return os.path.join(str(_checked_folder()), self._function.__module__)

    def ensure_cache_path(self) -> None:
        os.makedirs(self.get_cache_path(), exist_ok=True)

    def get_source_stamp(self) -> int:
        return 0  # the folder's name stands for the source

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)


def _cached(decorate: Callable[..., Any]) -> Any:
    """Numba reads its setting of the locators when a function is decorated."""
    if _checked_folder() is not None:
        users_own, numba.config.CACHE_LOCATOR_CLASSES = numba.config.CACHE_LOCATOR_CLASSES, f"{__name__}.Locator"
        try:
            with contextlib.suppress(OSError):  # a cfunc is compiled and saved at once
                return decorate(cache=True)
        finally:
            numba.config.CACHE_LOCATOR_CLASSES = users_own
    return decorate(cache=False)


@functools.cache
def _checked_folder() -> Path | None:
    """First asked for while the package is imported, so the source on disk is the one in memory."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.parent.rglob("*.py")))
    processor = numba.config.CPU_NAME or f"{llvm.get_host_cpu_name()} {_host_features()}"
    name = checksum(sources + f"{numba.__version__} {numba.config.BOUNDSCHECK} {processor}".encode()).hex()[:24]
    for parent in folders_to_read():
        folder = parent / name
        with contextlib.suppress(OSError):
            if (parent in cache_folders() or folder.is_dir()) and writable(folder):
                for path in _unsound(folder):
                    path.unlink(missing_ok=True)
                atexit.register(write_checksums)
                return folder
            if (parent / COMPLETE).exists() and folder.is_dir() and not _unsound(folder):
                return folder
    return None


def _host_features() -> str:
    with contextlib.suppress(RuntimeError):  # LLVM cannot tell them on every system
        return str(llvm.get_host_cpu_features().flatten())
    return ""


def _unsound(folder: Path) -> list[Path]:
    def is_sound(path: Path) -> bool:
        with contextlib.suppress(FileNotFoundError):
            if _checksum_path(path).read_bytes() == checksum(path.read_bytes()):
                _sound[path] = path.stat().st_ino
        return path in _sound

    return [path for path in folder.rglob("*.nb[ic]") if not is_sound(path)]


def write_checksums() -> None:
    """Of the files that are new since the folder was checked."""
    folder = _checked_folder()
    with contextlib.suppress(OSError):
        for path in list(folder.rglob("*.nb[ic]")) if folder else []:
            if _sound.get(path) != path.stat().st_ino:
                _checksum_path(path).write_bytes(checksum(path.read_bytes()))


def _checksum_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.sha256")
