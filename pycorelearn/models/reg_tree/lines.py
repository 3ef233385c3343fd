"""Linear models of the numeric attributes, by least squares, and their simplification as in Quinlan's M5.

The terms of a line are the numeric attributes and then the intercept. Weights play no part, as in CORElearn.
"""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, inlined, routine
from pycorelearn.models.reg_tree.least_squares import CUT_OFF, solve_truncated, triangularize

# A column that varies by less than this share of its size holds one value and rounding errors.
_LEAST_VARIATION = 1e-13


class LineWorkspace(NamedTuple):
    """Each array by term has room for the target too."""

    design: Floats  # [row, term]
    residuals: Floats  # [row]
    factor: Floats  # [equation, term]: the node's rows, reduced. Only the first equation involves the intercept
    system: Floats  # flat
    kept: Bools  # [term]
    terms: Ints  # those that are being solved for
    scales: Floats
    solution: Floats
    trial: Floats
    scratch: Floats


def line_workspace(n_rows: int, n_terms: int, n_equations: int) -> LineWorkspace:
    room = n_terms + 1
    by_row = np.empty((n_rows, room)), np.empty(n_rows)
    by_term = np.empty(n_terms, dtype=np.bool_), np.empty(room, dtype=np.int64), *np.empty((4, room))
    return LineWorkspace._make((*by_row, np.empty((n_terms, room)), np.empty(n_equations * room), *by_term))


@routine
def fit_line(design: Floats, work: LineWorkspace, line: Floats) -> None:
    """By least squares, to more rows than terms. Spoils the `design`, and leaves `work` ready for `drop_terms`."""
    _reduce(design, work)
    for term in range(len(line)):
        work.kept[term] = True
    _solve(work, work.kept, line)


@routine
def gather(values: Floats, target: Floats, numeric: Ints, rows: Ints, fill_in: Floats, design: Floats) -> None:
    """The rows as [row, term], with the target as a last column."""
    for term, attribute in enumerate(numeric):
        for i, row in enumerate(rows):
            value = values[attribute, row]
            design[i, term] = fill_in[attribute] if math.isnan(value) else value
    for i, row in enumerate(rows):
        design[i, len(numeric)], design[i, len(numeric) + 1] = 1.0, target[row]


@routine
def _reduce(design: Floats, work: LineWorkspace) -> None:
    """Replace the rows by one equation per term: their sum, and a triangle for their differences from the mean."""
    n_rows, intercept = len(design), design.shape[1] - 2
    for j in range(design.shape[1]):
        # Going by way of the first row makes a constant column exactly zero, and loses nothing to an offset.
        first, mean = design[0, j], 0.0
        for i in range(n_rows):
            mean += design[i, j] - first
        mean /= n_rows
        for i in range(n_rows):
            design[i, j] = (design[i, j] - first) - mean
        work.factor[0, j] = (first + mean) * math.sqrt(n_rows)
    triangularize(design, work.scratch)
    for i in range(intercept):
        for j in range(design.shape[1]):
            work.factor[i + 1, j] = design[i, j]


@routine
def _solve(work: LineWorkspace, kept: Bools, coefficients: Floats) -> None:
    """The best coefficients for the terms that are kept; 0 for the others.

    This is CORElearn's solution, unless its cut-off discards a direction only because of the columns' units.
    """
    size = 0
    for term in range(len(kept)):
        coefficients[term] = 0.0
        if kept[term]:
            work.terms[size], work.scales[size] = term, 1.0
            size += 1
    work.terms[size], work.scales[size] = len(kept), 1.0
    rank = _solve_scaled(work, size, len(work.factor), CUT_OFF)
    for i in range(size):
        coefficients[work.terms[i]] = work.solution[i]
    if rank < size:
        _solve_without_units(work, size, rank, kept[-1], coefficients)


