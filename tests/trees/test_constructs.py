"""Constructive induction as a user meets it: what it finds, how that reads, and what a saved model is checked for."""

import dataclasses
import math
import warnings

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.errors import DataError, NotSupportedError, OptionError
from pycorelearn.splitting import constructs
from pycorelearn.splitting.constructs import Construct, Operator, Term

PLANTED = {
    "levels": (lambda d: (d.p == "on") & (d.q == "on") & (d.r == "off"), Operator.CONJUNCTION, "pqr"),
    "numbers": (lambda d: (d.a > 0.4) & (d.b > 0.4) & (d.c < 0.6), Operator.CONJUNCTION, "abc"),
    "sum": (lambda d: d.a + d.b > 1, Operator.SUM, "ab"),
    "product": (lambda d: d.a * d.b > 0.2, Operator.PRODUCT, "ab"),
}
RELIEF = {"selectionEstimator": "ReliefFexpRank", "constructionEstimator": "ReliefFexpRank"}
BY_ERROR = {"selectionEstimatorReg": "MSEofMean", "constructionEstimatorReg": "MSEofMean", "modelTypeReg": 1}


def planted(name, model="tree", n_rows=600, seed=0):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.random((n_rows, 4)), columns=list("abcd"))
    data = data.assign(**{each: pd.Categorical(rng.choice(["off", "on"], n_rows)) for each in "pqrs"})
    holds = PLANTED[name][0](data)
    return data.assign(y=holds * 10.0 if model == "regTree" else pd.Categorical(np.where(holds, "yes", "no")))


def fit(data, model="tree", **options):
    return cl.CoreModel("y", data, model, seed=1, **{"constructionDepth": 1} | options)


PLANTED_CASES = [(name, *each) for name in PLANTED for each in (("tree", {}), ("regTree", BY_ERROR))] + [
    # Under Relief the trees are CORElearn's, which with numbers find the construct only among those of its own kind.
    (name, model, options | {"constructionMode": mode})
    for name, mode in (("levels", 15), ("sum", 4), ("product", 8))
    for model, options in (("tree", RELIEF), ("regTree", {"modelTypeReg": 1}))
]


@pytest.mark.parametrize(("name", "model", "options"), PLANTED_CASES, ids=str)
def test_a_planted_construct_is_found_in_a_smaller_tree(name, model, options):
    data, (_, operator, columns) = planted(name, model), PLANTED[name]
    fitted = fit(data, model, **options)
    root = fitted.fitted.view().splits.construct_at(0, 8)
    assert root.operator is operator
    assert {fitted.schema.attributes[term.attribute].name for term in root.terms} == set(columns)
    plain = {name: value for name, value in options.items() if not name.startswith("construction")}
    assert fitted.n_leaves < fit(data, model, constructionDepth=0, **plain).n_leaves


@pytest.mark.parametrize("mode", [4, 8, 15])
def test_cached_sums_and_products_work_where_corelearn_crashes(mode):
    train, test = cl.classDataGen(400, seed=1), cl.classDataGen(1000, seed=2)
    models = [cl.CoreModel("class", train, "tree", seed=1, constructionDepth=1, constructionMode=mode)]
    models.append(cl.CoreModel("class", train, "tree"))
    whole = cl.CoreModel("class", train, "tree", seed=1, constructionDepth=1, constructionMode=mode, selectedPruner=0)
    assert (whole.fitted.tree.attribute[1:] >= len(whole.schema.attributes)).any()
    with_constructs, plain = ((each.predict(test, type="class") == test["class"]).mean() for each in models)
    assert with_constructs > plain - 0.03


def test_rules_and_explanations_name_a_conjunction():
    fitted = fit(data := planted("levels"))
    name = fitted.explain(data[:1])["attribute"][0]
    assert sorted(name.split(" & ")) == ["(p = on)", "(q = on)", "(r = off)"]
    assert fitted.rules()[["rule", "class"]].to_numpy().tolist() == [
        [name, "yes"],
        [f"not ({name})", "no"],
    ]
    assert fitted.explain(data[data.y == "yes"][:1])["value"].tolist() == [True]
    shared = fitted.explain(data[:1].assign(q=None))
    assert shared["value"].tolist() == [None, None]
    assert shared["share"].tolist() == pytest.approx([(data.y == "yes").mean(), (data.y == "no").mean()])


@pytest.mark.parametrize("name", ["sum", "product", "numbers"])
def test_the_rules_pick_the_rows_of_their_leaves(name):
    data = planted(name)
    for rule, weight in fit(data).rules()[["rule", "weight"]].itertuples(index=False):
        assert len(data.query(rule)) == weight


