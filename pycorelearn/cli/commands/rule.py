"""Give a saved classifier another decision rule or a calibration, and print what the rule does.

A forest needs no rows for this. Any other classifier needs labelled rows that it was not fitted on.

examples:
  pycorelearn rule fraud.pcl --flagged 0.01 -o alerts.pcl
  pycorelearn rule tree.pcl --held-out march.csv --calibrate --recall 0.8 -o screening.pcl
"""

import argparse

from pycorelearn.cli import arguments, outputs, rule_arguments
from pycorelearn.errors import OptionError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_saved_model(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="where to save the new model (default: only print it)")
    rule_arguments.add_rule(parser)
    arguments.add_cost_matrix(parser, "for --best cost")
    arguments.add_training_rows(parser)
    arguments.add_reading_flags(parser)


def run(args: argparse.Namespace) -> None:
    if not (rule_arguments.target(args) or args.calibrate):
        raise OptionError("Give one of --precision, --recall, --flagged, --best and --calibrate.")
    if args.cost_matrix is not None and not rule_arguments.by_cost(args):
        raise OptionError("--cost-matrix needs --best cost.")
    rule_arguments.check(args)
    outputs.check([args.output], [args.saved_model, args.held_out, args.cost_matrix])
    model = rule_arguments.applied(args, arguments.saved_model(args))
    if args.output is not None:
        model.save(args.output, training_rows=args.training_rows)
    print(model)
