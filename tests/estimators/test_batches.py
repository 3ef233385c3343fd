"""The shortcuts by which cuts are scored, beside one call of the estimator for each."""

import inspect
import itertools

import numpy as np
import pytest

import pycorelearn as cl
from pycorelearn.data.table import Table
from pycorelearn.estimators.batches import BATCH_SIZE, MOST_CLASSES, SCORES, new_batch, row_of
from pycorelearn.estimators.counts import series_log2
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


@pytest.mark.parametrize("name", [name for name in COUNTING if scoring_for(name, 2).batch_classes])
@pytest.mark.parametrize("n_classes", [2, 3, MOST_CLASSES, MOST_CLASSES + 2])
def test_a_batch_has_the_scores_of_single_tables(name, n_classes):
    rng = np.random.default_rng(0)
    for multiclass, most_rows in itertools.product((1, 2, 3, 4), (3, 40, 10**6)):
        scoring = scoring_for(name, n_classes, multiclass)
        (estimator, context), batch = scoring.for_one_thread(), new_batch()
        counts = np.zeros((BATCH_SIZE, 2, n_classes))
        for place, label in enumerate(np.sort(rng.permutation(n_classes)[: scoring.batch_classes])):
            rows = rng.integers(place == 0, most_rows)
            left = np.minimum(rows, rng.integers(0, rng.choice([2, rows + 1], BATCH_SIZE)))
            counts[:, 0, label], counts[:, 1, label] = left, rows - left
            for branch in range(2):
                batch[row_of(branch, place)] = counts[:, branch, label]
        if scoring.batch_classes:
            estimator(batch, context._replace(batch_size=BATCH_SIZE))
            leeway = TOLERANCE / 1000 * scoring.is_rough_in_batches
            np.testing.assert_allclose(batch[SCORES], [estimator(each, context) for each in counts], 0, leeway)


def test_the_fine_series_is_the_logarithm_but_for_rounding():
    shares = np.concatenate([np.geomspace(1e-300, 1, 300), np.linspace(0.5, 1, 300), 1 - np.geomspace(1e-15, 0.1, 50)])
    np.testing.assert_allclose([series_log2(share, True) for share in shares], np.log2(shares), rtol=2e-15)


def test_the_series_for_the_logarithm_is_far_within_the_tolerance():
    for left in np.geomspace(1e-9, 99, 500):
        exact = left * np.log2(left) + (100 - left) * np.log2(100 - left)
        assert abs(balanced_size_cost(left, 100.0) - exact) < 100 * TOLERANCE / 20
    assert balanced_size_cost(0.0, 2.0) == balanced_size_cost(2.0, 2.0) == 2
    assert balanced_size_cost(2 + 4e-16, 2.0) == pytest.approx(2)
