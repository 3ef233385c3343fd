"""The real programs that run an export. Each is given a table as its users would give it."""

import numpy as np
import onnx
import onnxruntime
import pandas as pd

TYPES = {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN", "M": "TIMESTAMP", "m": "INTERVAL"}


def quoted(name):
    return '"' + str(name).replace('"', '""') + '"'


def plain(column):
    return column.astype(object).convert_dtypes() if isinstance(column.dtype, pd.CategoricalDtype) else column


def seconds(column):
    since = column if column.dtype.kind == "m" else column - pd.Timestamp(0, unit="us", tz=column.dt.tz and "UTC")
    return since / pd.Timedelta(seconds=1)


class OnnxRuntime:
    name = "onnx"

    def __init__(self, path):
        self.path = path

    def predict(self, model, rows):
        model.to_onnx(self.path)
        onnx.checker.check_model(self.path, full_check=True)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session, columns = onnxruntime.InferenceSession(self.path, options), rows.rename(columns=str)
        results = session.run(None, {each.name: self.given(each, columns[each.name]) for each in session.get_inputs()})
        return (None, results[0]) if model.fitted.regression else (results[0].tolist(), results[1])

    @staticmethod
    def given(wanted, column):
        if wanted.type == "tensor(string)":
            return np.array(["" if pd.isna(each) else str(each) for each in column], dtype=object)
        return (seconds(column) if column.dtype.kind in "Mm" else plain(column)).to_numpy(float, na_value=np.nan)


class Database:
    def __init__(self, name, connection):
        self.name, self.connection, self.order = name, connection, slice(None)

    def store(self, rows, table="new"):
        columns = {name: plain(column) for name, column in rows.assign(stored_as=np.arange(len(rows))).items()}
        types = {name: TYPES.get(column.dtype.kind, "TEXT") for name, column in columns.items()}
        types |= {name: "TIMESTAMPTZ" for name, column in columns.items() if getattr(column.dtype, "tz", None)}
        self.connection.execute(f"DROP TABLE IF EXISTS {quoted(table)}")
        declared = ", ".join(f"{quoted(name)} {kind}" for name, kind in types.items())
        self.connection.execute(f"CREATE TEMPORARY TABLE {quoted(table)} ({declared})")
        cells = [[None if pd.isna(each) else self.cell(each) for each in column] for column in columns.values()]
        mark, name = ("%s", quoted(table).replace("%", "%%")) if self.name == "postgresql" else ("?", quoted(table))
        marks = ", ".join([f"({', '.join([mark] * len(columns))})"] * len(rows))
        if len(rows):
            flat = [each for row in zip(*cells, strict=True) for each in row]
            self.connection.execute(f"INSERT INTO {name} VALUES {marks}", flat)
        # PostgreSQL puts a short row into an earlier page that has room for it.
        self.order = self.run(f"SELECT stored_as FROM {quoted(table)}")["stored_as"].argsort().to_numpy()

    def cell(self, value):
        if isinstance(value, pd.Timestamp):
            return str(value) if self.name == "sqlite" else value.to_pydatetime()
        if isinstance(value, pd.Timedelta):
            return value / pd.Timedelta(seconds=1) if self.name == "sqlite" else value.to_pytimedelta()
        return value.item() if isinstance(value, np.generic) else value

    def run(self, query):
        cursor = self.connection.execute(query)
        return pd.DataFrame(cursor.fetchall(), columns=[each[0] for each in cursor.description], dtype=object)

    def results(self, model, table="new"):
        result = self.run(model.to_sql(table, dialect=self.name)).iloc[self.order]
        if model.fitted.regression:
            assert list(result) == ["prediction"]
            return None, result["prediction"].to_numpy(float)
        assert list(result) == ["class", *(f"probabilities.{label}" for label in model.classes)]
        return result["class"].tolist(), result.iloc[:, 1:].to_numpy(float)

    def predict(self, model, rows):
        self.store(rows)
        return self.results(model)


def assert_predicts(results, model, rows, tolerance=1e-9):
    (classes, numbers), expected = results, model.predict(rows)
    np.testing.assert_allclose(numbers, expected if classes is None else expected["probabilities"], 0, tolerance)
    if classes is not None:
        assert list(map(str, classes)) == list(map(str, expected["class"]))


def assert_agrees(engine, model, rows):
    assert_predicts(engine.predict(model, rows), model, rows)
