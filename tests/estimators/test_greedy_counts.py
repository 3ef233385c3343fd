"""The compiled greedy discretization against the general one, which scores every cut in every step."""

import numpy as np
import pytest

import pycorelearn as cl
from pycorelearn.splitting import counting
from pycorelearn.splitting.classification import ClassificationNode
from pycorelearn.splitting.node import NodeScorer
from tests.trees.test_growth import awkward_table

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

COUNTING = [name for name in cl.infoCore("attrEval") if not name.startswith("Relief")]


@pytest.mark.parametrize("estimator", COUNTING)
def test_the_same_cuts_and_draws_however_often_it_pauses(monkeypatch, estimator):
    cases = [(0, 2, {}), (1, 4, {"discretizationSample": 9}), (2, 3, {"maxBins": 4, "discretizationLookahead": 0})]

    def outcomes():
        cl.set_seed(1)
        tables = [(awkward_table(seed, 50, n_classes), options) for seed, n_classes, options in cases]
        return [cl.discretize("y", data, estimator=estimator, **options) for data, options in tables], cl.runif(1)

    at_once = outcomes()
    monkeypatch.setattr(counting, "_VALUES_PER_CALL", 60)
    np.testing.assert_equal(outcomes(), at_once)
    monkeypatch.setattr(ClassificationNode, "greedy_cuts", NodeScorer.greedy_cuts)
    np.testing.assert_equal(outcomes(), at_once)
