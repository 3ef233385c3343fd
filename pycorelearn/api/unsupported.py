"""CORElearn's functions that pycorelearn lacks. They exist so that a ported script stops with a clear message."""

from collections.abc import Callable
from typing import Any, NoReturn

from pycorelearn.errors import NotSupportedError


def _refusing(name: str, advice: str) -> Callable[..., NoReturn]:
    def refuse(*arguments: Any, **options: Any) -> NoReturn:
        """Not supported.

        {advice}

        Parameters
        ----------
        *arguments, **options
            Whatever R's function takes.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> cl.{name}()
        Traceback (most recent call last):
        pycorelearn.errors.NotSupportedError: {name} is not supported. ...
        """
        raise NotSupportedError(f"{name} is not supported. {advice}")

    refuse.__name__, refuse.__doc__ = name, (refuse.__doc__ or "").format(name=name, advice=advice)
    return refuse


getRpartModel = _refusing("getRpartModel", "To draw a tree, use plot(model) or display(model, 'dot').")
preparePlot = _refusing("preparePlot", "Each picture returns matplotlib axes; save it with axes.figure.savefig(path).")
