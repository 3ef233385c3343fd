"""What a caller can say about a table file, where the file alone leaves room for doubt, and what a model knows."""

import functools
import unicodedata
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from pycorelearn.checks import BOOLEAN, TEXT, Check, exactly, integer
from pycorelearn.data.columns import Kind
from pycorelearn.data.reading import ColumnReading, Reading
from pycorelearn.data.table import Schema

USUAL_MISSING = ("NA", "?")
PROGRAMS = ("R", "Weka")
_FOR_SOME_FORMATS = ("sep", "decimal", "encoding", "header", "skip", "date_format", "table")
_WORDS = Check("a list of text", lambda words: words if all(isinstance(word, str) for word in words) else None)
_SEPARATORS = [character for character in map(chr, range(1, 128)) if character not in '"\r\n']
_CHECKS = {
    "sep": exactly(*_SEPARATORS, describe="one ASCII character other than a quote"),
    "decimal": exactly(".", ",", describe="'.' or ','"),
    "header": BOOLEAN,
    "skip": integer(0),
    "like": exactly(*PROGRAMS, describe="'R', 'Weka' or a fitted model"),
    **dict.fromkeys(["encoding", "date_format", "table"], TEXT),
    **dict.fromkeys(["na", "text"], _WORDS),
}


@dataclass(frozen=True)
class Hints:
    """The fields up to `like` are the arguments of `read_table`. None leaves the choice to the reader."""

    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: bool | None = None
    skip: int | None = None
    na: tuple[str, ...] | None = None
    text: tuple[str, ...] = ()
    date_format: str | None = None
    table: str | None = None
    like: str | None = None
    keep: tuple[str, ...] = ()  # columns of which an untouched copy is wanted, under the name `as_written` gives
    # `for_model` sets the rest. Columns go by the way in which a header writes them.
    trained: Reading = field(default_factory=Reading)
    names: Mapping[str, Hashable] = field(default_factory=dict)  # the model's own labels for its columns
    needed: frozenset[str] | None = None  # a fault in any other column leaves it as text, and stops nothing
    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, check in _CHECKS.items():
            object.__setattr__(self, name, check.optional(name, getattr(self, name)))

    def for_model(self, schema: Schema) -> Self:
        """For a file that this model is to predict. What the caller has said comes first."""
        trained = schema.reading
        replace(self, sep=trained.sep, decimal=trained.decimal)  # a saved model may be damaged, so check these too
        in_file = {column.name: column for column in trained.columns if column.kind is not Kind.EMPTY}
        terms = [(schema.target, Kind.EMPTY if schema.classes else Kind.NUMERIC, schema.classes)]
        terms += [
            (each.term, Kind.EMPTY if each.loosely_typed else each.kind, each.levels) for each in schema.attributes
        ]
        names, columns, labels, needed = {}, {}, {}, set()
        for term, kind, levels in terms:
            is_text = any(isinstance(level, str) for level in levels)
            plain = kind in (Kind.NUMERIC, Kind.DATE, Kind.LOGICAL) and not term.arguments
            from_model = Kind.NOMINAL if is_text else kind if plain else Kind.EMPTY
            for source in term.sources():
                names[name := tidy(str(source))] = source
                if from_model is not Kind.EMPTY or name not in columns:
                    columns[name] = in_file.get(name, ColumnReading(name, from_model))
                if is_text:
                    labels[name] = tuple(map(str, levels))
                # A column that the user converted after reading has two valid forms, so only `predict` can check it.
                if (
                    term is not schema.target
                    and kind is not Kind.EMPTY
                    and from_model in (columns[name].kind, Kind.EMPTY)
                ):
                    needed.add(name)
        return replace(
            self,
            like=self.like or trained.like,
            na=trained.na if self.na is None else self.na,
            trained=replace(trained, columns=tuple(columns.values())),
            names=names,
            needed=frozenset(needed),
            labels=labels,
        )

    def given(self) -> set[str]:
        """The arguments of `read_table` that were given, among those that some formats have no use for."""
        program = [f"like={self.like}"] if self.like not in (None, self.trained.like) else []
        return {name for name in _FOR_SOME_FORMATS if getattr(self, name) is not None}.union(program)

    def missing(self, usual: tuple[str, ...] = USUAL_MISSING) -> tuple[str, ...]:
        return usual if self.na is None else self.na

    def expected(self, column: str) -> ColumnReading:
        """What the column should hold. The kind EMPTY leaves that to its cells."""
        if column in self.text:
            return ColumnReading(column, Kind.NOMINAL)
        return self._trained_columns.get(column) or ColumnReading(column, Kind.EMPTY)

    def needs(self, column: str) -> bool:
        return self.needed is None or column in self.needed

    @functools.cached_property
    def _trained_columns(self) -> dict[str, ColumnReading]:
        return {column.name: column for column in self.trained.columns}


def as_written(column: str) -> str:
    return f"{column} (as written)"


def tidy(cell: str) -> str:
    """Without the differences that nobody can see: spaces at the ends, and accents stored apart from their letters."""
    return unicodedata.normalize("NFC", cell.strip())
