"""The view states all that prediction does: a plain walk over its data alone gives `predict`."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn import plugins
from pycorelearn.cli import main
from pycorelearn.data.encode import encode_new
from pycorelearn.errors import NotSupportedError, OptionError
from pycorelearn.splitting.constructs import Operator
from pycorelearn.trees.node_models import BayesTables, Line
from pycorelearn.trees.splits import ALL_BRANCHES, SplitKind
from pycorelearn.trees.view import Combination

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

SMOOTHINGS = [{}, *({"smoothingType": kind, "smoothingValue": 3} for kind in (1, 2, 3, 4))]
WEKA = [{}, {"unpruned": True}, {"binarySplits": True}, {"useLaplace": True}, {"reducedErrorPruning": True}]
CONSTRUCTS = [{"constructionDepth": 3, "constructionMode": mode} for mode in (2, 4, 8)]
CASES = {
    "rf": [{"rfNoTrees": 4, **each} for each in [*SMOOTHINGS, {"rfPredictClass": True}, {"rfNoTerminals": 5}]]
    + [{"rfNoTrees": 4, "smoothingType": "hierarchical", "smoothingValue": 30}],
    "rfNear": [{"rfNoTrees": 4, "rfkNearestEqual": 0}],
    "rfAuto": [{"rfNoTrees": 10}],
    "tree": [{"modelType": kind, **each} for kind in (1, 4) for each in SMOOTHINGS]
    + [{"modelType": 2}, {"modelType": 3}]
    + [{"modelType": kind, **each} for kind in (1, 2, 4) for each in CONSTRUCTS],
    "regTree": [{"modelTypeReg": kind, "smoothingValue": value} for kind in range(1, 9) for value in (0, 15)]
    + [{"modelTypeReg": kind, "smoothingValue": 15, **each} for kind in (1, 5) for each in CONSTRUCTS],
    "c45": WEKA,
    "ctc": [{"noSamples": 5, **each} for each in WEKA],
    "pctb": [
        {"noSamples": 5, **each}
        for each in [{}, {"useLaplace": True}, {"topSize": 0}, {"topShare": 1, "keepTop": True, "sampleSize": 0.3}]
    ],
    "bayes": SMOOTHINGS,
    "knn": [{}],
    "knnKernel": [{}],
}


def table(regression=False, n_rows=240):
    rng = np.random.default_rng(5)
    x, z, colour, grade = *rng.normal(size=(2, n_rows)), rng.integers(11, size=n_rows), rng.integers(3, size=n_rows)
    score = x + z * (colour % 3 == 0) + 2 * (colour % 2) + grade + rng.normal(scale=0.3, size=n_rows)
    columns = {
        "x": x.round(2),
        "z": z,
        "colour": pd.Categorical.from_codes(colour, list("abcdefghijkl")),
        "grade": pd.Categorical.from_codes(grade, ["low", "mid", "high"], ordered=True),
    }
    frame = pd.DataFrame(columns).mask(rng.random((n_rows, 4)) < 0.08)
    return frame.assign(y=score if regression else pd.cut(score, [-99, 1, 3.5, 99], labels=list("PQR")))


def awkward_rows(model, data):
    """With gaps, unseen levels, and values on thresholds and just above them."""
    splits, rows = model.fitted.view().splits, data[:60].astype({"colour": object})
    rows.loc[::7, "colour"] = "unseen"
    for place, attribute in enumerate(model.schema.attributes):
        cuts = splits.cut[(splits.kind == SplitKind.THRESHOLD) & (splits.attribute == place)]
        if len(cuts) and not attribute.levels:
            rows.loc[20:, attribute.name] = np.resize(np.column_stack([cuts, np.nextafter(cuts, 99)]), 40)
    return rows.reindex(range(61))


def own_prediction(view, node, row, n_levels):
    if view.models is None:
        return view.value[node]
    model = view.models.parameters(node)
    if isinstance(model, Line):
        values = np.where(np.isnan(row[model.attributes]), model.fill_in, row[model.attributes])
        return np.clip(model.intercept + values @ model.coefficients, model.lowest, model.highest)
    if isinstance(model, BayesTables):
        product = model.priors
        for value, levels, cuts, factors in zip(row, n_levels, model.cuts, model.factors, strict=True):
            product = product * factors[0 if np.isnan(value) else 1 + int(value if levels else (cuts <= value).sum())]
        return product / product.sum()
    assert len(model.rows)
    return view.models.predict(node, row[:, None].copy())[0]


def constructed(construct, row):
    values = row[[term.attribute for term in construct.terms]]
    if construct.operator is not Operator.CONJUNCTION:
        return (sum if construct.operator is Operator.SUM else math.prod)(values)
    holds = all(term.above < value <= term.up_to for term, value in zip(construct.terms, values, strict=True))
    return np.nan if np.isnan(values).any() else float(not holds)


def walked(view, node, row, n_levels):
    splits = view.splits
    kind, cut, first = splits.kind[node], splits.cut[node], splits.first_child[node]
    if kind == SplitKind.LEAF:
        return own_prediction(view, node, row, n_levels)
    place = splits.attribute[node] - len(row)
    if np.isnan(value := row[place] if place < 0 else constructed(splits.constructs[place], row)):
        branch = splits.missing_branch[node]
    elif kind == SplitKind.LEVEL_SET:
        branch = 1 - (int(splits.level_bits[splits.level_start[node] + int(value) // 8]) >> int(value) % 8 & 1)
    else:
        branch = {SplitKind.THRESHOLD: value > cut, SplitKind.EACH_LEVEL: value, SplitKind.ONE_LEVEL: value != cut}[
            kind
        ]
    if branch == ALL_BRANCHES:
        children = range(first, first + splits.n_children[node])
        below = sum(view.missing_share[child] * walked(view, child, row, n_levels) for child in children)
    else:
        below = walked(view, first + int(branch), row, n_levels)
    if view.blend is None:
        return below
    part = view.blend.all_branches[node] if branch == ALL_BRANCHES else view.blend.one_branch[first + int(branch)]
    return part * own_prediction(view, node, row, n_levels) + (1 - part) * below


def assert_view_predicts(model, rows):
    view, n_levels = model.fitted.view(model.trained.prediction_settings()), model.schema.n_levels
    encoded = encode_new(model.schema, rows)[0].T
    sums = np.array([sum(walked(view, root, row, n_levels) for root in view.splits.roots) for row in encoded])
    assert view.combination in (Combination.MEAN, Combination.NORMALISED_SUM)
    divisor = len(view.splits.roots) if view.combination is Combination.MEAN else sums.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(
        model.trained.calibrated(sums / divisor), model.predict(rows, type="prob"), rtol=1e-10, atol=1e-12
    )


def test_every_built_in_model_has_cases():
    assert {name for name in plugins.models.names() if plugins.is_built_in(plugins.models.get(name))} == set(CASES)


@pytest.mark.parametrize(("kind", "options"), [(kind, each) for kind in CASES for each in CASES[kind]], ids=str)
def test_a_plain_walk_over_the_view_gives_predict(kind, options):
    data = table(kind == "regTree")
    model = cl.CoreModel("y", data, kind, seed=1, **options)
    assert len(model.fitted.view().weight) > 1 or kind in ("bayes", "knn", "knnKernel")
    assert bool(model.fitted.view().splits.constructs) == ("constructionDepth" in options)
    assert_view_predicts(model, awkward_rows(model, data))


@pytest.fixture(scope="module")
def forest():
    return cl.CoreModel("y", table(), rfNoTrees=3, seed=1, smoothingType=2)


def test_a_forest_is_the_mean_of_its_trees_also_from_loadrf(forest, tmp_path):
    cl.saveRF(forest, tmp_path / "forest")
    for model in (forest, cl.loadRF(tmp_path / "forest")):
        rows, trees = awkward_rows(model, table()), [model.tree(number) for number in range(3)]
        assert_view_predicts(model, rows)
        assert_view_predicts(trees[2], rows)
        mean = sum(tree.predict(rows, type="prob") for tree in trees) / 3
        np.testing.assert_allclose(mean, model.predict(rows, type="prob"))
        assert [tree.n_leaves for tree in trees] == cl.getRFsizes(model).tolist()
        assert [tree.rules().depth.sum() for tree in trees] == cl.getRFsizes(model, "sumdepth").tolist()


def test_a_forests_tree_is_shown_and_saved(forest, tmp_path):
    tree = forest.tree(1)
    tree.save(tmp_path / "tree.pcl")
    assert (
        cl.display(tree) == cl.display(cl.load(tmp_path / "tree.pcl")) == cl.display(pickle.loads(pickle.dumps(tree)))
    )
    assert cl.display(tree).count(" or missing") == tree.n_leaves - 1 == cl.display(tree, "dot").count("->") / 2


def test_the_command_line_shows_a_forests_tree(forest, tmp_path, capsys):
    forest.save(path := str(tmp_path / "forest.pcl"))
    main(["show", path, "--tree", "2", "--dot"])
    assert capsys.readouterr().out == cl.display(forest.tree(2), "dot")
    assert main(["show", path, "--dot"])
    assert "--tree 0" in capsys.readouterr().err


def test_what_is_no_single_tree_says_so(forest):
    for read in (cl.rules, cl.display, lambda model: model.explain(table()[:1])):
        with pytest.raises(NotSupportedError, match=r"model\.tree\(0\)"):
            read(forest)
    with pytest.raises(OptionError, match="number"):
        forest.tree(3)
    with pytest.raises(NotSupportedError, match="no trees to choose"):
        cl.CoreModel("y", table(), "tree").tree(0)


def test_a_forest_that_weighs_its_trees_by_row_says_so():
    model = cl.CoreModel("y", table(), "rfNear", rfNoTrees=3, seed=1)
    assert model.fitted.view(model.trained.prediction_settings()).combination is Combination.WEIGHTED_BY_NEIGHBOURS
    assert model.tree(0).n_leaves == cl.getRFsizes(model)[0]


def test_the_view_cannot_change_the_model():
    view = cl.CoreModel("y", table(), "tree").fitted.view()
    for array in (view.weight, view.class_weights, view.splits.cut):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


@pytest.mark.parametrize(
    ("kind", "options"),
    [("rf", {"rfNoTrees": 2}), ("tree", {"smoothingType": 2}), ("tree", {"modelType": 4}), ("tree", {"modelType": 2})]
    + [("regTree", {"modelTypeReg": leaves}) for leaves in (1, 5, 6)],
)
def test_the_leaves_of_an_explanation_add_up_to_the_prediction(kind, options):
    data = table(kind == "regTree")
    model = cl.CoreModel("y", data, kind, seed=1, **options)
    model, columns = model.tree(1) if kind == "rf" else model, [f"P({each})" for each in model.classes] or "prediction"
    rules, rows = model.rules(), awkward_rows(model, data)[::4]
    assert len(rules) == model.n_leaves > 1
    for (_, row), expected in zip(rows.iterrows(), model.predict(rows, type="prob").to_numpy(), strict=True):
        leaves = model.explain(row).dropna(subset="rule")
        np.testing.assert_allclose(leaves.share.to_numpy() @ leaves[columns].to_numpy(), expected, atol=1e-12)
        for number, condition in zip(leaves.rule, leaves.condition, strict=True):
            assert condition in rules.rule[number]


@pytest.mark.parametrize(
    ("column", "rules"),
    [
        (pd.Categorical(["low", "mid", "high"], ["low", "mid", "high"], ordered=True), ["in {low, mid}", "= high"]),
        ([False, False, True], ["= False", "= True"]),
        ([1, 2, 3], ["<= 2.5", "> 2.5"]),
        (pd.to_datetime(["2020-01-01", "2020-01-02", "2020-01-04"]), [f"{s} 2020-01-03 00:00:00" for s in ("<=", ">")]),
    ],
)
def test_rules_speak_in_the_users_values(column, rules):
    data = pd.concat([pd.DataFrame({"x": column, "y": list("aab")})] * 10)
    model = cl.CoreModel("y", data, "tree")
    assert model.rules()[["rule", "class", "weight"]].to_numpy().tolist() == [
        [f"x {rules[0]}", "a", 20],
        [f"x {rules[1]}", "b", 10],
    ]
    assert model.explain(data[2:3]).value.tolist() == [column[2]]
