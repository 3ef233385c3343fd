"""Each voter's best threshold for a numeric attribute."""

import math

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.models.c45.growth.column import SearchRules, SortedColumn
from pycorelearn.models.c45.growth.entropy import LN_2, gain_of, ratio_of, x_ln_x
from pycorelearn.models.c45.tree import SMALL
from pycorelearn.models.c45.units import WEKA_GAP

_LARGEST_MIN_SIDE = 25.0
_NUDGE = 1e-9

# The state of one voter's pass over the sorted values.
SWEEP = np.dtype(
    [
        ("previous", np.float64),  # the value of its last row
        ("drop", np.float64),  # of a cut after that row
        ("best", np.float64),
        ("margin", np.float64),  # by which a drop must exceed the best
        ("n_left", np.uint32),
        ("n_right", np.uint32),
        ("min_side", np.uint32),
        ("n_cuts", np.uint32),
        ("low", np.float64),  # the values on both sides of the best cut, and the weight left of it
        ("high", np.float64),
        ("left", np.float64),
    ]
)
# What the pass over weighted rows keeps besides: the weight left of the cut, the least weight of a side, the summed
# entropy without a cut, and the number of rows so far.
WEIGHED_SIDES = np.dtype([("left", np.float64), ("least", np.float64), ("unsplit", np.float64), ("n_rows", np.int64)])


@routine
def sweep_counts(column: SortedColumn, rules: SearchRules, steps: Floats, sweeps: np.ndarray, sides: Ints) -> None:
    """For rows of weight 1. Moving a row to the left changes four counts, so four `steps` update the drop."""
    for voter in range(len(sweeps)):
        sweep = sweeps[voter]
        _start(sweep, column.total[voter])
        sweep["n_left"], sweep["n_right"] = 0, column.known[voter]
        sweep["min_side"] = max(1, math.ceil(_min_side(column.known[voter], rules) - SMALL))
    for cell in range(len(column.known_cells)):
        sides[2 * cell], sides[2 * cell + 1] = 0, column.known_cells[cell]
    for item in column.items:
        value, first_cell = item["value"], np.uint64(item["cell"])
        for draw in range(np.uint64(item["first"]), np.uint64(item["end"])):
            voter = column.draws[draw]
            sweep = sweeps[voter]
            n_left, n_right, drop = sweep["n_left"], sweep["n_right"], sweep["drop"]
            is_cut = (sweep["previous"] + column.least_gap < value) & (min(n_left, n_right) >= sweep["min_side"])
            sweep["n_cuts"] += np.uint32(is_cut)
            if is_cut & (drop - sweep["best"] > sweep["margin"]):
                _note_best(sweep, drop, value, n_left)
            place = np.uint64(2) * (first_cell + voter)
            left, right = sides[place], np.uint32(sides[place + np.uint64(1)] - 1)
            n_right = np.uint32(n_right - 1)
            sweep["drop"] = drop + ((steps[left] - steps[right]) + (steps[n_right] - steps[n_left]))
            sides[place], sides[place + np.uint64(1)] = left + 1, right
            sweep["previous"], sweep["n_left"], sweep["n_right"] = value, n_left + 1, n_right


@routine
def sweep_weights(
    column: SortedColumn, rules: SearchRules, logs: Floats, sweeps: np.ndarray, sides: np.ndarray, left_cells: Floats
) -> None:
    """For weighted rows and fractions of rows. `sides` has a WEIGHED_SIDES for each voter."""
    n_voters, known_cells = len(sweeps), column.known_cells
    for voter in range(n_voters):
        side, known = sides[voter], column.known[voter]
        _start(sweeps[voter], column.total[voter])
        side["left"], side["least"], side["unsplit"] = 0.0, _min_side(known, rules), x_ln_x(logs, known)
        side["n_rows"] = 0
        for cell in range(voter, len(known_cells), n_voters):
            left_cells[cell] = 0.0
            side["unsplit"] -= x_ln_x(logs, known_cells[cell])
    for item in column.items:
        for draw in range(item["first"], item["end"]):
            voter = int(np.int64(column.draws[draw]))
            sweep, side, known = sweeps[voter], sides[voter], column.known[voter]
            left = side["left"]
            if sweep["previous"] + column.least_gap < item["value"] and side["least"] - min(left, known - left) < SMALL:
                sweep["n_cuts"] += 1
                drop = side["unsplit"] - x_ln_x(logs, left) - x_ln_x(logs, known - left)
                for cell in range(voter, len(known_cells), n_voters):
                    drop += x_ln_x(logs, left_cells[cell]) + x_ln_x(logs, known_cells[cell] - left_cells[cell])
                if drop - sweep["best"] > sweep["margin"] and gain_of(drop, known, column.total[voter]) > 0:
                    _note_best(sweep, drop, item["value"], left)
            left_cells[item["cell"] + voter] += item["weight"]
            sweep["previous"], side["left"], side["n_rows"] = item["value"], left + item["weight"], side["n_rows"] + 1
    for voter in range(n_voters):
        # Weka also wants as many rows, however heavy they are, as the two sides must weigh.
        if 2 * sides[voter]["least"] - sides[voter]["n_rows"] > SMALL:
            sweeps[voter]["best"] = 0.0


@routine
def propose_thresholds(
    column: SortedColumn, rules: SearchRules, logs: Floats, sweeps: np.ndarray, proposals: np.ndarray
) -> None:
    for voter in range(len(sweeps)):
        sweep, proposal, known, total = sweeps[voter], proposals[voter], column.known[voter], column.total[voter]
        proposal["gain"] = np.nan
        if sweep["best"] == 0:
            continue
        # MDL charges ln(n_cuts) for the choice of the cut.
        cost_of_choosing = logs[sweep["n_cuts"]] / sweep["n_cuts"] if rules.mdl_correction else 0.0
        gain = (sweep["best"] - cost_of_choosing) / (total * LN_2)
        if gain >= SMALL:
            branches = x_ln_x(logs, sweep["left"]) + x_ln_x(logs, known - sweep["left"])
            proposal["gain"], proposal["ratio"] = gain, ratio_of(logs, gain, branches, known, total)
            proposal["cut"] = _midpoint(sweep["low"], sweep["high"], column.least_gap < WEKA_GAP)


@inlined
def _start(sweep: np.void, total: float) -> None:
    sweep["previous"], sweep["drop"], sweep["best"] = np.inf, 0.0, 0.0
    sweep["margin"], sweep["n_cuts"] = SMALL * total * LN_2, 0


@inlined
def _note_best(sweep: np.void, drop: float, value: float, left: float) -> None:
    sweep["best"], sweep["low"], sweep["high"], sweep["left"] = drop, sweep["previous"], value, left


@inlined
def _min_side(known: float, rules: SearchRules) -> float:
    tenth_of_a_class = 0.1 * known / rules.n_classes
    return rules.min_leaf if tenth_of_a_class - rules.min_leaf < SMALL else min(tenth_of_a_class, _LARGEST_MIN_SIDE)


@inlined
def _midpoint(low: float, high: float, in_small_units: bool) -> float:
    middle = (low + high) / 2
    if np.isinf(middle):  # Weka's sum overflows, sends every row one way, and never stops
        middle = low / 2 + high / 2
    if in_small_units:  # a value just halfway goes left, as it does among whole numbers, however it was rounded
        middle += (high / 2 - low / 2) * _NUDGE
    return low if middle == high else middle
