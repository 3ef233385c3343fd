"""CORElearn's answers, from recordings or from R itself."""

import contextlib
import gzip
import hashlib
import json
from pathlib import Path

import numpy as np
import pandas as pd

from pycorelearn.api.info import CORELEARN_VERSION
from pycorelearn.parity.r_session import RError, shared_session

RECORDINGS = Path(__file__).parent / "recordings"
R_SCRIPTS = Path(__file__).parents[1] / "r_scripts" / "parity"


class Reference:
    """The answers for one test module. Each recording notes the versions and the call, seed included."""

    def __init__(self, name, mode):
        self.mode = mode
        self.path = RECORDINGS / f"{name}.json.gz"
        self.recorded = json.loads(gzip.decompress(self.path.read_bytes())) if self.path.exists() else {}
        self.asked = {}

    def answer(self, key, function, arguments):
        """A `key` of None is for a case that is never recorded."""
        call = {"function": function, "arguments": describe(arguments)}
        if key is not None and self.mode != "record":
            assert key in self.recorded, f"{key} has no recording: run with --record"
            assert self.recorded[key]["call"] == call, f"{key} was recorded for another call: run with --record"
        if self.mode == "recorded":
            return from_json(self.recorded[key]["answer"])
        expected = self.recorded[key]["answer"] if key is not None and self.mode == "live" else None
        answer = _ask_unharmed_corelearn(function, arguments, expected)
        if key is not None and self.mode == "live":
            assert to_json(answer) == expected, f"CORElearn no longer answers {key} as recorded"
        elif key is not None:
            self.asked[key] = {"versions": shared_session().versions(), "call": call, "answer": to_json(answer)}
        return answer

    def finish(self, complete):
        recordings = self.asked if complete else self.recorded | self.asked
        if self.mode == "record" and recordings != self.recorded:
            self.path.write_bytes(gzip.compress(json.dumps(recordings, indent=0).encode(), mtime=0))


def _ask_unharmed_corelearn(function, arguments, expected):
    """Some calls write outside CORElearn's arrays, and a later one pays for it. So a surprise gets a new process."""
    with contextlib.suppress(RError):
        answer = ask_corelearn(function, arguments)
        if expected is None or to_json(answer) == expected:
            return answer
    shared_session().close()
    return ask_corelearn(function, arguments)


def ask_corelearn(function, arguments):
    session = shared_session()
    assert session.versions()["CORElearn"] == CORELEARN_VERSION
    for script in sorted(R_SCRIPTS.glob("*.R")):
        session.source(script)
    answer = session.call(function, **arguments)
    if isinstance(answer, dict):
        answer.pop("seconds", None)
    return answer


def describe(value):
    """Arguments as JSON, with tables and long arrays reduced to their shape and a hash."""
    if isinstance(value, dict):
        return {name: describe(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [describe(item) for item in value]
    if isinstance(value, pd.DataFrame):
        return _hashed(value.shape, {str(name): _column(column) for name, column in value.items()})
    if isinstance(value, np.ndarray) and value.size <= 30:
        return to_json(value)
    if isinstance(value, np.ndarray | pd.Series | pd.Categorical):
        return _hashed(value.shape, _column(pd.Series(value.ravel() if value.ndim > 1 else value)))
    return value.item() if isinstance(value, np.generic) else value


def _column(column):
    if isinstance(column.dtype, pd.CategoricalDtype):
        return [column.cat.codes.tolist(), [str(level) for level in column.cat.categories], column.cat.ordered]
    if column.dtype.kind in "fiub":
        # Ten digits, so that the last bit of a logarithm on another processor does not make it another call.
        return [f"{x:.10g}" for x in column.to_numpy(dtype=float, na_value=np.nan).tolist()]
    return [None if pd.isna(text) else text for text in column]


def _hashed(shape, content):
    return f"{'x'.join(map(str, shape))} sha256:{hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]}"


def to_json(value):
    """Python writes each double with the digits that restore it exactly. NaN becomes null."""
    if isinstance(value, np.ndarray):
        if value.dtype.kind in "OU":
            return {"text": value.tolist()}
        return {"shape": list(value.shape), "numbers": [None if x != x else x for x in value.ravel().tolist()]}
    if isinstance(value, dict):
        return {"fields": [[name, to_json(item)] for name, item in value.items()]}
    return None if value is None else [to_json(item) for item in value]


def from_json(value):
    if value is None or isinstance(value, list):
        return value and [from_json(item) for item in value]
    if "fields" in value:
        return {name: from_json(item) for name, item in value["fields"]}
    if "text" in value:
        return np.array(value["text"], dtype=object)
    return np.array(value["numbers"], dtype=float).reshape(value["shape"])
