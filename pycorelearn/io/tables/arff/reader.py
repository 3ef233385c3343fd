"""Weka's ARFF format as a DataFrame."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pycorelearn.data.frames import DATE_PATTERNS, ROW_WEIGHTS, SPARSE, WEIGHTED
from pycorelearn.errors import DataError, NotSupportedError
from pycorelearn.io.tables.arff.columns import ArffColumn, Dates, Numbers, declared_column
from pycorelearn.io.tables.arff.tokens import Brace, Token, malformed, shown, text_of, token_lines
from pycorelearn.io.tables.guards import MAX_CELLS, require_cells

_CELLS_PER_BLOCK = 1_000_000

Line = tuple[int, list[Token]]


def parse_arff(text: str) -> pd.DataFrame:
    """Nominal attributes become categoricals with all their declared values, in the declared order.

    If any row has a weight other than 1, the weights come first, in the column ROW_WEIGHTS.
    """
    lines = token_lines(text)
    columns, first_row = _read_header(lines)
    if len(columns) * text.count("{") > MAX_CELLS:  # a small sparse file can stand for a huge table
        require_cells(len(columns) * sum(1 for _ in token_lines(text)))
    return table_of(columns, itertools.chain(first_row, lines))


def table_of(columns: dict[str, ArffColumn], rows: Iterator[Line]) -> pd.DataFrame:
    zeros: list[Token] = [column.zero for column in columns.values()]
    blocks = [[column.convert([])] for column in columns.values()]
    n_rows, n_sparse, weights = 0, 0, dict[int, float]()
    while block := list(itertools.islice(rows, 1 + _CELLS_PER_BLOCK // len(columns))):
        for row, (number, words) in enumerate(block, n_rows):
            if words[-1] is Brace.CLOSE and len(words) > 3 and words[-3] is Brace.OPEN:
                weights[row] = _weight(words[-2], number, "row")
                del words[-3:]
        n_rows += len(block)
        n_sparse += sum(tokens[0] is Brace.OPEN for _, tokens in block)
        by_column = zip(*(_row_values(tokens, zeros, number) for number, tokens in block), strict=True)
        for (name, column), tokens, done in zip(columns.items(), by_column, blocks, strict=True):
            done.append(_convert(name, column, tokens, block))
    frame = pd.DataFrame(
        {
            name: column.finish(np.concatenate(done))
            for (name, column), done in zip(columns.items(), blocks, strict=True)
        }
    )
    if 2 * n_sparse > n_rows:
        frame.attrs[SPARSE] = True
        # Weka stores no zero of a sparse row, so -0 loses the sign that it would have in a printed threshold.
        frame[frame.select_dtypes(float).columns] += 0.0
    if patterns := {name: column.pattern.description for name, column in columns.items() if isinstance(column, Dates)}:
        frame.attrs[DATE_PATTERNS] = patterns
    return _with_weights(frame, weights) if any(weight != 1 for weight in weights.values()) else frame


def _with_weights(frame: pd.DataFrame, by_row: dict[int, float]) -> pd.DataFrame:
    """As a column they stay with their rows, whatever is done to the table. It is first, since the class is last."""
    if ROW_WEIGHTS in frame.columns:
        raise DataError(f"The file has row weights, and also an attribute named {ROW_WEIGHTS!r}. Rename the attribute.")
    weights = np.ones(len(frame))
    weights[list(by_row)] = list(by_row.values())
    weighted = pd.concat([pd.Series(weights, name=ROW_WEIGHTS), frame], axis=1)
    weighted.attrs = frame.attrs | {WEIGHTED: True}
    return weighted


def _read_header(lines: Iterator[Line]) -> tuple[dict[str, ArffColumn], list[Line]]:
    """The columns, and the row that may share the line of @data."""
    number, tokens = next(lines, (1, [""]))
    if text_of(tokens[0]).lower() != "@relation":
        raise malformed(number, f"the file must start with @relation, not {shown(tokens[0])}")
    columns: dict[str, ArffColumn] = {}
    for number, (keyword, *rest) in lines:
        if text_of(keyword).lower() == "@data" and columns:
            return columns, [(number, rest)] if rest else []
        if text_of(keyword).lower() != "@attribute":
            raise malformed(number, f"expected @attribute{' or @data' * bool(columns)}, not {shown(keyword)}")
        if len(rest) < 2 or isinstance(rest[0], Brace):
            raise malformed(number, "an attribute needs a name and a type")
        if text_of(rest[0]) in columns:
            raise malformed(number, f"the attribute {shown(rest[0])} is declared twice")
        columns[text_of(rest[0])] = declared_column(rest[1:], number)
        is_weighted = len(rest) > 4 and rest[-3] is Brace.OPEN and rest[-1] is Brace.CLOSE
        if is_weighted and (weight := _weight(rest[-2], number, "attribute")) != 1:
            raise NotSupportedError(
                f"ARFF line {number}: the attribute has the weight {weight:g}, and attribute weights are not "
                f"supported. Remove the weights."
            )
    raise malformed(number, "the file ends before @data")


def _row_values(tokens: list[Token], zeros: list[Token], line: int) -> list[Token]:
    sparse = tokens[0] is Brace.OPEN and tokens[-1] is Brace.CLOSE
    values = tokens[1:-1] if sparse else tokens
    if Brace in map(type, values):
        raise malformed(line, "a brace is not closed, or is out of place")
    if sparse:
        return _spread(values, zeros, line)
    if len(values) != len(zeros):
        raise malformed(line, f"expected {len(zeros):,} values, but found {len(values):,}")
    return values


def _weight(token: Token, line: int, owner: str) -> float:
    try:
        weight = float(Numbers().convert([text_of(token)])[0])
    except ValueError:
        raise malformed(line, f"the {owner} weight {shown(token)} is not a number") from None
    if not 0 <= weight < np.inf:
        raise malformed(line, f"the {owner} weight {shown(token)} is not a finite number of 0 or more")
    return weight


def _spread(pairs: list[Token], zeros: list[Token], line: int) -> list[Token]:
    if len(pairs) % 2:
        raise malformed(line, "a sparse row needs a value after each index")
    values, previous = zeros.copy(), -1
    for token, value in zip(pairs[::2], pairs[1::2], strict=True):
        text = text_of(token)
        index = int(text) if text.isascii() and text.isdigit() and len(text) < 12 else -1
        if not previous < index < len(values):
            raise malformed(
                line, f"the indices must rise from 0 to at most {len(values) - 1}, but one is {shown(token)}"
            )
        values[index], previous = value, index
    return values


def _convert(name: str, column: ArffColumn, tokens: Sequence[Token], block: list[Line]) -> NDArray[Any]:
    try:
        return column.convert(tokens)
    except ValueError:
        for token, (line, _) in zip(tokens, block, strict=True):
            try:
                column.convert([token])
            except ValueError:
                raise malformed(line, f"{shown(token)} in {shown(name)} is not {column.expected}") from None
        raise
