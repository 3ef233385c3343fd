"""The branches and leaves of any tree in the user's own names, levels and dates."""

from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.data.columns import Kind
from pycorelearn.data.table import Attribute, Schema
from pycorelearn.trees.view import BEYOND_NUMBERS, Line, SplitKind, Splits, TreeView


def tested_name(splits: Splits, schema: Schema, node: int) -> str:
    return str(schema.attributes[splits.attribute[node]].name)


def branch_label(splits: Splits, schema: Schema, node: int, branch: int, *, rounded: bool = False) -> str:
    """Such as `<= 2.45`, `= red` or `in {red, green}`, with `or missing` on the one branch that takes the gaps."""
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
        levels = [str(attribute.levels[code]) for code in np.flatnonzero(goes_left != branch)]
        label = f"= {levels[0]}" if len(levels) == 1 else f"in {{{', '.join(levels)}}}"
    else:
        limit = decoded(attribute, cut)
        if rounded and isinstance(limit, float):
            limit = f"{limit:.6g}" if abs(limit) < 1e5 else f"{limit:.12g}"
        label = f"{'>' if branch else '<='} {str(limit).removesuffix('.0')}"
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


def _first_code(attribute: Attribute) -> int:
    """Ordered levels count from 1, as in R."""
    return int(not attribute.nominal and attribute.kind is not Kind.LOGICAL)
