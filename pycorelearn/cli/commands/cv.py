"""Cross-validate a model, and print the mean and the standard deviation of each measure.

The folds are those of CORElearn's cvCoreModel for the same seed. A measure is averaged over the folds that define it,
or taken from all predictions together if none does.

  pycorelearn cv claims.csv --target fraud --model rf --folds 5 --seed 1 -O rfNoTrees=200
"""

import argparse
import json
from typing import Any

import pandas as pd

from pycorelearn.api.cross_validation import cvCoreModel
from pycorelearn.cli import arguments

_FIGURE = "{:.4f}".format


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_data(parser)
    arguments.add_target(parser)
    arguments.add_row_roles(parser)
    arguments.add_model(parser)
    parser.add_argument("--folds", type=int, default=10, metavar="K", help="the number of folds (default: 10)")
    parser.add_argument("--no-stratify", action="store_true", help="deal the folds without regard to the classes")
    parser.add_argument(
        "--positive",
        metavar="CLASS",
        help="the class that recall and precision are for (default: 1 or true, else the rarest; "
        "in an ARFF or R file, the first level)",
    )
    arguments.add_seed(parser)
    arguments.add_options(parser)
    arguments.add_cost_matrix(parser, "for fitting, for choosing classes and for averageCost")
    parser.add_argument("--json", action="store_true", help="print JSON, with every fold's figures")


def run(args: argparse.Namespace) -> None:
    options = arguments.options(
        args, folds="--folds", stratified="--no-stratify", positive="--positive", returnModel=""
    )
    options |= {"folds": args.folds, "stratified": not args.no_stratify, "positive": args.positive, "seed": args.seed}
    options |= arguments.row_roles(args)
    data = arguments.read_data(args)
    result = cvCoreModel(
        args.formula, data, args.model, arguments.training_costs(args, data), returnModel=False, **options
    )
    print(json.dumps(_as_json(result), indent=2) if args.json else _as_text(result))


def _as_text(result: Any) -> str:
    table, used = pd.DataFrame({"mean": result.avgs, "sd": result.stds}), result.folds_used
    if used.nunique() > 1:
        table["folds"] = used.astype(object).mask((used == 0) & result.avgs.notna(), "pooled")
    text = table.to_string(float_format=_FIGURE)
    if "positive" not in result:
        return text
    confusion: pd.DataFrame = sum(result.evalList["predictionMatrix"])
    together = f"{result.byClass.to_string(float_format=_FIGURE)}\n\n{confusion.to_string()}"
    return f"{text}\n\nThe positive class is {result.positive!r}.\n\nAll folds together:\n{together}"


def _as_json(result: Any) -> dict[str, Any]:
    folds = {name: result.evalList[name].tolist() for name in result.avgs.index}
    report = {name: result[name].to_dict() for name in ("avgs", "stds", "folds_used")} | {"evalList": folds}
    if "positive" in result:
        confusion: pd.DataFrame = sum(result.evalList["predictionMatrix"])
        report |= {"classes": confusion.index.tolist(), "predictionMatrix": confusion.to_numpy().tolist()}
        report |= {"positive": result.positive, "byClass": result.byClass.to_dict("list")}
    return _without_nan(report)


def _without_nan(value: Any) -> Any:
    """JSON has no NaN, so an undefined measure is null."""
    if isinstance(value, dict):
        return {name: _without_nan(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_without_nan(each) for each in value]
    return None if pd.isna(value) else value
