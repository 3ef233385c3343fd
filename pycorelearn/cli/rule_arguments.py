"""The flags that give a model a calibration and a decision rule, for `fit`, `tune` and `rule`."""

import argparse
from typing import Any

from pycorelearn.api.core_model import CoreModel
from pycorelearn.cli import arguments
from pycorelearn.errors import OptionError
from pycorelearn.trained.operating_point import SHARE, measure_named

_SHARES = ("precision", "recall", "flagged")


def add_rule(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the decision rule (chosen out of bag, or on --held-out)")
    target = group.add_mutually_exclusive_group().add_argument
    target("--precision", type=float, metavar="SHARE", help="find the most, with at least this share of alerts right")
    target(
        "--recall", type=float, metavar="SHARE", help="find at least this share of the class, with the fewest alerts"
    )
    target("--flagged", type=float, metavar="SHARE", help="flag at most this share of the rows, such as 0.01")
    target("--best", metavar="MEASURE", help="F1, MCC, balanced (accuracy), or cost, by --cost-matrix")
    group.add_argument("--positive", metavar="CLASS", help="the class to find (default: 1 or true, else the rarest)")
    group.add_argument("--calibrate", action="store_true", help="calibrate the probabilities on the same rows first")
    group.add_argument("--held-out", metavar="FILE", help="labelled rows that the model is not fitted on")


def by_cost(args: argparse.Namespace) -> bool:
    return args.best is not None and args.best.casefold() == "cost"


def target(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword of `with_rule` that the flags stand for, if any; costs are left as their text."""
    if by_cost(args):
        if args.cost_matrix is None:
            raise OptionError("--best cost needs --cost-matrix.")
        return {"costMatrix": args.cost_matrix}
    if args.best is not None:
        return {"best": measure_named(args.best)}
    return {name: SHARE(f"--{name}", share) for name in _SHARES if (share := getattr(args, name)) is not None}


def check(args: argparse.Namespace, *, positive_has_use: bool = False) -> None:
    """Refuse what is wrong with the flags before any long work."""
    has_target = bool(target(args))
    if args.held_out is not None and not (has_target or args.calibrate):
        raise OptionError("--held-out needs --precision, --recall, --flagged, --best or --calibrate.")
    if args.positive is not None and not (has_target or positive_has_use):
        raise OptionError("--positive needs --precision, --recall, --flagged or --best.")


def applied(args: argparse.Namespace, model: CoreModel) -> CoreModel:
    """The model with the calibration and the rule that the flags ask for."""
    rows = None if args.held_out is None else arguments.read_data(args, args.held_out, like=model.schema)
    model = model.with_calibration(rows) if args.calibrate else model
    wanted = {"costMatrix": arguments.cost_matrix(args, model.classes)} if by_cost(args) else target(args)
    return model.with_rule(rows, positive=args.positive, **wanted) if wanted else model
