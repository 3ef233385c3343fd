"""Run the same call, or a whole R script, here and in the real CORElearn, and compare the results.

It needs R and CORElearn; also the extra [r] for a table, and R's package reticulate for a script. The exit status is
0 if the results are the same, and 1 if they differ.

  pycorelearn parity analysis.R
  pycorelearn parity claims.csv --target fraud -O selectionEstimator=UniformInf
  pycorelearn parity claims.csv --target fraud --estimator ReliefFexpRank --json
"""

import argparse

from pycorelearn.cli import arguments
from pycorelearn.data.encode import CORELEARN_RULES, encode_training
from pycorelearn.errors import OptionError
from pycorelearn.parity import Report, compare, compare_script

MISMATCH = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a table in any format that fit reads, or an R script (*.R)")
    arguments.add_reading_flags(parser)
    arguments.add_target(parser, required=False)
    parser.add_argument("--model", metavar="NAME", help="one of CORElearn's models (default: rf)")
    parser.add_argument("--estimator", metavar="NAME", help="compare attrEval with this estimator, instead of a model")
    parser.add_argument("--newdata", metavar="FILE", help="the rows to predict (default: DATA)")
    arguments.add_seed(parser, default=1)
    arguments.add_options(parser)
    arguments.add_cost_matrix(parser, "for fitting and predicting")
    parser.add_argument("--arg", action="append", metavar="WORD", help="an argument for the R script; repeatable")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")


def run(args: argparse.Namespace) -> int:
    report = _on_script(args) if args.data.lower().endswith(".r") else _on_table(args)
    print(report.to_json() if args.json else report)
    return 0 if report.same else MISMATCH


def _on_script(args: argparse.Namespace) -> Report:
    add_arguments(parser := argparse.ArgumentParser())
    defaults = vars(parser.parse_args(["script.R"]))
    if any(getattr(args, name) != defaults[name] for name in defaults.keys() - {"data", "seed", "arg", "json"}):
        raise OptionError("A script names its own data, models and options. It takes only --seed, --arg and --json.")
    return compare_script(args.data, seed=args.seed, arguments=args.arg or ())


def _on_table(args: argparse.Namespace) -> Report:
    if args.formula is None or args.arg:
        raise OptionError("A table needs --target or --formula, and takes no --arg. A script's name must end in .R.")
    data, newdata = arguments.read_data(args), None
    if args.newdata is not None:
        schema, _ = encode_training(args.formula, data, CORELEARN_RULES, regression=args.model == "regTree")
        newdata = arguments.read_data(args, args.newdata, like=schema)
    costs = arguments.training_costs(args, data)
    options = {"seed": args.seed, "newdata": newdata, "estimator": args.estimator} | arguments.options(args)
    return compare(args.formula, data, args.model, costs, **options)
