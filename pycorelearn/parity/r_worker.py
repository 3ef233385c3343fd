"""The process in which R runs. It answers pickled (function, arguments) pairs with (error, result) pairs.

To R: a DataFrame becomes a data frame, a categorical a factor, a dict a named list, a list a plain list, a
two-dimensional array a matrix, and other arrays and scalars vectors. NaN becomes NA.

From R: a named list or data frame becomes a dict, another list a list, a factor an array of its labels, and any other
vector an array, of length 1 if need be. Names of vectors are dropped, and NA in numbers becomes NaN.
"""

import importlib.util
import os
import pickle
import sys
from typing import Any

import numpy as np
import pandas as pd

# R's NA for doubles is a NaN whose low word is 1954.
_NA_REAL = np.array([0x7FF00000000007A2], dtype=np.uint64).view(np.float64)


class _R:
    def __init__(self) -> None:
        from rpy2 import rinterface

        rinterface.initr()
        self.api, self.base = rinterface, rinterface.baseenv

    def call(self, function: str, arguments: dict[str, Any]) -> Any:
        result = self.api.globalenv.find(function)(**{name: self.to_r(value) for name, value in arguments.items()})
        return None if function in ("source", "options") else self.from_r(result)

    def to_r(self, value: Any) -> Any:
        if value is None:
            return self.api.NULL
        if isinstance(value, pd.DataFrame):
            return self.base["list2DF"](self.to_r({str(name): column for name, column in value.items()}))
        if isinstance(value, dict):
            names = self.api.StrSexpVector(list(value))
            return self.base["names<-"](self.to_r(list(value.values())), names)
        if isinstance(value, list | tuple):
            return self.api.ListSexpVector([self.to_r(item) for item in value])
        if isinstance(value, np.ndarray) and value.ndim == 2:
            return self.base["matrix"](self.to_r(value.ravel(order="F")), nrow=value.shape[0], ncol=value.shape[1])
        return self._vector(pd.Series(value if np.ndim(value) else [value]))

    def _vector(self, column: pd.Series) -> Any:
        if isinstance(column.dtype, pd.CategoricalDtype):
            codes = self.to_r(column.cat.codes.to_numpy(dtype=np.float64))
            levels = self.to_r(np.arange(len(column.cat.categories), dtype=np.float64))
            labels = self.api.StrSexpVector([str(label) for label in column.cat.categories])
            return self.base["factor"](codes, levels=levels, labels=labels, ordered=bool(column.cat.ordered))
        if column.dtype.kind not in "fiub":
            return self.api.StrSexpVector([self.api.NA_Character if pd.isna(text) else text for text in column])
        numbers = column.to_numpy(dtype=np.float64, na_value=np.nan)
        vector = self.api.FloatSexpVector.from_memoryview(np.where(np.isnan(numbers), _NA_REAL, numbers).data)
        return self.base["as.logical"](vector) if column.dtype.kind == "b" else vector

    def from_r(self, value: Any) -> Any:
        if value is self.api.NULL:
            return None
        if isinstance(value, self.api.ListSexpVector):
            items = [self.from_r(item) for item in value]
            return items if value.names is self.api.NULL else dict(zip(value.names, items, strict=True))
        if isinstance(value, self.api.StrSexpVector) or self.base["is.factor"](value)[0]:
            texts = self.base["as.character"](value)
            return np.array([None if text is self.api.NA_Character else str(text) for text in texts], dtype=object)
        doubles = self.base["as.double"](value)
        numbers = np.array(doubles.memoryview() if len(doubles) else [], dtype=np.float64)
        shape = self.base["dim"](value)
        return numbers if shape is self.api.NULL else numbers.reshape(tuple(shape), order="F")


def _start() -> tuple[_R | None, str | None]:
    """R, and the name of whatever is missing."""
    if importlib.util.find_spec("rpy2") is None:
        return None, "rpy2"
    r = _R()
    r.call("options", {"keep.source": False})  # or a saved function would hold its script's path and date
    return r, None if r.call("requireNamespace", {"package": "CORElearn"})[0] else "CORElearn"


def serve() -> None:
    # CORElearn prints to standard output, so the answers need a channel that it does not know.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    r, missing = _start()
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        function, arguments = pickle.load(sys.stdin.buffer)
        try:
            answer = None, missing if r is None or function is None else r.call(function, arguments)
        except Exception as error:
            answer = str(error) or repr(error), None  # type: ignore[assignment]
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    serve()
