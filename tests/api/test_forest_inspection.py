import pickle
import tracemalloc

import matplotlib
import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.models.forest import importance, near, proximity
from pycorelearn.models.forest.out_of_bag import margins_and_rivals, out_of_bag_votes
from pycorelearn.plots.models import GRAPH_TYPES
from pycorelearn.random.r_stream import seeded_stream, uniforms

matplotlib.use("Agg")


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(1)
    signal = random.normal(size=120)
    columns = {
        "noise $x$": np.where(random.random(120) < 0.1, np.nan, random.normal(size=120)),
        "signal": signal,
        "colour": random.choice(["red", "green", "blue"], 120),
        "y": np.select([signal > 0.8, signal < -0.3], ["_high", "low"], "mid"),
    }
    return pd.DataFrame(columns, index=[f"row {i}" for i in range(120)])


@pytest.fixture(scope="module")
def model(data):
    return cl.CoreModel("y", data, rfNoTrees=15, seed=1)


@pytest.fixture
def pyplot():
    from matplotlib import pyplot

    yield pyplot
    pyplot.close("all")


def test_importances_match_predicting_from_scratch(model):
    forest, stream, expected = model.fitted, seeded_stream(4), {}

    def margin(values):
        values.flags.writeable = False
        return margins_and_rivals(out_of_bag_votes(forest, values), forest.table.target)[0].mean()

    for place, attribute in enumerate(model.schema.attributes):
        values = forest.table.values.copy()
        for last, unit in zip(range(119, 0, -1), uniforms(stream, 119), strict=True):
            other = int(unit * (last + 1))
            values[place, [last, other]] = values[place, [other, last]]
        expected[attribute.name] = margin(forest.table.values.copy()) - margin(values)
    scores = cl.rfAttrEval(model, seed=4)
    assert scores.to_dict() == expected
    assert scores.index.tolist() == ["noise $x$", "signal", "colour"]


def test_importances_leave_the_stream_alone(model):
    cl.set_seed(9)
    expected = cl.runif(1)
    cl.set_seed(9)
    assert cl.rfAttrEval(model).equals(cl.rfAttrEval(model, seed=9))
    assert cl.runif(1) == expected


def test_threads_and_blocks_change_nothing(data, monkeypatch):
    def results(threads):
        model = cl.CoreModel("y", data, "rfNear", rfNoTrees=15, seed=1, maxThreads=threads)
        by_rows = cl.rfProximity(model), cl.rfOutliers(model), model.predict(data, type="prob")
        return [cl.rfAttrEval(model, seed=2), cl.rfAttrEvalClustering(model, seed=2)["imp"], *by_rows]

    whole = results(1)
    monkeypatch.setattr(importance, "_VISITS_PER_JOB", 1)
    monkeypatch.setattr(importance, "_VISITS_PER_CALL", 100)
    monkeypatch.setattr(proximity, "_MEETINGS_PER_JOB", 50_000)
    monkeypatch.setattr(near, "_LEAVES_PER_BATCH", 1000)
    assert all(np.array_equal(one, other) for one, other in zip(whole, results(2), strict=True))


def test_a_locally_weighted_forest_survives_pickling_and_no_rows(data):
    model = cl.CoreModel("y", data, "rfNear", rfNoTrees=5, seed=1, rfkNearestEqual=7)
    before = model.predict(data, type="prob")
    assert pickle.loads(pickle.dumps(model)).predict(data, type="prob").equals(before)
    assert not model.predict(data, type="prob", rfkNearestEqual=30).equals(before)
    assert model.predict(data[:0], type="prob").shape == (0, 3)


@pytest.mark.parametrize("function", [cl.rfProximity, cl.rfClustering])
def test_a_matrix_that_cannot_fit_is_refused_with_its_size(function):
    x = np.arange(1_000_000) % 2
    huge = cl.CoreModel("y", pd.DataFrame({"x": x, "y": x}), rfNoTrees=1, seed=1)
    with pytest.raises(cl.CoreLearnError, match=r"1,000,000 by 1,000,000 rows take 8,000\.0 GB"):
        function(huge)


def test_a_containers_limit_counts(model, monkeypatch, tmp_path):
    monkeypatch.setattr(proximity, "_CONTAINER_MEMORY_LIMIT", limit := tmp_path / "memory.max")
    limit.write_text("max\n")
    assert cl.rfProximity(model).shape == (120, 120)
    limit.write_text("100000\n")
    with pytest.raises(cl.CoreLearnError, match="more memory than is free"):
        cl.rfProximity(model)


