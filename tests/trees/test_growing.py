"""The kernels that take many nodes of a single tree, beside Python, which takes one at a time."""

import pickle
import warnings
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pycorelearn as cl
from pycorelearn.api.estimator_call import EstimatorCall
from pycorelearn.data.costs import uniform_costs
from pycorelearn.data.encode import ColumnRules
from pycorelearn.random.r_stream import checked_stream
from pycorelearn.splitting.candidates import BranchColumns
from pycorelearn.trees import growth


def random_table(seed, regression, kinds="both"):
    rng = np.random.default_rng(seed)
    a, b, noise = rng.normal(size=(3, 150))
    few, many = rng.choice(list("pqrs"), 150), rng.choice(list("abcdefghijk"), 150)
    columns = pd.DataFrame({"a": a, "b": b.round(), "few": few, "many": many, "flag": np.where(b > 0, "on", "off")})
    columns = columns.mask(rng.random(columns.shape) < rng.choice([0, 0.2]))
    amount = a + (few == "p") + (many < "e") + noise / 2
    chosen = columns[{"numbers": ["a", "b"], "levels": ["few", "many", "flag"], "both": list(columns)}[kinds]]
    return chosen.assign(y=amount.round(1) if regression else pd.qcut(amount, 3, labels=list("xyz")))


def options_among(**choices):
    return st.fixed_dictionaries({}, optional={name: st.sampled_from(each) for name, each in choices.items()})


SHARED = {
    "binaryEvaluation": [True],
    "attrEvaluationInstances": [10, 60],
    "discretizationSample": [0, 1, 8],
    "maxValues4Greedy": [2, 5],
    "minNodeWeightTree": [0, 2],
    "minInstanceWeight": [0.3],
    "constructionDepth": [1],
}
CLASSIFICATION = options_among(**SHARED, selectionEstimator=["Gini", "InfGain", "MDLsmp"], selectedPruner=[0])
REGRESSION = options_among(**SHARED, modelTypeReg=[1, 2, 7], selectedPrunerReg=[0, 1], rootStdDevProportion=[0.5])


def assert_same_by_any_steps(data, **options):
    """With no effort allowed Python takes every node, and with a little it takes the large ones."""

    def outcome(effort):
        with mock.patch.object(growth, "EFFORT_PER_CALL", effort), warnings.catch_warnings(action="ignore"):
            cl.set_seed(1)
            fitted = cl.CoreModel("y", data, beamSize=2, **{"noCachedInNode": 0} | options).fitted
        figures = fitted.nodes if fitted.regression else [fitted.weights, fitted.class_weights]
        return [each.tobytes() for each in (*fitted.tree, *figures)], pickle.dumps(cl.get_random_state())

    assert outcome(growth.EFFORT_PER_CALL) == outcome(0) == outcome(600)


@settings(max_examples=30)
@given(st.integers(0, 999), st.sampled_from(["numbers", "levels", "both"]), CLASSIFICATION)
def test_a_classification_tree_is_the_same_by_any_steps(seed, kinds, options):
    assert_same_by_any_steps(random_table(seed, False, kinds), model="tree", **options)


@settings(max_examples=30)
@given(st.integers(0, 999), st.sampled_from(["numbers", "levels", "both"]), REGRESSION)
def test_a_regression_tree_is_the_same_by_any_steps(seed, kinds, options):
    data = random_table(seed, True, kinds)
    assert_same_by_any_steps(data, model="regTree", selectionEstimatorReg="MSEofMean", **options)


@settings(max_examples=20)
@given(st.integers(0, 999), st.sampled_from([3, 13, 15]), st.sampled_from([1, 5]), REGRESSION)
def test_so_is_one_that_chooses_among_cached_constructs(seed, mode, n_cached, options):
    estimators = {"selectionEstimatorReg": "MSEofMean", "constructionEstimatorReg": "MSEofMean"}
    options |= {"constructionDepth": 2, "constructionMode": mode, "noCachedInNode": n_cached}
    assert_same_by_any_steps(random_table(seed, True), model="regTree", **estimators, **options)


def root_of(estimator, seed):
    call = EstimatorCall.checked(estimator, {"binaryEvaluation": True, "discretizationSample": 200})
    _, table = call.encode("y", random_table(seed, call.is_regression), ColumnRules())
    return call.scorer(table, uniform_costs(table.n_classes), checked_stream(1)), range(table.n_attributes)


@pytest.mark.parametrize("seed", range(4))
def test_two_way_splits_score_by_variance_as_their_branches_do(seed):
    node, attributes = root_of("MSEofMean", seed)
    for candidates in (node._two_way_splits(node.feature(each)) for each in attributes):
        as_columns = node._estimator.score(BranchColumns([candidates])).scores
        assert node.score_candidates(candidates).tolist() == as_columns.tolist()


@pytest.mark.parametrize("seed", range(4))
def test_levels_score_by_counts_as_their_best_listed_division_does(seed):
    node, attributes = root_of("Gini", seed)
    nominal = [each for each in attributes if node.feature(each).n_levels]
    assert node.scores()[0, nominal].tolist() == node.score_as_binary(map(node.feature, nominal)).tolist()
