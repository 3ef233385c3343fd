import io
import sqlite3
import sys

import numpy as np
import onnxruntime
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.cli import main


@pytest.fixture
def model(mixed_table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = cl.CoreModel("y ~ size + colour", mixed_table, rfNoTrees=5, seed=1)
    model.save("m.pcl")
    return model


def test_the_query_gives_what_predict_writes(model, mixed_table, tmp_path, capsys):
    flags = ["--keep", "count", "--cost-matrix", "0,1;9,0", "-O", "smoothingType=2"]
    mixed_table.to_csv("new.csv", index=False)
    assert main(["predict", "m.pcl", "new.csv", *flags]) == 0
    expected = pd.read_csv(io.StringIO(capsys.readouterr().out))
    sql = ["export", "m.pcl", "--table", "new", "--schema", "main", "--dialect", "sqlite", *flags]
    assert main(sql) == main([*sql, "-o", "m.sql"]) == 0
    query = capsys.readouterr().out
    assert query == (tmp_path / "m.sql").read_text()
    mixed_table.to_sql("new", database := sqlite3.connect(":memory:"))
    pd.testing.assert_frame_equal(pd.read_sql(query, database), expected, atol=1e-9, rtol=0)
    database.close()


def test_the_graph_has_the_documented_inputs_and_outputs(model):
    assert main(["export", "m.pcl", "-o", "m.onnx"]) == 0
    session = onnxruntime.InferenceSession("m.onnx")
    given = {"size": np.array([np.nan, 2.0]), "colour": np.array(["red", ""], dtype=object)}
    classes, probabilities = session.run(["class", "probabilities"], given)
    expected = model.predict(pd.DataFrame({"size": [np.nan, 2.0], "colour": ["red", None]}))
    assert classes.tolist() == expected["class"].tolist()
    np.testing.assert_array_equal(probabilities, expected["probabilities"])
    assert session.get_modelmeta().custom_metadata_map == {"classes": '["no", "yes"]'}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-o", "m.txt"], "must end in .onnx or .sql"),
        (["-o", "m.pcl"], "is also an input"),
        (["-o", "m.onnx", "--keep", "id"], "--keep is for SQL"),
        (["-o", "m.sql", "--dialect", "oracle"], "one of 'duckdb'"),
        (["-o", "m.onnx"], "pip install 'pycorelearn[onnx]'"),
    ],
)
def test_bad_input(model, flags, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    assert main(["export", "m.pcl", *flags]) == 2
    assert cause in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["m.pcl"]
