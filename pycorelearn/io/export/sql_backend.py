"""The operations of a prediction as SQL expressions, with NULL for what is missing."""

import operator
from collections.abc import Callable, Hashable, Mapping, Sequence

import numpy as np

from pycorelearn._jit import Bools, Floats
from pycorelearn.errors import NotSupportedError
from pycorelearn.io.export.backend import Backend, ColumnForm, Pick, Value, as_text
from pycorelearn.io.export.sql_dialects import SqlDialect, quoted
from pycorelearn.io.export.sql_steps import SOURCE, QuerySteps, SqlExpression

# SQLite's parser has a stack of 100, of which the query around an expression, and the user's around that, take some.
_MOST_NESTING = 56
_IN_CASE, _IN_CALL, _ON_THE_RIGHT = 6, 5, 3
OPERANDS_AT_ONCE = 48
_BITS = 62
_INFIX = {"==": "=", **{sign: sign for sign in ("+", "-", "*", "/", "<", "<=", ">", ">=")}}


class SqlBackend(Backend):
    """All but the sum over a forest, which `sql_forests.py` adds."""

    def __init__(self, dialect: SqlDialect) -> None:
        self.dialect, self.steps = dialect, QuerySteps(dialect)
        self._names: dict[str, Hashable] = {}

    def source_column(self, column: Hashable, convert: Callable[[str], str] = str) -> SqlExpression:
        name = as_text(column)
        if not name:
            raise NotSupportedError("A column without a name cannot be exported.")
        if (other := self._names.setdefault(self.dialect.identity(name), column)) != column:
            raise NotSupportedError(f"{self.dialect.title} cannot tell the columns {other!r} and {column!r} apart.")
        # Without the alias, SQLite would take the name of a column that the table lacks for text.
        return self.steps.column(SqlExpression(convert(f"{SOURCE}.{quoted(name)}")), from_source=True)

    def read(self, column: Hashable, form: ColumnForm) -> Value:
        return self.source_column(column, lambda name: self.dialect.read(name, form))

    def code_of_text(self, column: Hashable, codes: Mapping[str, int]) -> Value:
        text = self.source_column(column, self.dialect.as_text)
        return self.switch(text, {self.dialect.text(label): str(code) for label, code in codes.items()})

    def code_of_number(self, value: Value, codes: Mapping[float, int]) -> Value:
        return self.switch(value, {self.dialect.number(label): str(code) for label, code in codes.items()})

    def switch(self, value: Value, results: Mapping[str, str]) -> SqlExpression:
        """The result beside the value, or NULL. Both are constants in SQL."""
        cases = "".join(f" WHEN {key} THEN {result}" for key, result in results.items())
        operands = [(self.shared(value), _IN_CASE)]
        return self.compose(lambda text: f"CASE {text}{cases} END" if cases else "CAST(NULL AS INTEGER)", operands)

    def apply(self, operation: str, *operands: Value) -> Value:
        if operation in _INFIX:
            costs = list(zip(operands, (1, _ON_THE_RIGHT), strict=True))
            return self.compose(lambda left, right: f"({left} {_INFIX[operation]} {right})", costs)
        special = {"missing": lambda text: f"({text} IS NULL)", "defined": self.dialect.defined}
        name = self.dialect.function(operation)
        write = special.get(operation, lambda *texts: f"{name}({', '.join(texts)})")
        return self.compose(write, [(operand, _IN_CALL) for operand in operands])

    def fold(self, operation: str, operands: Sequence[Value]) -> Value:
        result = operands[0]
        for start in range(1, len(operands), OPERANDS_AT_ONCE):
            result, more = self.shared(result) if start > 1 else result, operands[start : start + OPERANDS_AT_ONCE]
            if operation in _INFIX:
                chain = len(more) // 4  # a long sum takes no stack, but is as deep a tree as it is long
                costs = [(result, 1 + chain), *((each, _ON_THE_RIGHT + chain) for each in more)]
                result = self.compose(lambda *texts: "(" + f" {operation} ".join(texts) + ")", costs)
            else:
                result = self.apply(operation, result, *more)
        return result

    def cases(self, cases: Sequence[tuple[Value, Value]], otherwise: Value) -> Value:
        template = "CASE" + " WHEN {} THEN {}" * len(cases) + " ELSE {} END"
        operands = [*(each for case in cases for each in case), otherwise]
        return self.compose(template.format, [(each, _IN_CASE) for each in operands]) if cases else otherwise

    def among(self, code: Value, levels: Bools) -> Value:
        if len(levels) <= _BITS:
            mask = self.dialect.bits(sum(1 << level for level in np.flatnonzero(levels).tolist()))
            return self.compose(lambda text: f"((({mask} >> {text}) & 1) = 1)", [(code, _IN_CASE)])
        negated = 2 * levels.sum() > len(levels)
        codes = np.flatnonzero(levels != negated).tolist() or [-1]
        return self.compose(
            lambda text: f"({'NOT ' * int(negated)}{self.dialect.among(text, codes, len(levels))})", [(code, _IN_CASE)]
        )

    def look_up(self, position: Value, table: Floats) -> Value:
        return self.compose(lambda text: self.dialect.look_up(text, table.tolist()), [(position, 2 * _IN_CASE)])

    def shared(self, value: Value) -> Value:
        return self.steps.column(value) if isinstance(value, SqlExpression) else value

    def skippable(self, condition: Value, value: Value) -> Value:
        return self.cases([(self.or_missing(condition), value)], 0.0)

    def by_class(self, n_classes: int, make: Callable[[Pick], Value]) -> list[Value]:
        return [self.shared(make(operator.itemgetter(label))) for label in range(n_classes)]

    def or_missing(self, condition: Value) -> Value:
        return self.compose("{} IS NOT FALSE".format, [(condition, 0)])

    def expression(self, value: Value) -> SqlExpression:
        if isinstance(value, SqlExpression):
            return value
        return SqlExpression(str(value) if isinstance(value, int) else self.dialect.number(float(value)))

    def compose(self, write: Callable[..., str], operands: Sequence[tuple[Value, int]]) -> SqlExpression:
        """Each operand comes with the nesting that its place adds. One that would lie too deep becomes a column."""
        parts, nesting = [], 0
        for operand, cost in operands:
            part = self.expression(operand)
            parts.append(part := self.steps.column(part) if part.nesting + cost > _MOST_NESTING else part)
            nesting = max(nesting, part.nesting + cost)
        uses = frozenset[int]().union(*(part.uses for part in parts))
        return SqlExpression(write(*(part.text for part in parts)), nesting, uses)
