"""The shortcuts by which cuts are scored, beside one call of the estimator for each."""

import inspect
import itertools

import numpy as np
import pytest

import pycorelearn as cl
from pycorelearn.data.table import Table
from pycorelearn.estimators.batches import SCORES
from pycorelearn.estimators.scoring import Scoring
from pycorelearn.splitting.compiled.quick_scores import TOLERANCE, balanced_size_cost

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # from 0 / 0, where nothing is compiled


def scoring_for(name, n_classes, multiclass=1):
    table = Table(
        np.empty((0, n_classes)), np.empty(0, dtype=np.int64), np.arange(n_classes), n_classes, np.empty((0, 0))
    )
    costs = np.arange(1.0, n_classes**2 + 1).reshape(n_classes, -1) * (1 - np.eye(n_classes))
    return Scoring.prepare(name, table, costs, multiclass)


COUNTING = [name for name in cl.infoCore("attrEval") if inspect.isfunction(cl.plugins.estimators.get(name))]


@pytest.mark.parametrize("name", [name for name in COUNTING if scoring_for(name, 2).scores_batches])
def test_a_batch_has_the_scores_of_single_tables_to_the_last_bit(name):
    tables = np.array(list(itertools.product([0.0, 1, 7, 1234], repeat=4)))[1:]
    for multiclass, n_classes in itertools.product((1, 2, 3, 4), (2, 4)):
        if (scoring := scoring_for(name, n_classes, multiclass)).scores_batches:
            estimator, context = scoring.for_one_thread()
            counts = np.zeros((len(tables), 2, n_classes))
            counts[:, :, [n_classes // 4, -1]] = tables.reshape(-1, 2, 2)
            batch = np.vstack([tables.T, np.zeros(len(tables))]).copy()
            estimator(batch, context._replace(batch_size=len(tables)))
            np.testing.assert_array_equal(batch[SCORES], [estimator(each, context) for each in counts])


def test_the_series_for_the_logarithm_is_far_within_the_tolerance():
    for left in np.geomspace(1e-9, 99, 500):
        exact = left * np.log2(left) + (100 - left) * np.log2(100 - left)
        assert abs(balanced_size_cost(left, 100.0) - exact) < 100 * TOLERANCE / 20
    assert balanced_size_cost(0.0, 2.0) == balanced_size_cost(2.0, 2.0) == 2
    assert balanced_size_cost(2 + 4e-16, 2.0) == pytest.approx(2)