@routine
def _solve_without_units(
    work: LineWorkspace, size: int, rank_to_beat: int, centred: bool, coefficients: Floats
) -> None:
    """Solve with columns of equal length, and take the result if it rests on more directions."""
    factor, cut_off, n_useful = work.factor, CUT_OFF, 0
    for i in range(size):
        variation = 0.0
        for equation in range(1, len(factor)):
            variation += factor[equation, work.terms[i]] ** 2
        variation, length = math.sqrt(variation), math.sqrt(variation + factor[0, work.terms[i]] ** 2)
        varies = variation > _LEAST_VARIATION * length
        work.scales[i] = (1.0 / variation if varies else 0.0) if centred else (1.0 / length if length else 0.0)
        n_useful += work.scales[i] > 0.0
        if varies and not centred:
            # Columns with large offsets are nearly parallel, however unrelated their variation is.
            cut_off = min(cut_off, max(CUT_OFF * variation / length, _LEAST_VARIATION))
    if n_useful + centred <= rank_to_beat:
        return
    rank = _solve_scaled(work, size, len(factor) - centred, cut_off)
    if rank + centred > rank_to_beat:
        rest = factor[0, -1]
        for i in range(size):
            coefficients[work.terms[i]] = work.solution[i] * work.scales[i]
            rest -= factor[0, work.terms[i]] * coefficients[work.terms[i]]
        if centred:
            coefficients[work.terms[size - 1]] = rest / factor[0, -2]


@routine
def _solve_scaled(work: LineWorkspace, size: int, n_equations: int, cut_off: float) -> int:
    """Solve the last equations for the chosen terms at their chosen scales. Returns the rank."""
    first_equation = len(work.factor) - n_equations
    system = work.system[: n_equations * (size + 1)].reshape((n_equations, size + 1))
    for i in range(len(system)):
        for j in range(size + 1):
            system[i, j] = work.factor[first_equation + i, work.terms[j]] * work.scales[j]
    return solve_truncated(system, cut_off, work.solution, work.scratch)


@routine
def drop_terms(design: Floats, work: LineWorkspace, best: Floats) -> bool:
    """Drop the least useful term and refit, down to one term, and leave in `best` the line that looked best.

    A line is scored before the refit, by its absolute error with a penalty for each term. Returns whether the best one
    has an intercept.
    """
    kept, trial, residuals = work.kept, work.trial, work.residuals
    n_rows, n_terms = len(design), len(kept)
    for term in range(n_terms):
        trial[term] = best[term]
    least_error, has_intercept = math.inf, True
    for size in range(n_terms - 1, 0, -1):
        error = find_residuals(design, trial, residuals)
        if size == n_terms - 1:
            least_error = _penalised(error, n_rows, n_terms)
        error, term = _least_useful(design, trial, residuals, kept, work.scratch)
        kept[term] = False
        _solve(work, kept, trial)
        if _penalised(error, n_rows, size) <= least_error:
            least_error, has_intercept = _penalised(error, n_rows, size), kept[-1]
            for term in range(n_terms):
                best[term] = trial[term]
    return has_intercept


@inlined
def _penalised(summed_error: float, n_rows: int, n_terms: int) -> float:
    return summed_error / n_rows * (n_rows + n_terms) / (n_rows - n_terms)


@routine
def find_residuals(design: Floats, coefficients: Floats, residuals: Floats) -> float:
    """Returns the sum of their sizes."""
    summed = 0.0
    for i in range(len(design)):
        predicted = 0.0
        for term in range(design.shape[1] - 1):
            predicted += coefficients[term] * design[i, term]
        residuals[i] = design[i, -1] - predicted
        summed += abs(residuals[i])
    return summed


@routine
def _least_useful(
    design: Floats, coefficients: Floats, residuals: Floats, kept: Bools, errors: Floats
) -> tuple[float, int]:
    """The summed absolute error without the term that matters least, and that term."""
    for term in range(len(kept)):
        errors[term] = 0.0
    for i in range(len(design)):
        row, residual = design[i], residuals[i]
        for term in range(len(kept)):
            errors[term] += abs(residual + coefficients[term] * row[term])
    least = -1
    for term in range(len(kept)):
        if kept[term] and (least < 0 or errors[term] < errors[least]):
            least = term
    return errors[least], least
