"""An ARFF file's lines as tokens. As in Weka, commas and blanks both separate them."""

import enum
import re
from collections.abc import Iterator

from pycorelearn.errors import DataError


class Brace(enum.Enum):
    OPEN = "{"
    CLOSE = "}"


Token = str | Brace | None  # None is a bare question mark: a missing value

_LINE = re.compile(r"([^\r\n]*+)(?:\r\n|\r|\n|\Z)")
_NEEDS_CARE = re.compile(r"""[^ \t!#$&(-z|~]""")
_TOKEN = re.compile(r"""([^\0- ,%'"{}]++)|'((?:[^'\\]++|\\.)*+)'|"((?:[^"\\]++|\\.)*+)"|([%'"{}])""")
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


class MalformedError(DataError):
    """A line breaks the rules of the format."""


def malformed(line: int, problem: str) -> MalformedError:
    return MalformedError(f"ARFF line {line}: {problem}.")


def shown(token: Token) -> str:
    """A token for an error message."""
    return repr(text_of(token)[:40])


def text_of(token: Token) -> str:
    return "?" if token is None else token.value if isinstance(token, Brace) else token


def token_lines(text: str) -> Iterator[tuple[int, list[Token]]]:
    """The number and the tokens of each line that has any."""
    for number, found in enumerate(_LINE.finditer(text.removeprefix("\ufeff")), start=1):
        line = found[1]
        if tokens := list(_scan(line, number)) if _NEEDS_CARE.search(line) else _split(line):
            yield number, tokens


def _split(line: str) -> list[Token]:
    words = line.replace(",", " ").split()
    return [None if word == "?" else word for word in words] if "?" in line else [*words]


def _scan(line: str, number: int) -> Iterator[Token]:
    for found in _TOKEN.finditer(line):
        word, single_quoted, double_quoted, mark = found.groups()
        if word:
            yield None if word == "?" else word
        elif mark is None:
            yield _ESCAPE.sub(_unescape, double_quoted if single_quoted is None else single_quoted)
        elif mark == "%":
            return
        elif mark in "{}":
            yield Brace(mark)
        else:
            raise malformed(number, f"the quotation that starts at character {found.start() + 1} is not closed")


def _unescape(found: re.Match[str]) -> str:
    return chr(int(found[1], 8)) if found[1][0] in "01234567" else _CONTROLS.get(found[1], found[1])
