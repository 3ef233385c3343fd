"""The small tables that plugins are tried on, and the way in which a trial fails."""

import contextlib
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pycorelearn.errors import CoreLearnWarning, PluginError

TARGET = "y"
_N_ROWS = 120


@dataclass(frozen=True)
class Trial:
    kind: str
    name: str

    def require(self, condition: object, rule: str) -> None:
        if not condition:
            raise PluginError(f"The {self.kind} {self.name!r} must {rule}.")

    @contextlib.contextmanager
    def on(self, occasion: str) -> Iterator[None]:
        """Name the plugin and the occasion in whatever goes wrong."""
        try:
            with warnings.catch_warnings(action="ignore", category=CoreLearnWarning):
                yield
        except PluginError:
            raise
        except Exception as error:
            raise PluginError(f"The {self.kind} {self.name!r} fails {occasion}: {error!r}") from error


def plain_table(regression: bool = False) -> pd.DataFrame:
    """Two classes, one of them rare, or a number. `signal` nearly decides the target, and the rest says nothing."""
    rng = np.random.default_rng(0)
    rare = rng.permutation(_N_ROWS) < _N_ROWS // 4
    signal = rare + rng.normal(scale=0.4, size=_N_ROWS)
    columns = {"noise": rng.normal(size=_N_ROWS), "signal": signal, "colour": rng.choice(["red", "blue"], _N_ROWS)}
    target = 3 * signal + rng.normal(scale=0.1, size=_N_ROWS) if regression else np.where(rare, "rare", "common")
    return pd.DataFrame(columns | {TARGET: target})


def awkward_table(regression: bool = False) -> pd.DataFrame:
    """Missing values, ties, an unused level, and three classes with a fourth that has no rows."""
    table, rng = plain_table(regression), np.random.default_rng(1)
    table["noise"] = table["noise"].round()
    table["colour"] = pd.Categorical(table["colour"], ["red", "unused", "blue"])
    if not regression:
        classes = table[TARGET].mask(table["signal"] < -0.1, "third")
        table[TARGET] = pd.Categorical(classes, ["rare", "unused", "common", "third"])
    for name in ("noise", "signal", "colour"):
        table[name] = table[name].mask(rng.random(_N_ROWS) < 0.1)
    return table


def tables(regression: bool = False) -> dict[str, pd.DataFrame]:
    """Both tables, by the words for the occasion."""
    return {
        "on a plain table": plain_table(regression),
        "on a table with missing values, unused levels and several classes": awkward_table(regression),
    }
