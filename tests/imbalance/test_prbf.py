import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal

import pycorelearn as cl
from pycorelearn.errors import DataError, OptionError
from pycorelearn.imbalance import PRBF
from pycorelearn.imbalance.mixture import Mixture, Observations, expect, fit_mixture, maximise

TRUTH = Mixture(
    weights=np.array([[0.7, 0.3, 0.0], [0.0, 0.4, 0.6]]),
    means=np.array([[-6.0, 0], [0, 0], [6, 1]]),
    roots=np.array([[[1, 0], [0.8, 0.6]], [[0.5, 0], [0, 1]], [[1, 0], [-0.5, 0.5]]]),
    level_shares=(np.array([[0.9, 0.1], [0.5, 0.5], [0.2, 0.8]]),),
)
TARGET = np.repeat([0, 1], 2000)


def test_densities_equal_scipys():
    rows = TRUTH.draw(TARGET[::100], np.random.default_rng(0))
    for component, found in enumerate(TRUTH.log_densities(rows).T):
        root, shares = TRUTH.roots[component], TRUTH.level_shares[0][component]
        gaussian = multivariate_normal(TRUTH.means[component], root @ root.T)
        np.testing.assert_allclose(found, gaussian.logpdf(rows.points) + np.log(shares[rows.codes[0]]))


def test_em_recovers_a_component_that_two_classes_share():
    rng = np.random.default_rng(0)
    fitted = fit_mixture(TRUTH.draw(TARGET, rng), TARGET, 2, 3, rng)
    order = fitted.means[:, 0].argsort()
    np.testing.assert_allclose(fitted.weights[:, order], TRUTH.weights, atol=0.03)
    np.testing.assert_allclose(fitted.means[order], TRUTH.means, atol=0.1)
    np.testing.assert_allclose(fitted.roots[order], TRUTH.roots, atol=0.06)
    np.testing.assert_allclose(fitted.level_shares[0][order], TRUTH.level_shares[0], atol=0.04)


def test_each_step_of_em_raises_the_likelihood():
    rng = np.random.default_rng(1)
    rows = Observations(rng.gamma(2, size=(4000, 2)), np.empty((0, 4000), dtype=int), [])
    memberships, likelihoods = rng.dirichlet(np.ones(3), 4000), []
    for _ in range(12):
        memberships, likelihood = expect(maximise(rows, TARGET, 2, memberships), rows, TARGET)
        likelihoods.append(likelihood)
    assert (np.diff(likelihoods) > 0).all()


def test_it_draws_the_rows_asked_for_like_the_real_ones(blobs):
    data = blobs({"rare": 300, "usual": 900}, gap=2.5)
    generator = PRBF("y ~ .", data, seed=1, maxThreads=1)
    drawn = generator.sample({"usual": 20000, "rare": 5000}, seed=2)
    assert drawn.y.value_counts().to_dict() == {"usual": 20000, "rare": 5000}
    for measure in ("mean", "std"):
        np.testing.assert_allclose(*(each.groupby("y").agg(measure) for each in (drawn, data)), atol=0.1)
    assert generator.sample(3).y.value_counts().tolist() == [3, 3]
    assert generator.sample(0).shape == (0, 5)
    np.testing.assert_allclose(generator.weights.sum(axis=1), 1)
    cl.set_seed(2)
    assert generator.sample({"usual": 20000, "rare": 5000}).equals(drawn)


def test_constant_discrete_and_collinear_columns_stay_so(blobs):
    data = blobs({"rare": 60, "usual": 200})
    data = data.assign(constant=0.1, twin=data.a, total=3 * data.a - data.b + 7, huge=data.c * 1e200)
    data = data.assign(stars=np.digitize(data.a, [-1, 0, 2]) / 2, count=(data.d * 30).round(), told=data.y == "rare")
    drawn = PRBF("y", data, components=4, seed=1).sample(2000, seed=1)
    assert (drawn.constant == 0.1).all()
    np.testing.assert_allclose(drawn.twin, drawn.a, atol=1e-9)
    np.testing.assert_allclose(drawn.total, 3 * drawn.a - drawn.b + 7, atol=1e-9)
    np.testing.assert_allclose(drawn.huge / 1e200, drawn.c, atol=1e-9)
    assert set(drawn.stars) == {0, 0.5, 1, 1.5}
    assert set(drawn["count"]) <= set(np.arange(data["count"].min(), data["count"].max() + 1))
    assert (drawn.told == (drawn.y == "rare")).all()


def test_categories_dates_and_gaps_come_back_in_a_form_that_a_model_takes(mixed_table):
    data = mixed_table.assign(day=pd.date_range("2020-01-01", periods=120))
    drawn = PRBF("y", data, components=4, seed=1).sample(data.y.value_counts() * 30, seed=1)
    assert drawn.columns.tolist() == ["size", "count", "colour", "grade", "flag", "day", "y"]
    np.testing.assert_allclose(drawn.isna().mean(), data.isna().mean()[drawn.columns], atol=0.03)
    assert set(drawn.grade) == {"low", "high"}
    assert drawn.grade.dtype == data.grade.dtype
    assert drawn.day.isin(data.day).all()
    assert (cl.CoreModel("y", data, seed=1).predict(drawn, type="class") == drawn.y).mean() > 0.8


@pytest.mark.parametrize(
    "columns", [{"word": list("pq") * 6}, {"constant": 1.0}, {i: np.arange(12.0) ** i for i in range(20)}]
)
def test_tables_with_no_numbers_no_variation_or_few_rows_work(columns):
    data = pd.DataFrame({"y": list("ab") * 6, **columns})
    drawn = PRBF("y", data, seed=1, maxThreads=1).sample(10, seed=1)
    assert drawn.shape == (20, data.shape[1])
    assert drawn.notna().all(axis=None)


def test_adequacy_passes_a_good_model_and_fails_a_poor_one():
    rng = np.random.default_rng(0)
    squares = rng.integers(3, size=(400, 2))
    data = pd.DataFrame(squares + rng.normal(0, 0.1, (400, 2)), columns=["a", "b"])
    data["y"] = squares.sum(axis=1) % 2
    searched = PRBF("y", data, seed=1, maxThreads=1).adequacy(seed=1)
    assert searched.adequate
    assert searched.errors.shape == (2, 2)
    poor = PRBF("y", data, components=2, seed=1, maxThreads=1).adequacy(seed=1)
    assert not poor.adequate
    assert poor.errors.max(axis=None) > 0.15


def test_bad_input_is_named(blobs):
    data = blobs({"rare": 10, "usual": 20})
    with pytest.raises(DataError, match="only one class"):
        PRBF("y", data[data.y == "rare"])
    with pytest.raises(DataError, match="Too few minority rows"):
        PRBF("y", blobs({"rare": 2, "usual": 20}))
    with pytest.raises(OptionError, match=r"components must be from 2, .* to 30"):
        PRBF("y", data, components=31)
    generator = PRBF("y", data, components=2, seed=1)
    for rows, message in (({"rarer": 1}, "Did you mean 'rare'"), (-1, "whole number"), ([1, 2], "a mapping")):
        with pytest.raises(OptionError, match=message):
            generator.sample(rows)
