"""The errors and warnings that pycorelearn raises about what it is given."""

import contextlib
import difflib
import inspect
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

_PACKAGE_FOLDER = str(Path(__file__).parent / "_")[:-1]


class CoreLearnError(ValueError):
    """Bad input of any kind. The message is one line that names the cause.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> try:
    ...     cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTres=5)
    ... except cl.CoreLearnError as error:
    ...     print(error)
    There is no option 'rfNoTres'. Did you mean 'rfNoTrees'?
    """


class DataError(CoreLearnError):
    """A table, a column or a file cannot be used as it is."""


class FormulaError(CoreLearnError):
    """A formula is malformed, or names something that does not exist."""


class OptionError(CoreLearnError):
    """An option or argument is unknown, of the wrong type or out of range."""


class NotSupportedError(CoreLearnError):
    """The reference has this feature and pycorelearn does not."""


class PluginError(CoreLearnError):
    """A plugin cannot be loaded, or breaks its contract."""


class CoreLearnWarning(UserWarning):
    """The call went through, but something in it was left out or had no effect.

    Examples
    --------
    >>> import warnings
    >>> import pycorelearn as cl
    >>> with warnings.catch_warnings(action="error", category=cl.CoreLearnWarning):
    ...     cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", rfNoTrees=5)
    Traceback (most recent call last):
    pycorelearn.errors.CoreLearnWarning: rfNoTrees has no effect on a C4.5 tree.
    """


def warn(message: str) -> None:
    """Issue a warning that points at the user's own line, however deep in the package it arises."""
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE_FOLDER):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, CoreLearnWarning, stacklevel=level)


@contextlib.contextmanager
def errors_prefixed(prefix: str, kind: type[CoreLearnError] = CoreLearnError) -> Iterator[None]:
    """Errors of this kind get the prefix, which says where they arose."""
    try:
        yield
    except kind as error:
        raise type(error)(f"{prefix}: {error}") from error


def require_intact(condition: object, part: str) -> None:
    """Refuse a model that was read from a file, unless a condition holds. It is for `Model.check`.

    Parameters
    ----------
    condition : bool
        What is true of a sound model.
    part : str
        What was checked, in the plural, for the message.

    Examples
    --------
    >>> from pycorelearn.extending import require_intact
    >>> require_intact(False, "its centres")
    Traceback (most recent call last):
    pycorelearn.errors.DataError: The model is damaged: its centres do not fit the rest.
    """
    if not condition:
        raise DataError(f"The model is damaged: {part} do not fit the rest.")


def suggestion(name: object, known: Iterable[object]) -> str:
    """A sentence that offers the nearest known name, with a leading space; empty unless it is nearly the same."""
    by_folded = {str(candidate).casefold(): candidate for candidate in known}
    nearest = difflib.get_close_matches(str(name).casefold(), by_folded, n=1, cutoff=0.8)
    return f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""


def listing(items: Iterable[object], most: int = 6) -> str:
    """The first few items, quoted, and a count of the rest."""
    quoted = [repr(item) for item in items]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest
