"""A query as a chain of steps, each a SELECT from the one before, which keeps every expression shallow.

Nothing joins, groups or sorts, so rows stream through in the order in which the table gives them.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pycorelearn.errors import NotSupportedError
from pycorelearn.io.export.sql_dialects import SqlDialect

SOURCE = "source"  # the alias of the user's table
_NEW_COLUMNS_AT_ONCE = 500


class SqlExpression(NamedTuple):
    text: str
    nesting: int = 0  # about how many entries of a parser's stack it takes
    uses: frozenset[int] = frozenset()  # columns of earlier steps


class QuerySteps:
    def __init__(self, dialect: SqlDialect) -> None:
        self._dialect = dialect
        self._columns: list[tuple[SqlExpression, int]] = []  # each with its step
        self._by_text: dict[str, SqlExpression] = {}
        self._earliest = 1

    def column(self, expression: SqlExpression, *, from_source: bool = False) -> SqlExpression:
        """A column that holds the expression, in the first step that has all that it uses."""
        if expression.text not in self._by_text:
            number = len(self._columns)
            step = max([self._earliest, *(1 + self._columns[each][1] for each in expression.uses)])
            self._columns.append((expression, 0 if from_source else step))
            reference = SqlExpression(f"v{number}", 0, frozenset([number]))
            self._by_text[expression.text] = self._by_text[reference.text] = reference
            if (number + 1) % _NEW_COLUMNS_AT_ONCE == 0:  # so that these can be used up before more are made
                self._earliest = max(step for _, step in self._columns)
        return self._by_text[expression.text]

    def query(self, table: str, results: Sequence[tuple[SqlExpression, str]], prefix: str) -> str:
        """`results` are expressions with their quoted names. `prefix` starts the steps' names."""
        dialect, selects = self._dialect, []
        needed = set[int]().union(*(expression.uses for expression, _ in results))
        widest = len(results)
        for step in sorted({0, *(step for _, step in self._columns)}, reverse=True):
            new = {number: self._columns[number][0] for number in sorted(needed) if self._columns[number][1] == step}
            if not new and step:
                continue
            widest, needed = max(widest, len(needed)), needed - new.keys()
            passed_on = [", ".join(f"v{number}" for number in sorted(needed))] if needed else []
            selects.append([*passed_on, *(f"{each.text} AS v{number}" for number, each in new.items())] or ["0 AS v"])
            needed.update(*(each.uses for each in new.values()))
        self._check_limits(len(selects), widest)
        size = sum(len(column) for columns in selects for column in columns)
        parts, source = [], f"{table} AS {SOURCE}"
        for number, columns in enumerate(reversed(selects)):
            name = f"{prefix}{number}"
            parts.append(f"{name} AS {dialect.step(_select(columns, source), first=not number, query_size=size)}")
            source = name
        return f"WITH {', '.join(parts)}\n" + _select([f"{each.text} AS {name}" for each, name in results], source)

    def _check_limits(self, n_steps: int, n_columns: int) -> None:
        dialect = self._dialect
        if n_columns > dialect.most_columns:
            raise NotSupportedError(
                f"The query would need {n_columns:,} columns at once, and {dialect.title} allows "
                f"{dialect.most_columns:,}. Use fewer predictors, classes or leaves, or export to ONNX."
            )
        if n_steps > dialect.most_steps:
            raise NotSupportedError(
                f"The model is too deep for {dialect.title}: its query would nest {n_steps:,} subqueries, and the "
                f"limit is {dialect.most_steps:,}. Use shallower trees or fewer classes, or export to ONNX."
            )


def _select(columns: Sequence[str], source: str) -> str:
    return "SELECT\n  " + ",\n  ".join(columns) + f"\nFROM {source}"
