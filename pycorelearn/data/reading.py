"""How a table was read from its file. The note travels with the DataFrame into the model, for reading the next file."""

import json
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import pandas as pd

from pycorelearn.data.columns import Kind

# In `DataFrame.attrs` the note is JSON text, since pandas copies attrs at each step and writes them to Parquet.
_KEY = "pycorelearn_reading"


class ColumnReading(NamedTuple):
    name: str
    kind: Kind
    unit: str = ""  # the currency or percent sign of its numbers
    date_format: str | None = None


@dataclass(frozen=True)
class Reading:
    """None stands for what the caller did not say and the file did not show."""

    like: str | None = None
    sep: str | None = None
    decimal: str | None = None
    na: tuple[str, ...] | None = None
    n_unnamed: int = 0  # the number of columns, if the file has no header
    columns: tuple[ColumnReading, ...] = ()

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        """The frame's note, or a blank one if it has none that this release understands."""
        try:
            fields = json.loads(frame.attrs[_KEY])
            columns = tuple(ColumnReading(name, Kind[kind], *rest) for name, kind, *rest in fields["columns"])
            return cls(**fields | {"columns": columns, "na": None if fields["na"] is None else tuple(fields["na"])})
        except (KeyError, TypeError, ValueError):
            return cls()

    def attach_to(self, frame: pd.DataFrame) -> pd.DataFrame:
        frame.attrs[_KEY] = json.dumps(vars(self), default=lambda kind: kind.name)
        return frame

    def about(self, labels: Iterable[Hashable]) -> Self:
        """The note without any other column."""
        wanted = set(labels)
        return replace(self, columns=tuple(column for column in self.columns if column.name in wanted))
