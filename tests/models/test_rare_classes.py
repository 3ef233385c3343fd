"""CORElearn's single models on data with a rare class, gaps, empty cells or unusual units."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl


@pytest.mark.parametrize("leaf_model", [1, 2, 3, 4])
def test_a_row_with_a_gap_gets_the_base_rate(leaf_model):
    data = pd.DataFrame({"x": np.arange(1000.0), "y": ["ok"] * 990 + ["fraud"] * 10})
    predicted = cl.CoreModel("y", data, "tree", modelType=leaf_model).predict({"x": [np.nan]})
    assert predicted["class"].tolist() == ["ok"]
    assert predicted["probabilities"]["fraud"].item() == pytest.approx(0.01, abs=0.001)


@pytest.mark.parametrize(("model", "options"), [("bayes", {}), ("tree", {"modelType": 4})], ids=str)
def test_empty_cells_make_naive_bayes_neither_certain_nor_alarmed(model, options):
    random = np.random.default_rng(1)
    data = pd.DataFrame({"noise": pd.Categorical(random.integers(300, size=3000)), "y": random.random(3000) < 0.01})
    risk = cl.CoreModel("y", data, model, **options).predict(data, type="prob")[True]
    assert risk.between(0, 1, inclusive="neither").all()
    never_positive = ~data.groupby("noise", observed=True)["y"].transform("any")
    assert risk[never_positive].mean() < data["y"].mean()


def test_a_class_without_rows_never_wins_in_naive_bayes():
    y = pd.Categorical(["a", "b"] * 200, ["unused", "a", "b"])
    data = pd.DataFrame({f"x{i}": ["a", "b"] * 200 for i in range(6)}).assign(y=y)
    torn = {f"x{i}": ["ab"[i % 2]] for i in range(6)}
    assert cl.CoreModel("y", data, "bayes").predict(torn, type="prob")["unused"].item() < 0.01


def in_units(unit):
    """Of a power of two, so that nothing is rounded."""
    random = np.random.default_rng(3)
    x = random.normal(size=(200, 3))
    amount = x[:, 0] + x[:, 1] ** 2 + random.normal(0, 0.3, 200)
    frame = pd.DataFrame(x * unit, columns=["a", "b", "c"]).mask(random.random(x.shape) < 0.05)
    return frame.assign(amount=amount, y=amount > 2.5)


@pytest.mark.parametrize(
    ("model", "options"),
    [
        *((name, {}) for name in ("rf", "tree", "knn", "knnKernel", "bayes")),
        *(("regTree", {"modelTypeReg": leaves}) for leaves in (1, 3, 5, 6, 7, 8)),
    ],
    ids=str,
)
def test_models_do_not_depend_on_the_unit(model, options):
    formula = f"{'amount' if model == 'regTree' else 'y'} ~ a + b + c"
    plain, small = (
        cl.CoreModel(formula, data, model, seed=1, **options).predict(data, type="prob")
        for data in (in_units(1), in_units(2.0**-40))
    )
    np.testing.assert_allclose(small, plain, atol=1e-7)


@pytest.mark.parametrize("estimator", ["ReliefFexpRank", "MDL", "RReliefFexpRank", "MSEofMean"])
def test_scores_and_cuts_do_not_depend_on_the_unit(estimator):
    formula = f"{'y' if estimator in cl.infoCore('attrEval') else 'amount'} ~ a + b + c"
    plain, small = in_units(1), in_units(2.0**-40)
    assert cl.attrEval(formula, small, estimator).equals(cl.attrEval(formula, plain, estimator))
    cuts, small_cuts = (cl.discretize(formula, data, estimator=estimator, maxBins=3) for data in (plain, small))
    assert (small_cuts["a"] * 2.0**40).tolist() == cuts["a"].tolist()


def test_intervals_in_small_units_are_not_named_after_zero():
    binned = cl.applyDiscretization(pd.DataFrame({"x": [1e-9, 9e-9]}), {"x": [4.25e-9]})
    assert binned["x"].tolist() == ["<=0.00000000425", ">0.00000000425"]
