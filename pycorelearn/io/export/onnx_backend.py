"""The operations of a prediction as ONNX nodes on doubles of the shape [row, 1], with NaN for what is missing."""

import functools
import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from pycorelearn._jit import Bools, Floats
from pycorelearn.errors import NotSupportedError
from pycorelearn.io.export.backend import Backend, BinaryTest, ColumnForm, Pick, Value, as_text
from pycorelearn.io.export.onnx_ensemble import ensemble_of
from pycorelearn.trees.view import TreeView

ML_DOMAIN = "ai.onnx.ml"
_OPERATORS = {
    "+": "Add",
    "-": "Sub",
    "*": "Mul",
    "/": "Div",
    "power": "Pow",
    "least": "Min",
    "greatest": "Max",
    "<": "Less",
    "<=": "LessOrEqual",
    ">": "Greater",
    ">=": "GreaterOrEqual",
    "==": "Equal",
    "missing": "IsNaN",
    "abs": "Abs",
    "exp": "Exp",
    "floor": "Floor",
    "ln": "Log",
    "sqrt": "Sqrt",
}
_NO_CODE = 2.0**53


class OnnxBackend(Backend):
    """A value is a tensor's name. Those made here start with `prefix`, as no column's name does."""

    def __init__(self, onnx: Any, prefix: str) -> None:
        self._onnx, self._types, self._prefix = onnx, onnx.TensorProto, prefix
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.inputs: dict[str, tuple[Hashable, int]] = {}  # each one's column and type
        self._made: dict[Hashable, str] = {}

    def constant(self, value: Any, dtype: Any = np.float64) -> str:
        array = np.asarray(value, dtype=dtype)
        key = (array.dtype.str, array.shape, array.tobytes())
        if key not in self._made:
            self._made[key] = f"{self._prefix}c{len(self.constants)}"
            self.constants.append(self._onnx.numpy_helper.from_array(array, self._made[key]))
        return self._made[key]

    def node(self, operator: str, *operands: Value, **attributes: Any) -> str:
        """The same node is made only once."""
        names = [each if isinstance(each, str) else self.constant(each) for each in operands]
        key = (operator, *names, repr(attributes))
        if key not in self._made:
            self._made[key] = self.add_node(operator, names, 1, **attributes)[0]
        return self._made[key]

    def add_node(self, operator: str, inputs: Sequence[str], n_outputs: int, **attributes: Any) -> list[str]:
        outputs = [f"{self._prefix}{len(self.nodes)}_{each}" for each in range(n_outputs)]
        self.nodes.append(self._onnx.helper.make_node(operator, inputs, outputs, **attributes))
        return outputs

    def for_each_row(self, value: Value, width: int = 1) -> str:
        """As [row, width], also if it is the same in all rows."""
        if not self.inputs:
            raise NotSupportedError("A model without predictors cannot be exported: nothing tells the number of rows.")
        rows = self.node("Shape", next(iter(self.inputs)))
        return self.node("Expand", value, self.node("Concat", rows, self.constant([width], np.int64), axis=0))

    def side_by_side(self, values: Sequence[Value]) -> str:
        return self.node("Concat", *map(self.for_each_row, values), axis=1)

    def position(self, value: Value) -> str:
        """As an integer, which for a missing value is -1: the last place of a table."""
        return self.node("Cast", self.apply("coalesce", value, -1.0), to=self._types.INT64)

    def _input(self, column: Hashable, element: int) -> str:
        if not (name := as_text(column)):
            raise NotSupportedError("A column without a name cannot be exported.")
        other, other_element = self.inputs.setdefault(name, (column, element))
        if other != column:
            raise NotSupportedError(f"ONNX cannot tell the columns {other!r} and {column!r} apart.")
        if other_element != element:
            raise NotSupportedError(f"The column {column!r} cannot be an input both as text and as numbers.")
        return self.node("Unsqueeze", name, self.constant([1], np.int64))

    def read(self, column: Hashable, form: ColumnForm) -> Value:
        return self._input(column, self._types.DOUBLE)

    def code_of_text(self, column: Hashable, codes: Mapping[str, int]) -> Value:
        if "" in codes:
            raise NotSupportedError(
                f"The column {column!r} has the empty string as a category, which in ONNX stands for a gap. "
                f"Rename that category, or make it missing, and fit again."
            )
        return self._codes(self._input(column, self._types.STRING), codes, keys_strings=list(codes))

    def code_of_number(self, value: Value, codes: Mapping[float, int]) -> Value:
        if not codes or not all(number.is_integer() and abs(number) < _NO_CODE for number in codes):
            return self.cases([(self.apply("==", value, number), code) for number, code in codes.items()], math.nan)
        is_whole = self.apply("==", self.apply("floor", value), value)
        whole = self.cases([(self.apply("<", self.apply("abs", value), _NO_CODE), value)], _NO_CODE)
        key = self.node("Cast", self.cases([(is_whole, whole)], _NO_CODE), to=self._types.INT64)
        return self._codes(key, codes, keys_int64s=[int(number) for number in codes])

    def _codes(self, key: str, codes: Mapping[Any, int], **keys: Any) -> Value:
        table = {"values_int64s": list(codes.values()), "default_int64": -1, **keys}
        code = self.node("Cast", self.node("LabelEncoder", key, domain=ML_DOMAIN, **table), to=self._types.DOUBLE)
        return self.cases([(self.apply("<", code, 0.0), math.nan)], code)

    def apply(self, operation: str, *operands: Value) -> Value:
        if operation == "defined":
            return operands[0]
        if operation == "coalesce":
            return self.cases([(self.apply("missing", operands[0]), operands[1])], operands[0])
        return self.node(_OPERATORS[operation], *operands)

    def fold(self, operation: str, operands: Sequence[Value]) -> Value:
        return functools.reduce(functools.partial(self.apply, operation), operands)

    def cases(self, cases: Sequence[tuple[Value, Value]], otherwise: Value) -> Value:
        for condition, result in reversed(cases):
            otherwise = self.node("Where", condition, result, otherwise)
        return otherwise

    def among(self, code: Value, levels: Bools) -> Value:
        return self.node("Gather", self.constant([*levels, False], np.bool_), self.position(code))

    def look_up(self, position: Value, table: Floats) -> Value:
        return self.node("Gather", table, self.node("Cast", position, to=self._types.INT64))

    def shared(self, value: Value) -> Value:
        return value

    def skippable(self, condition: Value, value: Value) -> Value:
        return value

    def by_class(self, n_classes: int, make: Callable[[Pick], Value]) -> list[Value]:
        """All classes at once, as [row, class]."""

        def pick(values: Sequence[Value]) -> Value:
            if len(values) == 1:
                return values[0]
            return np.array(values) if all(isinstance(each, float) for each in values) else self.side_by_side(values)

        return self._columns(make(pick), n_classes)

    def _columns(self, matrix: Value, width: int) -> list[Value]:
        return self.add_node("Split", [self.for_each_row(matrix, width)], width, axis=1)

    def sum_of_leaves(self, view: TreeView, test_at: Callable[[int], BinaryTest]) -> list[Value]:
        """The operator for trees gives single precision, so it only finds the leaves, whose values are added here."""
        ensemble = ensemble_of(view, test_at)
        cuts = self._onnx.numpy_helper.from_array(ensemble.cuts)
        features = self.side_by_side(
            [self.apply("-", -1.0, value) if is_code else value for value, is_code in ensemble.features] or [0.0]
        )
        n_parts = len(ensemble.tables) + len(ensemble.above)
        attributes = {"domain": ML_DOMAIN, "nodes_values_as_tensor": cuts, "n_targets": n_parts}
        [found] = self.add_node("TreeEnsembleRegressor", [features], 1, **attributes)
        for name, items in ensemble.attributes.items():  # onnx's helper would examine each of millions of items
            field = {int: "ints", float: "floats", bytes: "strings"}[type(items[0])]
            self.nodes[-1].attribute.add(name=name, type=field.upper(), **{field: items})
        by_part = self.add_node("Split", [self.node("Cast", found, to=self._types.INT64)], n_parts, axis=1)
        for part, above in reversed(ensemble.above.items()):
            leads_there = self.node("Equal", by_part[above], self.constant(-part, np.int64))
            by_part[above] = self.node("Where", leads_there, by_part[part], by_part[above])
        total = self.fold("+", [self.node("Gather", table, by_part[top]) for top, table in ensemble.tables.items()])
        return self._columns(self.node("Squeeze", total, self.constant([1], np.int64)), ensemble.tables[0].shape[1])
