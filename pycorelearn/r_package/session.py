"""The one function that R calls. A request names a call; the reply has its value or error, warnings and stream."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from pycorelearn._version import __version__ as __version__
from pycorelearn.api.core_model import CoreModel
from pycorelearn.errors import CoreLearnError, CoreLearnWarning
from pycorelearn.io.model_file.saving import model_bytes, model_from_bytes
from pycorelearn.r_package import wire
from pycorelearn.r_package.calls import CALLS, WithModel
from pycorelearn.random.r_stream import drawing_from, restore_shared_stream, seeded_stream, state_of

# Python code in the same process keeps the shared stream to itself.
_stream = seeded_stream(0)


@dataclass(eq=False)
class Handle:
    """What an R model holds on to. A model that R has read from a file gets it anew, from its bytes."""

    model: CoreModel


def answer(message: bytearray, handle: Handle | None = None) -> list[Any]:
    """The reply, and a handle on the model that the call made or read."""
    reply: dict[str, Any] = {}
    with drawing_from(_stream), warnings.catch_warnings(record=True, action="ignore") as caught:
        warnings.simplefilter("always", CoreLearnWarning)
        request = wire.decode(message)
        if request["state"] is not None:
            restore_shared_stream(request["state"])
        before = _stream.copy()
        try:
            handle = _run(request, handle, reply)
        except (CoreLearnError, OSError, MemoryError) as error:
            reply = {"error": str(error) or "There is not enough memory.", "kind": type(error).__name__}
    reply["warnings"] = list(dict.fromkeys(str(each.message) for each in caught or ()))
    if not np.array_equal(before, _stream):
        reply["state"] = state_of(_stream)
    return [wire.encode(reply), handle]


def _run(request: dict[str, Any], handle: Handle | None, reply: dict[str, Any]) -> Handle | None:
    if request["stored"] is not None:
        handle = Handle(CoreModel.from_trained(model_from_bytes(request["stored"].tobytes())))
    models = () if handle is None else (handle.model,)
    value = CALLS[request["call"]](*models, **(request["arguments"] or {}))
    if isinstance(value, WithModel):
        handle, reply["stored"], value = Handle(value.model), model_bytes(value.model.trained), value.value
    reply["value"] = value
    return handle
