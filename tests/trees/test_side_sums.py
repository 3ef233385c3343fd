import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.data.costs import uniform_costs
from pycorelearn.estimators.scoring import Scoring
from pycorelearn.splitting.compiled.cut_table import new_cut_workspace
from pycorelearn.splitting.compiled.entries import pack
from pycorelearn.splitting.compiled.quick_scores import TOLERANCE
from pycorelearn.splitting.compiled.side_sums import note_rough_scores, side_terms_for


@pytest.mark.parametrize("estimator", ["GainRatio", "EqualInf", "Gini", "EqualGini"])
@pytest.mark.parametrize(("n_classes", "most_draws"), [(3, 1), (40, 3), (3, 10_000), (40, 10_000)])
def test_rough_scores_are_far_nearer_than_the_tolerance(estimator, n_classes, most_draws):
    """The node is tiny beside its table, or has a million rows, with single ones at its ends."""
    rng, classes = np.random.default_rng(n_classes), np.arange(n_classes)
    labels, draws = rng.integers(n_classes, size=200), np.r_[1, 1, rng.integers(most_draws, size=196) + 1, 1, 1]
    table = cl.CoreModel("factor(y) ~ x", pd.DataFrame({"x": classes, "y": classes}), rfNoTrees=1).fitted.table
    scoring = Scoring.prepare(estimator, table, uniform_costs(n_classes), 1)
    function, context = scoring.for_one_thread()
    left = np.cumsum(np.eye(n_classes)[labels] * draws[:, None], axis=0)
    exact = [function(np.array([each, left[-1] - each]), context) for each in left[:-1]]

    cuts, sides = new_cut_workspace(200, n_classes, False).table, side_terms_for(scoring.function, 2_000_000)
    cuts.known[:], cuts.left[:n_classes] = left[-1], 0
    best = note_rough_scores(pack(np.arange(200) + 1, labels, draws), draws.sum(), 0, classes, sides, cuts)
    assert cuts.scores[:199] == pytest.approx(exact, abs=TOLERANCE / 100, rel=0)
    assert best == cuts.scores[:199].max()
