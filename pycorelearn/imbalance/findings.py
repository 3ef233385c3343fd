"""A finished study: every grid point of every run, and the tables and pictures that the paper draws from them."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.checks import refuse
from pycorelearn.errors import listing
from pycorelearn.imbalance.design import CLASSES, DEFAULT_SMOOTHING, DEFAULT_WEIGHT
from pycorelearn.imbalance.generator import LARGEST_ADEQUATE_ERROR
from pycorelearn.imbalance.grid import AXES, ESTIMATOR, SMOOTHING, WEIGHT, best_position, level_table
from pycorelearn.imbalance.journal import JournalEntry, file_name
from pycorelearn.imbalance.prbf import DIRECTIONS
from pycorelearn.io.disk import FilePath, as_path, replacing
from pycorelearn.io.tables.spreadsheet import as_csv
from pycorelearn.plots.level_plot import level_panels, level_plot

_CELL = [ESTIMATOR, "size", "set"]
_SETTINGS = ["default", "best", "tuned"]
# The default, and the 12 settings near it that the paper ranks it among.
_RANKED = [(DEFAULT_WEIGHT, DEFAULT_SMOOTHING)] + [
    (weight, value) for weight in (1, 2, 5, 10) for value in (0, 0.1, 0.31623, 1) if weight >= 5 or value >= 0.31623
]


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """What `study` measured. Print it for all its tables.

    Attributes
    ----------
    results : DataFrame
        A row for each run and grid point, with its `AUC` on the test rows and its `oob_AUC`.
    adequacy : DataFrame
        For each generated set: its components, the four errors, and whether none is above 0.15.
    columns : dict
        For each set, the names of the columns in each subset.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> small = dict(sizes=["d22"], source="subsample", minNodeWeight=[1, 5], smoothingValue=[0, 1])
    >>> found = cl.imbalance.study("outcome ~ .", {"wilms": cl.example_data()}, rfNoTrees=5, **small)
    >>> len(found.results)
    4
    """

    results: pd.DataFrame
    adequacy: pd.DataFrame
    columns: dict[str, list[list[str]]]

    @functools.cached_property
    def summary(self) -> pd.DataFrame:
        """What tuning gains. The best point is picked on the test rows; a tuned one is what `tune` picks.

        Returns
        -------
        DataFrame
            By estimator, size and set: the mean test AUC of the `default`, of the `best` point (at `best_W` and
            `best_S`), and of `tuned` forests.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> small = dict(sizes=["d22"], source="subsample", minNodeWeight=[1, 5], smoothingValue=[0, 1])
        >>> found = cl.imbalance.study("outcome ~ .", {"wilms": cl.example_data()}, rfNoTrees=5, **small)
        >>> found.summary.columns.tolist()
        ['default', 'best', 'tuned', 'best_W', 'best_S']
        """
        rows = []
        for cell, points in self._mean_points.groupby(_CELL):
            best = points.iloc[best_position(points, "AUC")]
            default = points.set_index([WEIGHT, SMOOTHING])["AUC"][DEFAULT_WEIGHT, DEFAULT_SMOOTHING]
            rows.append((*cell, default, best["AUC"], best[WEIGHT], best[SMOOTHING]))
        table = pd.DataFrame(rows, columns=[*_CELL, "default", "best", "best_W", "best_S"]).set_index(_CELL)
        runs = self.results.groupby([*_CELL, "subset", "repeat"])
        chosen = [points.index[best_position(points, "oob_AUC")] for _, points in runs]
        table.insert(2, "tuned", self.results.loc[chosen].groupby(_CELL)["AUC"].mean())
        return table

    @functools.cached_property
    def wins(self) -> pd.DataFrame:
        """Whether more rows of the common class help.

        Returns
        -------
        DataFrame
            On how many sets a balanced size beats the most imbalanced one with as many minority rows, or loses to it.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> small = dict(sizes=["d22"], source="subsample", minNodeWeight=[1, 5], smoothingValue=[0, 1])
        >>> found = cl.imbalance.study("outcome ~ .", {"wilms": cl.example_data()}, rfNoTrees=5, **small)
        >>> found.wins.columns.tolist()
        ['balanced_wins', 'imbalanced_wins', 'ties']
        """
        rows = []
        for estimator, own in self.summary.groupby(ESTIMATOR):
            by_size = own.droplevel(ESTIMATOR)
            sizes = by_size.index.unique("size").tolist()
            for balanced in (size for size in sizes if size[1] == size[2]):
                imbalanced = max(size for size in sizes if size[1] == balanced[1])
                leads = (by_size.loc[balanced] - by_size.loc[imbalanced])[_SETTINGS].dropna()
                for setting, lead in leads.items() if imbalanced != balanced else ():
                    counts = [int(each.sum()) for each in (lead > 0, lead < 0, lead == 0)]
                    rows.append((estimator, f"{balanced} against {imbalanced}", setting, *counts))
        index = [ESTIMATOR, "comparison", "setting"]
        return pd.DataFrame(rows, columns=[*index, "balanced_wins", "imbalanced_wins", "ties"]).set_index(index)

    @functools.cached_property
    def ranks(self) -> pd.DataFrame:
        """How the default fares among the paper's 13 settings. Tied settings share their ranks.

        Returns
        -------
        DataFrame
            Its mean rank by estimator and size; 13 is the worst. The table is empty if the grid lacks any of the 13.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> small = dict(sizes=["d22"], source="subsample", minNodeWeight=[1, 5], smoothingValue=[0, 1])
        >>> found = cl.imbalance.study("outcome ~ .", {"wilms": cl.example_data()}, rfNoTrees=5, **small)
        >>> found.ranks.empty
        True
        """
        areas = self._mean_points.pivot(index=_CELL, columns=[WEIGHT, SMOOTHING], values="AUC")
        ranked = areas.reindex(columns=_RANKED).dropna().rank(axis=1, ascending=False).iloc[:, 0]
        return ranked.groupby([ESTIMATOR, "size"]).mean().unstack("size")

    def plot(
        self, set: str | None = None, size: str | None = None, selectionEstimator: str | None = None, *, ax: Any = None
    ) -> Any:
        """Draw one set's test AUC at one size, over node weights and smoothing values. It needs the extra `[plot]`.

        Parameters
        ----------
        set, size, selectionEstimator : str, optional
            Which to draw. What has only one value in the study may be left out.
        ax : matplotlib Axes, optional
            Where to draw; by default in a new figure.

        Returns
        -------
        matplotlib Axes
            Save the picture with `ax.figure.savefig(path)`.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> small = dict(sizes=["d22"], source="subsample", minNodeWeight=[1, 5], smoothingValue=[0, 1])
        >>> found = cl.imbalance.study("outcome ~ .", {"wilms": cl.example_data()}, rfNoTrees=5, **small)
        >>> ax = found.plot("wilms", "d22")
        """
        points = self._mean_points
        for column, wanted in (("set", set), ("size", size), (ESTIMATOR, selectionEstimator)):
            known = points[column].unique().tolist()
            if wanted not in known and (wanted is not None or len(known) > 1):
                refuse(column, wanted, f"one of {listing(known, most=20)}")
            points = points if wanted is None else points[points[column] == wanted]
        estimator, size, name = points[_CELL].iloc[0]
        return level_plot(*level_table(points, estimator), "test AUC", f"{name}, {size}, {estimator}", ax)

    def save_plots(self, folder: FilePath) -> list[Path]:
        """Write a PNG for each set and estimator, with a level plot for each size. It needs the extra `[plot]`.

        Parameters
        ----------
        folder : str or path
            It is made if it does not exist.

        Returns
        -------
        list of Path
            The files.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> small = dict(sizes=["d22"], source="subsample", minNodeWeight=[1, 5], smoothingValue=[0, 1])
        >>> found = cl.imbalance.study("outcome ~ .", {"wilms": cl.example_data()}, rfNoTrees=5, **small)
        >>> [path.name for path in found.save_plots("pictures")]
        ['wilms-uniforminf.png']
        """
        folder, paths = as_path(folder), []
        for (name, estimator), points in self._mean_points.groupby(["set", ESTIMATOR]):
            panels = {f"{name}, {size}": level_table(own, estimator) for size, own in points.groupby("size")}
            figure = level_panels(panels, "test AUC")
            folder.mkdir(parents=True, exist_ok=True)
            paths.append(folder / f"{file_name(name)}-{file_name(estimator.lower())}.png")
            with replacing(paths[-1]) as file:
                figure.savefig(file, format="png")
        return paths

    def save(self, folder: FilePath) -> None:
        """Write the results and the tables as CSV files, and the report as text.

        Parameters
        ----------
        folder : str or path
            It is made if it does not exist.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> small = dict(sizes=["d22"], source="subsample", minNodeWeight=[1, 5], smoothingValue=[0, 1])
        >>> found = cl.imbalance.study("outcome ~ .", {"wilms": cl.example_data()}, rfNoTrees=5, **small)
        >>> found.save("findings")
        """
        folder = as_path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        tables = {"summary": self.summary, "wins": self.wins, "ranks": self.ranks, "adequacy": self.adequacy}
        texts = {f"{name}.csv": as_csv(table.reset_index()) for name, table in tables.items()}
        for name, text in (texts | {"results.csv": as_csv(self.results), "report.txt": self.report() + "\n"}).items():
            with replacing(folder / name) as file:
                file.write(text.encode())

    def report(self) -> str:
        """All the tables as text.

        Returns
        -------
        str
            Each table that has rows, under its title.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> small = dict(sizes=["d22"], source="subsample", minNodeWeight=[1, 5], smoothingValue=[0, 1])
        >>> found = cl.imbalance.study("outcome ~ .", {"wilms": cl.example_data()}, rfNoTrees=5, **small)
        >>> found.report().splitlines()[0]
        "Test AUC of the default (W = 1, S = 0), the grid's best, and the out-of-bag choice"
        """
        means = self.summary.groupby([ESTIMATOR, "size"])[_SETTINGS].mean()
        sections = {
            "Test AUC of the default (W = 1, S = 0), the grid's best, and the out-of-bag choice": self.summary,
            "Means over the sets": means,
            "Sets won by the balanced and by the imbalanced size": self.wins,
            "Mean rank of the default among 13 settings (13 is the worst)": self.ranks,
            "Adequacy of the generator: error rates, which should be at most 0.15": self.adequacy,
        }
        formats = {"best_S": "{:g}".format}
        return "\n\n".join(
            f"{title}\n{table.to_string(float_format='{:.4f}'.format, formatters=formats)}"
            for title, table in sections.items()
            if not table.empty
        )

    def __repr__(self) -> str:
        return self.report()

    @functools.cached_property
    def _mean_points(self) -> pd.DataFrame:
        return self.results.groupby(["size", "set", *AXES], as_index=False)["AUC"].mean()


def adequacy_table(notes: Mapping[str, JournalEntry]) -> pd.DataFrame:
    errors = np.reshape([each["errors"] for each in notes.values()], (-1, 4))
    names = [f"{direction}: {label}" for direction in DIRECTIONS for label in CLASSES]
    table = pd.DataFrame(errors, index=pd.Index(list(notes), name="set"), columns=names)
    table.insert(0, "components", [each["components"] for each in notes.values()])
    return table.assign(adequate=(errors <= LARGEST_ADEQUATE_ERROR).all(axis=1))
