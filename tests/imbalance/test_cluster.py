"""Tuning and the study on a real Dask cluster of two worker processes, on this machine."""

import os
import signal
import threading

import joblib
import pandas as pd
import pytest
from distributed import Client, LocalCluster, SchedulerPlugin

from pycorelearn import CoreModel, imbalance

GRID = {"rfNoTrees": 12, "minNodeWeight": [1, 2, 5, 10, 20, 50], "seed": 1}


class Witness(SchedulerPlugin):
    """Counts the tasks that workers finish, and can kill a worker that has just been handed one."""

    def __init__(self, scheduler, processes):
        self.scheduler, self.processes = scheduler, processes
        self.finished, self.kill_after, self.killed, self.lost = 0, None, None, threading.Event()

    def transition(self, key, start, finish, *args, **keywords):
        self.finished += (start, finish) == ("processing", "memory")
        due = self.kill_after is not None and self.finished >= self.kill_after and self.killed is None
        if due and (busy := [address for address, each in self.scheduler.workers.items() if each.processing]):
            self.killed = busy[0]
            os.kill(self.processes[self.killed], signal.SIGKILL)

    def remove_worker(self, scheduler, worker, **keywords):
        if worker == self.killed:
            self.lost.set()


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    private = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path_factory.mktemp("dask"))}
    # Even without a dashboard the scheduler serves HTTP, by default on a fixed port of every interface.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **private) as cluster,
        Client(cluster) as connected,
    ):
        yield connected


@pytest.fixture
def witness(client):
    client.wait_for_workers(2)
    scheduler = client.cluster.scheduler
    plugin = Witness(scheduler, client.run(os.getpid))
    scheduler.add_plugin(plugin, name="witness")
    yield plugin
    scheduler.remove_plugin(name="witness")


@pytest.mark.parametrize(("options", "n_jobs"), [({}, 6), ({"cv": 2}, 12)])
def test_tuning_on_the_cluster_equals_tuning_here(blobs, witness, options, n_jobs):
    data = blobs({"rare": 30, "usual": 500})
    with joblib.parallel_config(backend="dask"):
        there = imbalance.tune("y", data, **GRID, **options)
    here = imbalance.tune("y", data, maxThreads=1, **GRID, **options)
    assert witness.finished >= n_jobs // 3
    pd.testing.assert_frame_equal(there.grid, here.grid, check_exact=True)
    assert there.model.predict(data).prob.equals(here.model.predict(data).prob)
    assert there.rule.costs.equals(here.rule.costs)


def test_rfauto_on_the_cluster_equals_rfauto_here(mixed_table, witness):
    with joblib.parallel_config(backend="dask"):
        there = CoreModel("y", mixed_table, "rfAuto", rfNoTrees=24, seed=1)
    here = CoreModel("y", mixed_table, "rfAuto", rfNoTrees=24, seed=1, maxThreads=1)
    assert witness.finished >= 4
    assert there.predict(mixed_table).prob.equals(here.predict(mixed_table).prob)
    assert there.trained.assessment == here.trained.assessment


def test_a_study_survives_the_death_of_a_worker(blobs, witness, tmp_path):
    data = blobs({"rare": 60, "usual": 200}, gap=3)
    options = {"sizes": ["d22", "d23"], "repeats": 4, "test_rows": 200, "components": 2, **GRID}

    def arm_after_the_first_run(line):
        if line.startswith("prepared"):
            witness.kill_after = witness.finished + 1

    with joblib.parallel_config(backend="dask"):
        there = imbalance.study("y", data, out=tmp_path, on_progress=arm_after_the_first_run, **options)
    assert witness.lost.is_set()
    here = imbalance.study("y", data, maxThreads=1, **options)
    pd.testing.assert_frame_equal(there.results, here.results, check_exact=True)
    pd.testing.assert_frame_equal(there.adequacy, here.adequacy, check_exact=True)
