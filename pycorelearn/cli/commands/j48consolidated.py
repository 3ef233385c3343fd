"""Grow a consolidated tree and evaluate it, with the flags and the output of Weka's J48Consolidated.

As in Weka, without -RM-C the number of samples is fixed, by default at 5.

examples:
  pycorelearn j48consolidated -t credit-g.arff -RM-C -RM-N 99
  pycorelearn j48consolidated -t credit-g.arff -RM-N 20 -RM-R -RM-B 100 -RM-D -1 -no-cv
"""

import argparse
import functools

from pycorelearn.cli import weka_command


def add_arguments(parser: argparse.ArgumentParser) -> None:
    weka_command.add_arguments(parser)
    add = functools.partial(parser.add_argument_group("the samples").add_argument, action=weka_command.PassedOn)
    add("-RM-C", nargs=0, help="read -RM-N as a coverage")
    add("-RM-N", nargs=1, metavar="N", help="the number of samples, or the coverage in percent")
    add("-RM-R", nargs=0, help="draw with replacement")
    add("-RM-B", nargs=1, metavar="N", help="their size in percent; -1 the minority's, -2 the largest (default)")
    add("-RM-D", nargs=1, metavar="N", help="the minority's percentage (default: 50); -1 free, -2 stratified")


def run(args: argparse.Namespace) -> None:
    weka_command.run(args, "ctc")
