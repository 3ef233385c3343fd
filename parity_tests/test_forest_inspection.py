"""Importances, proximities, clusters, prototypes and rfNear, with CORElearn's wrong answers beside ours."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from parity_tests.checks import assert_same
from parity_tests.tables import Dice, random_table, real_table
from pycorelearn.models.forest.proximity import scaling_coordinates
from pycorelearn.parity.frames import frames_for_r
from pycorelearn.random.r_stream import drawing_from, seeded_stream

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

RECORDED_SWEEP = 12
FEW, SOME = {"rfNoTrees": 5}, {"rfNoTrees": 30}


def table(name, every=1):
    data, target = real_table(name)
    return frames_for_r(target, data[::every], data[::every], regression=False)[0]


def random_case(seed):
    dice = Dice(seed)
    data = random_table(dice, dice.pick(12, 30, 60), dice.pick(2, 3, 5))
    options = {"rfNoTrees": dice.pick(1, 3, 10)} | dice.some(0.3, minNodeWeightRF=(1, 5), rfSampleProp=(0.5,))
    return dice, frames_for_r("y", data, data, regression=False)[0], options


def forest(data, options, model="rf"):
    return cl.CoreModel("y", data, model, seed=3, **options)


def assert_same_importances(ask_r, data, options):
    model = forest(data, options)
    with drawing_from(seeded_stream(5)):
        cl.set_seed(5)
        first = cl.rfAttrEval(model)
        ours = {"names": first.index.to_numpy(dtype=object), "first": first, "second": cl.rfAttrEval(model)}
        ours |= {"next_draw": cl.runif(1), "after_a_draw": cl.rfAttrEval(model)}
    assert_same(ours, ask_r("forest_importances", data=data, options=options))


@pytest.mark.parametrize("name", ["breast_cancer", "iris", "soybean", "pima"])
def test_importances_and_their_draws(ask_r, name):
    assert_same_importances(ask_r, table(name), FEW)


def test_importances_on_random_tables(ask_r, sweep_seed):
    assert_same_importances(ask_r, *random_case(sweep_seed)[1:])


@pytest.mark.parametrize("clustering", [None, pd.Categorical(np.arange(150) % 4 + 1)], ids=["classes", "clusters"])
def test_importances_by_cluster(ask_r, clustering):
    data = table("iris")
    ours = cl.rfAttrEvalClustering(forest(data, FEW), data, clustering, seed=5)["imp"]
    theirs = ask_r("importances_by_cluster", data=data, options=FEW, clustering=clustering)
    assert_same({"imp": ours, "columns": ours.columns.to_numpy(dtype=object)}, theirs)


def test_importances_by_cluster_carry_the_right_names(ask_r):
    signal = Dice(1).bell(100)
    noise = pd.Categorical.from_codes(np.arange(100) % 3, list("abc"))
    data = pd.DataFrame({"y": pd.Categorical(np.where(signal > 0, "up", "down")), "signal": signal, "noise": noise})
    ours = cl.rfAttrEvalClustering(forest(data, SOME), data, seed=5)["imp"]
    theirs = ask_r("importances_by_cluster", data=data, options=SOME, clustering=None)
    assert ours.idxmax(axis=1).tolist() == ["signal", "signal"]
    assert theirs["columns"][theirs["imp"].argmax(axis=1)].tolist() == ["noise", "noise"]
    assert_same({"imp": ours[["noise", "signal"]]}, {"imp": theirs["imp"]})


def test_proximities(ask_r, sweep_seed):
    _, data, options = random_case(sweep_seed)
    theirs = ask_r("forest_proximities", data=data, options=options, outProximity=True)
    assert np.array_equal(cl.rfProximity(forest(data, options)), theirs)


def test_distances_are_not_proximities(ask_r):
    data = table("iris", every=5)
    theirs = ask_r("forest_proximities", data=data, options=FEW, outProximity=False)
    assert (theirs.diagonal() == 1).all()
    assert np.array_equal(cl.rfProximity(forest(data, FEW), outProximity=False), np.sqrt(1 - theirs))


def test_clusters_follow_the_distances(ask_r):
    data = table("iris")
    sizes = cl.rfClustering(forest(data, SOME), 3)["clusinfo"]["size"]
    assert (abs(sizes - 50) <= 3).all()
    assert ask_r("forest_cluster_sizes", data=data, options=SOME, k=3).min() < 10


def assert_same_as_pam(ask_r, data, options, k):
    found, theirs = cl.rfClustering(forest(data, options), k), ask_r("pam_of_forest", data=data, options=options, k=k)
    silhouettes = found["silinfo"]
    ours = found | {
        "objective": list(found["objective"].values()),
        "isolation": found["isolation"].to_numpy(dtype=object),
        "widths": silhouettes["widths"].sort_index(),
        "means": [*silhouettes["clus.avg.widths"], silhouettes["avg.width"]],
    }
    assert_same(ours, theirs)


@pytest.mark.parametrize(("name", "k"), [("iris", 2), ("iris", 4), ("zoo", 7), ("glass", 12)])
def test_clusters_are_those_of_pam(ask_r, name, k):
    assert_same_as_pam(ask_r, table(name), SOME, k)


def test_clusters_on_heavily_tied_distances(ask_r, sweep_seed):
    dice, data, options = random_case(sweep_seed)
    assert_same_as_pam(ask_r, data, options, dice.pick(2, 3, 5, 11))


def test_outliers_are_standardised_within_each_class(ask_r):
    data = table("iris")
    data.loc[0, "y"] = data.loc[149, "y"]
    ours, theirs = cl.rfOutliers(forest(data, SOME), data), ask_r("forest_outliers", data=data, options=SOME)
    assert ours.groupby(data["y"], observed=True).median().abs().max() < 1e-12
    assert ours[0] > 10
    assert np.median(theirs[1:50]) < -1


def test_outliers_follow_breimans_definition(ask_r):
    data = table("glass")
    theirs = ask_r("outliers_by_definition", data=data, options=SOME)
    assert_same({"scores": cl.rfOutliers(forest(data, SOME))}, {"scores": theirs}, 1e-9)


def test_scaling_is_classical(ask_r):
    data = table("iris")
    theirs = ask_r("forest_scaling", data=data, options=SOME)
    assert_same({"points": abs(scaling_coordinates(forest(data, SOME).fitted))}, {"points": abs(theirs)}, 1e-9)


@pytest.mark.parametrize(("name", "k"), [("iris", 10), ("iris", 1), ("pima", 25), ("votes", 10), ("vehicle", 10)])
def test_prototypes(ask_r, name, k):
    data = table(name)
    ours = cl.classPrototypes(forest(data, SOME), data, k)
    ours |= {"prototypes": ours["prototypes"] + 1, "levels": np.array(ours["levels"], dtype=object)}
    assert_same(ours, ask_r("forest_prototypes", data=data, options=SOME, k=k))


def test_a_prototype_is_typical_of_its_own_class(ask_r):
    data, options = table("pima"), SOME | {"minNodeWeightRF": 100}
    data["y"] = data["y"].where(np.arange(len(data)) % 5 == 0, data["y"].cat.categories[0])
    model = forest(data, options)
    rare = model.predict(data, type="prob").iloc[:, 1].where(data["y"].cat.codes == 1)
    assert cl.classPrototypes(model, data, 1)["prototypes"][1] == rare.idxmax()
    assert ask_r("forest_prototypes", data=data, options=options, k=1)["prototypes"][1] - 1 == rare.idxmin()


def flattened(value, name):
    """As R's `unlist` has it, apart from the numbers that it appends to names."""
    if isinstance(value, dict):
        return [pair for key, item in value.items() for pair in flattened(item, f"{name}.{key}".lstrip("."))]
    if isinstance(value, list):
        return [pair for item in value for pair in flattened(item, name)]
    return [(name, value if isinstance(value, str) else f"{value:.15g}")]


