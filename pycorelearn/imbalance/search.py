"""Growing and scoring the forests of a grid, wherever joblib sends them."""

import functools
import itertools
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn._jobs import run_jobs, thread_count
from pycorelearn.imbalance.grid import Grid, best_position
from pycorelearn.imbalance.scores import held_out_areas, out_of_bag_areas
from pycorelearn.models.contract import Training
from pycorelearn.models.forest import Forest


@dataclass(frozen=True, eq=False)
class BestForest:
    points: pd.DataFrame  # the grid's axes, and AUC
    best: int  # a position among the points
    forest: Forest  # of that point, grown on all the rows


def search_out_of_bag(training: Training, grid: Grid) -> BestForest:
    forests = grid.forests(training.table.n_rows)
    task = functools.partial(_grow_and_score, training, grid, threads_per_job(grid, len(forests)))
    areas: list[Floats] = []
    best_so_far: dict[int, Forest] = {}
    for forest, own_areas in run_jobs(task, forests, threads=grid.threads, unit="forests"):
        best_so_far[len(areas)] = replace(forest, rows=training.table)  # a worker process sends back its own copy
        areas.append(own_areas)
        best_so_far = {number: each for number, each in best_so_far.items() if areas[number].max() == np.max(areas)}
    points = grid.points(forests).assign(AUC=np.concatenate(areas))
    best = best_position(points, "AUC")
    return BestForest(points, best, best_so_far[best // len(grid.smoothing_values)])


def search_folds(training: Training, grid: Grid, folds: Ints) -> BestForest:
    fold_sizes = np.bincount(folds)
    forests = grid.forests(len(folds) - int(fold_sizes.max()))
    jobs = list(itertools.product(forests, range(len(fold_sizes))))
    task = functools.partial(_score_fold, training, grid, threads_per_job(grid, len(jobs)), folds)
    areas = np.array(list(run_jobs(task, jobs, threads=grid.threads, unit="forests")))
    points = grid.points(forests).assign(AUC=areas.reshape(len(forests), len(fold_sizes), -1).mean(axis=1).ravel())
    best = best_position(points, "AUC")
    settings = grid.forest_settings(*forests[best // len(grid.smoothing_values)], grid.threads)
    return BestForest(points, best, Forest.fit(training, settings))


def threads_per_job(grid: Grid, n_jobs: int) -> int:
    """Cores beyond one for each forest go to its trees."""
    return max(1, thread_count(grid.threads) // n_jobs)


def _grow_and_score(training: Training, grid: Grid, threads: int, job: tuple[str, float]) -> tuple[Forest, Floats]:
    forest = Forest.fit(training, grid.forest_settings(*job, threads))
    return forest, out_of_bag_areas(forest, grid.smoothings)


def _score_fold(
    training: Training, grid: Grid, threads: int, folds: Ints, job: tuple[tuple[str, float], int]
) -> Floats:
    point, fold = job
    kept, held_out = (training.table.take(np.flatnonzero(rows)) for rows in (folds != fold, folds == fold))
    groups = None if training.groups is None else np.unique(training.groups[folds != fold], return_inverse=True)[1]
    forest = Forest.fit(replace(training, table=kept, groups=groups), grid.forest_settings(*point, threads))
    return held_out_areas(forest, grid.smoothings, held_out.values, held_out.target)
