"""Any table file as a DataFrame, by the ending of its name."""

from pathlib import Path

import pandas as pd

from pycorelearn.errors import DataError, warn
from pycorelearn.io.disk import FilePath, as_path, as_text, content_of, reading
from pycorelearn.io.r.objects import parse_r_table
from pycorelearn.io.tables.arff.reader import parse_arff
from pycorelearn.io.tables.csv.delimited import parse_delimited
from pycorelearn.io.tables.hints import Hints

_PACKED = (".gz", ".bz2", ".xz")
_R_FILES = (".rds", ".rdata", ".rda")
_FOREIGN = {b"PK\3\4": "a workbook or a zip archive", b"\xd0\xcf\x11\xe0": "a workbook", b"PAR1": "a Parquet file"}


def read_table_file(path: FilePath, hints: Hints) -> pd.DataFrame:
    with reading(path) as file:
        content, ending = content_of(file), _ending(as_path(path))
        if ending in _R_FILES:
            _warn_idle(hints.given() - {"table", "encoding"}, "an R file")
            return parse_r_table(content, hints.table, hints.encoding)
        if foreign := next((what for start, what in _FOREIGN.items() if content.startswith(start)), None):
            raise DataError(f"This is {foreign}. Save the table as CSV, or read it with pandas.")
        text = as_text(content, hints.encoding)
        if ending == ".arff":
            _warn_idle(hints.given() - {"encoding"}, "an ARFF file")
            return parse_arff(text)
        _warn_idle(hints.given() & {"table"}, "a CSV file")
        return parse_delimited(text, hints)


def _ending(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() in _PACKED else path).suffix.lower()


def _warn_idle(names: set[str], subject: str) -> None:
    if names:
        warn(f"{', '.join(sorted(names))} {'have' if len(names) > 1 else 'has'} no effect on {subject}.")
