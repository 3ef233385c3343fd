"""`with_rule`, `with_calibration` and `out_of_bag`."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import pycorelearn as cl
from pycorelearn.cli import main
from pycorelearn.errors import DataError, NotSupportedError, OptionError
from pycorelearn.sklearn import ConsolidatedTreeClassifier

COSTS = [[0, 12], [1, 0]]
TARGETS = [{"precision": 0.35}, {"recall": 0.8}, {"flagged": 0.05}, {"costMatrix": COSTS}]
TARGETS += [{"best": name} for name in ("F1", "MCC", "balanced")]


@pytest.fixture(scope="module", params=["rf", "rfAuto", "tune"])
def forest(request, train):
    if request.param == "tune":
        return cl.imbalance.tune("y", train, minNodeWeight=10, smoothingValue=1, rfNoTrees=40, seed=1).model
    return cl.CoreModel("y", train, request.param, rfNoTrees=40, seed=1)


@pytest.fixture(scope="module")
def tree(train):
    return cl.CoreModel("y", train, "ctc", weka="-RM-N 3", seed=1)


def merit(target, truth, flags):
    """What the target asks to make as large as possible."""
    ((kind, value),) = target.items()
    hits, n_flagged, n_true = (truth & flags).sum(), flags.sum(), truth.sum()
    if kind == "precision":
        return hits if hits >= value * n_flagged else -1
    if kind == "recall":
        return -n_flagged if hits >= value * n_true else -np.inf
    if kind == "flagged":
        return n_flagged if flags.mean() <= value else -1
    if value == "MCC":
        return np.corrcoef(truth, flags)[0, 1] if 0 < n_flagged < len(flags) else 0
    if value == "balanced":
        return flags[truth].mean() - flags[~truth].mean()
    return hits / (n_flagged + n_true) if value == "F1" else 12 * hits - (n_flagged - hits)


def assert_best(target, truth, scores, flags):
    best = max(merit(target, truth, scores >= level) for level in np.unique(scores))
    assert merit(target, truth, flags) == pytest.approx(best)


@pytest.mark.parametrize("target", TARGETS, ids=str)
def test_a_forest_gets_the_best_of_all_thresholds_also_after_loading(forest, train, valid, target):
    model, truth = forest.with_rule(**target), (train.y == "fraud").to_numpy()
    scores = model.out_of_bag["fraud"].to_numpy()
    flags = scores > model.threshold
    assert_best(target, truth, scores, flags)
    point = model.operating_point
    assert (point.recall, point.precision, point.flagged) == pytest.approx(
        (flags[truth].mean(), truth[flags].mean(), flags.mean())
    )
    predicted = model.predict(valid)
    assert (predicted["class"] == "fraud").equals(predicted["probabilities"]["fraud"].rename("y") > model.threshold)
    assert pickle.loads(pickle.dumps(forest)).with_rule(**target).operating_point == point


@pytest.mark.parametrize("target", [{"recall": 0.8}, {"flagged": 0.3}, *TARGETS[3:]], ids=str)
def test_a_tree_with_tied_scores_gets_it_from_held_out_rows(tree, valid, target):
    predicted = tree.with_rule(valid, **target).predict(valid)
    scores, flags = predicted["probabilities"]["fraud"].to_numpy(), (predicted["class"] == "fraud").to_numpy()
    assert_best(target, (valid.y == "fraud").to_numpy(), scores, flags)


@pytest.mark.parametrize(("kind", "level", "words"), [("precision", 0.999, "highest"), ("flagged", 1e-4, "least")])
def test_an_unreachable_target_names_one_that_can_be_reached(tree, valid, kind, level, words):
    with pytest.raises(OptionError, match=f"The {words} is") as error:
        tree.with_rule(valid, **{kind: level})
    named = float(re.search(rf"{words} is (\d\.?\d*)", str(error.value))[1])
    assert tree.with_rule(valid, **{kind: named}).operating_point[kind] == pytest.approx(named, rel=0.01)


def test_every_view_of_a_tree_agrees_with_predict(tree, valid, tmp_path):
    tree.with_calibration(valid).with_rule(recall=0.5).save(tmp_path / "m.pcl")
    model, rows = cl.load(tmp_path / "m.pcl"), valid.sort_values("a").tail(200)[::5]
    predicted, leaves = model.predict(rows), model.rules()
    assert not leaves["class"].equals(tree.rules()["class"])
    ends = pd.DataFrame([model.explain(row).iloc[-1] for _, row in rows.iterrows()])
    assert ends["class"].tolist() == predicted["class"].tolist() == leaves["class"][ends["rule"]].tolist()
    np.testing.assert_allclose(ends["P(fraud)"], predicted["probabilities"]["fraud"])
    n_flagging = (leaves["class"] == "fraud").sum()
    assert cl.display(model).count("fraud (") == n_flagging
    assert [text.get_text() for text in model.plot(max_depth=50, max_leaves=500).texts].count("fraud") == n_flagging + 1
    assert "a recall of at least 0.5" in repr(model)
    assert "1,500 held-out rows" in repr(model)


def test_a_calibration_restores_the_base_rate_and_keeps_the_goal(tree, valid):
    ruled = tree.with_rule(valid, recall=0.8)
    model, share = ruled.with_calibration(valid), (valid.y == "fraud").mean()
    before, after = ruled.predict(valid), model.predict(valid)
    assert before["probabilities"]["fraud"].mean() > 1.5 * share
    assert after["probabilities"]["fraud"].mean() == pytest.approx(share, rel=0.05)
    assert after["class"].equals(before["class"])


def test_one_class_against_several(train, valid):
    def three(rows):
        return rows.assign(y=rows.y.mask((rows.y == "ok") & (rows.c > 0), "review"))

    forest = cl.CoreModel("y", three(train), rfNoTrees=20, seed=1)
    model = forest.with_rule(three(valid), recall=0.6)
    predicted = model.predict(valid)
    scores = predicted["probabilities"]
    rest = scores[["ok", "review"]].idxmax(axis=1)
    clear = (scores["ok"] - scores["review"]).abs() > 1e-6
    assert (predicted["class"] == rest.mask(scores["fraud"] > model.threshold, "fraud"))[clear].all()
    assert (predicted["class"] == "fraud")[valid.y == "fraud"].mean() == pytest.approx(model.operating_point.recall)
    plain, balanced = (each.predict(valid, type="class") for each in (forest, forest.with_rule(best="balanced")))
    assert metrics.balanced_accuracy_score(three(valid).y, balanced) > metrics.balanced_accuracy_score(
        three(valid).y, plain
    )
    with pytest.raises(NotSupportedError, match=r"load\(path, data=train\)"):
        pickle.loads(pickle.dumps(forest)).with_rule(best="balanced")


def test_out_of_bag_is_indexed_like_the_table(train):
    rows = train.assign(y=train.y.mask(train.index < 6), w=(train.index < 2990) * 1)
    with pytest.warns(cl.CoreLearnWarning, match="left out"):
        model = cl.CoreModel("y", rows, weights="w", rfNoTrees=40, seed=1)
    scores = model.out_of_bag
    assert scores.index.equals(rows.index)
    assert scores["fraud"].isna().equals(((rows.w == 0) | rows.y.isna()).rename("fraud"))
    loaded = pickle.loads(pickle.dumps(model))
    assert loaded.trained.places is None
    assert repr(loaded) == repr(model)
    pd.testing.assert_frame_equal(loaded.with_training_rows(rows).out_of_bag, scores)


def test_a_subsampled_forest_speaks_of_the_whole_table(train, valid):
    tuning = cl.imbalance.tune("y", train, subsample=3, minNodeWeight=5, smoothingValue=1, seed=1)
    flags = tuning.model.with_rule(flagged=0.1).predict(valid, type="class") == "fraud"
    assert flags.mean() == pytest.approx(0.1, abs=0.03)


def test_bad_calls_are_named(tree, train, valid):
    with pytest.raises(NotSupportedError, match=r"no out-of-bag scores. Give rows"):
        tree.with_rule(recall=0.5)
    with pytest.raises(OptionError, match=r"exactly one.*precision and recall"):
        tree.with_rule(valid, precision=0.5, recall=0.5)
    with pytest.raises(OptionError, match="at most 1"):
        tree.with_rule(valid, recall=80)
    with pytest.raises(DataError, match="needs rows of that class"):
        tree.with_rule(valid[valid.y == "ok"], recall=0.5)
    with pytest.raises(DataError, match="no row of the class 'fraud'"):
        tree.with_calibration(valid[valid.y == "ok"])
    with pytest.raises(NotSupportedError, match="for classifiers"):
        cl.CoreModel("a", train.head(50), "regTree").with_rule(recall=0.5)


def test_surprising_rules_draw_a_warning(train, valid):
    forest = cl.CoreModel("y", train.assign(y=pd.Categorical(train.y, ["ok", "fraud"])), rfNoTrees=20, seed=1)
    with pytest.warns(cl.CoreLearnWarning, match="commonest class, 'ok'"):
        forest.with_rule(recall=0.5)
    with pytest.warns(cl.CoreLearnWarning, match="to every row"):
        assert (forest.with_rule(flagged=1, positive="fraud").predict(valid, type="class") == "fraud").all()
    with pytest.warns(cl.CoreLearnWarning, match="chosen with another smoothingType"):
        forest.with_rule(recall=0.5, positive="fraud").predict(valid, smoothingType=2)


def test_curves_mark_the_threshold(forest, train):
    model = forest.with_rule(recall=0.8)
    point = model.operating_point
    marker = cl.plot_precision_recall(train.y, model.out_of_bag).lines[-1]
    assert marker.get_xydata()[0] == pytest.approx([point.recall, point.precision])
    assert len(cl.plot_roc(train.y, model.out_of_bag["fraud"]).lines) == 3
    assert len(cl.plot_roc(train.y, model.out_of_bag, threshold=False).lines) == 2


def test_the_reliability_plot_fits_rare_events():
    scores = np.random.default_rng(0).uniform(0, 0.02, 5000)
    ax = cl.reliabilityPlot(scores, np.random.default_rng(1).random(5000) < scores)
    assert ax.get_xlim() == ax.get_ylim()
    assert ax.lines[0].get_xydata().max() < ax.get_xlim()[1] < 0.05


def test_a_scikit_learn_classifier_takes_a_rule(train, valid):
    fitted = ConsolidatedTreeClassifier(weka="-RM-N 3").fit(train[["a", "b"]], train.y)
    X, y = valid[["a", "b"]], valid.y.to_numpy()
    ruled = fitted.with_calibration(X, y).with_rule(recall=0.5)
    assert metrics.recall_score(y, ruled.predict(X), pos_label="fraud") == ruled.model_.operating_point.recall >= 0.5
    assert fitted.model_.operating_point is None


def test_the_command_line(train, valid, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    train.assign(w=1 + (train.c > 0), g=np.arange(1500) // 3).to_csv("train.csv", index=False)
    valid.to_csv("valid.csv", index=False)
    common = "train.csv --target y --groups g --weights w -O rfNoTrees=20 --seed 1"
    assert main(f"fit {common} --recall 0.8 -o fit.pcl".split()) == 0
    assert main(f"tune {common} --weights 5,20 --scoring logloss --flagged 0.05 -o tune.pcl".split()) == 0
    assert main(f"cv {common} --folds 2".split()) == 0
    by_cost = "--calibrate --best cost --cost-matrix 0,12;1,0"
    assert main(f"rule fit.pcl --held-out valid.csv {by_cost} -o rule.pcl".split()) == 0
    goals = {"fit": "a recall of at least 0.8", "tune": "flagging at most 5% of the rows", "rule": "the least cost"}
    for name, goal in goals.items():
        model = cl.load(f"{name}.pcl")
        assert (model.operating_point.goal, model.predictors) == (goal, ["a", "b", "c"])
        assert main(f"predict {name}.pcl valid.csv -o out.csv".split()) == 0
        assert pd.read_csv("out.csv")["class"].tolist() == model.predict(valid, type="class").tolist()
    assert main(f"fit {common} --held-out valid.csv -o x.pcl".split()) == 2
    assert "--held-out needs" in capsys.readouterr().err
