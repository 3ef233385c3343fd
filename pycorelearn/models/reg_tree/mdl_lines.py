"""Moving a line to where it and its errors take the fewest bits, by Powell's search along conjugate directions.

The description length has many local minima, so the one that is found depends on rounding.
"""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, routine
from pycorelearn.estimators.counts import log2
from pycorelearn.models.reg_tree.code_lengths import signed_bits
from pycorelearn.models.reg_tree.lines import gather

# CORElearn's limits and constants.
_MAX_ROUNDS, _ROUND_TOLERANCE = 200, 1e-4
_MAX_STEPS, _STEP_TOLERANCE, _LEAST_STEP = 100, 2e-4, 1e-10
_GOLDEN_RATIO, _GOLDEN_SECTION, _LONGEST_LEAP = 1.618034, 0.381966, 100.0

# A step along a direction, and the bits there.
Probe = tuple[float, float]


class _Search(NamedTuple):
    """The numbers to describe are the coefficients, and then the errors, each in units of its precision."""

    design: Floats  # [row, term], and then the target
    model_precision: float
    error_precision: float
    numbers: Floats  # at the present line
    rates: Floats  # their change per step along the present direction


@kernel
def shorten_description(
    values: Floats,
    target: Floats,
    numeric: Ints,
    rows: Ints,
    fill_in: Floats,
    model_precision: float,
    error_precision: float,
    line: Floats,
) -> None:
    """Improve `line`, the coefficients by term, in place."""
    n_terms = len(line)
    design, vectors = np.empty((len(rows), n_terms + 1)), np.empty((2, n_terms + len(rows)))
    gather(values, target, numeric, rows, fill_in, design)
    search = _Search(design, model_precision, error_precision, vectors[0], vectors[1])
    directions = np.zeros((n_terms + 2, n_terms))
    for term in range(n_terms):
        directions[term, term] = 1.0
    _search_in_rounds(search, line, directions[:n_terms], directions[n_terms], directions[n_terms + 1])


@routine
def _search_in_rounds(search: _Search, line: Floats, directions: Floats, start: Floats, stride: Floats) -> None:
    _copy(line, start)
    _aim(search, line, stride)
    bits = _probe(search, 0.0)[1]
    for _ in range(_MAX_ROUNDS):
        before, largest_saving, most_useful = bits, 0.0, 0
        for i in range(len(directions)):
            _copy(directions[i], stride)
            previous, bits = bits, _descend(search, line, stride)
            if abs(previous - bits) > largest_saving:
                largest_saving, most_useful = abs(previous - bits), i
        if not 2.0 * abs(before - bits) > _ROUND_TOLERANCE * (before + bits):
            return
        for term in range(len(line)):
            stride[term], start[term] = line[term] - start[term], line[term]
        _aim(search, line, stride)
        beyond = _probe(search, 1.0)[1]
        # Powell's test of whether the round's whole move is a better direction than the one that it mostly follows.
        bend, others = before - 2.0 * bits + beyond, before - bits - largest_saving
        if beyond < before and 2.0 * bend * others**2 < largest_saving * (before - beyond) ** 2:
            bits = _descend(search, line, stride)
            _copy(directions[-1], directions[most_useful])
            _copy(stride, directions[-1])


@routine
def _copy(source: Floats, destination: Floats) -> None:
    for i in range(len(source)):
        destination[i] = source[i]


@routine
def _aim(search: _Search, line: Floats, direction: Floats) -> None:
    n_terms = len(line)
    for term in range(n_terms):
        search.numbers[term] = line[term] / search.model_precision
        search.rates[term] = direction[term] / search.model_precision
    for i in range(len(search.design)):
        predicted = change = 0.0
        for term in range(n_terms):
            predicted += line[term] * search.design[i, term]
            change += direction[term] * search.design[i, term]
        search.numbers[n_terms + i] = (search.design[i, n_terms] - predicted) / search.error_precision
        search.rates[n_terms + i] = -change / search.error_precision


@routine
def _probe(search: _Search, step: float) -> Probe:
    bits = log2(float(search.design.shape[1] - 1))
    for i in range(len(search.numbers)):
        bits += signed_bits(search.numbers[i] + step * search.rates[i])
    return step, bits


