"""The files of SPSS and Stata, through pyreadstat. Their value labels become categories."""

import datetime
import pickle
import subprocess
import sys
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from pycorelearn.errors import DataError, listing, warn
from pycorelearn.io.tables.csv.numbers import read_number
from pycorelearn.io.tables.guards import damaged_file_reported, library, require_cells, require_room
from pycorelearn.io.tables.hints import Hints

_READ = """
import io, pickle, sys
sys.path, function, content, options = pickle.load(sys.stdin.buffer)
import pyreadstat
try:
    answer = getattr(pyreadstat, function)(io.BytesIO(content), output_format="dict", **options)
except Exception as error:
    answer = str(error)
pickle.dump(answer, sys.stdout.buffer)
"""


def parse_spss(content: bytes, hints: Hints) -> pd.DataFrame:
    library("pyreadstat", "spss")
    with damaged_file_reported("SPSS file"):
        return _labelled(*_table("read_sav", content, hints.encoding), hints)


def parse_stata(content: bytes, hints: Hints) -> pd.DataFrame:
    library("pyreadstat", "stata")
    with damaged_file_reported("Stata file"):
        return _labelled(*_table("read_dta", content, hints.encoding), hints)


def _table(function: str, content: bytes, encoding: str | None) -> tuple[pd.DataFrame, Any]:
    # Only with user_missing does the header tell which codes mean missing. The rows are read without it.
    _, header = _read_apart(function, content, metadataonly=True, user_missing=True, encoding=encoding)
    row_bytes = sum(max(8, width) for width in header.variable_storage_width.values())
    # Some writers do not count their rows. At best, a byte holds 8 and zlib packs that 1,000 to 1.
    n_rows = header.number_rows or len(content) * (8000 if content.startswith(b"$FL3") else 8) // max(row_bytes, 1)
    require_cells(n_rows * header.number_columns)
    require_room(n_rows * row_bytes, content)
    return pd.DataFrame(_read_apart(function, content, encoding=encoding)[0]), header


def _read_apart(function: str, content: bytes, **options: object) -> Any:
    """In a process of its own, since some damaged files crash pyreadstat, which would take the user's work along."""
    request = pickle.dumps((sys.path, function, content, options))
    done = subprocess.run([sys.executable, "-P", "-c", _READ], input=request, capture_output=True)
    answer = "its reader crashed" if done.returncode else pickle.loads(done.stdout)
    if not isinstance(answer, str):
        return answer
    if any(word in answer for word in ("encoding", "decode", "character set")):
        raise DataError(f"The file's text is damaged, or needs the option encoding ({answer}).")
    raise ValueError(answer)


def _labelled(frame: pd.DataFrame, header: Any, hints: Hints) -> pd.DataFrame:
    partly_labelled = []
    missing_codes = [number.value for word in hints.na or () if (number := read_number(word, "."))]
    for name, column in frame.items():
        column = _plain(column)
        frame[name] = column = column.mask(column.isin(missing_codes)) if column.dtype.kind in "if" else column
        labels = _valid_labels(header.variable_value_labels.get(name, {}), header.missing_ranges.get(name, ()), column)
        labels = {code: label for code, label in labels.items() if code not in missing_codes}
        if not labels or _model_knows_codes(name, labels.values(), hints):
            continue
        measure, unlabelled = header.variable_measure.get(name), set(column.dropna().unique()) - labels.keys()
        is_category = (
            measure in ("nominal", "ordinal") or column.dtype.kind == "O" or name in (*hints.text, *hints.labels)
        )
        if is_category or not unlabelled:
            frame[name] = _categories(column, labels, unlabelled, ordered=measure == "ordinal")
        elif column.isin(list(labels)).any():
            partly_labelled.append(name)
    if partly_labelled:
        warn(
            f"Only some values have labels in {listing(partly_labelled)}, so all stay numbers. List codes that mean "
            f"missing in the option na, or name a column of categories in the option text."
        )
    return frame


def _plain(column: pd.Series) -> pd.Series:
    """Dates and times in pandas' types, and empty text as missing, which it is in both programs."""
    if column.dtype.kind != "O":
        return column
    match next(iter(column.dropna()), None):
        case datetime.date():
            return column.astype("datetime64[us]")
        case datetime.time():
            return pd.to_timedelta(column.map(str, na_action="ignore"))
        case str():
            return column.mask(column == "")
    return pd.to_numeric(column)


def _valid_labels(
    labels: Mapping[Any, str], missing: Collection[Mapping[str, Any]], column: pd.Series
) -> dict[Any, str]:
    """Without those of SPSS's user-missing codes, and of Stata's .a to .z, which come as text among numbers."""
    return {
        code: label
        for code, label in labels.items()
        if column.dtype.kind in ("O" if isinstance(code, str) else "if")
        and not any(span["lo"] <= code <= span["hi"] for span in missing)
    }


def _model_knows_codes(name: str, labels: Collection[str], hints: Hints) -> bool:
    """Whether the rows are for a model that was trained on this column's codes, and not on their labels."""
    return name in hints.names and set(labels).isdisjoint(hints.labels.get(name, ()))


def _categories(column: pd.Series, labels: dict[Any, str], unlabelled: set[Any], ordered: bool) -> pd.Categorical:
    """In the order of the codes. A code stands in for a label that is lacking, and tells equal labels apart."""
    codes = sorted(labels.keys() | unlabelled)
    written = [code if isinstance(code, str) else f"{code:.15g}" for code in codes]
    names = [labels.get(code) or text for code, text in zip(codes, written, strict=True)]
    uses = Counter(names)
    names = [name if uses[name] == 1 else f"{name} ({text})" for name, text in zip(names, written, strict=True)]
    return pd.Categorical.from_codes(pd.Index(codes).get_indexer(column), names, ordered=ordered)
