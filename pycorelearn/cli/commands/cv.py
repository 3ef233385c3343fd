"""Cross-validate a model, and print the mean and the standard deviation of each measure.

The folds are those of CORElearn's cvCoreModel for the same seed.

  pycorelearn cv claims.csv --target fraud --model rf --folds 5 --seed 1 -O rfNoTrees=200
"""

import argparse
import json
from typing import Any

import pandas as pd

from pycorelearn.api.core_model import model_named
from pycorelearn.api.cross_validation import cvCoreModel
from pycorelearn.cli import arguments
from pycorelearn.errors import OptionError

_OWN_ARGUMENTS = ("folds", "stratified", "returnModel")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_data(parser)
    arguments.add_target(parser)
    arguments.add_model(parser)
    parser.add_argument("--folds", type=int, default=10, metavar="K", help="the number of folds (default: 10)")
    parser.add_argument("--no-stratify", action="store_true", help="deal the folds without regard to the classes")
    arguments.add_seed(parser)
    arguments.add_options(parser)
    arguments.add_cost_matrix(parser, "for fitting, for choosing classes and for averageCost")
    parser.add_argument("--json", action="store_true", help="print JSON, with every fold's figures")


def run(args: argparse.Namespace) -> None:
    options, data = arguments.options(args), arguments.read_data(args)
    if taken := [name for name in _OWN_ARGUMENTS if name in options]:
        raise OptionError(f"{taken[0]} is not an option of the model; see `pycorelearn cv --help`.")
    has_classes = not model_named(args.model)[1].regression
    costs = arguments.cost_matrix(args, arguments.classes_in(data, args.formula) if has_classes else [])
    result = cvCoreModel(
        args.formula, data, args.model, costs, args.folds, not args.no_stratify, False, seed=args.seed, **options
    )
    print(json.dumps(_as_json(result), indent=2) if args.json else _as_text(result))


def _as_text(result: Any) -> str:
    text = pd.DataFrame({"mean": result.avgs, "sd": result.stds}).to_string(float_format="{:.4f}".format)
    if "predictionMatrix" not in result.evalList:
        return text
    confusion: pd.DataFrame = sum(result.evalList["predictionMatrix"])
    rates = f"\nThe positive class is {confusion.index.tolist()[0]!r}.\n" if len(confusion) == 2 else ""
    return f"{text}\n{rates}\nAll folds together:\n{confusion.to_string()}"


def _as_json(result: Any) -> dict[str, Any]:
    folds = {name: result.evalList[name].tolist() for name in result.avgs.index}
    report = {"avgs": result.avgs.to_dict(), "stds": result.stds.to_dict(), "evalList": folds}
    if "predictionMatrix" in result.evalList:
        confusion: pd.DataFrame = sum(result.evalList["predictionMatrix"])
        report |= {"classes": confusion.index.tolist(), "predictionMatrix": confusion.to_numpy().tolist()}
    return report
