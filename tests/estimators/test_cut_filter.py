"""The filter of cuts under Relief, beside the exact scores of all cuts."""

import numpy as np
import pandas as pd
import pytest

from pycorelearn.api.estimator_call import EstimatorCall
from pycorelearn.data.costs import uniform_costs
from pycorelearn.data.encode import ColumnRules
from pycorelearn.random.r_stream import checked_stream
from pycorelearn.splitting.candidates import Cuts

ESTIMATORS = ("ReliefFexpRank", "ReliefFdistance", "ReliefFexpC", "Relief", "ReliefKukar", "RReliefFexpRank")


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("share_missing", [0, 0.3])
@pytest.mark.parametrize("fixed", [[], [-0.55, 0.25]])
def test_just_the_best_cuts_contend(estimator, share_missing, fixed):
    rng, call = np.random.default_rng(1), EstimatorCall.checked(estimator, {})
    a, b, noise = rng.normal(size=(3, 90)).round(1)
    target = a + noise if call.is_regression else np.digitize(a + noise, [-1, 0.5])
    data = pd.DataFrame({"a": np.where(rng.random(90) < share_missing, np.nan, a), "b": b, "y": target})
    _, table = call.encode("y", data, ColumnRules())
    node = call.scorer(table, uniform_costs(table.n_classes), checked_stream(1))
    cuts = Cuts(node.feature(0), node.feature(0).distinct()[:-1], np.array(fixed))
    scores = node.score_candidates(cuts)
    assert node._contenders(cuts).tolist() == np.flatnonzero(scores > scores.max() - 1e-12).tolist()
    assert np.ptp(node._cut_filter._gains(cuts) - scores) < 1e-12


@pytest.mark.parametrize("estimator", ["RReliefFexpRank", "RReliefFdistance", "RReliefFbestK", "RReliefFwithMSE"])
def test_rough_scores_are_all_but_exact(estimator):
    rng, call = np.random.default_rng(1), EstimatorCall.checked(estimator, {})
    a, b, noise = rng.normal(size=(3, 90)).round(1)
    _, table = call.encode("y", pd.DataFrame({"a": a, "b": b, "y": a + noise}), ColumnRules())
    node = call.scorer(table, uniform_costs(0), checked_stream(1))
    cuts = Cuts(node.feature(0), rng.permutation(node.feature(0).distinct()[:-1]))
    scores, (rough, error) = node.score_candidates(cuts), node._estimator.rough_scores(a, cuts.cuts)
    assert np.abs(rough - scores).max() < error / 1000 < 1e-6
    assert node._finalists(cuts).tolist() == [scores.argmax()]
    assert node._estimator.rough_scores(np.where(b > 1, np.nan, a), cuts.cuts) is None
