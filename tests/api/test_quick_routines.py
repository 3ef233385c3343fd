"""Routines that were written for speed, each against the obvious way."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pycorelearn as cl
from pycorelearn.data.average import average
from pycorelearn.models.forest import medoids
from pycorelearn.models.forest.out_of_bag import margins_and_rivals
from pycorelearn.random.r_stream import seeded_stream
from pycorelearn.trained.clustering import clusters_around_medoids
from pycorelearn.trees.flat import left_levels


@pytest.mark.parametrize("seed", [0, 1, -7, 2**31 - 1])
def test_seeding_takes_r_s_steps(seed):
    words = [seed]
    for _ in range(51 + 624):
        words.append((69069 * words[-1] + 1) % 2**32)
    assert seeded_stream(seed).tolist() == [*words[-624:], 624]


@pytest.mark.parametrize("n_rows", [1, 9, 5000])
def test_average_has_the_bits_of_numpy_s(n_rows):
    values, weights = np.random.default_rng(1).random((2, n_rows))
    for own in (values, values > 0.5):
        assert average(own, None) == np.average(own)
        assert average(own, weights) == np.average(own, weights=weights)


@pytest.mark.parametrize("n_classes", [1, 2, 5])
def test_margins_and_rivals(n_classes):
    rng = np.random.default_rng(1)
    votes, target = rng.integers(3, size=(50, n_classes)), rng.integers(n_classes, size=50)
    for own, true, margin, rival in zip(votes, target, *margins_and_rivals(votes, target), strict=True):
        others = np.where(np.arange(n_classes) == true, -1, own)
        assert (margin, rival) == ((own[true] - max(others.max(), 0)) / max(own.sum(), 1), others.argmax())


def test_the_summary_of_clusters(monkeypatch):
    monkeypatch.setattr(medoids, "_STEPS_PER_CALL", 100)
    points = np.random.default_rng(1).random(30)
    found = clusters_around_medoids(distances := np.abs(points[:, None] - points), 3)
    for cluster, medoid in enumerate(found.medoids, start=1):
        own = distances[inside := found.clustering == cluster]
        expected = len(own), own[:, medoid].max(), own[:, medoid].mean(), own[:, inside].max(), own[:, ~inside].min()
        assert_allclose(found.clusinfo.loc[cluster], expected)
    widths = found.silinfo.widths
    pd.testing.assert_frame_equal(
        widths, widths.sort_index().sort_values(["cluster", "sil_width"], ascending=[True, False])
    )
    pd.testing.assert_series_equal(found.silinfo["clus.avg.widths"], widths.groupby("cluster")["sil_width"].mean())


def test_listed_levels_are_those_of_the_view():
    rng = np.random.default_rng(1)
    data = pd.DataFrame({"x": pd.Categorical(rng.integers(19, size=300)), "y": rng.integers(2, size=300)})
    forest = cl.CoreModel("y", data, rfNoTrees=2, seed=1).fitted
    splits = forest.member(1).splits
    expected = {node: np.flatnonzero(splits.level_set(node, 19)).tolist() for node in np.flatnonzero(splits.n_children)}
    assert len(expected) > 3
    assert left_levels(forest.trees, slice(*forest.trees.roots[1:]), {0: range(19)}) == expected
