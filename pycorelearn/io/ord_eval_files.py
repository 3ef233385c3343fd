"""The two files of ordEval, in CORElearn's layout: a line for an attribute, and then one for each of its values."""

import csv
import io
import re
from collections.abc import Iterable

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.errors import DataError
from pycorelearn.estimators.ordinal.chance import STATISTICS
from pycorelearn.estimators.ordinal.profiles import ValueProfile
from pycorelearn.io.disk import FilePath, as_text, content_of, opened, replacing
from pycorelearn.io.tables.spreadsheet import csv_cell

_MOST_ROWS = 2**31
_SCORE_HEADINGS = ["AttrValue", "reinfPos", "reinfNeg", "anchor", "noAV"]
_CHANCE_HEADINGS = ["AttributeValue"] + [
    f"{score}Rnd{statistic}"
    for score in _SCORE_HEADINGS[1:4]
    for statistic in ("Median", "Q1", "Q3", "Low", "High", "Mean", "StdDev", "p-value", "Exp")
]


def write_scores(path: FilePath, profiles: list[ValueProfile]) -> None:
    lines = [_SCORE_HEADINGS]
    for each in profiles:
        parts = zip(_labels(each), each.scores, each.counts, strict=True)
        lines += [[label, *map(_number, scores), str(count)] for label, scores, count in parts]
    _write(path, [*lines, []], [10, 10, 10, 10, 5])


def write_chance(path: FilePath, profiles: list[ValueProfile]) -> None:
    lines = [_CHANCE_HEADINGS]
    for each in profiles:
        lines += [[label, *map(_number, chance.flat)] for label, chance in zip(_labels(each), each.chance, strict=True)]
    _write(path, lines, [17] * len(_CHANCE_HEADINGS))


def _labels(profile: ValueProfile) -> list[str]:
    """R's read.table also gives a meaning to apostrophes and #, and strips spaces."""
    cells = [csv_cell(str(label), ",") for label in (profile.name, *profile.values)]
    return ['"' + c.replace('"', '""') + '"' if re.search(r"""^(?!")(\s|.*(['"#]|\s$))""", c) else c for c in cells]


def _number(value: float) -> str:
    return "NA" if np.isnan(value) else f"{value:.4f}"


def _write(path: FilePath, lines: Iterable[list[str]], widths: list[int]) -> None:
    """A quote counts only at the very start of a cell, so a quoted cell is not padded."""
    padded = ([c if c.startswith('"') else c.rjust(w) for c, w in zip(line, widths, strict=False)] for line in lines)
    with replacing(path) as file:
        file.write("".join(", ".join(line) + "\n" for line in padded).encode())


def read_profiles(path: FilePath, chance_path: FilePath | None) -> list[ValueProfile]:
    labels, numbers = _read(path, _SCORE_HEADINGS, "file")
    chance = np.zeros((len(labels), 3 * len(STATISTICS)))
    if chance_path is not None:
        other_labels, chance = _read(chance_path, _CHANCE_HEADINGS, "rndFile")
        if other_labels != labels:
            raise DataError("file and rndFile list different attributes or values, so they are not from one ordEval.")
    counts, profiles, start = np.nan_to_num(numbers[:, 3]).astype(np.int64), [], 0
    while start < len(labels):
        # Nothing marks an attribute's line, but its count is the sum of its values' counts.
        sums = np.cumsum(counts[start + 1 :])
        end = start + 1 + int(np.searchsorted(sums, counts[start], side="right"))
        if end == start + 1 or counts[start + 1 : end].sum() != counts[start]:
            raise DataError(f"In {str(path)!r}, the counts of the values of {labels[start]!r} do not add up.")
        own = chance[start:end].reshape(end - start, 3, -1)
        profiles.append(
            ValueProfile(labels[start], [*labels[start + 1 : end]], counts[start:end], numbers[start:end, :3], own)
        )
        start = end
    return profiles


def _read(path: FilePath, headings: list[str], argument: str) -> tuple[list[str], Floats]:
    with opened(path) as file:
        text = io.StringIO(as_text(content_of(file)), newline="")
        try:
            lines = [line for line in csv.reader(text, skipinitialspace=True) if "".join(line).strip()]
        except csv.Error as error:
            raise DataError(f"It is not the {argument} of ordEval: {error}.") from error
        if len(lines) < 2 or [cell.strip() for cell in lines[0]] != headings:
            raise DataError(f"It is not the {argument} of ordEval, which has the headings {', '.join(headings[:3])}...")
        # CORElearn does not quote the commas in a label.
        size = len(headings) - 1
        labels = [_unguarded(", ".join(line[:-size])) for line in lines[1:]]
        return labels, np.array([_numbers(line, size) for line in lines[1:]])


def _numbers(line: list[str], size: int) -> list[float]:
    try:
        numbers = [np.nan if cell.strip() == "NA" else float(cell) for cell in line[-size:]]
        if len(line) > size and not any(abs(each) > _MOST_ROWS for each in numbers):
            return numbers
    except ValueError:
        pass
    raise DataError(f"The line of {line[0][:40]!r} should have {size} numbers, each a share or a count.")


def _unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from reading a formula."""
    return cell[1:] if cell.startswith("'") and csv_cell(cell[1:], ",").lstrip('"').startswith("'") else cell
