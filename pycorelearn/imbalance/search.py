"""Growing and scoring the forests of a grid, wherever joblib sends them."""

import functools
import itertools
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn._jobs import run_jobs, thread_count
from pycorelearn.data.table import Table
from pycorelearn.errors import DataError, warn
from pycorelearn.evaluation.splits import FoldRows
from pycorelearn.imbalance.criteria import Criterion, merit
from pycorelearn.imbalance.grid import Grid, best_position
from pycorelearn.imbalance.scores import held_out_measures, out_of_bag_measures
from pycorelearn.models.forest import Forest
from pycorelearn.models.training import Training


@dataclass(frozen=True, eq=False)
class BestForest:
    points: pd.DataFrame  # the grid's axes, and the criterion's columns
    best: int  # a position among the points
    forest: Forest  # of that point, grown on all the rows


def search_out_of_bag(training: Training, grid: Grid, criterion: Criterion) -> BestForest:
    forests = grid.forests(training.table.n_rows)
    task = functools.partial(_grow_and_score, training, grid, criterion, threads_per_job(grid, len(forests)))
    figures: list[Floats] = []
    merits: list[float] = []
    best_so_far: dict[int, Forest] = {}
    for forest, own in run_jobs(task, forests, threads=grid.threads, unit="forests"):
        best_so_far[len(figures)] = replace(forest, rows=training.table)  # a worker process sends back its own copy
        figures.append(own)
        merits.append(merit(criterion.name, own[:, -1]).max())
        best_so_far = {number: each for number, each in best_so_far.items() if merits[number] == max(merits)}
    points = grid.points(forests).join(pd.DataFrame(np.vstack(figures), columns=criterion.columns))
    best = best_position(points, criterion.name)
    return BestForest(points, best, best_so_far[best // len(grid.smoothing_values)])


def search_folds(training: Training, grid: Grid, criterion: Criterion, folds: list[FoldRows]) -> BestForest:
    """A measure is averaged over the folds that define it."""
    table = training.table
    folds = _telling(folds, table, criterion)
    forests = grid.forests(min(len(fold.train(table.n_rows)) for fold in folds))
    jobs = list(itertools.product(forests, folds))
    task = functools.partial(_score_fold, training, grid, criterion, threads_per_job(grid, len(jobs)))
    figures = np.array(list(run_jobs(task, jobs, threads=grid.threads, unit="forests")))
    means = figures.reshape(len(forests), len(folds), *figures.shape[1:]).mean(axis=1)
    points = grid.points(forests).join(pd.DataFrame(np.concatenate(means), columns=criterion.columns))
    best = best_position(points, criterion.name)
    settings = grid.forest_settings(*forests[best // len(grid.smoothing_values)], grid.threads)
    return BestForest(points, best, Forest.fit(training, settings))


def _telling(folds: list[FoldRows], table: Table, criterion: Criterion) -> list[FoldRows]:
    """Those that have two classes on each side, and whose test rows define every measure."""

    def tells(fold: FoldRows) -> bool:
        figures = criterion.measure(table.target[fold.test], np.ones((len(fold.test), table.n_classes)), None)
        return bool(np.ptp(table.target[fold.train(table.n_rows)])) and not np.isnan(figures).any()

    if not (kept := list(filter(tells, folds))):
        raise DataError("In every fold of cv, the training or the test rows lack the minority.")
    if len(kept) < len(folds):
        warn(f"Only {len(kept):,} of the {len(folds):,} folds count. The others lack the minority on one side.")
    return kept


def threads_per_job(grid: Grid, n_jobs: int) -> int:
    """Cores beyond one for each forest go to its trees."""
    return max(1, thread_count(grid.threads) // n_jobs)


def _grow_and_score(
    training: Training, grid: Grid, criterion: Criterion, threads: int, job: tuple[str, float]
) -> tuple[Forest, Floats]:
    forest = Forest.fit(training, grid.forest_settings(*job, threads))
    return forest, out_of_bag_measures(forest, grid.smoothings, criterion)


def _score_fold(
    training: Training, grid: Grid, criterion: Criterion, threads: int, job: tuple[tuple[str, float], FoldRows]
) -> Floats:
    point, fold = job
    kept, held_out = (_part(training, rows) for rows in (fold.train(training.table.n_rows), fold.test))
    forest = Forest.fit(kept, grid.forest_settings(*point, threads))
    return held_out_measures(forest, grid.smoothings, criterion, held_out.table, held_out.weights)


def _part(training: Training, rows: Ints) -> Training:
    groups = None if training.groups is None else np.unique(training.groups[rows], return_inverse=True)[1]
    weights = None if training.weights is None else training.weights[rows]
    return replace(training, table=training.table.take(rows), groups=groups, weights=weights)
