"""Where machine code is kept between runs. A file is used only if its checksum holds, since bad code would crash."""

import contextlib
import hashlib
import os
import uuid
from pathlib import Path

import numba
import platformdirs

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_IN_PACKAGE = Path(__file__).parent.parent / "__pycache__" / "kernels"
# The file that marks a folder in which every kernel was compiled ahead of use.
COMPLETE = "complete"


def cache_folders() -> list[Path]:
    """The first that is writable is written."""
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR, "pycorelearn")]
    with contextlib.suppress(RuntimeError):  # for a user without a home; older platformdirs give a relative path
        if (of_user := platformdirs.user_cache_path("pycorelearn")).is_absolute():
            return [_IN_PACKAGE, of_user]
    return [_IN_PACKAGE]


def folders_to_read() -> list[Path]:
    """Containers often set NUMBA_CACHE_DIR to an empty folder, which must not hide what was built into the image."""
    return list(dict.fromkeys([_IN_PACKAGE] * os.path.exists(_IN_PACKAGE / COMPLETE) + cache_folders()))


def writable(folder: Path) -> bool:
    """It is made if it is not there."""
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        return os.access(folder, os.W_OK)
    return False


def checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def read_entry(name: str) -> bytes | None:
    """None if no folder has a sound copy. The entry is then made anew, and replaces a damaged one."""
    for folder in folders_to_read():
        with contextlib.suppress(OSError):
            stored = (folder / name).read_bytes()
            if stored[:_CHECKSUM_BYTES] == checksum(name.encode() + (content := stored[_CHECKSUM_BYTES:])):
                return content
    return None


def write_entry(name: str, content: bytes) -> None:
    """Other processes see the whole entry or none. If no folder is writable, it is not kept."""
    for folder in cache_folders():
        partial = folder / f"{uuid.uuid4().hex}.partial"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(checksum(name.encode() + content) + content)
            os.replace(partial, folder / name)
            return
        except OSError:
            with contextlib.suppress(OSError):
                partial.unlink()
