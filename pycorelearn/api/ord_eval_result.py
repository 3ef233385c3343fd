"""Between the profiles of attributes and the fields of R's result."""

from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.estimators.ordinal.chance import HIGH, LOW, P_VALUE, STATISTICS
from pycorelearn.estimators.ordinal.profiles import ValueProfile
from pycorelearn.result import Reinforcements

_SCORES = ("reinfPos", "reinfNeg", "anchor")
_RANDOM = ("rndReinfPos", "rndReinfNeg", "rndAnchor")
_HEADINGS = (("Down", "Down"), ("Up", "Up"), ("Anchor", "Anch"))
_LONGEST_NAME = 24


def fields_of(profiles: list[ValueProfile]) -> dict[str, Any]:
    """An attribute with fewer values than the others is filled up with NaN, and with counts of 0."""
    names = pd.Index([each.name for each in profiles], tupleize_cols=False)
    places = pd.RangeIndex(1, 1 + max(len(each.values) for each in profiles))
    shape = (len(names), 1 + len(places))
    counts, scores = np.zeros(shape, np.int64), np.full((*shape, 3), np.nan)
    chance = np.full((*shape, 3, len(STATISTICS)), np.nan)
    for i, each in enumerate(profiles):
        own = i, slice(len(each.counts))
        counts[own], scores[own], chance[own] = each.counts, each.scores, each.chance
    pairs = pd.MultiIndex.from_product([names, places], names=["attribute", "place"])
    fields = {f"{name}AV": pd.DataFrame(scores[:, 1:, i], names, places) for i, name in enumerate(_SCORES)}
    fields["noAV"] = pd.DataFrame(counts[:, 1:], names, places)
    fields |= {f"{name}Attr": pd.DataFrame(scores[:, 0, i], names, ["all"]) for i, name in enumerate(_SCORES)}
    fields["noAVattr"] = pd.DataFrame(counts[:, 0], names, ["all"])
    for i, name in enumerate(_RANDOM):
        fields[f"{name}AV"] = pd.DataFrame(chance[:, 1:, i].reshape(len(pairs), -1), pairs, list(STATISTICS))
    fields |= {f"{name}Attr": pd.DataFrame(chance[:, 0, i], names, list(STATISTICS)) for i, name in enumerate(_RANDOM)}
    labels = {"attrNames": [each.name for each in profiles], "valueNames": [each.values for each in profiles]}
    return fields | labels | {"noAttr": len(names), "ordVal": len(places)}


def profiles_in(result: Reinforcements) -> list[ValueProfile]:
    def lines(overall: str, by_value: str, *last: int) -> Any:
        parts = (np.asarray(result[field]).reshape(result["noAttr"], -1, *last) for field in (overall, by_value))
        return np.concatenate(list(parts), axis=1)

    counts = lines("noAVattr", "noAV")
    scores = np.stack([lines(f"{name}Attr", f"{name}AV") for name in _SCORES], axis=2)
    chance = np.stack([lines(f"{name}Attr", f"{name}AV", len(STATISTICS)) for name in _RANDOM], axis=2)
    return [
        ValueProfile(name, values, *(part[i, : 1 + len(values)] for part in (counts, scores, chance)))
        for i, (name, values) in enumerate(zip(result["attrNames"], result["valueNames"], strict=True))
    ]


def table_of(profiles: list[ValueProfile]) -> pd.DataFrame:
    """A line for each attribute and value, under their labels, with the columns that R prints."""
    lines = [(each.name, value) for each in profiles for value in ("all", *each.values)]
    scores, chance = (np.concatenate([getattr(each, part) for each in profiles]) for part in ("scores", "chance"))
    if not any(each.has_normalizers for each in profiles):
        chance = np.full_like(chance, np.nan)
    columns = {}
    for i, (heading, short) in enumerate(_HEADINGS):
        columns[heading] = scores[:, i]
        columns |= {f"{short}_{mark}": chance[:, i, part] for mark, part in (("p", P_VALUE), ("l", LOW), ("h", HIGH))}
    columns["Rows"] = np.concatenate([each.counts for each in profiles])
    return pd.DataFrame(columns, pd.MultiIndex.from_tuples(lines, names=["Attribute", "Value"]))


def text_of(profiles: list[ValueProfile]) -> str:
    table = table_of(profiles).dropna(axis="columns", how="all")
    names = [_on_one_line(cell) for each in profiles for cell in (each.name, *[""] * len(each.values))]
    # A survey's question gets a line of its own.
    above = ["", *(f"{name}\n" if len(name) > _LONGEST_NAME else "" for name in names)]
    names = [name if len(name) <= _LONGEST_NAME else "" for name in names]
    values = [value for each in profiles for value in ("all", *each.values)]
    columns = [["Attribute", *names], ["Value", *map(_on_one_line, values)]]
    for heading, column in table.items():
        columns.append([str(heading), *(f"{x:d}" if heading == "Rows" else f"{x:.4f}" for x in column)])
    widths = [max(map(len, column)) for column in columns]
    lines = zip(above, *columns, strict=True)
    return "\n".join(heading + "  ".join(map(str.rjust, cells, widths)) for heading, *cells in lines)


def _on_one_line(label: object) -> str:
    return "".join(mark if mark.isprintable() else " " for mark in str(label))
