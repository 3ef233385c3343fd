"""Moving a line to where it and its errors take fewer bits, by iteratively reweighted least squares.

The numbers to describe are the coefficients and the errors, each in units of its precision. A number costs the same up
to one unit, and about the logarithm of its size beyond. So the description has a narrow local minimum wherever the line
passes through some of the rows, and a search that only goes downhill stops in the first of them.

Near a size s, the logarithm changes as the square divided by 2 s**2 does. Each step therefore solves a least-squares
problem in which every number is divided by its present size. Errors below a floor count as that large, which smooths
the narrow minima away; the floor starts at the mean error and falls to one unit.
"""

import math

from pycorelearn._jit import Floats, routine
from pycorelearn.models.reg_tree.code_lengths import summed_bits
from pycorelearn.models.reg_tree.least_squares import solve_truncated
from pycorelearn.models.reg_tree.lines import LineWorkspace, find_residuals

_FALLING_STEPS, _FINAL_STEPS = 16, 8  # while the floor falls, and at one unit


@routine
def shorten_description(
    design: Floats, model_precision: float, error_precision: float, work: LineWorkspace, line: Floats
) -> None:
    """Replace `line`, the coefficients by term, by the shortest to describe among itself and the lines of all steps."""
    n_rows, n_terms = len(design), len(line)
    system = work.system[: (n_rows + n_terms) * (n_terms + 1)].reshape((n_rows + n_terms, n_terms + 1))
    errors, trial, scratch = work.residuals[:n_rows], work.trial[:n_terms], work.scratch
    for term in range(n_terms):
        trial[term] = line[term]
    mean_units = max(find_residuals(design, line, errors) / n_rows / error_precision, 1.0)
    fewest_bits = summed_bits(line, model_precision) + summed_bits(errors, error_precision)
    for step in range(_FALLING_STEPS + _FINAL_STEPS):
        floor = error_precision * mean_units ** max(1 - step / _FALLING_STEPS, 0.0)
        _weigh_equations(design, errors, floor, trial, model_precision, system)
        solve_truncated(system, 0.0, trial, scratch)
        if not math.isfinite(find_residuals(design, trial, errors)):
            return
        bits = summed_bits(trial, model_precision) + summed_bits(errors, error_precision)
        if bits < fewest_bits:
            fewest_bits = bits
            for term in range(n_terms):
                line[term] = trial[term]


@routine
def _weigh_equations(
    design: Floats, errors: Floats, floor: float, line: Floats, model_precision: float, system: Floats
) -> None:
    """One equation for each row, and one that draws each coefficient towards 0, which makes the solution unique."""
    for i in range(len(design)):
        weight = 1.0 / max(abs(errors[i]), floor)
        for j in range(design.shape[1]):
            system[i, j] = design[i, j] * weight
    for term in range(len(line)):
        for j in range(design.shape[1]):
            system[len(design) + term, j] = (j == term) / max(abs(line[term]), model_precision)
