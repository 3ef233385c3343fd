"""The model and the tables of a command."""

import argparse
from collections.abc import Hashable

import numpy as np
import pandas as pd

from pycorelearn.api.core_model import CoreModel
from pycorelearn.cli import arguments
from pycorelearn.cli.weka.listing import column_number
from pycorelearn.cli.weka.testing import Learner
from pycorelearn.data.columns import Kind, kind_of
from pycorelearn.data.frames import ROW_WEIGHTS
from pycorelearn.data.positive import note_found_orders
from pycorelearn.data.reading import Reading
from pycorelearn.errors import DataError, OptionError
from pycorelearn.io.disk import opened

_JAVA_OBJECT = b"\xac\xed"
_COMMANDS = {"c45": "j48", "ctc": "j48consolidated", "pctb": "j48partiallyconsolidated"}


def learner(args: argparse.Namespace, kind: str) -> Learner:
    data = _with_declared_levels(arguments.read_data(args))
    return Learner(kind, " ".join(args.words), data, _class_column(args.column or "last", data))


def saved_tree(args: argparse.Namespace, kind: str) -> CoreModel:
    with opened(args.saved_model) as file:
        if file.read(2) == _JAVA_OBJECT:
            raise DataError("Weka saved this model, and -l opens only pycorelearn's. Grow it again with -t and -d.")
    model = arguments.saved_model(args)
    if model.model != kind:
        command = _COMMANDS.get(model.model, "predict")
        raise OptionError(f"-l names a model {model.model!r}, not {kind!r}. Use it with `pycorelearn {command}`.")
    return model


def table_to_test(args: argparse.Namespace, model: CoreModel) -> pd.DataFrame:
    """The file of -T. If it has no column for the class, it gets an empty one."""
    if model.schema.reading.sep is not None:  # the model knows how its CSV was read
        args = argparse.Namespace(**vars(args) | {"csv_like": None})
    table = arguments.read_data(args, args.test, like=model.schema)
    if (target := target_of(model)) not in table.columns:
        table[target] = np.nan
    elif args.saved_model and args.column and (named := _class_column(args.column, table)) != target:
        raise OptionError(f"-c names the column {named!r}, but the model predicts {target!r}.")
    return table


def target_of(model: CoreModel) -> Hashable:
    return next(iter(model.schema.target.sources()))


def attributes(table: pd.DataFrame) -> list[Hashable]:
    """The columns that -c and -p count."""
    return [name for name in table.columns if name != ROW_WEIGHTS]


def _class_column(word: str, table: pd.DataFrame) -> Hashable:
    names = attributes(table)
    return names[column_number("-c", word, len(names)) - 1]


def _with_declared_levels(data: pd.DataFrame) -> pd.DataFrame:
    """Text becomes a categorical, so that every fold has all its levels. Weka orders them by first appearance."""
    for name, column in data.items():
        if kind_of(column) is Kind.NOMINAL and not isinstance(column.dtype, pd.CategoricalDtype):
            if Reading.of(data).like == "Weka":
                raise DataError(
                    f"The column {name!r} starts with numbers and goes on with words, so Weka takes it for a string, "
                    f"which J48 refuses. Name a word that means missing with --na, or the column with --text."
                )
            data[name] = pd.Categorical(column, column.dropna().unique())
            note_found_orders(data, [name])
    return data
