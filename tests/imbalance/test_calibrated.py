import re

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn import imbalance

SQUEEZED = {"rfNoTrees": 60, "maxThreads": 1, "minNodeWeight": 20, "smoothingValue": 100, "seed": 1}


@pytest.fixture(scope="module")
def tuning(blobs):
    return imbalance.tune("y", blobs({"rare": 150, "usual": 4000}), **SQUEEZED)


@pytest.fixture(scope="module")
def new(blobs):
    return blobs({"rare": 600, "usual": 16000}, seed=1)


def test_the_highest_probabilities_are_as_high_as_their_rate(tuning, new):
    scores = tuning.model.predict(new, type="prob")["rare"]
    top = scores.nlargest(300)
    assert top.mean() == pytest.approx((new.y[top.index] == "rare").mean(), abs=0.1)
    assert scores.mean() == pytest.approx(600 / 16600, abs=0.005)
    assert (tuning.model.predict(new, costMatrix=[[0, 5], [1, 0]], type="class") == "rare").mean() > 0.02


def test_the_summary_tells_how_many_rows_are_flagged_and_how_many_rightly(tuning, new):
    flagged, rule = tuning.model.predict(new, type="class") == "rare", tuning.rule
    assert rule.flagged["rare"] == pytest.approx(flagged.mean(), abs=0.02)
    assert rule.precision["rare"] == pytest.approx((new.y[flagged] == "rare").mean(), abs=0.02)
    assert re.search(f"positive: +class 'rare'.*flagged: +{rule.flagged['rare']:.1%}", repr(tuning), re.DOTALL)
    assert re.search(f"precision: +{rule.precision['rare']:.3f}\n", repr(tuning))


def test_another_smoothing_sets_the_calibration_aside_and_says_so(tuning, new):
    model = tuning.model
    same = model.predict(new, type="prob", smoothingValue=100, smoothingType=4, maxThreads=2)
    assert same.equals(model.predict(new, type="prob"))
    with pytest.warns(cl.CoreLearnWarning, match="calibrated with another smoothingValue"):
        raw = model.predict(new, type="prob", smoothingValue=0)
    with pytest.warns(cl.CoreLearnWarning, match="calibrated with another smoothingValue"):
        assert model.with_defaults(smoothingValue=0).predict(new, type="prob").equals(raw)
    assert raw["rare"].mean() == pytest.approx(600 / 16600, abs=0.01)


def test_our_files_in_rs_format_keep_the_calibration(tuning, new, tmp_path):
    with pytest.warns(cl.CoreLearnWarning, match="calibration"):
        cl.saveRF(tuning.model, tmp_path / "forest.txt")
    assert cl.loadRF(tmp_path / "forest.txt").predict(new).prob.equals(tuning.model.predict(new).prob)


def test_random_labels_get_probabilities_near_the_base_rate(blobs):
    data = blobs({"rare": 50, "usual": 950}, gap=0)
    model = imbalance.tune("y", data, **SQUEEZED | {"minNodeWeight": 1, "smoothingValue": 0}).model
    assert model.predict(blobs({"usual": 500}, seed=1), type="prob")["rare"].between(0.02, 0.1).all()


def test_several_classes_get_their_rates_and_an_unused_one_nothing(blobs):
    data = blobs({"a": 80, "b": 2000, "c": 160})
    data["y"] = pd.Categorical(data.y, ["unused", "a", "b", "c"])
    probabilities = imbalance.tune("y", data, **SQUEEZED).model.predict(data, type="prob")
    np.testing.assert_allclose(probabilities.mean(), np.array([0, 80, 2000, 160]) / 2240, atol=0.015)
    assert probabilities["unused"].max() == 0
    assert probabilities["a"].max() > 0.3


def test_separable_classes_get_no_certainty_and_the_summary_leads_with_the_positive_class(blobs):
    data = blobs({0: 30, 1: 300}, gap=20)
    tuning = imbalance.tune("y", data, **SQUEEZED)
    assert tuning.model.predict(data, type="prob")[0].between(1e-4, 0.999).all()
    assert (tuning.positive, imbalance.tune("y", data, positive=0, **SQUEEZED).positive) == (1, 0)
    assert re.search("class 1: +recall 1.000, precision 1.000", repr(tuning))
