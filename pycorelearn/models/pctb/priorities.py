"""The order in which the nodes of the top get their tests.

Priorities are compared without a tolerance, so rounding settles ties, and the sums here are in Weka's order.
"""

import heapq
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from pycorelearn._jit import Floats
from pycorelearn.models.c45.growth.entropy import LN_2
from pycorelearn.models.c45.tree import SMALL
from pycorelearn.models.pctb.settings import LEVELS, PREORDER, TopSettings

NO_TEST = math.ulp(0.0)  # the priority of a node that cannot be split, which ranks above a test of no gain

Waiting = TypeVar("Waiting")


class Frontier(Generic[Waiting]):
    """The nodes that wait for their turn. Among equals, the one that came first goes first."""

    def __init__(self, top: TopSettings, root: Waiting) -> None:
        self._depth_first = top.criterion == PREORDER or (top.hill_climbing and top.criterion != LEVELS)
        self._heap: list[tuple[int, float, int, Waiting]] = [(0, 0.0, 0, root)]
        self._arrivals = itertools.count(1)

    def add_siblings(self, nodes: Sequence[Waiting], priorities: Sequence[float]) -> None:
        family = -next(self._arrivals) if self._depth_first else 0
        for node, priority in zip(nodes, priorities, strict=True):
            heapq.heappush(self._heap, (family, -priority, next(self._arrivals), node))

    def __iter__(self) -> Iterator[Waiting]:
        while self._heap:
            yield heapq.heappop(self._heap)[-1]


def gain_ratio(sums: Floats, total: float, n_samples: int = 1, charged_gain: float | None = None) -> float:
    """Of a test whose known rows are `sums` as [branch, class], among rows of this `total`, summed over the samples.

    `charged_gain` is the search's gain for a threshold that MDL has charged with log2 of its number of rivals.
    """
    known, total = float(sums.sum()) / n_samples, total / n_samples
    branches = (sums.sum(axis=1) / n_samples).tolist()
    by_class = within = information = 0.0
    for weight in (sums.sum(axis=0) / n_samples).tolist():
        by_class += _x_ln_x(weight)
    for cells, branch in zip((sums / n_samples).tolist(), branches, strict=True):
        for weight in cells:
            within += _x_ln_x(weight)
        within, information = within - _x_ln_x(branch), information - _x_ln_x(branch)
    bits = (1 - (total - known) / total) * ((_x_ln_x(known) - by_class) / LN_2 + within / LN_2)
    gain = bits / known if abs(bits) >= SMALL else 0.0
    if charged_gain is not None:
        n_cuts = max(1, round(2 ** min((gain - charged_gain) * total, 64)))
        gain -= math.log(n_cuts) / LN_2 / total
    information = (information - _x_ln_x(total - known) + _x_ln_x(total)) / LN_2
    return gain / (information / total) if abs(information) >= SMALL and known > SMALL else 0.0


def _x_ln_x(weight: float) -> float:
    return weight * math.log(weight) if weight >= SMALL else 0.0
