"""`read_table`."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from pycorelearn.io.disk import FilePath
from pycorelearn.io.tables.formats import read_table_file
from pycorelearn.io.tables.hints import USUAL_MISSING, Hints


def read_table(
    path: FilePath,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    na: str | Iterable[str] = USUAL_MISSING,
    text: str | Iterable[str] = (),
    date_format: str | None = None,
    table: str | None = None,
) -> pd.DataFrame:
    """Read a .csv, .tsv, .arff, .rds or .RData file, which may be compressed. Other names are read as CSV.

    The options are needed only where a file is ambiguous, and an error then names the one to set.

    Args:
        sep: The character between cells.
        decimal: The decimal mark, `"."` or `","`.
        encoding: Such as `"cp1250"`, for a file that is not in UTF-8, UTF-16 or Windows-1252.
        header: Whether the first row names the columns. If not, they are V1, V2, ...
        skip: The number of lines above the header.
        na: The cells that mean missing, besides empty ones.
        text: Columns that hold labels, even if these look like numbers or dates.
        date_format: Such as `"%d/%m/%Y"`.
        table: The name of the data frame, if an R file holds several.
    """
    hints = Hints(sep, decimal, encoding, header, skip, _as_tuple(na), _as_tuple(text), date_format, table)
    return read_table_file(path, hints)


def _as_tuple(words: Any) -> tuple[Any, ...]:
    return tuple(words) if isinstance(words, Iterable) and not isinstance(words, str) else (words,)