@routine
def _descend(search: _Search, line: Floats, direction: Floats) -> float:
    """Move the line to a minimum along the direction, which becomes the move made. Returns the bits there."""
    _aim(search, line, direction)
    one_end, inside, other_end = _bracket(search)
    step, bits = _narrow(search, min(one_end, other_end), max(one_end, other_end), inside)
    for term in range(len(line)):
        direction[term] *= step
        line[term] += direction[term]
    return bits


@routine
def _further(search: _Search, behind: Probe, ahead: Probe) -> Probe:
    return _probe(search, ahead[0] + _GOLDEN_RATIO * (ahead[0] - behind[0]))


@routine
def _vertex(first: Probe, second: Probe, third: Probe) -> float:
    """The step at which the parabola through three probes turns."""
    one, other = (second[0] - first[0]) * (second[1] - third[1]), (second[0] - third[0]) * (second[1] - first[1])
    bend = math.copysign(max(abs(other - one), 1e-20), other - one)
    return second[0] - ((second[0] - third[0]) * other - (second[0] - first[0]) * one) / (2.0 * bend)


@routine
def _bracket(search: _Search) -> tuple[float, Probe, float]:
    """Walk downhill in growing strides until a probe lies between two steps that are no lower."""
    last, middle = _probe(search, 0.0), _probe(search, 1.0)
    if middle[1] > last[1]:
        last, middle = middle, last
    front = _further(search, last, middle)
    while middle[1] > front[1]:
        guess, limit = _vertex(last, middle, front), middle[0] + _LONGEST_LEAP * (front[0] - middle[0])
        if (middle[0] - guess) * (guess - front[0]) > 0.0:
            between = _probe(search, guess)
            if between[1] < front[1]:
                return middle[0], between, front[0]
            if between[1] > middle[1]:
                return last[0], middle, guess
            following = _further(search, middle, front)
        elif (front[0] - guess) * (guess - limit) > 0.0:
            following = _probe(search, guess)
            if following[1] < front[1]:
                middle, front, following = front, following, _further(search, front, following)
        elif (guess - limit) * (limit - front[0]) >= 0.0:
            following = _probe(search, limit)
        else:
            following = _further(search, middle, front)
        last, middle, front = middle, front, following
    return last[0], middle, front[0]


@routine
def _parabolic_move(best: Probe, second: Probe, third: Probe, low: float, high: float, longest: float) -> float:
    """The move to the parabola's vertex; NaN if that is outside the interval or too far to trust."""
    one, other = (best[0] - second[0]) * (best[1] - third[1]), (best[0] - third[0]) * (best[1] - second[1])
    move = ((best[0] - second[0]) * one - (best[0] - third[0]) * other) / (2.0 * (other - one))
    return move if abs(move) < longest and low - best[0] < move < high - best[0] else math.nan


@routine
def _narrow(search: _Search, low: float, high: float, best: Probe) -> Probe:
    """Brent's minimisation: parabolas where they behave, and golden sections where they do not."""
    second = third = best
    move = earlier_move = 0.0
    for _ in range(_MAX_STEPS):
        centre, resolution = 0.5 * (low + high), _STEP_TOLERANCE * abs(best[0]) + _LEAST_STEP
        if abs(best[0] - centre) <= 2.0 * resolution - 0.5 * (high - low):
            break
        proposal = _parabolic_move(best, second, third, low, high, 0.5 * abs(earlier_move))
        if abs(earlier_move) <= resolution or math.isnan(proposal):
            earlier_move = (low if best[0] >= centre else high) - best[0]
            move = _GOLDEN_SECTION * earlier_move
        else:
            near_an_end = min(best[0] + proposal - low, high - (best[0] + proposal)) < 2.0 * resolution
            earlier_move, move = move, math.copysign(resolution, centre - best[0]) if near_an_end else proposal
        new = _probe(search, best[0] + math.copysign(max(abs(move), resolution), move))
        if new[1] <= best[1]:
            low, high = (best[0], high) if new[0] >= best[0] else (low, best[0])
            best, second, third = new, best, second
        else:
            low, high = (new[0], high) if new[0] < best[0] else (low, new[0])
            if new[1] <= second[1] or second[0] == best[0]:
                second, third = new, second
            elif new[1] <= third[1] or third[0] == best[0] or third[0] == second[0]:
                third = new
    return best
