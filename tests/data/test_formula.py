import contextlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pycorelearn.data.formula import resolve_formula
from pycorelearn.errors import CoreLearnError, CoreLearnWarning, FormulaError

LABELS = ["y", "a", "b", "Petal.Width", "größe", "two words", "back`tick", 7]


def names(formula):
    return [term.name for term in resolve_formula(formula, LABELS).predictors]


def values(term, **columns):
    frame = pd.DataFrame({"y": 0, **columns})
    return resolve_formula(f"y ~ {term}", list(frame.columns)).predictors[0].evaluate(frame).tolist()


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("y ~ .", LABELS[1:]),
        ("y", LABELS[1:]),
        (7, LABELS[:-1]),
        ("y~b+a", ["b", "a"]),
        ("y ~ a +\n  b", ["a", "b"]),
        ("y ~ . - a - (b + größe) - `7`", ["Petal.Width", "two words", "back`tick"]),
        ("y ~ b + .", ["b", "a", *LABELS[3:]]),
        (r"y ~ `two words` + `back\`tick`", ["two words", "back`tick"]),
        ("y ~ a * b + a:größe - 1", ["a", "b", "größe"]),
        ("y ~ a + a", ["a"]),
        ("y ~ log(a) + I(b^2) + sqrt(a + 1)", ["log(a)", "I(b^2)", "sqrt(a + 1)"]),
        ("log(y) ~ .", LABELS[1:]),
        ("as.factor(y) ~ a", ["a"]),
    ],
)
def test_predictors_in_the_order_of_r(formula, expected):
    assert names(formula) == expected


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("I(-a^2)", -9),
        ("I(2^a^2)", 512),
        ("I(a - 1 - 1)", 1),
        ("I(1 + a * 2 / 4)", 2.5),
        ("I((1 + a) * .5e1)", 20),
        ("I(2^-a)", 0.125),
        ("I(a + 1 >= 4)", True),
        ("log10(a + 97)", 2),
    ],
)
def test_arithmetic_binds_as_in_r(term, expected):
    assert values(term, a=[3]) == [expected]


def test_an_undefined_value_is_missing_with_a_warning():
    with pytest.warns(CoreLearnWarning, match=r"sqrt\(a\) is undefined in 1 rows"):
        assert np.isnan(values("sqrt(a)", a=[-1.0, np.nan])).all()


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ petal.width", "Did you mean 'Petal.Width'"),
        ("y ~ . - nothing", "no column 'nothing'"),
        ("z", "no column 'z'"),
        (0, "never a position"),
        (["y"], "a list"),
        ("~ a", "needs a column at character 1"),
        ("y ~ a +", "but it ends"),
        ("y ~ two words", "no column 'two'"),
        ("y ~ a^2", r"I\(\)"),
        ("y ~ a + y", "also among the predictors"),
        ("y ~ a - a", "no column to predict"),
        ("y ~ . - a:b", "interaction"),
        ("y ~ 7", "backticks"),
        ("y ~ __import__('os')", "cannot call __import__"),
        ("y ~ " + "(" * 99 + "a" + ")" * 99, "nested"),
        ("y ~ I(" + "a+" * 999 + "a)", "nested"),
        ("y ~ " + "a+" * 10**6, "limit"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_bad_formulas(formula, message):
    with pytest.raises(FormulaError, match=message):
        names(formula)


@settings(max_examples=4 * settings().max_examples)
@given(st.lists(st.sampled_from([*"~.+-*/^:()`\\ 01<é'", "y", "a", "log(", "I(", "factor(", "1e999", "y ~ "])))
@pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")
def test_any_text_gives_terms_or_our_error(pieces):
    frame = pd.DataFrame({"y": [1, 2], "a": [0.5, -1], "é": ["u", "v"]})
    with contextlib.suppress(CoreLearnError):
        for term in resolve_formula("y ~ " + "".join(pieces), list(frame.columns)).predictors:
            assert len(term.evaluate(frame)) == 2
