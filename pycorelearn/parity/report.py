"""Comparing two sets of answers, quantity by quantity."""

import itertools
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.api.info import CORELEARN_VERSION

TOLERANCE = 1e-12
_EXACT = ("classes", "leaves", "depths", "next_draw")


@dataclass(frozen=True)
class Quantity:
    name: str
    largest_difference: float  # for trees, the number that differ; infinite if the shapes or the missing values differ
    tolerance: float
    detail: str = ""  # where the first difference is

    @property
    def same(self) -> bool:
        return self.largest_difference <= self.tolerance


@dataclass(frozen=True)
class Report:
    """The outcome of `compare`. It is true if every quantity is the same.

    Attributes
    ----------
    quantities : list
        For each thing compared: its `name`, `largest_difference` and `tolerance`, and in `detail` where it differs.
    seconds : dict
        The time of each step, here and in R.
    versions : dict
        Of the programs on both sides.
    listed_differences : list of str
        The deliberate differences that apply to the call as you would write it in R, even if this run agrees.
    cautions : list of str
        What else limits the comparison, such as a build of CORElearn that rounds otherwise.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> from pycorelearn import parity
    >>> report = parity.compare("outcome ~ .", cl.example_data()[::20], estimator="Gini")
    >>> [quantity.name for quantity in report.quantities]
    ['scores', 'next_draw']
    """

    quantities: list[Quantity]
    seconds: dict[str, dict[str, float]] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    listed_differences: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)

    @property
    def same(self) -> bool:
        """Whether the two sides agree.

        Returns
        -------
        bool
            True if every quantity is within its tolerance.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> from pycorelearn import parity
        >>> parity.compare("outcome ~ .", cl.example_data()[::20], estimator="Gini").same
        True
        """
        return all(quantity.same for quantity in self.quantities)

    def __bool__(self) -> bool:
        return self.same

    def to_json(self) -> str:
        """The report, for a program to read.

        Returns
        -------
        str
            A JSON object of `same` and all the attributes.

        Examples
        --------
        >>> import json
        >>> import pycorelearn as cl
        >>> from pycorelearn import parity
        >>> report = parity.compare("outcome ~ .", cl.example_data()[::20], estimator="Gini")
        >>> json.loads(report.to_json())["same"]
        True
        """

        def plain(quantity: Quantity) -> dict[str, Any]:
            difference = quantity.largest_difference if math.isfinite(quantity.largest_difference) else None
            return asdict(quantity) | {"largest_difference": difference, "same": quantity.same}

        fields = asdict(self) | {"quantities": [plain(quantity) for quantity in self.quantities]}
        return json.dumps({"same": self.same} | fields, indent=2)

    def __repr__(self) -> str:
        lines = self._findings()
        lines += [f"A listed difference applies: {text}." for text in self.listed_differences]
        lines += [f"Caution: {text}." for text in self.cautions]
        for who, steps in self.seconds.items():
            lines.append(f"{who}: " + ", ".join(f"{step} {seconds:.3f} s" for step, seconds in steps.items()))
        if self.versions:
            lines.append("Versions: " + ", ".join(f"{name} {version}" for name, version in self.versions.items()))
        return "\n".join([*lines, self._verdict()])

    def _findings(self) -> list[str]:
        width = max([18, *(len(quantity.name) for quantity in self.quantities)]) + 2
        lines = [f"{'quantity':<{width}}{'largest difference':>20}{'tolerance':>12}"]
        for each in self.quantities:
            verdict = "same" if each.same else f"DIFFERS {each.detail}"
            lines.append(f"{each.name:<{width}}{each.largest_difference:>20.3g}{each.tolerance:>12.3g}  {verdict}")
        return lines

    def _verdict(self) -> str:
        if not self.same:
            return "The results differ."
        if self.listed_differences:
            return "This run's numbers agree, but your own results in R may differ: see the listed differences above."
        if self.cautions:
            return "This run's numbers agree, but see the cautions above."
        return "The results are the same."


def cautions_about(versions: Mapping[str, str]) -> list[str]:
    """Why the CORElearn that answered may not be the one that we equal."""
    cautions = []
    if (version := versions.get("CORElearn", CORELEARN_VERSION)) != CORELEARN_VERSION:
        cautions.append(f"this is CORElearn {version}, and we equal {CORELEARN_VERSION}")
    if versions.get("arithmetic") == "fused":
        cautions.append(
            "this CORElearn rounds otherwise than the plain x86-64 build that we equal, as it does when compiled with "
            "fused multiply-adds. That changes many forests; compile it with -ffp-contract=off"
        )
    return cautions


def compare_answers(ours: Mapping[str, Any], theirs: Mapping[str, Any], tolerance: float = TOLERANCE) -> list[Quantity]:
    """One entry for each of the reference's answers, apart from its timings."""
    return [
        _compare_trees(ours[name], value)
        if name == "trees"
        else _compare_values(name, ours[name], value, 0 if name in _EXACT else tolerance)
        for name, value in theirs.items()
        if name != "seconds"
    ]


def _compare_trees(ours: Sequence[Sequence[str]], theirs: Sequence[Sequence[str]]) -> Quantity:
    pairs = enumerate(itertools.zip_longest(ours, theirs, fillvalue=()), start=1)
    differing = [(tree, one, other) for tree, (one, other) in pairs if list(one) != list(other)]
    if not differing:
        return Quantity("trees", 0, 0)
    tree, one, other = differing[0]
    nodes = enumerate(itertools.zip_longest(one, other, fillvalue="nothing"), start=1)
    node, (here, there) = next((node, pair) for node, pair in nodes if pair[0] != pair[1])
    return Quantity("trees", len(differing), 0, f"first in tree {tree}, node {node}: {here!r} here, {there!r} in R")


def gaps_between(one: np.ndarray, other: np.ndarray, *, relative: bool = False) -> Floats:
    """Text is 0 or 1 apart, and a number infinitely far from NaN. `relative` is to the other number, if above 1."""
    if one.dtype.kind in "OU" or other.dtype.kind in "OU":
        return (one != other).astype(np.float64)
    with np.errstate(all="ignore"):
        gaps = np.abs(one.astype(np.float64) - other) / (np.maximum(1, np.abs(other)) if relative else 1)
    same = (one == other) | (np.isnan(one) & np.isnan(other))
    return np.where(same, 0.0, np.where(np.isnan(gaps), math.inf, gaps))


def _compare_values(name: str, ours: Any, theirs: Any, tolerance: float) -> Quantity:
    one, other = np.atleast_1d(ours), np.atleast_1d(theirs)
    if one.shape != other.shape:
        return Quantity(name, math.inf, tolerance, f"in shape: {one.shape} here, {other.shape} in R")
    if not one.size:
        return Quantity(name, 0.0, tolerance)
    gaps = gaps_between(one, other)
    worst = np.unravel_index(gaps.argmax(), gaps.shape)
    detail = (
        f"most at {[int(i) for i in worst]}: {one[worst]} here, {other[worst]} in R" if gaps[worst] > tolerance else ""
    )
    return Quantity(name, float(gaps[worst]), tolerance, detail)
