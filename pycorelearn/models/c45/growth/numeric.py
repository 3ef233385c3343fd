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
_BLOCK = 24  # rows that are passed over together if no cut among them can win
_ROUNDING = 1e-7  # far more than a drop can be off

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
def sweep_copies(
    rows: np.ndarray, column: SortedColumn, rules: SearchRules, logs: Floats, sweep: np.void, counts: Ints
) -> None:
    """For one voter, whose sorted `rows` each have a value, a label and a whole number of copies."""
    total, lefts, rights = column.total[0], counts[0], counts[1]
    _start(sweep, total)
    for label in range(len(lefts)):
        lefts[label], rights[label] = 0, column.known_cells[label]
    sweep["n_left"], sweep["n_right"] = 0, total
    sweep["min_side"] = max(1, math.ceil(_min_side(total, rules) - SMALL))
    sweep["drop"] = logs[sweep["n_right"]]  # here without the terms of the two sides' totals
    size = _BLOCK if len(lefts) == 2 else len(rows)
    for first in range(0, len(rows), size):
        block = rows[first : first + size]
        if not (first and _pass_over(block, column.least_gap, logs, sweep, lefts, rights)):
            _try_each_cut(block, column.least_gap, logs, sweep, lefts, rights)


@inlined
def _try_each_cut(rows: np.ndarray, least_gap: float, logs: Floats, sweep: np.void, lefts: Ints, rights: Ints) -> None:
    n_left, n_right, n_cuts = np.uint64(sweep["n_left"]), np.uint64(sweep["n_right"]), np.uint64(sweep["n_cuts"])
    previous, by_cells, to_beat = sweep["previous"], sweep["drop"], sweep["best"] + sweep["margin"]
    min_side = np.uint64(sweep["min_side"])
    for row in rows:
        value, label, copies = row["value"], row["label"], np.uint64(row["copies"])
        is_cut = (previous + least_gap < value) & (min(n_left, n_right) >= min_side)
        drop = by_cells - (logs[n_left] + logs[n_right])
        n_cuts += np.uint64(is_cut)
        if drop > to_beat and is_cut:
            sweep["previous"], to_beat = previous, drop + sweep["margin"]
            _note_best(sweep, drop, value, float(n_left))
        left, right = np.uint64(lefts[label]), np.uint64(rights[label])
        by_cells += (logs[left + copies] - logs[left]) + (logs[right - copies] - logs[right])
        lefts[label], rights[label] = left + copies, right - copies
        previous, n_left, n_right = value, n_left + copies, n_right - copies
    sweep["previous"], sweep["drop"], sweep["n_cuts"] = previous, by_cells, n_cuts
    sweep["n_left"], sweep["n_right"] = n_left, n_right


@inlined
def _pass_over(rows: np.ndarray, least_gap: float, logs: Floats, sweep: np.void, lefts: Ints, rights: Ints) -> bool:
    """Move rows of two classes to the left at once, unless a cut among them might be the best so far.

    The drop is convex in the two counts on the left, so among these rows it is highest at a corner of their ranges.
    """
    previous, n_moved, n_second, n_cuts = sweep["previous"], np.uint64(0), np.uint64(0), np.uint64(0)
    for row in rows:
        n_cuts += np.uint64(previous + least_gap < row["value"])
        n_moved += np.uint64(row["copies"])
        n_second += np.uint64(row["copies"]) * np.uint64(row["label"])
        previous = row["value"]
    n_left, n_right, n_first = np.uint64(sweep["n_left"]), np.uint64(sweep["n_right"]), n_moved - n_second
    if min(n_left, n_right - n_moved) < sweep["min_side"]:
        return False
    first, second = _moved(logs, lefts[0], rights[0], n_first), _moved(logs, lefts[1], rights[1], n_second)
    rise = max(first - _moved(logs, n_left, n_right, n_first), second - _moved(logs, n_left, n_right, n_second))
    rise = max(max(rise, first + second - _moved(logs, n_left, n_right, n_moved)), 0.0)
    if sweep["drop"] - (logs[n_left] + logs[n_right]) + rise + _ROUNDING > sweep["best"] + sweep["margin"]:
        return False
    lefts[0], rights[0] = lefts[0] + n_first, rights[0] - n_first
    lefts[1], rights[1] = lefts[1] + n_second, rights[1] - n_second
    sweep["n_left"], sweep["n_right"], sweep["previous"] = n_left + n_moved, n_right - n_moved, previous
    sweep["drop"] += first + second
    sweep["n_cuts"] += n_cuts
    return True


@inlined
def _moved(logs: Floats, left: np.uint64, right: np.uint64, n_rows: np.uint64) -> float:
    """What x ln x of two counts gains when so many rows go from right to left."""
    return (logs[left + n_rows] - logs[left]) + (logs[right - n_rows] - logs[right])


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
