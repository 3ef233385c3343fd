"""Fit a model on a table, and save it.

examples:
  pycorelearn fit claims.csv --target fraud -o fraud.pcl
  pycorelearn fit claims.csv --formula 'fraud ~ . - id' -O rfNoTrees=500 -O minNodeWeight=20 --seed 1 -o fraud.pcl
  pycorelearn fit claims.csv --target fraud --model rfAuto --groups customer --flagged 0.01 -o fraud.pcl
  pycorelearn fit claims.csv --target fraud --model ctc --held-out march.csv --calibrate --recall 0.8 -o tree.pcl
  pycorelearn fit houses.rds --target price --model regTree -o price.pcl
"""

import argparse

from pycorelearn.api.core_model import CoreModel
from pycorelearn.cli import arguments, outputs, rule_arguments
from pycorelearn.trained.fitting import fit_weighs_costs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_data(parser)
    arguments.add_target(parser)
    arguments.add_row_roles(parser)
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="where to save the model")
    arguments.add_training_rows(parser)
    arguments.add_model(parser)
    arguments.add_options(parser)
    arguments.add_seed(parser)
    arguments.add_cost_matrix(parser, "for the estimators that weigh costs, and for --best cost")
    rule_arguments.add_rule(parser)


def run(args: argparse.Namespace) -> None:
    outputs.check([args.output], [args.data, args.cost_matrix, args.held_out])
    rule_arguments.check(args)
    options, data = arguments.options(args) | arguments.row_roles(args), arguments.read_data(args)
    only_for_rule = rule_arguments.by_cost(args) and not fit_weighs_costs(args.model, options)
    costs = None if only_for_rule else arguments.training_costs(args, data)
    model = rule_arguments.applied(args, CoreModel(args.formula, data, args.model, costs, seed=args.seed, **options))
    model.save(args.output, training_rows=args.training_rows)
    print(model)
