"""A model as an ONNX file."""

import json
from typing import Any

import numpy as np

from pycorelearn._version import __version__
from pycorelearn.errors import NotSupportedError, warn
from pycorelearn.io.disk import FilePath, as_path, replacing
from pycorelearn.io.export.backend import class_labels
from pycorelearn.io.export.onnx_backend import ML_DOMAIN, OnnxBackend
from pycorelearn.io.export.prediction import write_prediction
from pycorelearn.trained.model import TrainedModel

_OPSETS, _IR_VERSION = {"": 15, ML_DOMAIN: 3}, 8
_ROWS = "rows"


def write_onnx(model: TrainedModel, path: FilePath) -> None:
    as_path(path)
    try:
        import onnx
    except ImportError as error:
        raise NotSupportedError("Exporting to ONNX needs onnx: pip install 'pycorelearn[onnx]'") from error
    content = _onnx_model(onnx, model).SerializeToString()
    with replacing(path) as file:
        file.write(content)


def _onnx_model(onnx: Any, model: TrainedModel) -> Any:
    helper, columns = onnx.helper, {str(label) for each in model.schema.attributes for label in each.term.sources()}
    prefix = "_"
    while any(name.startswith(prefix) for name in columns):
        prefix += "_"
    out, outputs = OnnxBackend(onnx, prefix), []
    for name, (value, element, shape) in _results(onnx, out, model).items():
        free = _free_name(name, columns)
        out.nodes.append(helper.make_node("Identity", [value], [free]))
        outputs.append(helper.make_tensor_value_info(free, element, shape))
    inputs = [helper.make_tensor_value_info(name, element, [_ROWS]) for name, (_, element) in out.inputs.items()]
    nodes, used = _needed(out.nodes, {each.name for each in outputs})
    graph = helper.make_graph(
        nodes, model.model, inputs, outputs, [each for each in out.constants if each.name in used]
    )
    opsets = [helper.make_opsetid(*each) for each in _OPSETS.items()]
    about = {"producer_name": "pycorelearn", "producer_version": __version__, "ir_version": _IR_VERSION}
    result = helper.make_model(graph, opset_imports=opsets, **about)
    helper.set_model_props(result, {"classes": json.dumps(class_labels(model.classes))} if model.classes else {})
    return result


def _results(onnx: Any, out: OnnxBackend, model: TrainedModel) -> dict[str, tuple[str, int, list[int | str]]]:
    """By name, each output's tensor, type and shape."""
    types, (values, chosen) = onnx.TensorProto, write_prediction(out, model)

    def flat(value: Any) -> str:
        return out.node("Squeeze", out.for_each_row(value), out.constant([1], np.int64))

    if chosen is None:
        return {"prediction": (flat(values[0]), types.DOUBLE, [_ROWS])}
    labels = class_labels(model.classes)
    dtype, element = (object, types.STRING) if isinstance(labels[0], str) else (np.int64, types.INT64)
    return {
        "class": (out.node("Gather", out.constant(labels, dtype), out.position(flat(chosen))), element, [_ROWS]),
        "probabilities": (out.side_by_side(values), types.DOUBLE, [_ROWS, len(values)]),
    }


def _free_name(name: str, columns: set[str]) -> str:
    free = name
    while free in columns:
        free += "_"
    if free != name:
        warn(f"The output {name!r} is called {free!r}, since ONNX does not allow it the name of an input.")
    return free


def _needed(nodes: list[Any], names: set[str]) -> tuple[list[Any], set[str]]:
    """The nodes that lead to these tensors, and the names of all that they use."""
    kept, used = [], set(names)
    for node in reversed(nodes):
        if not used.isdisjoint(node.output):
            kept.append(node)
            used.update(node.input)
    return kept[::-1], used
