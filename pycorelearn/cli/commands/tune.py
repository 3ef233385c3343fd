"""Find the node weight and smoothing at which a forest ranks imbalanced data best.

Prints the score at every point of the grid, the best point, and the rule by which the tuned model chooses classes.

  pycorelearn tune claims.csv --target fraud --seed 1 -o fraud.pcl --plot levels.png
  pycorelearn tune claims.csv --target fraud --groups customer --scoring logloss --precision 0.5 -o fraud.pcl
"""

import argparse
import re
from typing import Any

import pandas as pd

from pycorelearn.cli import arguments, grid_arguments, outputs, rule_arguments
from pycorelearn.errors import OptionError
from pycorelearn.imbalance import tune
from pycorelearn.io.tables.spreadsheet import as_csv


class _Weights(argparse.Action):
    """A column of row weights, or the grid's node weights."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None) -> None:
        try:
            namespace.node_weights = grid_arguments.numbers(values)
        except ValueError:
            if re.match(r"[\d.]+,", values):
                parser.error(f"argument --weights: invalid numbers value: {values!r}")
            namespace.weights = values


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_data(parser)
    arguments.add_target(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", help="save the tuned model, for `pycorelearn predict`")
    arguments.add_training_rows(parser)
    add("--grid", metavar="FILE", help="write the grid as CSV")
    add("--plot", metavar="FILE", help="write the level plot as PNG, SVG or PDF")
    add("--cv", type=int, metavar="FOLDS", help="score by stratified cross-validation, not out of bag")
    add("--subsample", type=float, metavar="RATIO", help="keep at most this many rows of a class per row of the rarest")
    add("--scoring", default="AUC", metavar="MEASURE", help="AUC (the default), logloss or averagePrecision")
    add("--groups", metavar="COLUMN", help="rows that share its value are held out together")
    add("--weights", action=_Weights, metavar="COLUMN", help="how much each row counts; numbers mean --node-weights")
    arguments.add_cost_matrix(parser, "choose classes by cost, not for balanced accuracy")
    arguments.add_seed(parser)
    grid_arguments.add_grid(parser, weights_flag=False)
    rule_arguments.add_rule(parser)


def run(args: argparse.Namespace) -> None:
    if args.training_rows and args.output is None:
        raise OptionError("--training-rows needs -o, the file to keep them in.")
    outputs.check([args.output, args.grid, args.plot], [args.data, args.cost_matrix, args.held_out])
    rule_arguments.check(args, positive_has_use=True)
    outputs.check_picture(args.plot)
    options, data = grid_arguments.grid_options(args, tune), arguments.read_data(args)
    costs = arguments.training_costs(args, data)
    options |= {"seed": args.seed, "cv": args.cv, "subsample": args.subsample, "positive": args.positive}
    tuning = tune(args.formula, data, scoring=args.scoring, costMatrix=costs, **arguments.row_roles(args), **options)
    print(f"{_levels(tuning.grid, tuning.scoring)}\n\n{tuning}")
    if (model := rule_arguments.applied(args, tuning.model)) is not tuning.model:
        print(f"\nWith the rule that was asked for, in place of that one:\n{model}")
    if args.output is not None:
        model.save(args.output, training_rows=args.training_rows)
    if args.grid is not None:
        outputs.write_text(as_csv(tuning.grid), args.grid)
    if args.plot is not None:
        outputs.write_picture(tuning.plot(), args.plot)


def _levels(grid: pd.DataFrame, measure: str) -> str:
    """The measure with a row for each estimator and W, and a column for each S."""
    estimator, weight, smoothing = grid.columns[:3]
    levels = grid.pivot(index=[estimator, weight], columns=smoothing, values=measure)
    return levels.rename(columns="{:g}".format).to_string(float_format="{:.4f}".format)
