"""Predict the rows of a table with a saved model, as CSV.

The table is read as the training file was. The columns are `class` and a `probabilities.LABEL` for each class,
or in regression `prediction`. Text that a spreadsheet would take for a formula gets an apostrophe in front.

examples:
  pycorelearn predict fraud.pcl new.csv --keep id -o scores.csv
  pycorelearn predict fraud.pcl new.csv --type class --cost-matrix '0,1;20,0' -O smoothingType=2
"""

import argparse
from typing import Any

import pandas as pd

from pycorelearn.cli import arguments, outputs
from pycorelearn.errors import OptionError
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
    parser.add_argument("--verbatim", action="store_true", help="add no apostrophes: for programs, not spreadsheets")
    arguments.add_options(parser, example="smoothingType=2")
    arguments.add_cost_matrix(parser, "choose the class with the least expected cost")


def run(args: argparse.Namespace) -> None:
    outputs.check([args.output], [args.data, args.saved_model, args.cost_matrix])
    options, model = arguments.options(args), arguments.saved_model(args)
    if model.fitted.regression and args.type != "both":
        raise OptionError(f"--type {args.type} is for classes, and a {model.fitted.title} predicts numbers.")
    data = arguments.read_data(args, like=model.schema)
    predicted = model.predict(data, costMatrix=arguments.cost_matrix(args, model.classes), **options)
    row_names = [] if isinstance(data.index, pd.RangeIndex) else [data.index.to_series(name="row")]
    kept = [data[as_written(name)].rename(name) for name in args.keep]
    columns = [*row_names, *kept, *_columns(predicted, args.type)]
    text = as_csv(pd.concat([each.reset_index(drop=True) for each in columns], axis="columns"), verbatim=args.verbatim)
    outputs.write_text(text, args.output)


def _columns(predicted: Any, wanted: str) -> list[pd.Series | pd.DataFrame]:
    if isinstance(predicted, pd.Series):
        return [predicted.rename("prediction")]
    classes, probabilities = predicted["class"].rename("class"), predicted["probabilities"].add_prefix("probabilities.")
    return {"both": [classes, probabilities], "class": [classes], "probability": [probabilities]}[wanted]
