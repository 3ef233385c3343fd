import dataclasses
import math
import pickle
import sys
import warnings

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.errors import DataError
from pycorelearn.models.tree import bayes
from pycorelearn.trees import nearest

RECIPES = [
    *(("tree", {"modelType": leaf_model}) for leaf_model in (1, 2, 3, 4)),
    *(("bayes", {"bayesDiscretization": binning}) for binning in (1, 2, 3)),
    ("knn", {}),
    ("knnKernel", {}),
]
every_recipe = pytest.mark.parametrize(("kind", "options"), RECIPES, ids=str)


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(1)
    size, colour = random.normal(size=150), random.choice(["red", "green", "blue"], 150)
    y = np.where(size + random.normal(0, 0.3, 150) > 0.4, "big", np.where(colour == "red", "ripe", "plain"))
    frame = pd.DataFrame({"size": size, "colour": colour, "noise": random.random(150)})
    return frame.mask(random.random(frame.shape) < 0.1).assign(y=y)


@every_recipe
def test_predictions_are_distributions_that_do_not_depend_on_other_rows(data, kind, options):
    model = cl.CoreModel("y", data, kind, seed=1, **options)
    probabilities = model.predict(data, type="prob")
    assert probabilities.sum(axis=1).to_numpy() == pytest.approx(1)
    assert (probabilities.idxmax(axis=1) == data["y"]).mean() > 0.75
    assert model.predict(data[::-7], type="prob").equals(probabilities[::-7])
    assert model.predict(data[:0], type="prob").shape == (0, 3)


@every_recipe
def test_threads_and_blocks_change_nothing(data, kind, options, monkeypatch):
    model = cl.CoreModel("y", data, kind, seed=1, **options)
    whole = model.predict(data, type="prob", maxThreads=1)
    monkeypatch.setattr(nearest, "_DIFFERENCES_PER_JOB", 5000)
    monkeypatch.setattr(bayes, "_FACTORS_PER_CALL", 100)
    assert model.predict(data, type="prob", maxThreads=2).equals(whole)


@every_recipe
def test_a_model_survives_a_file_and_a_pickle(data, kind, options, tmp_path):
    model = cl.CoreModel("y", data, kind, seed=1, **options)
    model.save(tmp_path / "model.pcl")
    for restored in (cl.load(tmp_path / "model.pcl"), pickle.loads(pickle.dumps(model))):
        assert restored.predict(data, type="prob").equals(model.predict(data, type="prob"))
        assert cl.display(restored) == cl.display(model)


@every_recipe
@pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")
@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"x": [1.0], "y": ["a"]}, [1]),
        ({"x": [1.0, 2, 3], "y": ["a"] * 3}, [1]),
        ({"x": [5.0] * 4, "y": list("aaab")}, [0.75, 0.25]),
    ],
    ids=["one row", "one class", "no attribute"],
)
def test_tables_with_nothing_to_learn(kind, options, columns, expected):
    model = cl.CoreModel("y", columns, kind, **options)
    model.fitted.check(model.schema)
    assert model.predict({"x": [np.nan, 2.0]}, type="prob").to_numpy().tolist() == [expected] * 2


@every_recipe
def test_numbers_near_the_limits_of_a_double(kind, options):
    x = np.linspace(-1, 1, 40) * 1.7e308
    huge = pd.DataFrame({"x": x, "tiny": np.arange(40) * 5e-324, "y": x > 0})
    with warnings.catch_warnings(action="error"):
        predicted = cl.CoreModel("y", huge, kind, seed=1, **options).predict(huge[::13].assign(tiny=np.nan))
    assert np.isfinite(predicted["probabilities"]).all(axis=None)
    assert predicted["class"].tolist() == [False, False, True, True]


