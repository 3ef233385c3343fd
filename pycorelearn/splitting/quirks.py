"""Oddities of CORElearn's split search that are reproduced, because the same seed must give the same tree.

They decide which split a node gets, and how far the random stream moves. None makes a tree predict other than it reads.

A few more cannot leave the code that they are part of, where a comment names CORElearn: the cut below the smallest
value (`compiled/numeric.py`) and its threshold (`compiled/ranks.py`), the rows whose mean stands in for a missing
number (`compiled/ranks.py` and `trees/fill_in.py`), and Relief's ramp for constructs (`neighbours/differences.py`).
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints
from pycorelearn.data.table import Table
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.neighbours.differences import Ramps
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting.candidates import Feature
from pycorelearn.splitting.classification import ClassificationNode
from pycorelearn.splitting.node import Choice, NodeScorer, Split
from pycorelearn.splitting.searches import random_division
from pycorelearn.splitting.setup import ClassificationSetup


class OverwritingNode(ClassificationNode):
    """A forest's node under binary evaluation.

    CORElearn stores the two-way divisions of an attribute, and their scores, in place of the next nominal attributes.
    Those are then scored and divided by the wrong values, and one that was the best so far can lose its score. Rows are
    still routed by their true values.
    """

    def __init__(self, setup: ClassificationSetup, rows: Ints, weights: Floats, stream: Stream) -> None:
        super().__init__(setup, rows, weights, stream)
        self._overwritten: dict[int, Floats] = {}
        self._latest_scores: dict[int, float] = {}

    def best_of_some(self, draw: Callable[[int], Ints], n_tried: int) -> Choice | None:
        best = super().best_of_some(draw, n_tried)
        return best and best._replace(score=self._latest_scores.get(best.attribute, best.score))

    def feature(self, attribute: int) -> Feature:
        feature = super().feature(attribute)
        return replace(feature, values=self._overwritten.get(attribute, feature.values))

    def _score_attributes_as_binary(self, attributes: Ints) -> Floats:
        return np.array([self._score_and_overwrite(attribute) for attribute in attributes.tolist()])

    def _score_and_overwrite(self, attribute: int) -> float:
        feature = self.feature(attribute)
        candidates = self._two_way_splits(replace(feature, n_levels=2) if attribute in self._overwritten else feature)
        later = range(attribute + 1, min(attribute + 1 + len(candidates), int(np.count_nonzero(self._table.n_levels))))
        if later:
            self._overwritten |= zip(later, candidates.branches(slice(len(later))), strict=True)
            for cached in ("_relief", "_cut_filter"):  # their distances rest on the old values
                vars(self).pop(cached, None)
        scores = self.score_candidates(candidates)
        self._latest_scores |= zip(
            [attribute, *later], [np.fmax.reduce(scores, initial=NO_SPLIT), *scores], strict=False
        )
        return self._latest_scores[attribute]

    def _values_for_distances(self) -> tuple[Floats, Ramps]:
        values, ramps = super()._values_for_distances()
        n_levels = ramps.n_levels.copy()
        for attribute, codes in self._overwritten.items():
            values[attribute], n_levels[attribute] = codes, 2
        return values, ramps._replace(n_levels=n_levels)


def setup_after_split(setup: ClassificationSetup, split: Split) -> ClassificationSetup:
    """In a forest's tree with a limit on its leaves, a split of two levels ends binary evaluation for good."""
    if setup.settings.binary_evaluation and len(split.goes_left) == 2:
        return replace(setup, settings=replace(setup.settings, binary_evaluation=False))
    return setup


def conjunction_groups(table: Table) -> Ints:
    """[attribute]: a conjunction takes no two attributes of one group.

    CORElearn numbers nominal and numeric columns apart, with the target first among its kind. It then takes two
    columns with the same number for the same column.
    """
    nominal = table.n_levels > 0
    return np.where(nominal, nominal.cumsum(), (~nominal).cumsum()) + (nominal == bool(table.n_classes))


def lone_regression_division(feature: Feature, min_side: float, node: NodeScorer) -> Bools:
    """The only candidate of a feature with two levels, or the random one of a feature with too many to search.

    The random one counts the rows without a level as already on the left. CORElearn also scores the lone candidate,
    which moves the stream if the estimator samples.
    """
    goes_left = np.arange(feature.n_levels) < feature.n_levels - 1
    if feature.n_levels > 2:
        n_missing = float(np.count_nonzero(np.isnan(feature.values)))
        n_wanted, goes_left = random_division(feature, min_side, node.stream, n_missing)
        goes_left &= n_missing < n_wanted and 2 * n_missing != len(feature.values)
    node.score_candidates()
    return goes_left
