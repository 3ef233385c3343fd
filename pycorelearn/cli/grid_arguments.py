"""The flags that describe a grid of W by S, for `tune` and `study`."""

import argparse
from typing import Any

from pycorelearn.cli import arguments
from pycorelearn.errors import OptionError

_FLAGS = {"minNodeWeight": "--node-weights", "smoothingValue": "--smoothing", "selectionEstimator": "--estimators"}


def add_grid(parser: argparse.ArgumentParser, *, weights_flag: bool = True) -> None:
    """A command that has its own `--weights` stores any node weights from it as `node_weights`."""
    add = parser.add_argument_group("the grid (lists are separated by commas)").add_argument
    flags = ["--node-weights", *["--weights"] * weights_flag]
    add(*flags, type=numbers, metavar="W,...", help="minimum node weights (default: 12 from 1 to 5000)")
    add("--smoothing", type=numbers, metavar="S,...", help="smoothing values (default: 8 from 0 to 100)")
    add("--estimators", type=names, metavar="NAME,...", help="such as UniformInf,InfGain (default: UniformInf)")
    arguments.add_options(parser)


def grid_options(args: argparse.Namespace, function: Any) -> dict[str, Any]:
    """The keywords for `function` that the grid's flags and --option stand for."""
    options = arguments.options(args)
    if own := [name for name in options if name in function.__kwdefaults__ and name not in _FLAGS]:
        raise OptionError(f"{own[0]} is not an option of the forest; --help lists this command's own flags.")
    for name, flag in _FLAGS.items():
        if (values := getattr(args, flag.removeprefix("--").replace("-", "_"))) is not None:
            if name in options:
                raise OptionError(f"{flag} and --option both set {name}; give only one of them.")
            options[name] = values
    return options


def names(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")]


def numbers(text: str) -> list[float]:
    return [float(part) for part in names(text)]
