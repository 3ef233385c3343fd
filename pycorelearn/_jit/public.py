"""Compiling through Numba's documented interface alone, for the versions that `internals` is not tested with.

Numba's own cache neither notices a change to a callee in another file nor checks what it loads. So it gets a folder for
each state of the package's source, and files in it that do not match their checksums are removed before any is used.
"""

import atexit
import contextlib
import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

from pycorelearn._jit.files import cache_folders, checksum

ROUTINE_FLAGS: dict[str, Any] = {}


def kernel(function: Callable[..., Any], **flags: Any) -> Any:
    return _cached(functools.partial(numba.njit, function, **flags))


def first_class(function: Callable[..., Any], signature: Any, **flags: Any) -> Any:
    return _cached(lambda cache: numba.cfunc(signature, cache=cache, **flags)(function))


def typed_by_signature(compiled: Any, signature: Any) -> Any:
    """Like a `cfunc`, it does not give the kernel that takes it a new type; unlike one, it can raise."""
    compiled.compile(signature)
    compiled.__class__ = type("Typed", (type(compiled),), {"_numba_type_": numba.types.FunctionType(signature)})
    return compiled


def _cached(decorate: Callable[..., Any]) -> Any:
    """Numba reads its setting of the folder when a function is decorated."""
    if (folder := _checked_folder()) is None:
        return decorate(cache=False)
    users_own, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return decorate(cache=True)
    finally:
        numba.config.CACHE_DIR = users_own


@functools.cache
def _checked_folder() -> Path | None:
    """First asked for while the package is imported, so the source on disk is the one in memory."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.parent.rglob("*.py")))
    name = checksum(sources + f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode()).hex()[:24]
    for folder in (parent / name for parent in cache_folders()):
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                sound = _remove_unsound(folder)
                atexit.register(_write_checksums, folder, sound)
                return folder
    return None


def _remove_unsound(folder: Path) -> dict[Path, int]:
    """The files that stay, with their identities. Numba never changes a file, but replaces it."""
    sound = {}
    for path in list(folder.rglob("*.nb[ic]")):
        try:
            if _checksum_path(path).read_bytes() == checksum(path.read_bytes()):
                sound[path] = path.stat().st_ino
                continue
        except FileNotFoundError:
            pass
        path.unlink(missing_ok=True)
    return sound


def _write_checksums(folder: Path, already_sound: dict[Path, int]) -> None:
    with contextlib.suppress(OSError):
        for path in list(folder.rglob("*.nb[ic]")):
            if already_sound.get(path) != path.stat().st_ino:
                _checksum_path(path).write_bytes(checksum(path.read_bytes()))


def _checksum_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.sha256")
