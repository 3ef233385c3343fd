"""The branches and leaves of any tree in the user's own names, levels and dates."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Bools, Floats
from pycorelearn.data.columns import Kind
from pycorelearn.data.table import Attribute, Schema
from pycorelearn.splitting.constructs import Construct, Operator, Term
from pycorelearn.trees.node_models import Line
from pycorelearn.trees.splits import BEYOND_NUMBERS, SplitKind, Splits
from pycorelearn.trees.view import TreeView

SIGNS = {Operator.CONJUNCTION: " & ", Operator.SUM: " + ", Operator.PRODUCT: " * "}


def tested_name(splits: Splits, schema: Schema, node: int, *, rounded: bool = False) -> str:  # noqa: PT028
    """An attribute's name, or a construct such as `x + y` or `(colour = red) & (x > 2)`."""
    if (construct := splits.construct_at(node, len(schema.attributes))) is None:
        return str(schema.attributes[splits.attribute[node]].name)
    return construct_name(construct, schema, lambda attribute, term: _condition(attribute, term, rounded))


def construct_name(construct: Construct, schema: Schema, condition: Callable[[Attribute, Term], str]) -> str:
    """`condition` words one term of a conjunction."""
    if construct.operator is not Operator.CONJUNCTION:
        return SIGNS[construct.operator].join(str(schema.attributes[term.attribute].name) for term in construct.terms)
    conditions = (condition(schema.attributes[term.attribute], term) for term in construct.terms)
    return SIGNS[construct.operator].join(f"({each})" for each in conditions)


def tested_value(splits: Splits, schema: Schema, node: int, row: Floats) -> Any:
    """What a node sees of an encoded row, as the user would give it. A conjunction is True or False."""
    value = splits.tested_values(row)[splits.attribute[node]]
    if (construct := splits.construct_at(node, len(schema.attributes))) is None:
        return decoded(schema.attributes[splits.attribute[node]], value)
    return None if math.isnan(value) else not value if construct.operator is Operator.CONJUNCTION else float(value)


def branch_label(splits: Splits, schema: Schema, node: int, branch: int, *, rounded: bool = False) -> str:
    """Such as `<= 2.45`, `= red` or `in {red, green}`, with `or missing` on the one branch that takes the gaps."""
    if construct := splits.construct_at(node, len(schema.attributes)):
        if construct.operator is Operator.CONJUNCTION:
            return "false" if branch else "true"
        return f"{'>' if branch else '<='} {_limit(float(splits.cut[node]), rounded)}"
    attribute, kind, cut = schema.attributes[splits.attribute[node]], int(splits.kind[node]), float(splits.cut[node])
    if kind == SplitKind.THRESHOLD and abs(cut) > BEYOND_NUMBERS and splits.missing_branch[node] == (cut > 0):
        return "is missing" if branch == (cut > 0) else "is known"
    if kind == SplitKind.EACH_LEVEL:
        label = f"= {attribute.levels[branch]}"
    elif kind == SplitKind.ONE_LEVEL:
        label = f"{'!=' if branch else '='} {attribute.levels[int(cut)]}"
    elif attribute.levels:
        codes = np.arange(len(attribute.levels)) + _first_code(attribute)
        goes_left = splits.level_set(node, len(codes)) if attribute.nominal else codes <= cut
        label = _among(attribute, goes_left != branch)
    else:
        label = f"{'>' if branch else '<='} {_limit(decoded(attribute, cut), rounded)}"
    return label + " or missing" * (int(splits.missing_branch[node]) == branch)


def model_label(view: TreeView, schema: Schema, node: int) -> str:
    """A leaf's line, or the name of its model; in regression also its constant. Empty for constant probabilities."""
    if view.models is None:
        return "" if schema.classes else f"{view.value[node]:.4g}"
    if not isinstance(line := view.models.parameters(node), Line):
        return view.models.name if schema.classes else f"about {view.value[node]:.4g}"
    pairs = zip(line.coefficients, line.attributes, strict=True)
    terms = [f"{coefficient:.4g}*{schema.attributes[attribute].name}" for coefficient, attribute in pairs]
    return " + ".join(terms + [f"{line.intercept:.4g}"] * bool(line.intercept or not terms)).replace("+ -", "- ")


def decoded(attribute: Attribute, value: float) -> Any:
    """An encoded value as the user gave it; None if it is missing."""
    if np.isnan(value):
        return None
    if attribute.levels:
        return attribute.levels[int(value) - _first_code(attribute)]
    if attribute.kind in (Kind.DATE, Kind.DURATION):
        microseconds = round(value * (86_400e6 / attribute.units_per_day))
        return (pd.Timestamp if attribute.kind is Kind.DATE else pd.Timedelta)(microseconds, unit="us")
    return float(value)


def _condition(attribute: Attribute, term: Term, rounded: bool) -> str:
    if attribute.levels:
        codes = np.arange(len(attribute.levels)) + _first_code(attribute)
        return f"{attribute.name} {_among(attribute, (codes > term.above) & (codes <= term.up_to))}"
    above, up_to = (_limit(decoded(attribute, end), rounded) if math.isfinite(end) else None for end in term[1:])
    return interval_text(str(attribute.name), above, up_to)


def interval_text(name: str, above: str | None, up_to: str | None) -> str:
    """None stands for an open end."""
    if above is None:
        return f"{name} is known" if up_to is None else f"{name} <= {up_to}"
    return f"{name} > {above}" if up_to is None else f"{above} < {name} <= {up_to}"


def _among(attribute: Attribute, chosen: Bools) -> str:
    levels = [str(attribute.levels[code]) for code in np.flatnonzero(chosen)]
    return f"= {levels[0]}" if len(levels) == 1 else f"in {{{', '.join(levels)}}}"


def _limit(limit: Any, rounded: bool) -> str:
    if rounded and isinstance(limit, float):
        limit = f"{limit:.6g}" if abs(limit) < 1e5 else f"{limit:.12g}"
    return str(limit).removesuffix(".0")


def _first_code(attribute: Attribute) -> int:
    """Ordered levels count from 1, as in R."""
    return int(not attribute.nominal and attribute.kind is not Kind.LOGICAL)