def test_a_tree_deeper_than_the_recursion_limit(tmp_path):
    n_rows = 3 * sys.getrecursionlimit()
    stripes = pd.DataFrame({"x": np.arange(n_rows), "y": np.arange(n_rows) // 2 % 2})
    options = {"minNodeWeightTree": 1, "minNodeWeightEst": 1, "selectionEstimator": "InfGain", "mEstPruning": 0}
    cl.CoreModel("y", stripes, "tree", modelType=2, **options).save(tmp_path / "deep.pcl")
    model = pickle.loads(pickle.dumps(cl.load(tmp_path / "deep.pcl")))
    assert model.rules().depth.max() > sys.getrecursionlimit()
    assert (model.predict(stripes, type="class") == stripes["y"]).all()
    assert model.predict({"x": [np.nan]}, type="prob").sum(axis=None) == pytest.approx(1)
    assert cl.display(model, "dot").count("->") + 1 == model.n_nodes == n_rows - 1
    assert cl.display(model).count("k-NN") == n_rows // 2


def test_naive_bayes_matches_the_formula(data):
    nominal = data.assign(size=np.sign(data["size"]).astype("category")).drop(columns="noise")
    as_text, classes = nominal.astype(object).fillna("missing"), sorted(set(data["y"]))
    priors = {label: ((data["y"] == label).sum() + 1) / (len(data) + 3) for label in classes}

    def weight(row, label):
        alike = (as_text["y"][as_text[name] == row[name]] for name in ("size", "colour"))
        return priors[label] * math.prod(((y == label).sum() + 1) / (len(y) + 3) / priors[label] for y in alike)

    expected = np.array([[weight(row, label) for label in classes] for _, row in as_text[:20].iterrows()])
    predicted = cl.CoreModel("y", nominal, "bayes").predict(nominal[:20], type="prob", smoothingType=2)
    assert predicted.to_numpy() == pytest.approx(expected / expected.sum(axis=1, keepdims=True))


@pytest.mark.parametrize(("width", "like"), [(1e-5, 1), (1e-200, 1), (1e200, 10)])
def test_extreme_kernel_widths_are_the_limits(width, like):
    random = np.random.default_rng(3)
    table = pd.DataFrame(random.random((60, 12))).assign(y=random.integers(2, size=60))
    kernel, plain = (cl.CoreModel("y", table[:50], kind, numAttrProportionDifferent=1) for kind in ("knnKernel", "knn"))
    expected = plain.predict(table[50:], type="prob", kInNN=like)
    assert kernel.predict(table[50:], type="prob", nnKernelWidth=width).equals(expected)


@pytest.mark.parametrize("kind", [1, 3, 4])
@pytest.mark.parametrize("value", [5e-324, 1e-290, 1e307])
def test_naive_bayes_stays_finite_under_extreme_smoothing(data, kind, value):
    model = cl.CoreModel("y", data, "bayes", discretizationIntervals=100, smoothingType=kind, smoothingValue=value)
    assert model.predict(data.assign(noise=0.5), type="prob").sum(axis=1, skipna=False).to_numpy() == pytest.approx(1)


def test_a_tree_speaks_in_the_users_labels():
    grade = pd.Categorical(["low", "mid", "high"] * 10, ["low", "mid", "high"], ordered=True)
    model = cl.CoreModel("y", {"grade": grade, "y": grade == "high"}, "tree")
    assert model.rules().to_numpy().tolist() == [
        ["grade in {low, mid}", 1, False, 20, 0, 1, 0],
        ["grade = high", 1, True, 10, 0, 0, 1],
    ]
    assert "p(FALSE)  p(TRUE)" in cl.display(model)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("tree", {"kInNN": 3}),
        ("tree", {"discretizationIntervals": 3}),
        ("tree", {"minReliefEstimate": 0.1}),
        ("tree", {"numAttrProportionEqual": 0.01}),
        ("tree", {"selectedPruner": 0, "mEstPruning": 3}),
        ("tree", {"modelType": 2, "smoothingType": 2}),
        ("tree", {"modelType": 2, "nnKernelWidth": 1}),
        ("knn", {"nnKernelWidth": 1}),
        ("bayes", {"selectionEstimator": "Gini"}),
        ("bayes", {"bayesDiscretization": 1, "discretizationIntervals": 3}),
    ],
    ids=str,
)
def test_an_option_without_effect_draws_a_warning(data, kind, options):
    with pytest.warns(cl.CoreLearnWarning, match=f"^{list(options)[-1]} has no effect"):
        cl.CoreModel("y", data, kind, **options)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("tree", {"modelType": 3, "kInNN": 3, "nnKernelWidth": 1, "numAttrProportionEqual": 0.01}),
        ("tree", {"modelType": 4, "bayesDiscretization": 1, "discretizationSample": 2, "smoothingType": 2}),
        ("bayes", {"bayesDiscretization": 1, "selectionEstimator": "Accuracy", "discretizationLookahead": 0}),
        ("knn", {"numAttrProportionDifferent": 1}),
    ],
    ids=str,
)
def test_options_with_an_effect_draw_none(data, kind, options):
    first = dict(list(options.items())[: kind != "knn"])
    plain, tuned = (
        cl.CoreModel("y", data, kind, seed=1, **each).predict(data, type="prob") for each in (first, options)
    )
    assert not tuned.equals(plain)


def test_only_forests_have_importances(data):
    model = cl.CoreModel("y", data, "tree")
    assert not hasattr(model, "feature_importances_")
    with pytest.raises(cl.CoreLearnError, match="needs a random forest, but this model is a decision tree"):
        cl.getCoreModel(model)


def damaged_versions(part):
    """The part with one of its arrays cut short, or moved out of range."""
    for field in dataclasses.fields(part):
        if isinstance(array := getattr(part, field.name), np.ndarray):
            yield dataclasses.replace(part, **{field.name: array[:-1]})
            if field.name not in ("fill_in", "cuts"):
                yield dataclasses.replace(part, **{field.name: array - 1000})


def test_damage_is_noticed(data):
    by_neighbours, by_bayes = (cl.CoreModel("y", data, "tree", modelType=kind) for kind in (2, 4))
    one, other, replace = by_neighbours.fitted, by_bayes.fitted, dataclasses.replace
    damaged = [
        *damaged_versions(one),
        *(replace(one, neighbours=part) for part in damaged_versions(one.neighbours)),
        *(replace(other, bayes=(leaf, *other.bayes[1:])) for leaf in damaged_versions(other.bayes[0])),
        replace(one, neighbours=None),
        replace(other, bayes=other.bayes[1:]),
    ]
    for fitted in damaged:
        with pytest.raises(DataError, match="damaged"):
            fitted.check(by_bayes.schema)
