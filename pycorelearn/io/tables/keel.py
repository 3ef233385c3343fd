"""KEEL's .dat format. It looks like ARFF, but commas alone separate values, and its header is looser."""

import re
from collections.abc import Iterator

import pandas as pd

from pycorelearn.errors import DataError, listing, warn
from pycorelearn.io.tables.arff.columns import ArffColumn, Labels, Numbers
from pycorelearn.io.tables.arff.reader import Line, table_of
from pycorelearn.io.tables.arff.tokens import MalformedError, Token, malformed, shown

_KEYWORD = re.compile(r"@([a-z]+)\s*(.*)", re.IGNORECASE)
_NOMINAL = re.compile(r"([^{]+)\{(.*)\}")
_NUMERIC = re.compile(r"(.+?)\s(?:real|integer|numeric)\s*(?:\[.*\])?", re.IGNORECASE)
_VALUE = re.compile(r"""(?:^|,)\s*+('[^']*+'\s*+(?=,|$)|"[^"]*+"\s*+(?=,|$)|[^,]*+)""")
# KEEL's files for semi-supervised learning write a missing class as "unlabeled".
_MISSING = frozenset(["?", "<null>", "", "unlabeled"])


def parse_keel(text: str) -> pd.DataFrame:
    """Nominal attributes become categoricals with all their declared values, in the declared order."""
    stripped = enumerate(map(str.strip, text.split("\n")), start=1)
    lines = ((number, line) for number, line in stripped if line and not line.startswith(("%", "#@")))
    try:
        labels = _read_header(lines)
        columns: dict[str, ArffColumn] = {name: Labels(each) if each else Numbers() for name, each in labels.items()}
        return table_of(columns, _rows(lines, [_MISSING.difference(each) for each in labels.values()]))
    except MalformedError as error:
        raise DataError(str(error).replace("ARFF", "KEEL", 1)) from error


def _read_header(lines: Iterator[tuple[int, str]]) -> dict[str, list[str]]:
    """The declared values of each attribute; none if it is numeric."""
    labels: dict[str, list[str]] = {}
    roles: dict[str, list[str]] = {}
    number = 1
    for number, line in lines:
        found = _KEYWORD.fullmatch(line)
        keyword, rest = (found[1].lower(), found[2]) if found else ("", "")
        if keyword == "data" and labels and not rest:
            _warn_about_unlisted(list(labels), roles)
            return labels
        if keyword == "attribute":
            name, declared = _attribute(rest, number)
            if labels.setdefault(name, declared) is not declared:
                raise malformed(number, f"the attribute {shown(name)} is declared twice")
        elif keyword in ("input", "inputs", "output", "outputs"):
            roles.setdefault(keyword.removesuffix("s"), []).extend(_values(rest))
        elif keyword != "relation":
            raise malformed(number, f"expected @attribute, @inputs, @outputs or @data, not {shown(line)}")
    raise malformed(number, "the file ends before @data")


def _attribute(text: str, line: int) -> tuple[str, list[str]]:
    if found := _NOMINAL.fullmatch(text):
        return _unquoted(found[1]), list(dict.fromkeys(filter(None, _values(found[2]))))
    if found := _NUMERIC.fullmatch(text):
        return _unquoted(found[1]), []
    raise malformed(line, f"{shown(text)} is not a name followed by real, integer or a list of values in braces")


def _warn_about_unlisted(names: list[str], roles: dict[str, list[str]]) -> None:
    if len(roles) == 2:
        listed = {name.casefold() for each in roles.values() for name in each}
        if len(listed) < len(names) and (others := [name for name in names if name.casefold() not in listed]):
            warn(f"Neither @inputs nor @outputs lists {listing(others)}. The table has every attribute, these too.")


def _rows(lines: Iterator[tuple[int, str]], missing: list[frozenset[str]]) -> Iterator[Line]:
    for number, line in lines:
        values = _values(line)
        if len(values) == 1 < len(missing):
            values = line.split()
        if len(values) > len(missing) and not values[-1]:
            values.pop()
        if len(values) != len(missing):
            raise malformed(number, f"expected {len(missing):,} values, but found {len(values):,}")
        tokens: list[Token] = [None if v.lower() in gaps else v for v, gaps in zip(values, missing, strict=True)]
        if any(values):
            yield number, tokens


def _values(text: str) -> list[str]:
    if "'" in text or '"' in text:
        return [_unquoted(value) for value in _VALUE.findall(text)]
    return [value.strip() for value in text.split(",")]


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text
