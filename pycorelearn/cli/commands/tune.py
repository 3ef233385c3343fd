"""Find the node weight and smoothing at which a forest ranks imbalanced data best.

Prints the AUC at every point of the grid, the best point, and the rule by which the tuned model chooses classes.

  pycorelearn tune claims.csv --target fraud --seed 1 --out fraud.pcl --plot levels.png
"""

import argparse

import pandas as pd

from pycorelearn.cli import arguments, grid_arguments
from pycorelearn.data.files.disk import as_path, replacing
from pycorelearn.data.files.spreadsheet import as_csv
from pycorelearn.errors import OptionError

_PICTURE_ENDINGS = (".png", ".svg", ".pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_data(parser)
    arguments.add_target(parser)
    add = parser.add_argument
    add("-o", "--out", metavar="FILE", help="save the tuned model, for `pycorelearn predict`")
    add("--grid", metavar="FILE", help="write the grid as CSV")
    add("--plot", metavar="FILE", help="write the level plot as PNG, SVG or PDF")
    add("--cv", type=int, metavar="FOLDS", help="score by stratified cross-validation, not out of bag")
    add("--subsample", type=float, metavar="RATIO", help="keep at most this many rows of a class per row of the rarest")
    arguments.add_cost_matrix(parser, "choose classes by cost, not for balanced accuracy")
    arguments.add_seed(parser)
    grid_arguments.add_grid(parser)


def run(args: argparse.Namespace) -> None:
    from pycorelearn.imbalance import tune

    _check_outputs(args)
    options, data = grid_arguments.grid_options(args, tune), arguments.read_data(args)
    costs = arguments.cost_matrix(args, arguments.classes_in(data, args.formula))
    tuning = tune(args.formula, data, seed=args.seed, cv=args.cv, subsample=args.subsample, costMatrix=costs, **options)
    print(f"{_levels(tuning.grid)}\n\n{tuning}")
    if args.out is not None:
        tuning.model.save(args.out)
    if args.grid is not None:
        with replacing(args.grid) as file:
            file.write(as_csv(tuning.grid).encode())
    if args.plot is not None:
        with replacing(args.plot) as file:
            tuning.plot().figure.savefig(file, format=as_path(args.plot).suffix[1:].lower())


def _check_outputs(args: argparse.Namespace) -> None:
    """Before the search, which may be long."""
    outputs = [as_path(path).resolve() for path in (args.out, args.grid, args.plot) if path is not None]
    if len({as_path(args.data).resolve(), *outputs}) <= len(outputs):
        raise OptionError("DATA, --out, --grid and --plot must all be different files.")
    for path in outputs:
        if path.is_dir() or not path.parent.is_dir():
            raise OptionError(f"Cannot write {str(path)!r}: it must be a file in a folder that exists.")
    if args.plot is not None and as_path(args.plot).suffix.lower() not in _PICTURE_ENDINGS:
        raise OptionError(f"--plot must end in one of {', '.join(_PICTURE_ENDINGS)}.")


def _levels(grid: pd.DataFrame) -> str:
    """The AUC with a row for each estimator and W, and a column for each S."""
    estimator, weight, smoothing, _ = grid.columns
    levels = grid.pivot(index=[estimator, weight], columns=smoothing, values="AUC")
    return levels.rename(columns="{:g}".format).to_string(float_format="{:.4f}".format)
