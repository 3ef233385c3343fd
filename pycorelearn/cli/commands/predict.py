"""Predict the rows of a table with a saved model, as CSV.

The table is read as the training file was. The columns are `class` and a `probabilities.LABEL` for each class,
or in regression `prediction`. Text that a spreadsheet would take for a formula gets an apostrophe in front.
With --reasons, `reason.1` names the column that moved the probability of `reasons.class` most, `reason.1.value` is
the row's value there, and `reason.1.contribution` is what it added or took away.

examples:
  pycorelearn predict fraud.pcl new.csv --keep id -o scores.csv
  pycorelearn predict fraud.pcl new.csv --keep id --reasons 3
  pycorelearn predict fraud.pcl new.csv --type class --cost-matrix '0,1;20,0' -O smoothingType=2
"""

import argparse
import warnings
from typing import Any

import pandas as pd

from pycorelearn.api.core_model import CoreModel
from pycorelearn.checks import integer
from pycorelearn.cli import arguments, outputs
from pycorelearn.errors import CoreLearnWarning, OptionError
from pycorelearn.io.tables.hints import as_written
from pycorelearn.io.tables.spreadsheet import as_csv


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_saved_model(parser)
    arguments.add_data(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="where to write the CSV (default: standard output)")
    parser.add_argument("--type", choices=("both", "class", "probability"), default="both", help="what to write")
    parser.add_argument(
        "--keep", action="append", default=[], metavar="COLUMN", help="copy a column, such as an id; repeatable"
    )
    parser.add_argument("--reasons", type=int, metavar="N", help="add each row's N largest contributions")
    parser.add_argument(
        "--positive",
        metavar="CLASS",
        help="the class whose probability the reasons explain (default: the positive one of two, else the predicted)",
    )
    parser.add_argument("--verbatim", action="store_true", help="add no apostrophes: for programs, not spreadsheets")
    arguments.add_options(parser, example="smoothingType=2")
    arguments.add_cost_matrix(parser, "choose the class with the least expected cost")


def run(args: argparse.Namespace) -> None:
    outputs.check([args.output], [args.data, args.saved_model, args.cost_matrix])
    options, model = arguments.options(args), arguments.saved_model(args)
    if model.fitted.regression and args.type != "both":
        raise OptionError(f"--type {args.type} is for classes, and a {model.fitted.title} predicts numbers.")
    if integer(1).optional("--reasons", args.reasons) is None and args.positive is not None:
        raise OptionError("--positive is for --reasons, which was not given.")
    data = arguments.read_data(args, like=model.schema)
    model = model.with_defaults(decision_costs=arguments.cost_matrix(args, model.classes), **options)
    predicted = model.predict(data)
    row_names = [] if isinstance(data.index, pd.RangeIndex) else [data.index.to_series(name="row")]
    kept = [data[as_written(name)].rename(name) for name in args.keep]
    columns = [*row_names, *kept, *_columns(predicted, args.type)]
    if args.reasons:
        columns.append(_reasons(model, data.reset_index(drop=True), predicted, args))
    text = as_csv(pd.concat([each.reset_index(drop=True) for each in columns], axis="columns"), verbatim=args.verbatim)
    outputs.write_text(text, args.output)


def _columns(predicted: Any, wanted: str) -> list[pd.Series | pd.DataFrame]:
    if isinstance(predicted, pd.Series):
        return [predicted.rename("prediction")]
    classes, probabilities = predicted["class"].rename("class"), predicted["probabilities"].add_prefix("probabilities.")
    return {"both": [classes, probabilities], "class": [classes], "probability": [probabilities]}[wanted]


def _reasons(model: CoreModel, data: pd.DataFrame, predicted: Any, args: argparse.Namespace) -> pd.DataFrame:
    by_class = [(args.positive, data)]
    if args.positive is None and len(model.classes) > 2 and len(data):
        by_class = list(data.groupby(predicted["class"].array, observed=True))
    tables = []
    for label, rows in by_class:
        with warnings.catch_warnings(action="ignore", category=CoreLearnWarning):  # predicting has given them
            parts = model.contributions(rows, positive=label)
        tables.append(parts.reasons(args.reasons))
        if not model.fitted.regression:
            tables[-1].insert(0, "reasons.class", parts["positive"])
    return pd.concat(tables).sort_index()
