"""Grow a consolidated tree and evaluate it, with the flags and the output of Weka's J48Consolidated.

As in Weka, without -RM-C the number of samples is fixed, by default at 5.

examples:
  pycorelearn j48consolidated -t credit-g.arff -RM-C -RM-N 99
  pycorelearn j48consolidated -t credit-g.arff -RM-N 20 -RM-R -RM-B 100 -RM-D -1 -no-cv
"""

import argparse

from pycorelearn.cli.weka import command, flags


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_arguments(parser, consolidated=True)


def run(args: argparse.Namespace) -> None:
    command.run(args, "ctc")
