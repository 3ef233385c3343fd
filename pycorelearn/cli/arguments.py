"""Arguments that several commands share. Each `add_...` declares some, and the function below it reads them."""

import argparse
import contextlib
import dataclasses
import json
import os
from collections.abc import Hashable, Sequence
from typing import Any

import pandas as pd

from pycorelearn.api.core_model import CoreModel
from pycorelearn.api.files import load, loadRF
from pycorelearn.data.columns import labels_of
from pycorelearn.data.encode import target_of
from pycorelearn.data.labels import TRUTH_WORDS
from pycorelearn.data.table import Schema
from pycorelearn.errors import OptionError
from pycorelearn.io.disk import opened
from pycorelearn.io.tables.conform import read_conforming
from pycorelearn.io.tables.csv.numbers import read_number
from pycorelearn.io.tables.formats import read_table_file
from pycorelearn.io.tables.hints import PROGRAMS, Hints
from pycorelearn.trees.printing import r_label

_WORDS = {**TRUTH_WORDS, "none": None, "null": None}
# The functions that options are passed to have arguments of these names.
_NOT_OPTIONS = {"model": "--model", "seed": "--seed", "costMatrix": "--cost-matrix", "formula": "--formula"}
_NOT_OPTIONS |= {"groups": "--groups", "weights": "--weights"}
_NOT_OPTIONS |= dict.fromkeys(["data", "newdata", "self", "type"], "")


def add_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", metavar="DATA", help="a CSV, Excel, Parquet, Feather, R, ARFF, KEEL, SPSS or Stata file"
    )
    add_reading_flags(parser)


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the data (needed only where a file is ambiguous)").add_argument
    add(
        "--like",
        type=lambda word: {name.lower(): name for name in PROGRAMS}.get(word.lower(), word),
        choices=(*PROGRAMS, "none"),
        help="read CSV exactly as R's read.csv or Weka's CSVLoader does (default: Weka in Weka's commands, else none)",
    )
    add("--sep", metavar="CHAR", help="the character between cells, or 'tab'")
    add("--decimal", metavar="CHAR", help="the decimal mark: . or ,")
    add("--encoding", metavar="NAME", help="such as cp1250, if it is not UTF-8, UTF-16 or Windows-1252")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row names the columns")
    add("--skip", type=int, metavar="N", help="the number of lines above the header")
    add("--na", action="append", metavar="WORD", help="a cell that means missing, in place of NA and ?; repeatable")
    add("--text", action="append", metavar="COLUMN", help="a column of labels that look like numbers; repeatable")
    add("--date-format", metavar="PATTERN", help="such as %%d/%%m/%%Y")
    add("--table", metavar="NAME", help="the sheet or R's data frame to read, if the file holds several")


def read_data(args: argparse.Namespace, path: str | None = None, *, like: Schema | None = None) -> pd.DataFrame:
    """DATA, or the file at `path`, as the reading flags say, if the command has them.

    For rows to predict, give the model's schema as `like`, and the file is read as its training file was.
    """
    flags: dict[str, Any] = {
        name: getattr(args, name, None) for name in ("decimal", "encoding", "header", "skip", "date_format", "table")
    }
    separator, program, missing = (getattr(args, name, None) for name in ("sep", "like", "na"))
    hints = Hints(
        sep="\t" if separator in ("tab", r"\t") else separator,
        na=tuple(missing) if missing else None,
        text=tuple(getattr(args, "text", None) or ()),
        keep=tuple(getattr(args, "keep", ())),
        **flags,
    )
    hints = hints if like is None else hints.for_model(like)
    if usual := getattr(args, "csv_like", None):  # as if remembered, since other formats must not object to it
        hints = dataclasses.replace(hints, like=usual, trained=dataclasses.replace(hints.trained, like=usual))
    if program:
        hints = dataclasses.replace(hints, like=None if program == "none" else program)
    return read_conforming(args.data if path is None else path, hints)


def add_target(parser: argparse.ArgumentParser, required: bool = True) -> None:
    group = parser.add_mutually_exclusive_group(required=required)
    group.add_argument("--target", dest="formula", metavar="COLUMN", help="the column to predict from all the others")
    group.add_argument("--formula", metavar="FORMULA", help="a formula, such as 'y ~ . - id'")


