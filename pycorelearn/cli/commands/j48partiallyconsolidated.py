"""Grow PCTBagging and evaluate it, with the flags and the output of Weka's J48PartiallyConsolidated.

As in Weka, leaving a flag out has a meaning of its own: 5 balanced samples, and a pruned top of 20 tests by size.

examples:
  pycorelearn j48partiallyconsolidated -t credit-g.arff -PCTB-C 3 -RM-N 50 -PCTB-V 1
  pycorelearn j48partiallyconsolidated -t credit-g.arff -PCTB-C 3 -PCTB-WP -RM-N 50 -RM-R -RM-B 100 -RM-D -1
"""

import argparse

from pycorelearn.cli.weka import command, flags

_TOP_FLAGS = {
    "-PCTB-C": (1, "the most tests of the top, or its most levels (default: 20)"),
    "-PCTB-BP": (0, "read -PCTB-C as a percentage of the whole consolidated tree"),
    "-PCTB-PC": (
        1,
        "the node to split next: 0 original, 1 by levels, 2 in preorder, 3 the largest (default), 4 by gain ratio on "
        "all rows, 5 on the samples, 6 and 7 the same times the size",
    ),
    "-PCTB-HC": (0, "hill climbing instead of best-first"),
    "-PCTB-CU": (0, "do not prune the top"),
    "-PCTB-CC": (0, "collapse the top"),
    "-PCTB-WP": (0, "let the base trees prune the top's tests"),
    "-PCTB-V": (1, "the base trees to print: 1 none, 2 the first ten (default), 3 all"),
    "-PCTB-P": (0, "sum up the sizes of the base trees"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_arguments(parser, consolidated=True)
    group = parser.add_argument_group("the consolidated top")
    for flag, (n_values, summary) in _TOP_FLAGS.items():
        group.add_argument(flag, action=flags.PassedOn, nargs=n_values, metavar="N", help=summary)


def run(args: argparse.Namespace) -> None:
    command.run(args, "pctb")
