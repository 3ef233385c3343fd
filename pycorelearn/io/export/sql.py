"""A model as one SELECT."""

from collections.abc import Hashable, Sequence
from typing import Any

from pycorelearn.checks import choose, refuse
from pycorelearn.errors import NotSupportedError, listing, warn
from pycorelearn.io.export.backend import as_text, class_labels
from pycorelearn.io.export.prediction import write_prediction
from pycorelearn.io.export.sql_dialects import DIALECTS, SqlDialect, quoted
from pycorelearn.io.export.sql_forests import ForestsAsCases, ForestsAsLists
from pycorelearn.trained.model import TrainedModel


def model_as_sql(model: TrainedModel, table: str | Sequence[str], dialect: str, keep: Any) -> str:
    database = DIALECTS[choose("dialect", dialect, tuple(DIALECTS))]
    path = list(table) if isinstance(table, list | tuple) else [table]
    if not path or not all(isinstance(part, str) and part for part in path):
        refuse("table", table, "a table's name, or the names of a schema and a table")
    kept = list(keep) if isinstance(keep, list | tuple) or hasattr(keep, "tolist") else [keep]
    if not all(isinstance(name, Hashable) and name is not None for name in kept):
        refuse("keep", keep, "a column's name, or a list of names")

    out = (ForestsAsLists if database is DIALECTS["duckdb"] else ForestsAsCases)(database)
    results = [(out.source_column(name), as_text(name)) for name in kept]
    values, chosen = write_prediction(out, model)
    names = [f"probabilities.{as_text(label)}" for label in model.classes] or ["prediction"]
    _check_lengths(database, names)
    if chosen is not None:
        labels = [database.text(each) if isinstance(each, str) else str(each) for each in class_labels(model.classes)]
        results.append((out.switch(chosen, {str(place): label for place, label in enumerate(labels)}), "class"))
    results += zip(map(out.expression, values), names, strict=True)
    prefix = "part" if as_text(path[-1]).lower().startswith("step") else "step"
    source = ".".join(quoted(as_text(part)) for part in path)
    return out.steps.query(source, [(value, quoted(name)) for value, name in results], prefix)


def _check_lengths(database: SqlDialect, names: list[str]) -> None:
    if database.longest_name is None:
        return
    too_long = [name for name in names if database.identity(name) != name]
    cause = f"{database.title} cuts names to {database.longest_name} bytes"
    if too_long and len(set(map(database.identity, names))) < len(names):
        raise NotSupportedError(f"{cause}, and could not tell the classes' columns apart: {listing(too_long)}.")
    if too_long:
        warn(f"{cause}, and so these columns of the result: {listing(too_long)}.")
