import _thread
import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import pycorelearn as cl
from pycorelearn.trees.forest_growth.compiled import CompiledGrower

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")


def probabilities(data, **options):
    return cl.CoreModel("y", data, **{"rfNoTrees": 16, "seed": 1} | options).predict(data, type="prob")


@pytest.mark.parametrize("max_greedy", [30, 2], ids=["independent trees", "trees that share the stream"])
def test_threads_make_no_difference(mixed_table, max_greedy):
    data = pd.concat([mixed_table] * 30, ignore_index=True)
    one, two = (probabilities(data, maxThreads=n, rfNoTrees=200, maxValues4Greedy=max_greedy) for n in (1, 2))
    assert_frame_equal(one, two, check_exact=True)


def test_trees_grown_on_a_dask_cluster_are_the_same(mixed_table):
    from distributed import Client

    expected = probabilities(mixed_table)
    cluster = Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, joblib.parallel_config(backend="dask"):
        assert_frame_equal(probabilities(mixed_table), expected, check_exact=True)
        assert sum(cluster.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0


def test_one_model_predicts_from_several_threads(mixed_table):
    model = cl.CoreModel("y", mixed_table, seed=1)

    def smoothed(value):
        return model.predict(mixed_table, type="prob", smoothingType=3, smoothingValue=value % 4)

    with ThreadPoolExecutor(4) as pool:
        for value, found in enumerate(list(pool.map(smoothed, range(40)))):
            assert_frame_equal(found, smoothed(value), check_exact=True)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_fitting_after_fork(mixed_table):
    expected = probabilities(mixed_table)
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=lambda: results.put(probabilities(mixed_table)))
    child.start()
    assert_frame_equal(results.get(timeout=120), expected, check_exact=True)
    child.join()


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_abandons_the_remaining_trees(mixed_table, monkeypatch, threads):
    grow, cancellations, interrupted = CompiledGrower.grow, [], threading.Lock()

    def interrupt_once(self, *arguments):
        cancellations.append(arguments[-1])
        if interrupted.acquire(blocking=False):
            _thread.interrupt_main()
        return grow(self, *arguments)

    monkeypatch.setattr(CompiledGrower, "grow", interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        probabilities(mixed_table, rfNoTrees=50_000, maxThreads=threads)
    assert cancellations[0].requested
    assert len(cancellations) < 50_000


@pytest.mark.parametrize(
    "columns",
    [
        {"x": [1.0], "y": ["a"]},
        {"x": [1, 2, 3], "y": ["a"] * 3},
        {"x": [np.nan] * 4, "y": list("aaab")},
        {"x": [7] * 4, "z": ["u"] * 4, "y": list("aaab")},
        {"x": [-1.7e308, 1.7e308, 1e308, 5e-324] * 5, "y": list("abab") * 5},
        {"x": pd.Categorical(["u"], ["u", "v", "w"]), "y": pd.Categorical(["a"], ["a", "b"])},
    ],
    ids=["one row", "one class", "all missing", "constant", "extremes", "unused levels"],
)
@pytest.mark.parametrize(
    "options", [{}, {"minNodeWeightEst": 1e300, "rfNoSelAttr": 2**31 - 1}, {"minNodeWeightEst": 0, "minNodeWeight": 0}]
)
def test_hostile_tables_give_proper_probabilities(columns, options):
    data = pd.DataFrame(columns)
    model = cl.CoreModel("y", data, rfNoTrees=5, seed=1, **options)
    assert model.predict(data, type="prob").sum(axis=1, skipna=False).to_numpy() == pytest.approx(1)
    accuracy = cl.rfOOB(model).accuracy
    assert np.isnan(accuracy) if model.n_rows == 1 else 0 <= accuracy <= 1


def test_with_nothing_to_split_on_the_forest_predicts_the_class_shares():
    assert probabilities(pd.DataFrame({"x": 7, "y": list("aaab")})).iloc[0].tolist() == [0.75, 0.25]