def add_row_roles(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--groups", metavar="COLUMN", help="rows that share its value are held out together")
    parser.add_argument("--weights", metavar="COLUMN", help="how much each row counts; 0 leaves it out")


def row_roles(args: argparse.Namespace) -> dict[str, Any]:
    return {"groups": args.groups, "weights": args.weights}


def add_model(parser: argparse.ArgumentParser, default: str = "rf") -> None:
    parser.add_argument(
        "--model", default=default, metavar="NAME", help=f"one that `pycorelearn plugins` lists (default: {default})"
    )


def add_saved_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("saved_model", metavar="MODEL", help="a file that fit, tune, model.save or R's saveRF wrote")


def saved_model(args: argparse.Namespace) -> CoreModel:
    with opened(args.saved_model) as file:
        from_r = file.read(5) == b"list("
    return loadRF(args.saved_model) if from_r else load(args.saved_model)


def add_training_rows(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--training-rows", action="store_true", help="keep a forest's training rows in its file")


def add_seed(parser: argparse.ArgumentParser, default: int | None = None) -> None:
    usually = "" if default is None else f" (default: {default})"
    parser.add_argument("--seed", type=int, default=default, metavar="N", help=f"for repeatable results{usually}")


def add_options(parser: argparse.ArgumentParser, example: str = "rfNoTrees=500") -> None:
    parser.add_argument(
        "-O", "--option", action="append", default=[], metavar="NAME=VALUE", help=f"such as {example}; repeatable"
    )


def options(args: argparse.Namespace, **flags: str) -> dict[str, Any]:
    """The keywords that --option stands for. `flags` has the command's own flag for each name that is no option."""
    found: dict[str, Any] = {}
    for setting in args.option:
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not (name and equals):
            raise OptionError(f"--option needs NAME=VALUE, but it is {setting!r}.")
        if (flag := (_NOT_OPTIONS | flags).get(name)) is not None:
            raise OptionError(f"{name} is not an option of the model{flag and '; use '}{flag}.")
        if name in found:
            raise OptionError(f"The option {name} is given twice.")
        found[name] = _value(value)
    return found


def _value(text: str) -> Any:
    """A number, true or false, a JSON list or object, or else the text itself."""
    for convert in (int, float, json.loads):
        with contextlib.suppress(ValueError, RecursionError):
            return convert(text)
    return _WORDS.get(text.lower(), text)


def add_cost_matrix(parser: argparse.ArgumentParser, purpose: str = "for the estimators that weigh costs") -> None:
    parser.add_argument(
        "--cost-matrix",
        metavar="COSTS",
        help=f"{purpose}: a row per true class and a column per predicted class, as in '0,1;20,0', "
        f"or a CSV file with the classes in its header and first column",
    )


def cost_matrix(args: argparse.Namespace, classes: Sequence[Hashable]) -> Any:
    """The costMatrix that --cost-matrix stands for, or None."""
    if args.cost_matrix is None:
        return None
    rows = [[read_number(cell.strip(), ".") for cell in row.split(",")] for row in args.cost_matrix.split(";")]
    if all(map(all, rows)):
        return [[cell.value for cell in row if cell] for row in rows]
    if not os.path.exists(args.cost_matrix):
        raise OptionError(
            f"--cost-matrix must be a file or numbers such as '0,1;20,0', but it is {args.cost_matrix!r}."
        )
    return _costs_in_file(args.cost_matrix, classes)


def _costs_in_file(path: str, classes: Sequence[Hashable]) -> Any:
    cells = read_table_file(path, Hints(header=False, skip=0, na=(), needed=frozenset()))
    if cells.shape != (len(classes) + 1, len(classes) + 1):  # numbers alone, in the order of the classes
        return read_table_file(path, Hints(header=False, skip=0)).to_numpy()
    cells = read_table_file(path, Hints(header=False, skip=0, na=(), text=tuple(cells.columns)))
    numbers = read_table_file(path, Hints(header=False, skip=1, text=("V1",))).to_numpy()[:, 1:]
    by_text = {str(label): label for label in classes} | {r_label(label): label for label in classes}
    rows, columns = ([by_text.get(cell, cell) for cell in side] for side in (cells.iloc[1:, 0], cells.iloc[0, 1:]))
    return pd.DataFrame(numbers, index=rows, columns=columns) if len(numbers) == len(rows) else numbers


def training_costs(args: argparse.Namespace, data: pd.DataFrame) -> Any:
    """The same before a fit, when the classes are those of the target in `data`."""
    return None if args.cost_matrix is None else cost_matrix(args, labels_of(target_of(args.formula, data))[1])
