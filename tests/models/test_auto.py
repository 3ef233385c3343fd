"""rfAuto, as its users meet it."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, log_loss, roc_auc_score

import pycorelearn as cl
from pycorelearn.cli import main
from pycorelearn.data.encode import encode_new
from pycorelearn.errors import DataError, OptionError
from pycorelearn.models.auto import fitting, members
from pycorelearn.sklearn import AutoForestClassifier


def fit(data, **options):
    return cl.CoreModel("y", data, "rfAuto", **{"seed": 1, "rfNoTrees": 80, "maxThreads": 1} | options)


def labelled(frame, logits, rng):
    return frame.assign(y=np.where(rng.random(len(frame)) < 1 / (1 + np.exp(-logits)), "rare", "usual"))


def table(n_rows, seed=0, effect=1.5):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"x": rng.normal(size=n_rows), "noise": rng.normal(size=n_rows)})
    frame["colour"] = rng.choice(["red", "green", "blue"], n_rows)
    return labelled(frame, effect * (frame.x + (frame.colour == "red")) - 3.5, rng)


def chances(model, rows):
    return model.predict(rows, type="prob")["rare"]


def held_out_auc(model, rows):
    return roc_auc_score(rows.y == "rare", chances(model, rows))


@pytest.fixture(scope="module")
def model():
    return fit(table(3000))


def test_the_summary_foretells_the_figures_on_new_rows(model):
    new, figures = table(20_000, seed=1), model.trained.assessment
    rare, scores, flagged = new.y == "rare", chances(model, new), model.predict(new, type="class") == "rare"
    assert figures.auc == pytest.approx(roc_auc_score(rare, scores), abs=0.03)
    assert figures.average_precision[0] == pytest.approx(average_precision_score(rare, scores), abs=0.06)
    assert figures.log_loss == pytest.approx(log_loss(rare, scores), rel=0.1)
    assert figures.rule.flagged[0] == pytest.approx(flagged.mean(), abs=0.03)
    assert figures.rule.recall[0] == pytest.approx(flagged[rare].mean(), abs=0.07)
    assert figures.auc > 0.83
    assert f"{figures.auc:.3f}" in repr(model)
    assert f"precision:         {figures.rule.precision[0]:.3f}\n" in repr(model)


def test_probabilities_are_calibrated(model):
    new = table(20_000, seed=1)
    bins = pd.DataFrame({"given": chances(model, new), "seen": new.y == "rare"})
    means = bins.groupby(pd.qcut(bins.given, 4), observed=True).mean()
    np.testing.assert_allclose(means.given, means.seen, rtol=0.2, atol=0.01)


def test_random_labels_are_reported_as_such():
    train, new = table(4000, effect=0), table(20_000, seed=1, effect=0)
    model = fit(train)
    assert model.trained.assessment.auc == pytest.approx(0.5, abs=0.07)
    assert held_out_auc(model, new) == pytest.approx(0.5, abs=0.04)
    np.testing.assert_allclose(chances(model, new).quantile([0.05, 0.95]), (train.y == "rare").mean(), rtol=0.35)


@pytest.mark.parametrize("column", ["noise", "colour"])
def test_a_gap_is_information(column):
    rng, data = np.random.default_rng(2), table(4000, effect=0)
    data[column] = data[column].mask(rng.random(len(data)) < np.where(data.y == "rare", 0.9, 0.05))
    model = fit(data[:2000])
    assert held_out_auc(model, data[2000:]) > 0.87
    assert model.feature_importances_.idxmax() == column


def test_a_split_on_gaps_alone_reads_as_one_and_keeps_extreme_numbers_with_the_known():
    days = pd.Series(pd.date_range("2020-01-01", periods=60)).mask(np.arange(60) % 3 == 0)
    model = fit(pd.DataFrame({"day": days, "y": np.where(days.isna(), "rare", "usual")}), groups=np.arange(60))
    rules = {rule for tree in range(5) for rule in model.tree(tree).rules().rule}
    assert rules - {"always"} == {"day is missing", "day is known"}
    new = pd.DataFrame({"day": pd.to_datetime(["1900-01-01", None, "2200-01-01"])})
    assert model.predict(new, type="class").tolist() == ["usual", "rare", "usual"]


@pytest.mark.parametrize("effect", [0, 2])
def test_thousands_of_levels_neither_leak_nor_crowd_out_other_columns(effect):
    rng = np.random.default_rng(3)
    shop, x = rng.integers(2000, size=24_000), rng.normal(size=24_000)
    logits = effect * rng.normal(size=2000)[shop] + x - 3
    data = labelled(pd.DataFrame({"shop": [f"s{each}" for each in shop], "x": x}), logits, rng)
    train, new = data[:12_000], data[12_000:]
    with pytest.warns(cl.CoreLearnWarning, match="shop"):
        area = held_out_auc(model := fit(train, rfNoTrees=60), new)
    assert model.trained.assessment.auc == pytest.approx(area, abs=0.025)
    assert area > roc_auc_score(new.y == "rare", new.x) + (0.08 if effect else -0.015)


def test_copies_are_held_out_together():
    data = table(1500, effect=0)
    model = fit(pd.concat([data, *[data[data.y == "rare"]] * 5]))
    assert model.trained.assessment.auc < 0.62
    assert f"{5 * (data.y == 'rare').sum()} rows are copies" in repr(model)


def test_groups_are_held_out_together():
    rng = np.random.default_rng(4)
    group = np.repeat(np.arange(150), 8)
    data = pd.DataFrame(rng.normal(size=(150, 3))[group] + rng.normal(0, 0.01, (1200, 3))).add_prefix("x")
    data["y"] = np.where(rng.random(150) < 0.3, "rare", "usual")[group]
    assert fit(data).trained.assessment.auc > 0.95
    assert fit(data, groups=group).trained.assessment.auc < 0.65


def test_weights_act_as_the_rows_that_they_stand_for():
    data, new = table(12_000), table(5000, seed=1)
    kept = data[(data.y == "rare") | (np.arange(len(data)) % 5 == 0)]
    model = fit(kept, weights=np.where(kept.y == "rare", 1, 5))
    assert chances(model, new).mean() == pytest.approx((data.y == "rare").mean(), rel=0.1)
    assert held_out_auc(model, new) > 0.83


def test_sparing_trees_most_of_a_large_class_changes_neither_odds_nor_honesty(monkeypatch, model):
    for module in (members, fitting):
        monkeypatch.setattr(module, "MAX_CLASS_ROWS", 400)
    thinned, new = fit(table(3000)), table(5000, seed=1)
    assert thinned.fitted.leaf_counts.sum() < model.fitted.leaf_counts.sum() / 2
    assert thinned.trained.assessment.auc == pytest.approx(model.trained.assessment.auc, abs=0.015)
    assert chances(thinned, new).mean() == pytest.approx(chances(model, new).mean(), rel=0.1)


def test_many_classes_some_of_them_tiny_or_empty():
    rng = np.random.default_rng(5)
    label = np.repeat(np.arange(12), [1, 2, 3, 5, *[60] * 8])
    data = pd.DataFrame({"x": label + rng.normal(0, 0.2, len(label)), "kind": [f"k{each % 4}" for each in label]})
    model = fit(data.assign(y=pd.Categorical(label, range(13))))
    predicted = model.predict(data)
    np.testing.assert_allclose(predicted["probabilities"].sum(axis=1), 1)
    assert (predicted["probabilities"][12] == 0).all()
    assert (predicted["class"] == label)[label > 1].mean() > 0.9
    assert "too few rows for these figures to be reliable: 1 row in class 0, 2 rows in class 1" in repr(model)


def test_many_classes_make_leaves_larger_not_the_model_endless(monkeypatch):
    monkeypatch.setattr(members, "_MOST_CELLS", 2000)
    rng = np.random.default_rng(6)
    label = rng.integers(40, size=3000)
    model = fit(pd.DataFrame({"x": label + rng.normal(size=3000), "y": label}), rfNoTrees=8)
    assert model.fitted.leaf_counts.size < 8 * 2 * 2000
    assert model.trained.assessment.auc > 0.9


@pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")
@pytest.mark.parametrize("n_trees", [1, 40])
@pytest.mark.parametrize(("n_rare", "n_usual"), [(1, 0), (3, 0), (1, 1), (2, 2), (1, 50), (2, 50), (5, 50)])
@pytest.mark.parametrize("step", [0, 1])
def test_tiny_tables_give_modest_probabilities(n_rare, n_usual, n_trees, step):
    data = pd.DataFrame({"x": step * np.arange(n_rare + n_usual), "y": ["rare"] * n_rare + ["usual"] * n_usual})
    model = fit(data, rfNoTrees=n_trees)
    scores = chances(pickle.loads(pickle.dumps(model)), data)
    assert ((scores > 0) & (scores < 1)).all() if n_usual else (scores == 1).all()
    assert "too few rows" in repr(model)
    if step and n_usual == 50 and min(n_rare, n_trees) > 1:
        assert model.predict(data, type="class")[[0, 40]].tolist() == ["rare", "usual"]


def test_a_seed_gives_one_model_on_any_number_of_threads(model):
    data = table(3000)
    assert chances(fit(data, maxThreads=2), data).equals(chances(model, data))
    assert not chances(fit(data, seed=2), data).equals(chances(model, data))


def test_its_file_has_nothing_by_row_and_keeps_the_summary(model, tmp_path):
    model.save(tmp_path / "model.pcl")
    data = table(100)
    for restored in (cl.load(tmp_path / "model.pcl"), pickle.loads(pickle.dumps(model))):
        assert restored.fitted.out_of_bag_scores() is None
        assert repr(restored) == repr(model)
        assert restored.predict(data)["class"].equals(model.predict(data)["class"])
        assert restored.feature_importances_.equals(model.feature_importances_)
    model.save(tmp_path / "whole.pcl", training_rows=True)
    assert len(cl.load(tmp_path / "whole.pcl").fitted.out_of_bag_scores().target) == 3000


@pytest.mark.parametrize("most_rows", [30_000, 400])
@pytest.mark.parametrize("roles", [{}, {"groups": "who", "weights": "amount"}])
def test_a_loaded_model_gets_its_out_of_bag_rows_back(roles, most_rows, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "MAX_CLASS_ROWS", most_rows)
    data = table(900).assign(who=np.arange(900) // 3, amount=np.arange(900) % 4)
    data = data if roles else pd.concat([data, *[data[data.y == "rare"]] * 2], ignore_index=True)
    model = fit(data, rfNoTrees=22, **roles)
    model.save(bare := tmp_path / "bare.pcl")
    model.save(whole := tmp_path / "whole.pcl", training_rows=True)
    importances, unpickled = cl.importance(model, repeats=2, seed=1), pickle.loads(pickle.dumps(model))
    assert importances["mean"].idxmax() == "x"
    for again in (cl.load(bare, data=data), cl.load(whole), unpickled.with_training_rows(data)):
        np.testing.assert_array_equal(again.out_of_bag.dropna(), model.out_of_bag.dropna())
        assert cl.importance(again, repeats=2, seed=1).equals(importances)
        assert repr(again.with_calibration()) == repr(model)
    for without in (cl.load(bare), unpickled):
        fitted = without.fitted
        assert fitted.rows is fitted.left_out is fitted.bags.groups is fitted.bags.weights is None
        for call in (cl.importance, cl.CoreModel.with_calibration, lambda each: each.save(whole, training_rows=True)):
            with pytest.raises(ValueError, match=r"load\(path, data=train\)"):
                call(without)
    with pytest.raises(DataError, match="a value or the order differs"):
        cl.load(bare, data=data.assign(x=-data.x))


@pytest.mark.parametrize("copies", [1, 25])
def test_a_class_of_one_case_does_not_flag_every_row(copies):
    data = table(1000).assign(y=0)
    model = fit(pd.concat([data[1:], *[data[:1].assign(y=1)] * copies]), rfNoTrees=20)
    assert (model.predict(table(1000, seed=1), type="class") == 1).mean() < 0.01
    assert f"(999 in class 0, {copies} in class 1)" in repr(model)
    assert f"reliable: 1 {'distinct ' * (copies > 1)}row in class 1" in repr(model)
    assert "the rule does not favour class 1," in repr(model)


@pytest.mark.parametrize("informed", [0, 1])
@pytest.mark.parametrize("seed", range(4))
def test_scores_that_tell_nothing_do_not_flag_most_rows(seed, informed):
    data = table(600, seed).assign(y=np.arange(600) < 8)
    data = data if informed else data.assign(x=np.arange(600) % 2, noise=np.arange(600) // 2 % 2)[["x", "noise", "y"]]
    tuned = cl.imbalance.tune("y", data, minNodeWeight=[5], rfNoTrees=20, seed=1).model
    for model in (fit(data, rfNoTrees=20), tuned):
        assert model.operating_point.flagged <= 0.5
        assert model.predict(data[8:], type="class").astype(bool).mean() < 0.7


def test_classes_of_about_one_size_need_no_note():
    assert "note" not in repr(fit(table(500).assign(y=np.arange(500) % 3), rfNoTrees=8))


def test_a_first_level_that_is_common_does_not_hide_the_rare_class():
    data = table(600)
    model = fit(data.assign(y=pd.Categorical(data.y, ["usual", "rare"])), rfNoTrees=20)
    assert "class 'rare':  recall" in repr(model)
    assert model.with_rule(recall=0.5, positive="rare").contributions(data[:2])["positive"] == "rare"


def test_damaged_weights_are_refused(model):
    for weights in (model.fitted.weights[1:], model.fitted.weights * np.nan, -model.fitted.weights):
        with pytest.raises(DataError, match="weights"):
            replace(model.fitted, weights=weights).check(model.schema)


def test_every_way_in_gives_the_calibrated_model_with_its_rule(tmp_path, capsys):
    data = table(600).round(3)
    model = fit(data, rfNoTrees=20)
    expected = model.predict(data)
    assert (expected["class"] == "rare").sum() > 2 * (expected["probabilities"]["rare"] > 0.5).sum()

    classifier = AutoForestClassifier(rf_no_trees=20, random_state=1).fit(data.drop(columns="y"), data.y)
    assert classifier.predict(data.drop(columns="y")).tolist() == expected["class"].tolist()

    data.to_csv(source := str(tmp_path / "rows.csv"), index=False)
    saved = str(tmp_path / "model.pcl")
    main(["fit", source, "--target", "y", "--model", "rfAuto", "-O", "rfNoTrees=20", "--seed", "1", "-o", saved])
    assert "average precision" in capsys.readouterr().out
    assert chances(cl.load(saved), data).equals(expected["probabilities"]["rare"])

    validated = cl.cvCoreModel("y", data, "rfAuto", folds=3, rfNoTrees=20, seed=1)
    assert validated.calibration is not None
    assert validated.avgs["recall"] > 0.55


def test_costs_become_the_rule():
    model, new = fit(table(1000), costMatrix=[[0, 3], [1, 0]]), table(500, seed=1)
    assert ((model.predict(new, type="class") == "rare") == (chances(model, new) > 0.25)).all()
    assert "above 0.25" in repr(model)


def test_a_notebook_shows_labels_as_text():
    data = table(300).replace({"rare": "<b>$1 & $2</b>"})
    page = fit(data, rfNoTrees=8)._repr_html_()
    assert "&lt;b&gt;<span>$</span>1 &amp;" in page
    assert "<b>" not in page


def test_importances_rank_the_signal_first(model):
    assert model.feature_importances_.sum() == pytest.approx(1)
    assert model.feature_importances_["x"] > 4 * model.feature_importances_["noise"]


def test_its_picture_names_what_it_measures(model):
    assert "Gini" in model.plot().get_xlabel()


def test_what_is_only_for_corelearns_forests_says_so(model, tmp_path):
    for call in (cl.rfOOB, cl.rfAttrEval, cl.rfProximity, lambda model: cl.saveRF(model, tmp_path / "forest")):
        with pytest.raises(OptionError, match="rfAuto"):
            call(model)
    assert not list(tmp_path.iterdir())


def test_trees_route_their_own_rows_as_they_counted_them(mixed_table, monkeypatch):
    """The way back from ranks to the user's numbers, levels and gaps loses nothing."""
    monkeypatch.setattr(fitting.Bags, "even_draws", lambda bags, tree: np.ones(bags.n_units, dtype=np.int32))
    model = fit(mixed_table, rfNoTrees=12)
    view, rows = model.fitted.view(), encode_new(model.schema, mixed_table)[0].T
    reached = [node.number for tree in range(12) for row in rows for node, _ in view.path(row, tree)]
    assert len(view.weight) > 100
    np.testing.assert_array_equal(np.bincount(reached), view.weight)
