"""Find the node weight and smoothing at which a forest ranks imbalanced data best.

Prints the AUC at every point of the grid, the best point, and the rule by which the tuned model chooses classes.

  pycorelearn tune claims.csv --target fraud --seed 1 -o fraud.pcl --plot levels.png
"""

import argparse

import pandas as pd

from pycorelearn.cli import arguments, grid_arguments, outputs
from pycorelearn.errors import OptionError
from pycorelearn.imbalance import tune
from pycorelearn.io.tables.spreadsheet import as_csv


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
    add("--positive", metavar="CLASS", help="the class with which the summary leads")
    arguments.add_cost_matrix(parser, "choose classes by cost, not for balanced accuracy")
    arguments.add_seed(parser)
    grid_arguments.add_grid(parser)


def run(args: argparse.Namespace) -> None:
    if args.training_rows and args.output is None:
        raise OptionError("--training-rows needs -o, the file to keep them in.")
    outputs.check([args.output, args.grid, args.plot], [args.data, args.cost_matrix])
    outputs.check_picture(args.plot)
    options, data = grid_arguments.grid_options(args, tune), arguments.read_data(args)
    costs = arguments.training_costs(args, data)
    options |= {"seed": args.seed, "cv": args.cv, "subsample": args.subsample, "positive": args.positive}
    tuning = tune(args.formula, data, costMatrix=costs, **options)
    print(f"{_levels(tuning.grid)}\n\n{tuning}")
    if args.output is not None:
        tuning.model.save(args.output, training_rows=args.training_rows)
    if args.grid is not None:
        outputs.write_text(as_csv(tuning.grid), args.grid)
    if args.plot is not None:
        outputs.write_picture(tuning.plot(), args.plot)


def _levels(grid: pd.DataFrame) -> str:
    """The AUC with a row for each estimator and W, and a column for each S."""
    estimator, weight, smoothing, _ = grid.columns
    levels = grid.pivot(index=[estimator, weight], columns=smoothing, values="AUC")
    return levels.rename(columns="{:g}".format).to_string(float_format="{:.4f}".format)
