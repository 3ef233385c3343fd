"""Where machine code is kept between runs. A file is used only if its checksum holds, since bad code would crash."""

import contextlib
import hashlib
import os
import uuid
from pathlib import Path

import numba
import platformdirs

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def cache_folders() -> list[Path]:
    """All are read, and the first that is writable is written."""
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR, "pycorelearn")]
    return [Path(__file__).parent.parent / "__pycache__" / "kernels", platformdirs.user_cache_path("pycorelearn")]


def checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def read_entry(name: str) -> bytes | None:
    """None if no folder has a sound copy. The entry is then made anew, and replaces a damaged one."""
    for folder in cache_folders():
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