@pytest.mark.parametrize(("model", "options"), [("tree", {}), ("regTree", {"constructionMode": 4})], ids=str)
def test_contributions_are_refused_by_the_name_of_the_construct(model, options):
    data = planted("sum", model, 200)
    with pytest.raises(NotSupportedError, match=r"the construct [ab] \+ [ab]"):
        fit(data, model, **options).contributions(data[:2])


def test_a_picture_names_the_construct():
    texts = {text.get_text() for text in cl.plot(fit(planted("sum"))).texts}
    assert texts & {"a + b", "b + a"}


@pytest.mark.parametrize("model", ["tree", "regTree"])
@pytest.mark.parametrize("name", PLANTED)
def test_constructs_survive_saving(name, model, tmp_path):
    fitted = fit(data := planted(name, model, 200), model, **BY_ERROR if model == "regTree" else {})
    fitted.save(tmp_path / "model.pcl")
    loaded = cl.load(tmp_path / "model.pcl")
    assert loaded.fitted.constructs == fitted.fitted.constructs != ()
    assert cl.display(loaded) == cl.display(fitted)
    assert loaded.predict(data, type="prob").equals(fitted.predict(data, type="prob"))


@pytest.mark.parametrize(
    "damaged",
    [
        (),
        (Construct(Operator.SUM, ()),),
        (Construct(Operator.SUM, (Term(4), Term(8))),),
        (Construct(Operator.SUM, (Term(4), Term(-1))),),
        (Construct(Operator.PRODUCT, (Term(0), Term(4))),),
        (Construct(Operator.CONJUNCTION, (Term(0, 1.0, 2.0),)),),
        (Construct(Operator.CONJUNCTION, (Term(4, math.nan, 2.0),)),),
    ],
    ids=str,
)
@pytest.mark.parametrize("model", ["tree", "regTree"])
def test_damaged_constructs_are_refused(model, damaged):
    fitted = fit(planted("levels", model, 100), model, **BY_ERROR if model == "regTree" else {})
    assert len(fitted.fitted.constructs) == 1
    with pytest.raises(DataError, match="damaged"):
        dataclasses.replace(fitted.fitted, constructs=damaged).check(fitted.schema)


@pytest.mark.parametrize(("model", "options"), [("tree", {}), ("tree", RELIEF), ("regTree", {})], ids=str)
def test_small_batches_give_the_same_tree(model, options, monkeypatch):
    data = planted("product", model, 120)
    whole = cl.display(fit(data, model, constructionDepth=2, **options))
    monkeypatch.setattr(constructs, "CELLS_PER_BATCH", 500)
    assert cl.display(fit(data, model, constructionDepth=2, **options)) == whole


@pytest.mark.parametrize(("model", "options"), [("tree", {}), ("tree", RELIEF), ("regTree", BY_ERROR)], ids=str)
def test_products_that_overflow_and_columns_without_common_rows(model, options):
    data = planted("sum", model, 120)
    data = data.assign(c=data.c[:60], d=data.d[60:], huge=data.c * 1e200, vast=data.d * -1e200)
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        assert np.isfinite(fit(data, model, constructionDepth=3, **options).predict(data, type="prob")).all(axis=None)


def test_a_lone_term_reads_as_its_attribute():
    fitted = fit(planted("sum"), selectionEstimator="Gini", constructionMode=4, maxConstructSize=1)
    assert fitted.n_leaves > 2
    assert fitted.fitted.constructs == ()


def test_idle_and_unfit_options_are_named():
    with pytest.warns(cl.CoreLearnWarning, match="beamSize, constructionEstimator have no effect"):
        fit(planted("sum"), constructionDepth=0, beamSize=5, constructionEstimator="Gini")
    with pytest.raises(OptionError, match="for classification"):
        fit(planted("sum", "regTree"), "regTree", constructionEstimatorReg="Gini")
    with pytest.raises(OptionError, match="for regression"):
        fit(planted("sum"), constructionEstimator="MSEofMean")


def test_discretize_calls_binary_evaluation_idle_only_for_classes():
    with warnings.catch_warnings(action="error"):
        cl.discretize("y", planted("sum", "regTree", 40), binaryEvaluation=True)
    with pytest.warns(cl.CoreLearnWarning, match="binaryEvaluation has no effect"):
        cl.discretize("y", planted("sum", "tree", 40), binaryEvaluation=True)
