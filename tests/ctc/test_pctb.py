"""PCTBagging as a user meets it. Its parity with Weka is in parity_tests/test_pctb.py."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.errors import NotSupportedError, OptionError
from pycorelearn.models.c45.growth import whole_rows


def fit(data, **options):
    return cl.CoreModel("y", data, "pctb", **options)


def complete_table(n_classes, n_rows=1500):
    rng = np.random.default_rng(n_classes)
    x, level = rng.normal(size=(3, n_rows)), rng.integers(5, size=n_rows)
    score = x[0] * x[1] + level % 2 + rng.normal(size=n_rows)
    columns = {"a": x[0], "b": x[1].round(1), "c": x[2], "level": pd.Categorical(level, range(6))}
    return pd.DataFrame(columns | {"y": pd.Categorical(np.digitize(score, [2, 3][: n_classes - 1]))})


@pytest.mark.parametrize("options", [{}, {"topSize": 0, "unpruned": True, "minNumObj": 0, "useMDLcorrection": False}])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_whole_rows_grow_the_trees_of_the_batches(n_classes, options, monkeypatch):
    options = {"noSamples": 4, "showBaseTrees": "all", **options}
    monkeypatch.setattr(whole_rows, "_VISITS_PER_CALL", 1000)
    quick = cl.display(fit(complete_table(n_classes), **options))
    monkeypatch.setattr(whole_rows, "suits", lambda *_: False)
    assert quick == cl.display(fit(complete_table(n_classes), **options))


def test_threads_do_not_matter(mixed_table):
    one, two = (fit(mixed_table, noSamples=6, showBaseTrees="all", maxThreads=n) for n in (1, 2))
    assert cl.display(one) == cl.display(two)


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        (
            {},
            "-RM-N 50.0 -RM-R -RM-B 100 -RM-D -1.0 -PCTB-C 3.0 -PCTB-PC 5 -PCTB-HC -PCTB-CU -PCTB-WP -PCTB-V 1",
        ),
        ({"classDistribution": "balanced", "coverage": 0.9}, "-RM-C -RM-N 90.0 -RM-B -2 -RM-D 50.0 -PCTB-C 3.0"),
        ({"topCriterion": "original", "topShare": 0.5, "noSamples": 4}, "-PCTB-C 50.0 -PCTB-BP -PCTB-PC 0 -PCTB-CC"),
        ({"unpruned": True, "pruneTop": True, "confidenceFactor": 0.1, "noSamples": 4}, "-U -C 0.1"),
    ],
)
def test_the_options_and_the_flags_say_the_same(mixed_table, options, flags):
    model = fit(mixed_table, **options)
    assert flags in model.weka_options
    assert cl.display(fit(mixed_table, weka=model.weka_options)) == cl.display(model)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"topSize": 3, "topShare": 0.5}, "not both"),
        ({"topCriterion": "original"}, "needs topShare"),
        ({"topCriterion": "original", "topShare": 1, "keepTop": False}, "needs keepTop"),
        ({"topCriterion": "best"}, "one of 'original'"),
        ({"weka": "-PCTB-PC 8"}, "-PCTB-PC must be"),
        ({"weka": "-PCTB-C -1"}, "-PCTB-C must be"),
        ({"weka": "-PCTB-BP -PCTB-C 120"}, "needs a percentage"),
        ({"weka": "-B"}, "no binarySplits"),
    ],
)
def test_bad_options_are_named(mixed_table, options, message):
    with pytest.raises((OptionError, NotSupportedError), match=message):
        fit(mixed_table, **options)


def test_a_flag_of_another_model_says_where_it_belongs(mixed_table):
    with pytest.raises(OptionError, match="model='pctb'"):
        cl.CoreModel("y", mixed_table, "ctc", weka="-PCTB-C 3")


def test_rules_and_the_picture_show_the_top_with_its_notes():
    data = complete_table(2)
    model = fit(data, noSamples=5)
    rules, text = model.rules(), cl.display(model)
    assert (model.n_tests, len(rules), rules.depth.mean()) == (3, model.n_leaves, model.explanation_length)
    assert rules.depth @ rules.weight / len(data) == pytest.approx(model.weighted_explanation_length)
    for order, agreement in zip(rules.order, rules.agreement, strict=True):
        assert any(f"[Str: {100 * agreement:g}%]" in line and f": [{order}] " in line for line in text.splitlines())
    assert model.explain(data[:1]).order.iloc[-1] in rules.order.tolist()
    drawn = "\n".join(each.get_text() for each in model.plot().texts)
    assert "[0] in " in drawn
    assert f"{model.explanation_length:.2f} tests to a leaf" in drawn
    assert '"[0][Str: ' in cl.display(model, "dot")


def test_it_is_the_mean_of_its_base_trees_which_can_be_saved(tmp_path):
    data = complete_table(2).drop(columns="level")
    model = fit(data, noSamples=3)
    model.tree(2).save(tmp_path / "tree.pcl")
    trees = model.tree(0), model.tree(1), cl.load(tmp_path / "tree.pcl")
    mean = sum(tree.predict(data, type="prob") for tree in trees) / 3
    np.testing.assert_allclose(mean, model.predict(data, type="prob"))


def test_a_sampler_may_make_rows(mixed_table):
    def doubled(X, y, rng):
        return np.vstack([X, X + np.eye(X.shape[1])[0] * rng.random()]), np.tile(y, 2)

    model = cl.CoreModel("y ~ size", mixed_table, "pctb", sampler=doubled, noSamples=3, topCriterion="gainRatio")
    assert model.tree(0).rules().weight.sum() == pytest.approx(2 * mixed_table["size"].count())


def test_a_class_that_only_empty_leaves_speak_for_gets_exactly_zero():
    kind = ["a"] * 30 + ["b"] * 30 + ["c"] * 2
    data = pd.DataFrame({"kind": kind, "y": ["no"] * 30 + ["yes"] * 32})
    model = fit(data, noSamples=30, unpruned=True, minNumObj=1)
    values = model.fitted.view().value
    assert ((values > 0) & (values < 1e-20)).any()
    assert model.predict(data[-1:], type="prob").to_numpy().tolist() == [[0, 1]]
