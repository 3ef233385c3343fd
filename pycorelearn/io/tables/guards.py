"""What the readers of all formats check: the size of the table, and the library that is to read it."""

import contextlib
import importlib
from types import ModuleType

from pycorelearn.errors import DataError
from pycorelearn.io import disk
from pycorelearn.io.disk import damage_reported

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


def damaged_file_reported(kind: str) -> contextlib.AbstractContextManager[None]:
    return damage_reported(f"The {kind} is cut short or damaged, or is of another format")
