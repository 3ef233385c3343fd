"""Run the same call here and in the real CORElearn, and compare the results.

It needs R, CORElearn and the extra [r]. The exit status is 0 if the results are the same, and 1 if they differ.

  pycorelearn parity claims.csv --target fraud -O selectionEstimator=UniformInf
  pycorelearn parity claims.csv --target fraud --estimator ReliefFexpRank --json
"""

import argparse

from pycorelearn.cli import arguments
from pycorelearn.data.encode import CORELEARN_RULES, encode_training
from pycorelearn.parity import compare

MISMATCH = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_data(parser)
    arguments.add_target(parser)
    parser.add_argument("--model", metavar="NAME", help="one of CORElearn's models (default: rf)")
    parser.add_argument("--estimator", metavar="NAME", help="compare attrEval with this estimator, instead of a model")
    parser.add_argument("--newdata", metavar="FILE", help="the rows to predict (default: DATA)")
    arguments.add_seed(parser, default=1)
    arguments.add_options(parser)
    arguments.add_cost_matrix(parser, "for fitting and predicting")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")


def run(args: argparse.Namespace) -> int:
    data, newdata = arguments.read_data(args), None
    if args.newdata is not None:
        schema, _ = encode_training(args.formula, data, CORELEARN_RULES, regression=args.model == "regTree")
        newdata = arguments.read_data(args, args.newdata, like=schema)
    costs = arguments.training_costs(args, data)
    options = {"seed": args.seed, "newdata": newdata, "estimator": args.estimator} | arguments.options(args)
    report = compare(args.formula, data, args.model, costs, **options)
    print(report.to_json() if args.json else report)
    return 0 if report.same else MISMATCH