def test_the_forest_as_nested_records(ask_r):
    dice = Dice(5)
    data, options = table("breast_cancer", every=6).assign(number=lambda data: dice.bell(len(data))), {"rfNoTrees": 2}
    ours = cl.getCoreModel(forest(data, options))
    assert ours.pop("numAttrNames")[-1] == "number"
    assert len(ours.pop("discAttrNames")) == ours["noDiscrete"] > 0
    theirs = ask_r("forest_as_list", data=data, options=options)
    assert flattened(ours, "") == list(zip(theirs["names"], theirs["values"], strict=True))


@pytest.mark.parametrize(
    ("name", "every", "prediction"),
    [
        ("iris", 1, {}),
        ("iris", 1, {"rfkNearestEqual": 0}),
        ("glass", 1, {"rfkNearestEqual": 5}),
        ("glass", 1, {"rfkNearestEqual": 1000}),
        ("soybean", 3, {"rfPredictClass": True}),
        ("breast_cancer", 3, {"smoothingType": 4, "smoothingValue": 1}),
        ("vehicle", 4, {"smoothingType": 2, "rfPredictClass": True}),
    ],
    ids=str,
)
def test_locally_weighted_forests(ask_r, name, every, prediction):
    everything, options = table(name, every), {"rfNoTrees": 10}
    held_out = np.arange(len(everything)) % 20 == 7
    data, new = everything[~held_out], everything[held_out]
    ours = forest(data, options, "rfNear").predict(new, type="prob", **prediction)
    theirs = ask_r("near_probabilities_unharmed", data=data, newdata=new, options=options, prediction=prediction)
    assert_same({"probabilities": ours}, {"probabilities": theirs})


def test_rf_near_predicts_each_row_on_its_own(ask_r):
    data = table("iris")
    model, new = forest(data, SOME, "rfNear"), data[50:]
    ours = model.predict(new, type="prob")
    assert ours.equals(model.predict(new[::-1], type="prob")[::-1])
    assert ours.equals(model.predict(pd.concat([new] * 3), type="prob")[200:])
    forward, backward = (
        ask_r("near_probabilities", data=data, newdata=rows, options=SOME) for rows in (new, new[::-1])
    )
    assert abs(forward - backward[::-1]).max() > 1e-3


def test_rf_near_votes_plainly_where_no_tree_earns_a_weight(ask_r):
    data, options = table("iris"), FEW | {"rfSampleProp": 1}
    ours = forest(data, options, "rfNear").predict(data[::30], type="prob")
    assert ours.equals(forest(data, options).predict(data[::30], type="prob"))
    assert np.isnan(ask_r("near_probabilities", data=data, newdata=data[::30], options=options)).all()
