"""Terms of formulas, the types in which columns arrive, and names."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.errors import NotSupportedError, OptionError
from pycorelearn.io.export.sql_dialects import DIALECTS
from tests.export.engines import assert_agrees, assert_predicts
from tests.export.tables import NUMBER, TEXT, random_table

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

TERMS = [
    "log(a) + log2(b) + log10(a * b) + log1p(c) + sqrt(c) + exp(c / 3)",
    "I(a / b) + I(-c) + abs(c) + I(c^2) + I(c^n) + I(a^0.5) + I(2 * log(a) - 1) + I(log(a) + log(b))",
    "I(c / n > 1) + I(log(n) < 1) + I(n != 2) + factor(n) + factor(n / 4) + factor(c >= 0) + I(flag * a)",
]


def numbers(seed=0, n_rows=150):
    rng = np.random.default_rng(seed)
    columns = {"a": rng.lognormal(size=n_rows), "b": rng.lognormal(size=n_rows), "c": rng.normal(size=n_rows)}
    frame = pd.DataFrame(columns | {"n": pd.array(rng.integers(4, size=n_rows)), "flag": pd.array(columns["c"] > 1)})
    return frame.mask(rng.random(frame.shape) < 0.05).assign(y=rng.integers(2, size=n_rows))


@pytest.mark.parametrize("terms", TERMS)
@pytest.mark.parametrize(("name", "options"), [("bayes", {}), ("rf", {"rfNoTrees": 5}), ("regTree", {})])
def test_terms(engine, terms, name, options):
    assert_agrees(engine, cl.CoreModel(f"y ~ {terms}", numbers(), name, seed=1, **options), numbers(1))


@pytest.mark.parametrize("term", ["log10(a)", "I(3 * log2(a) + 1)", "exp(a / 9)", "log1p(a)", "I(log10(a) + b)"])
def test_cuts_that_lie_on_the_logarithm_of_a_training_value(engine, term):
    table = numbers().dropna().sort_values("a")
    table = table.assign(y=np.arange(len(table)) // 6 % 5, b=table["a"] / 7)
    model = cl.CoreModel(f"y ~ {term}", table, "c45", unpruned=True)
    assert model.n_leaves > 10
    above = table.assign(a=np.nextafter(table["a"], np.inf))
    assert_agrees(engine, model, table if term.endswith("b)") else pd.concat([table, above], ignore_index=True))


def test_constants_keep_every_digit(database):
    rng = np.random.default_rng(0)
    decimals = rng.integers(10**9, size=600) / 10.0 ** rng.integers(12, size=600)
    values = [*rng.normal(size=600) * 10.0 ** rng.integers(-300, 300, size=600), *decimals, 9e307, 5e-324, 2.0**53, 0]
    literals = [DIALECTS[database.name].number(float(each)) for each in values]
    assert database.run(f"SELECT {', '.join(literals)}").iloc[0].tolist() == values


def test_columns_that_are_all_text_with_empty_gaps(database):
    table = random_table(3).drop(columns="wait")
    model = cl.CoreModel("y", table, rfNoTrees=5, seed=1)
    database.store(table.astype(object).map(lambda cell: "" if pd.isna(cell) else str(cell)))
    assert_predicts(database.results(model), model, table)


def test_nan_is_a_gap(database):
    model = cl.CoreModel("y ~ a + I(2 * c)", numbers(), "tree")
    nan = "'NaN'" if database.name == "sqlite" else "CAST('NaN' AS FLOAT8)"
    database.connection.execute(f"CREATE TEMPORARY TABLE new AS SELECT {nan} AS a, {nan} AS c")
    assert_predicts(database.results(model), model, numbers()[:0].reindex([0]))


def test_text_levels_that_arrive_as_numbers_and_truth_values(database):
    table = numbers().dropna()
    model = cl.CoreModel("y ~ n + flag", table.astype({"n": str, "flag": str}), "bayes")
    assert_agrees(database, model, table.astype({"n": float}))


def test_many_levels(engine):
    rng = np.random.default_rng(0)
    codes = rng.integers(90, size=500)
    table = pd.DataFrame({"zip": pd.Categorical(codes), "long": pd.Categorical(codes % 70 + 2**60), "y": codes % 3})
    for name, options in (("rf", {"rfNoTrees": 3}), ("c45", {})):
        assert_agrees(engine, cl.CoreModel("y", table, name, seed=1, **options), table[:200])


def test_a_number_and_its_text_are_not_merged(engine):
    table = pd.DataFrame({"x": np.arange(20), "mixed": pd.Categorical([1, "1"] * 10)})
    for formula in ("mixed ~ x", "I(x > 9) ~ mixed"):
        with pytest.raises(NotSupportedError, match="a number and a text"):
            engine.predict(cl.CoreModel(formula, table, "bayes"), table)


@pytest.mark.parametrize("name", ["step0", "source", 'a.b"; DROP TABLE new; --%s'])
def test_kept_columns_and_the_tables_name(database, name):
    table = random_table(0).assign(id=np.arange(200)[::-1])
    model = cl.CoreModel("y ~ . - id", table, "tree")
    database.store(table, name)
    query = model.to_sql(name, dialect=database.name, keep=["id", NUMBER, TEXT])
    result = database.run(query).iloc[database.order]
    assert list(result)[:4] == ["id", NUMBER, TEXT, "class"]
    assert result["id"].tolist() == table["id"].tolist()
    assert result["class"].tolist() == model.predict(table, type="class").tolist()
    assert database.run(f"SELECT count(*) FROM ({query}) AS scores").iloc[0, 0] == 200


def test_a_schema_and_an_absent_column(database):
    model = cl.CoreModel("y ~ a + c", numbers(), "bayes")
    database.store(numbers())
    schema = "pg_temp" if database.name == "postgresql" else "temp"
    assert_predicts(database.results(model, (schema, "new")), model, numbers())
    database.store(numbers().drop(columns="c"))
    with pytest.raises(Exception, match=r"column.*\bc\b"):
        database.results(model)


def test_names_that_differ_only_in_case(engine):
    table = numbers()[["a", "b", "y"]].rename(columns={"b": "A"})
    model = cl.CoreModel("y", table, "bayes")
    if engine.name in ("onnx", "postgresql"):
        assert_agrees(engine, model, table)
    else:
        with pytest.raises(NotSupportedError, match="cannot tell the columns 'a' and 'A' apart"):
            model.to_sql("new", dialect=engine.name)


def test_a_column_named_as_an_output(engine, recwarn):
    table = numbers().rename(columns={"a": "class", "b": "probabilities", "c": "probabilities.1"})
    assert_agrees(engine, cl.CoreModel("y", table, "bayes"), table)
    assert any("called 'class_'" in str(each.message) for each in recwarn) == (engine.name == "onnx")


def test_labels_too_long_for_postgresql():
    def query(labels):
        return cl.CoreModel("y", numbers().replace({"y": labels}), "tree").to_sql("new", dialect="postgresql")

    with pytest.warns(cl.CoreLearnWarning, match="63 bytes"):
        assert "é" * 40 in query({0: "é" * 40, 1: "b"})
    with pytest.raises(NotSupportedError, match="63 bytes"):
        query({0: "é" * 40, 1: "é" * 41})


def test_the_empty_string_as_a_category(engine):
    table = pd.DataFrame({"text": ["", "a", None, "b"] * 9, "y": [0, 1, 1, 1] * 9})
    model = cl.CoreModel("y", table, "bayes")
    if engine.name == "onnx":
        with pytest.raises(NotSupportedError, match="'text' has the empty string"):
            engine.predict(model, table)
    else:
        assert_agrees(engine, model, table)


@pytest.mark.parametrize(
    "arguments", [{"table": ""}, {"table": 3}, {"table": ()}, {"dialect": "mysql"}, {"keep": [["a"]]}, {"keep": None}]
)
def test_bad_arguments(arguments):
    with pytest.raises(OptionError, match=next(iter(arguments))):
        cl.CoreModel("y", numbers(), "tree").to_sql(**{"table": "new"} | arguments)
