"""`read_table`."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from pycorelearn.api.core_model import CoreModel
from pycorelearn.io.disk import FilePath
from pycorelearn.io.tables.conform import read_conforming
from pycorelearn.io.tables.hints import Hints


def read_table(
    path: FilePath,
    *,
    like: str | CoreModel | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    na: str | Iterable[str] | None = None,
    text: str | Iterable[str] = (),
    date_format: str | None = None,
    table: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, Excel, Parquet, Feather, R, ARFF, KEEL, SPSS or Stata file, which may be compressed.

    The options are needed only where a file is ambiguous, and an error then names the one to set.

    Args:
        like: A fitted model, to read the file as its training file was read. Or `"R"` for the table of
            `read.csv(stringsAsFactors = TRUE)`, or `"Weka"` for that of its CSVLoader.
        sep: The character between cells.
        decimal: The decimal mark, `"."` or `","`.
        encoding: Such as `"cp1250"`, for a file that is not in UTF-8, UTF-16 or Windows-1252.
        header: Whether the first row names the columns. If not, they are V1, V2, ...
        skip: The number of lines above the header.
        na: The cells that mean missing, besides empty ones. The usual ones are `NA` and `?`.
        text: Columns that hold labels, even if these look like numbers or dates.
        date_format: Such as `"%d/%m/%Y"`.
        table: The name of the sheet or the data frame, if a workbook or an R file holds several.
    """
    model = like if isinstance(like, CoreModel) else None
    program: Any = like if model is None else None
    missing = None if na is None else _as_tuple(na)
    hints = Hints(sep, decimal, encoding, header, skip, missing, _as_tuple(text), date_format, table, program)
    return read_conforming(path, hints if model is None else hints.for_model(model.schema))


def _as_tuple(words: Any) -> tuple[Any, ...]:
    return tuple(words) if isinstance(words, Iterable) and not isinstance(words, str) else (words,)
