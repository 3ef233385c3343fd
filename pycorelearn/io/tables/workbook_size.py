"""How much a zipped workbook (.xlsx or .ods) will take, told without building its sheets."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO

from pycorelearn.errors import DataError, warn
from pycorelearn.io.tables.guards import require_room

_CELL_BYTES = 32  # for every cell between a sheet's corners, filled or not
_CHUNK = 2**22
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*+(?<!/)>(?!</)')
_UNCALCULATED = re.compile(rb'<c (?![^<>]*t="str")[^<>]*+><f[^<>]*+>[^<]*+</f>(?:<v></v>|<v ?/>)?</c>')
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(\s[^<>]*+|/)?>")
_REPEATS = re.compile(rb'-repeated="(\d{1,18})"')


def check_zipped_workbook(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        if not any(each.filename.lower() in ("xl/workbook.xml", "content.xml") for each in members):
            raise DataError("This is a zip archive, but not an .xlsx or .ods workbook. Unpack it, or save it as one.")
        require_room(sum(each.file_size for each in members), content)
        for member in members:
            # zipfile stops at the declared size and then checks the sum, so a false size is found here too.
            with archive.open(member) as part:
                count = _ods_cells if member.filename.lower() == "content.xml" else _xlsx_cells
                require_room(_CELL_BYTES * count(_pieces(part)), content)


def _pieces(part: IO[bytes]) -> Iterator[bytes]:
    """XML in pieces that end between tags."""
    rest = b""
    while chunk := part.read(_CHUNK):
        piece, bracket, tail = (rest + chunk).rpartition(b"<")
        rest = (bracket + tail)[:_CHUNK]
        yield piece
    yield rest


def _xlsx_cells(pieces: Iterator[bytes]) -> int:
    n_rows, last_column, uncalculated = 0, b"", False
    for piece in pieces:
        if found := _FILLED_CELL.findall(piece):
            letters, rows = map(set, zip(*found, strict=True))
            n_rows = max(n_rows, *map(int, rows))
            last_column = max(last_column, *letters, key=lambda name: (len(name), name))
            uncalculated = uncalculated or (b"</f>" in piece and bool(_UNCALCULATED.search(piece)))
    if uncalculated:
        warn("Some formulas have no stored result, and count as missing. Open the workbook and save it again.")
    return n_rows * sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(last_column)))


def _ods_cells(pieces: Iterator[bytes]) -> int:
    """Of all sheets together, since they are read together. A row or a cell may stand for many like it."""
    total = n_rows = n_columns = row = column = 0
    for piece in pieces:
        for tag, attributes in _ODS_TAG.findall(piece):
            repeats = int(found[1]) if (found := _REPEATS.search(attributes)) else 1
            if not tag:
                total, n_rows, n_columns, row = total + n_rows * n_columns, 0, 0, 0
            elif tag == b"-row":
                row, column = row + repeats, 0
            else:
                column += repeats
                if b"value" in attributes:
                    n_rows, n_columns = row, max(n_columns, column)
    return total + n_rows * n_columns
