"""Measure how a forest's AUC depends on W, S and the sizes of the classes.

Draws training samples of each size from each data set, scores the whole grid on test rows, and prints the tables.
Each run is written to the output folder as it ends. After an interruption, the same command resumes.

  pycorelearn study claims.csv --target fraud -o claims-study --sizes d22,d24 --plots
  pycorelearn study large.csv --target y -o large-study --source subsample --columns auto
"""

import argparse
import functools
import sys

from pycorelearn.cli import arguments, grid_arguments
from pycorelearn.imbalance import study
from pycorelearn.imbalance.data_sets import table_files
from pycorelearn.io.disk import as_path
from pycorelearn.plots.canvas import require_matplotlib


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help="a table, or a folder of tables that share their target's name")
    arguments.add_target(parser)
    add("-o", "--output", dest="out", required=True, metavar="FOLDER", help="a new or empty one, or a study to resume")
    add("--plots", action="store_true", help="also write the level plots there")
    add("--sizes", type=grid_arguments.names, metavar="dXY,...", help="10^X against 10^Y rows (default: d22 to d35)")
    add("--repeats", type=int, metavar="N", help="fresh samples of each size (default: 1)")
    add("--test-rows", type=int, metavar="N", help="of each class (default: 5000)")
    add("--minority", metavar="CLASS", help="the class to set against the rest (default: 'minority', or the rarest)")
    add("--source", choices=["generate", "subsample"], help="draw from a PRBF model (default), or take real rows")
    add("--components", type=int, metavar="N", help="of the PRBF model (default: doubled until it is adequate)")
    add("--columns", type=count_or_auto, metavar="N", help="use random subsets of N columns; 'auto' aims at AUC 0.8")
    add("--subsets", type=int, metavar="N", help="how many subsets of columns (default: 10)")
    arguments.add_seed(parser, default=1)
    grid_arguments.add_grid(parser)
    arguments.add_reading_flags(parser)


def count_or_auto(text: str) -> int | str:
    return text if text == "auto" else int(text)


def run(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    if args.plots:
        require_matplotlib()
    names = ("out", "seed", "sizes", "repeats", "test_rows", "minority", "source", "components", "columns", "subsets")
    given = {name: getattr(args, name) for name in names if getattr(args, name) is not None}
    options = grid_arguments.grid_options(args, study)
    tables = {name: arguments.read_data(args, str(file)) for name, file in table_files(args.data).items()}
    found = study(args.formula, tables, on_progress=functools.partial(tqdm.write, file=sys.stderr), **given, **options)
    print(found.report())
    if args.plots:
        found.save_plots(as_path(args.out) / "plots")