def test_outliers_need_no_square_matrix(model):
    random = np.random.default_rng(2)
    large = cl.CoreModel("y", {"x": random.random(20_000), "y": random.integers(2, size=20_000)}, rfNoTrees=3, seed=1)
    cl.rfOutliers(model)
    tracemalloc.start()
    scores = cl.rfOutliers(large)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.isfinite(scores).all()
    assert peak < 20e6


def test_rows_without_a_class_are_left_out_and_positions_stay_the_callers(data):
    gappy = data.assign(y=data["y"].mask(np.arange(120) < 10))
    with pytest.warns(cl.CoreLearnWarning, match="left out"):
        model = cl.CoreModel("y", gappy, rfNoTrees=5, seed=1)
    assert cl.rfOutliers(model, gappy).index.equals(data.index[10:])
    typical = cl.classPrototypes(model, gappy, 3)
    assert gappy["y"].iloc[typical["prototypes"]].tolist() == [typical["levels"][i - 1] for i in typical["clustering"]]
    assert typical["clustering"].tolist() == [1, 1, 1, 2, 2, 2, 3, 3, 3]


def test_a_row_alone_in_its_class_scores_10(data):
    lone = data.assign(y=data["y"].mask(np.arange(120) == 5, "odd"))
    with pytest.warns(cl.CoreLearnWarning, match="alone in its class scores 10: 'odd'"):
        assert cl.rfOutliers(cl.CoreModel("y", lone, rfNoTrees=5, seed=1), lone)["row 5"] == 10


def test_a_clustering_can_be_passed_on_whole_or_as_labels(model, data):
    clusters = cl.rfClustering(model, 2)
    whole, labels = (cl.rfAttrEvalClustering(model, data, each, seed=1) for each in (clusters, clusters.cluster))
    assert whole["levels"] == [1, 2]
    assert whole["imp"].equals(labels["imp"])


def test_one_cluster(model):
    found = cl.rfClustering(model, 1)
    costs = cl.rfProximity(model, False).mean(axis=0)
    assert costs[found["medoids"]].tolist() == pytest.approx([costs.min()]) == [found["objective"]["swap"]]
    assert (set(found["clustering"]), found["silinfo"], found["isolation"].tolist()) == ({1}, None, ["no"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model, data: cl.rfOutliers(model, data[1:]), "120 rows with a class, not 119"),
        (lambda model, data: cl.rfOutliers(model, data[::-1]), "in the same order"),
        (lambda model, data: cl.rfOutliers(model, data.drop(columns="y")), "'y'"),
        (lambda model, data: cl.classPrototypes(model, data.assign(y="other")), "does not know: 'other'"),
        (lambda model, data: cl.classPrototypes(model, data, 0), "noPrototypes must be"),
        (lambda model, data: cl.rfAttrEvalClustering(model, data, [1, 2]), "has 2 labels"),
        (lambda model, data: cl.rfClustering(model, 120), "less than the 120"),
        (lambda model, data: cl.rfClustering(model, 2.5), "whole number"),
        (lambda model, data: cl.rfProximity(model, "maybe"), "True or False"),
        (lambda model, data: cl.rfAttrEval(model, seed="1"), "seed must be"),
        (lambda model, data: cl.rfAttrEval(data), "needs a fitted CoreModel"),
        (lambda model, data: cl.plot(model, data, "outlyers"), "Did you mean 'outliers'"),
    ],
)
def test_bad_input_is_named(model, data, call, message):
    with pytest.raises(cl.CoreLearnError, match=message):
        call(model, data)


def test_the_bars_are_the_importances(model, pyplot):
    cl.set_seed(1)
    ax, scores = cl.plot(model), cl.rfAttrEval(model, seed=1).sort_values(ascending=False)
    assert [bar.get_width() for bar in ax.patches] == scores.tolist()
    assert {label.get_text() for label in ax.get_yticklabels()} == {"signal", "colour", r"noise \$x\$"}


@pytest.mark.parametrize("kind", GRAPH_TYPES[1:])
def test_pictures_name_each_class(model, data, kind, pyplot):
    ax = pyplot.subplots()[1]
    assert cl.plot(model, data, kind, ax=ax) is ax
    ax.figure.canvas.draw()
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["_high", "low", "mid"]


@pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")
@pytest.mark.parametrize("kind", GRAPH_TYPES)
@pytest.mark.parametrize("columns", [{"x": [1.0], "y": ["a"]}, {"x": [1, 1, 1], "y": list("aab")}], ids=["row", "flat"])
def test_pictures_of_forests_without_a_split(columns, kind, pyplot):
    ax = cl.plot(cl.CoreModel("y", columns, rfNoTrees=2, seed=1), columns, kind)
    assert ax.get_title()
