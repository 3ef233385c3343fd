"""What the readers of all formats check: the size of the table, and the library that is to read it."""

import contextlib
import importlib
from collections.abc import Iterator
from types import ModuleType

from pycorelearn.errors import CoreLearnError, CoreLearnWarning, DataError
from pycorelearn.io import disk

MAX_CELLS = 250_000_000


def require_cells(n_cells: int) -> None:
    if n_cells > MAX_CELLS:
        raise DataError(f"The file stands for a table of more than {MAX_CELLS:,} cells, which is over the limit.")


def require_room(unpacked_bytes: int, content: bytes) -> None:
    """For formats that do their own packing, and tell beforehand how much it will come to."""
    if unpacked_bytes > (limit := disk.unpacking_limit(len(content), disk.MAX_FILE_BYTES)):
        raise DataError(f"The file would unpack to {unpacked_bytes:,} bytes, and its limit is {limit:,}.")


def library(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0].replace("_", "-")
        raise DataError(f"Reading this file needs {package}: pip install 'pycorelearn[{extra}]'") from error


@contextlib.contextmanager
def damage_reported(kind: str) -> Iterator[None]:
    """A library fails on a damaged file wherever it happens to, and one written in Rust with no Exception at all."""
    try:
        yield
    except (CoreLearnError, CoreLearnWarning, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        reason = " ".join(str(error).split())[:200] or type(error).__name__
        raise DataError(f"The {kind} is cut short or damaged, or is of another format ({reason}).") from error
