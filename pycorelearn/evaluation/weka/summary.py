"""The figures at the head of a report. All rows have a class, and their weights add up to more than 0."""

import math
from collections.abc import Iterator

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.evaluation.classification import kappa
from pycorelearn.evaluation.weka.layout import aligned
from pycorelearn.evaluation.weka.rows import PredictedRows, total

_LEAST_PROBABILITY = math.ulp(0.0)


def figure(name: str, value: float, unit: str = "") -> str:
    return f"{name:35}{aligned(value)}{unit}"


def agreement_lines(rows: PredictedRows, confusion: Floats) -> Iterator[str]:
    right, size = rows.true == rows.predicted, total(rows.weights)
    for name, weight in (("Correctly", total(rows.weights[right])), ("Incorrectly", total(rows.weights[~right]))):
        yield figure(f"{name} Classified Instances", weight, f"     {aligned(100 * weight / size)} %")
    yield figure("Kappa statistic", kappa(confusion))


def total_cost_lines(rows: PredictedRows, costs: Floats) -> Iterator[str]:
    cost = total(rows.weights * costs[rows.true, rows.predicted])
    yield figure("Total Cost", cost)
    yield figure("Average Cost", cost / total(rows.weights))


def information_lines(rows: PredictedRows) -> Iterator[str]:
    """Kononenko and Bratko's score, and the bits that the true classes take under the priors and under the model."""
    own, prior = (
        np.maximum(each[np.arange(len(rows.true)), rows.true], _LEAST_PROBABILITY)
        for each in (rows.probabilities, rows.baseline)
    )
    gained = np.where(own >= prior, _bits(prior) - _bits(own), _bits(1 - own) - _bits(1 - prior))
    score, before, after = (total(rows.weights * each) for each in (gained, _bits(prior), _bits(own)))
    size = total(rows.weights)
    yield figure("K&B Relative Info Score", 100 * (score / size) / (before / size), " %")
    for name, bits in {
        "K&B Information Score": score,
        "Class complexity | order 0": before,
        "Class complexity | scheme": after,
        "Complexity improvement     (Sf)": before - after,
    }.items():
        yield figure(name, bits, f" bits{aligned(bits / size)} bits/instance")


def error_lines(rows: PredictedRows) -> Iterator[str]:
    absolute, root = _errors(rows, rows.probabilities)
    yield figure("Mean absolute error", absolute)
    yield figure("Root mean squared error", root)
    if not np.isnan(rows.baseline).any():
        baseline_absolute, baseline_root = _errors(rows, rows.baseline)
        yield figure("Relative absolute error", 100 * absolute / baseline_absolute, " %")
        yield figure("Root relative squared error", 100 * root / baseline_root, " %")


def _errors(rows: PredictedRows, probabilities: Floats) -> tuple[np.float64, np.float64]:
    """The mean absolute error, and the root of the mean squared one."""
    n_classes = probabilities.shape[1]
    gaps = np.abs(probabilities - (rows.true[:, None] == np.arange(n_classes)))
    absolute, squared = (
        total(rows.weights * each.cumsum(axis=1)[:, -1] / n_classes) / total(rows.weights) for each in (gaps, gaps**2)
    )
    return absolute, np.sqrt(squared)


def _bits(probabilities: Floats) -> Floats:
    return -np.log(probabilities) / math.log(2)
