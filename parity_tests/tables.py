"""Real and random tables for the parity tests. The target is the last column."""

import functools
import random
from pathlib import Path

import numpy as np
import pandas as pd
import rdata

CLASSIFICATION = (
    *("breast_cancer", "glass", "ionosphere", "iris", "pima", "sonar"),
    *("soybean", "vehicle", "votes", "vowel", "zoo"),
)
REGRESSION = ("airquality", "boston", "servo")


@functools.cache
def _read(name):
    table = rdata.read_rds(Path(__file__).parent / "data" / f"{name}.rds", default_encoding="utf-8")
    return table.rename(columns=str).reset_index(drop=True)


def real_table(name):
    """The table, and the label of its target."""
    table = _read(name).copy()
    return table, table.columns[-1]


class Dice:
    """Random choices that use only `random.random`, whose sequence Python promises never to change."""

    def __init__(self, seed):
        self.unit = random.Random(seed).random

    def below(self, n):
        return int(self.unit() * n)

    def pick(self, *choices):
        return choices[self.below(len(choices))]

    def chance(self, probability):
        return self.unit() < probability

    def units(self, n):
        return np.array([self.unit() for _ in range(n)])

    def bell(self, n):
        return self.units(n) + self.units(n) + self.units(n) - 1.5

    def some(self, probability, **choices):
        """Each option with that probability, at one of its values."""
        return {name: self.pick(*values) for name, values in choices.items() if self.chance(probability)}

    def costs(self, n_classes):
        return (1 + np.floor(self.units(n_classes**2) * 9)).reshape(n_classes, n_classes) * (1 - np.eye(n_classes))


def random_table(dice, n_rows, n_classes, max_levels=40, missing=True):
    """Columns of every type that carry some signal, with ties, gaps and unused levels. Every class has a row."""
    labels = (dice.units(n_rows) ** dice.pick(1, 1, 4) * n_classes).astype(int)
    labels[:n_classes] = np.arange(n_classes)
    columns = {}
    for i in range(dice.pick(1, 2, 3, 5, 8, 13)):
        signal = dice.units(n_classes)[labels] * dice.pick(0, 1, 3) + dice.bell(n_rows)
        column = pd.Series(_random_column(dice, signal, max_levels))
        gaps = dice.units(n_rows) < (dice.pick(0, 0, 0.05, 0.4) if missing else 0)
        # The first column keeps its extremes, so that every table has something to split on.
        gaps[[signal.argmin(), signal.argmax()]] &= i > 0
        columns[f"x{i}"] = column.mask(gaps)
    return pd.DataFrame(columns | {"y": pd.Categorical.from_codes(labels, [f"c{k}" for k in range(n_classes)])})


def _random_column(dice, signal, max_levels):
    kind = dice.pick("real", "real", "rounded", "count", "logical", "ordered", "nominal", "nominal")
    unit = (signal - signal.min()) / (signal.max() - signal.min())
    if kind == "real":
        return signal * dice.pick(1, 1e-3, 1e5) + dice.pick(0, 0, 1e6)
    if kind == "rounded":
        return np.floor(signal * 10) / 10
    if kind == "count":
        return np.floor(unit * dice.pick(2, 5, 16))
    if kind == "logical":
        return pd.array(unit > 0.5, dtype="boolean")
    n_levels = min(max_levels, dice.pick(2, 3, 4, 6, 7, 8, 12, 30, 31, 40))
    codes = np.minimum((unit * n_levels).astype(int), n_levels - 1)
    if kind == "nominal":
        codes = np.argsort(dice.units(n_levels))[codes]
    return pd.Categorical.from_codes(codes, [f"level {i}" for i in range(n_levels)], ordered=kind == "ordered")
