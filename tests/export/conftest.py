import contextlib
import sqlite3

import duckdb
import pytest

from tests.export.engines import Database, OnnxRuntime


def pytest_generate_tests(metafunc):
    """A test that takes `database` runs on each database, and one that takes `engine` on onnxruntime too."""
    databases = ["duckdb", "sqlite", *(["postgresql"] if metafunc.config.getoption("--postgresql") else [])]
    for fixture, names in (("database", databases), ("engine", ["onnx", *databases])):
        if fixture in metafunc.fixturenames:
            metafunc.parametrize(fixture, names, indirect=True)


def connect(dialect, config):
    if dialect == "postgresql":
        import psycopg

        return psycopg.connect(config.getoption("--postgresql"), autocommit=True)
    return duckdb.connect(config={"threads": 1}) if dialect == "duckdb" else sqlite3.connect(":memory:")


@pytest.fixture
def database(request):
    with contextlib.closing(connect(request.param, request.config)) as connection:
        yield Database(request.param, connection)


@pytest.fixture
def engine(request, tmp_path):
    if request.param == "onnx":
        yield OnnxRuntime(tmp_path / "model.onnx")
        return
    with contextlib.closing(connect(request.param, request.config)) as connection:
        yield Database(request.param, connection)
