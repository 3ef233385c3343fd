"""Rank the columns of a table by what they say about the target, best first, as CSV.

A column that cannot be split has an empty score. Text that a spreadsheet would take for a formula gets an apostrophe
in front.

examples:
  pycorelearn rank claims.csv --target fraud --top 10
  pycorelearn rank claims.csv --formula 'fraud ~ . - id' --estimator Gini --cuts -o ranking.csv
  pycorelearn rank houses.csv --target price --estimator RReliefFexpRank --plot ranking.png
"""

import argparse

import pandas as pd

from pycorelearn.api.attributes import attrEval, plot_ranking
from pycorelearn.checks import integer
from pycorelearn.cli import arguments, outputs
from pycorelearn.io.tables.spreadsheet import as_csv


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_data(parser)
    arguments.add_target(parser)
    parser.add_argument(
        "--estimator",
        default="ReliefFexpRank",
        metavar="NAME",
        help="one that `pycorelearn plugins` lists (default: ReliefFexpRank; for a number, try RReliefFexpRank)",
    )
    parser.add_argument("--top", type=int, metavar="N", help="only the N best columns")
    parser.add_argument("--cuts", action="store_true", help="add the cut at which each numeric column was scored")
    parser.add_argument("-o", "--output", metavar="FILE", help="where to write the CSV (default: standard output)")
    parser.add_argument("--plot", metavar="FILE", help="also draw the scores, as .png, .svg or .pdf")
    arguments.add_options(parser, example="kNearestExpRank=30")
    arguments.add_cost_matrix(parser)
    arguments.add_seed(parser)


def run(args: argparse.Namespace) -> None:
    options = arguments.options(args, estimator="--estimator", outputNumericSplits="--cuts")
    top = integer(1).optional("--top", args.top)
    outputs.check([args.output, args.plot], [args.data, args.cost_matrix])
    outputs.check_picture(args.plot)
    data = arguments.read_data(args)
    costs = arguments.training_costs(args, data)
    scores, cuts = attrEval(args.formula, data, args.estimator, costs, True, seed=args.seed, **options).values()

    best = scores.sort_values(ascending=False, kind="stable").iloc[:top]
    table = pd.DataFrame({"attribute": best.index, "score": best.to_numpy()})
    text = as_csv(table.assign(cut=cuts.reindex(best.index).to_numpy()) if args.cuts else table)
    if args.plot is not None:
        outputs.write_picture(plot_ranking(scores, **({"top": top} if top else {})), args.plot)
    outputs.write_text(text, args.output)
