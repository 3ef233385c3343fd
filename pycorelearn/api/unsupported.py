"""CORElearn's functions that pycorelearn lacks. They exist so that a ported script stops with a clear message."""

from typing import Any, NoReturn

from pycorelearn.errors import NotSupportedError


def ordEval(*arguments: Any, **options: Any) -> NoReturn:
    """Not supported."""
    _refuse_ord_eval("ordEval")


def plotOrdEval(*arguments: Any, **options: Any) -> NoReturn:
    """Not supported."""
    _refuse_ord_eval("plotOrdEval")


def printOrdEval(*arguments: Any, **options: Any) -> NoReturn:
    """Not supported."""
    _refuse_ord_eval("printOrdEval")


def _refuse_ord_eval(function: str) -> NoReturn:
    raise NotSupportedError(
        f"{function} is not supported: pycorelearn does not evaluate ordered attributes value by value. "
        f"attrEval scores whole attributes, ordered ones too."
    )
