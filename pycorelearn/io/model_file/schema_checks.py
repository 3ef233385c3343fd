"""Whether a schema from a file is one that a table could have given. Encoding, and so every kernel, trusts it."""

import math
from collections.abc import Hashable, Sequence

from pycorelearn.data.columns import Kind
from pycorelearn.data.expression import COLUMN, COMPARISONS, FUNCTIONS, NEGATION, NUMBER, OPERATORS, Expression
from pycorelearn.data.formula import MAX_NESTING
from pycorelearn.data.table import Attribute, Schema
from pycorelearn.errors import require_intact

_N_ARGUMENTS = {COLUMN: 0, NUMBER: 0} | dict.fromkeys([NEGATION, *FUNCTIONS], 1)
_N_ARGUMENTS |= dict.fromkeys([*OPERATORS, *COMPARISONS], 2)


def check_schema(schema: Schema) -> None:
    require_intact(_is_term(schema.target) and _are_labels(schema.classes), "its target and classes")
    require_intact(all(map(_is_attribute, schema.attributes)), "its predictors")
    positions = {attribute.position for attribute in schema.attributes}
    require_intact(len(positions) == len(schema.attributes) and min(positions, default=0) >= 0, "its predictors")


def _is_attribute(attribute: Attribute) -> bool:
    if attribute.kind is Kind.LOGICAL:
        levels_fit = attribute.levels == (False, True)
    elif attribute.kind in (Kind.NOMINAL, Kind.ORDERED, Kind.EMPTY):
        levels_fit = _are_labels(attribute.levels)
    else:
        levels_fit = not (attribute.levels or attribute.nominal)
    # A loosely typed attribute takes any codes, which only a numeric one can bear.
    typed = attribute.kind is Kind.NUMERIC or not attribute.loosely_typed
    return levels_fit and typed and _is_term(attribute.term) and 0 < attribute.units_per_day < math.inf


def _is_term(term: Expression, depth: int = 0) -> bool:
    if depth > 2 * MAX_NESTING or _N_ARGUMENTS.get(term.operation) != len(term.arguments):
        return False
    if term.operation == NUMBER:
        return isinstance(term.value, float)
    return term.value != () and all(_is_term(argument, depth + 1) for argument in term.arguments)


def _are_labels(labels: Sequence[Hashable]) -> bool:
    plain = all(isinstance(label, str | int | float) and label == label for label in labels)
    return plain and len(set(labels)) == len(labels)
