"""Any table file as a DataFrame. Its first bytes tell the format, or else the ending of its name."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from pycorelearn.errors import DataError, OptionError
from pycorelearn.io.disk import FilePath, as_path, as_text, content_of, opened
from pycorelearn.io.tables.arff.reader import parse_arff
from pycorelearn.io.tables.arrow import parse_feather, parse_parquet
from pycorelearn.io.tables.csv.dates import by_format
from pycorelearn.io.tables.csv.delimited import parse_delimited
from pycorelearn.io.tables.csv.numbers import read_number
from pycorelearn.io.tables.hints import Hints
from pycorelearn.io.tables.keel import parse_keel
from pycorelearn.io.tables.r_frames import parse_r_table
from pycorelearn.io.tables.spss_stata import parse_spss, parse_stata
from pycorelearn.io.tables.workbook import parse_workbook
from pycorelearn.options.resolve import warn_idle


class Format(NamedTuple):
    subject: str
    endings: str
    options: str  # those of `read_table` that it takes, besides na, text and like=model
    parse: Callable[[bytes, Hints], pd.DataFrame]
    start: bytes = b"(?!)"  # a pattern for its first bytes, which no text has


def _parse_text(content: bytes, hints: Hints) -> pd.DataFrame:
    text = as_text(content, hints.encoding)
    if _DECLARATIONS.match(text):
        warn_idle(sorted(_idle_options("encoding", hints) & {*_TEXT.options.split()}), "a KEEL file")
        return parse_keel(text)
    if _MARKUP.match(text):
        raise DataError("This is a web page or XML, whatever its name. Open it in a spreadsheet and save it as .xlsx.")
    return parse_delimited(text, hints)


_LAYOUT = "decimal header skip date_format"
_TEXT = Format("a CSV file", ".csv .tsv .dat", f"sep encoding like=R like=Weka {_LAYOUT}", _parse_text)
_WORKBOOK = Format(
    "a workbook", ".xlsx .xlsm .xls .ods", f"table {_LAYOUT}", parse_workbook, rb"PK\x03\x04|\xd0\xcf\x11\xe0"
)
_FORMATS = (
    _TEXT,
    _WORKBOOK,
    Format(
        "an ARFF file",
        ".arff",
        "encoding like=Weka",
        lambda content, hints: parse_arff(as_text(content, hints.encoding)),
    ),
    Format(
        "an R file",
        ".rds .rdata .rda",
        "table encoding like=R",
        lambda content, hints: parse_r_table(content, hints.table, hints.encoding),
        rb"(RDX[23]\n)?X\n\0\0\0[\x02\x03]",
    ),
    Format("a Parquet file", ".parquet .pq", "", lambda content, _: parse_parquet(content), rb"PAR1\x15"),
    Format("a Feather file", ".feather .arrow", "", lambda content, _: parse_feather(content), rb"ARROW1\0|FEA1\0"),
    Format("an SPSS file", ".sav .zsav", "encoding", parse_spss, rb"\$FL[23]@\(#\)"),
    Format("a Stata file", ".dta", "encoding", parse_stata, rb"<stata_dta>"),
)
_BY_ENDING = {ending: each for each in _FORMATS for ending in each.endings.split()}
_PACKED = (".gz", ".bz2", ".xz")
_DECLARATIONS = re.compile(r"(?:\s|%.*+)*+(?:@relation\b.*+(?:\s|%.*+)*+)?@attribute\s", re.IGNORECASE)
_MARKUP = re.compile(r"\s*+<(?:\?xml|!doctype html|html|table)[\s>]", re.IGNORECASE)


def read_table_file(path: FilePath, hints: Hints) -> pd.DataFrame:
    with opened(path) as file:
        content = content_of(file)
        found = _format_of(content, _ending(as_path(path)))
        idle, frame = _idle_options(found.options, hints), found.parse(content, hints)
        if not idle.isdisjoint(("decimal", "date_format")):
            _refuse_unconverted(frame, hints, found.subject)
        warn_idle(sorted(idle), found.subject)
        return frame


def table_name(path: Path) -> str | None:
    """The file's name without its endings, if these are those of a table."""
    return _unpacked_name(path).stem if _ending(path) in _BY_ENDING else None


def _format_of(content: bytes, ending: str) -> Format:
    if shown := next((each for each in _FORMATS if re.match(each.start, content)), None):
        return shown
    named = _BY_ENDING.get(ending, _TEXT)
    return _TEXT if ending == ".xls" else named  # many programs export text under that name


def _unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in _PACKED else path


def _ending(path: Path) -> str:
    return _unpacked_name(path).suffix.lower()


def _idle_options(taken: str, hints: Hints) -> set[str]:
    # In any format, a column of text is converted if a model knows it as numbers or dates.
    return hints.given() - {*taken.split(), *(("decimal", "date_format") if hints.names else ())}


def _refuse_unconverted(frame: pd.DataFrame, hints: Hints, subject: str) -> None:
    """Text that the caller has described as dates or numbers must not pass as labels."""
    for name, column in frame.items():
        if name in hints.text or pd.api.types.infer_dtype(column) != "string" or not column.count():
            continue
        cells = column.dropna().unique()[:1000].tolist()
        are_dates = hints.date_format and by_format(cells, hints.date_format).notna().all()
        if are_dates or (hints.decimal == "," and "," in "".join(cells) and all(read_number(c, ",") for c in cells)):
            raise OptionError(
                f"{'date_format' if are_dates else 'decimal'} does not apply to {subject}, so the column {name!r} "
                f"would stay text. Leave the option out and convert the column, or name it in the option text."
            )
