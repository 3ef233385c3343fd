"""Describe a saved model, and print it if it is a single tree.

examples:
  pycorelearn show fraud.pcl
  pycorelearn show tree.pcl --dot | dot -Tsvg > tree.svg
  pycorelearn show fraud.pcl --tree 0
"""

import argparse
import contextlib

from pycorelearn.api.model_functions import display
from pycorelearn.cli import arguments
from pycorelearn.data.table import Attribute
from pycorelearn.errors import NotSupportedError, OptionError, listing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_saved_model(parser)
    parser.add_argument("--dot", action="store_true", help="print only the tree, in Graphviz's language")
    parser.add_argument("--tree", type=int, metavar="N", help="show this tree of a forest, counting from 0")


def run(args: argparse.Namespace) -> None:
    model = arguments.saved_model(args)
    model = model if args.tree is None else model.tree(args.tree)
    if args.dot and model.fitted.is_forest:
        raise OptionError("--dot prints one tree. Choose one of the forest's, as with --tree 0.")
    if args.dot:
        print(display(model, "dot").rstrip("\n"))
        return
    print(model, "\nPredictors", sep="\n")
    for attribute in sorted(model.schema.attributes, key=lambda each: each.position):
        print(f"  {attribute.name}: {_contents(attribute)}")
    with contextlib.suppress(NotSupportedError):
        print("\n" + display(model).strip("\n"))


def _contents(attribute: Attribute) -> str:
    has_labels = any(not isinstance(level, bool) for level in attribute.levels)
    return attribute.kind.value + (f" ({listing(attribute.levels)})" if has_labels else "")
