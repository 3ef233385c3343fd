"""What a caller can say about a table file, where the file alone leaves room for doubt."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields

from pycorelearn.errors import OptionError

USUAL_MISSING = ("NA", "?")


@dataclass(frozen=True)
class Hints:
    """The fields up to `table` are the arguments of `read_table`. None leaves the choice to the reader."""

    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: bool | None = None
    skip: int | None = None
    na: tuple[str, ...] = USUAL_MISSING
    text: tuple[str, ...] = ()
    date_format: str | None = None
    table: str | None = None
    # When a model is to predict the rows: the only columns that it reads, and the labels of those that held text.
    needed: frozenset[str] | None = None
    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        one_character = isinstance(self.sep, str) and len(self.sep) == 1 and self.sep.isascii()
        self._require("sep", one_character and str(self.sep) not in '"\r\n\0', "one ASCII character other than a quote")
        self._require("decimal", self.decimal in (".", ","), "'.' or ','")
        self._require("header", isinstance(self.header, bool), "True or False")
        self._require("skip", type(self.skip) is int and self.skip >= 0, "a number of lines")
        for name in ("encoding", "date_format", "table"):
            self._require(name, isinstance(getattr(self, name), str), "text")
        for name in ("na", "text"):
            words = getattr(self, name)
            self._require(name, isinstance(words, tuple) and all(isinstance(w, str) for w in words), "a list of text")

    def given(self) -> set[str]:
        """The arguments of `read_table` that are not at their defaults."""
        differing = {each.name for each in fields(self) if getattr(self, each.name) != each.default}
        return differing - {"needed", "labels"}

    def keeps_as_text(self, column: str) -> bool:
        return column in self.text or column in self.labels or not (self.needed is None or column in self.needed)

    def _require(self, name: str, fits: bool, wanted: str) -> None:
        if getattr(self, name) is not None and not fits:
            raise OptionError(f"{name} must be {wanted}, but it is {repr(getattr(self, name))[:60]}.")
