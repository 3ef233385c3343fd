"""What one run of a script did and left, as records.R wrote it."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from pycorelearn.parity.calls import Call, Column

# A value of R, as vectors of numbers or text under the paths that lead to them, such as "$class".
Parts = dict[str, np.ndarray]


@dataclass
class MadeCall:
    call: Call
    text: str
    within: str = ""  # the script's outermost call at the time
    inputs: Parts = field(default_factory=dict)  # a digest of the arguments and of the random stream before it
    fit: int | None = None  # the number, from 1, of the call that made its model; 0 if none did
    result: Parts = field(default_factory=dict)
    failure: str | None = "R crashed"  # until it has a result


@dataclass
class ScriptRun:
    calls: list[MadeCall] = field(default_factory=list)
    objects: dict[str, Parts] = field(default_factory=dict)
    stream: float = 0.0  # a digest of the random stream at the end
    failure: str | None = None  # why the script did not reach its end
    status: int = 0
    refusal: str | None = None  # what is wrong with the CORElearn that was found
    versions: dict[str, str] = field(default_factory=dict)
    forked: bool = False
    seconds: float = 0.0


def read_run(folder: Path, status: int, last_words: str) -> ScriptRun:
    """`last_words` are R's, for when it recorded no reason to stop."""
    lines = (folder / "events").read_bytes().split(b"\n")[:-1] if (folder / "events").exists() else []
    numbers = np.fromfile(folder / "numbers") if (folder / "numbers").exists() else np.empty(0)
    run, ended = ScriptRun(status=status, forked=(folder / "forked").exists()), False
    for line in lines:
        event = json.loads(line.decode(errors="replace"), strict=False)
        match event["event"]:
            case "call":
                run.calls.append(_made_call(event))
            case "result":
                _finish(run.calls[event["number"] - 1], event, numbers)
            case "object":
                run.objects[event["name"]] = _parts(event["parts"], numbers)
            case "error":
                run.failure = " ".join(event["message"].split())
            case "refusal":
                run.refusal = run.refusal or event["reason"]
            case "versions":
                run.versions = event["versions"]
            case "end":
                run.stream, ended = event["stream"], True
    if not ended and run.failure is None:
        run.failure = f"R crashed with the status {status}. {last_words}".strip()
    return run


def _finish(made: MadeCall, event: dict[str, Any], numbers: np.ndarray) -> None:
    made.failure = event.get("error")
    if made.failure is None:
        made.result = _parts(event["parts"], numbers) | {" (random stream)": _digest(event["stream"])}


def _parts(stored: list[list[Any]], numbers: np.ndarray) -> Parts:
    return {
        path: numbers[part["start"] : part["stop"]] if isinstance(part, dict) else np.array(part, dtype=object)
        for path, part in stored
    }


def _digest(value: object) -> np.ndarray:
    """As text, which is compared exactly."""
    return np.array([str(value)], dtype=object)


def _made_call(event: dict[str, Any]) -> MadeCall:
    # R does not tell an empty list from an empty mapping.
    arguments, tables, facts = (dict(event["about"][name]) for name in ("arguments", "tables", "facts"))
    inputs = {name: np.array([each.pop("checksum") for each in columns]) for name, columns in tables.items()}
    inputs |= {
        name: _digest(f"{value:.9g}" if isinstance(value, float) else value) for name, value in arguments.items()
    }
    columns = {name: tuple(map(_column, described)) for name, described in tables.items()}
    call = Call(event["name"], arguments, columns, facts)
    return MadeCall(call, event["text"], event["within"], inputs | {"": _digest(event["stream"])}, event["fit"])


def _column(described: dict[str, Any]) -> Column:
    fields: dict[str, Any] = {name: tuple(each) if isinstance(each, list) else each for name, each in described.items()}
    return Column(**fields)
