"""Grow a C4.5 tree and evaluate it, with the flags and the output of Weka's J48.

examples:
  pycorelearn j48 -t credit-g.arff -C 0.1 -M 5
  pycorelearn j48 -t train.arff -T test.arff -B -v
"""

import argparse

from pycorelearn.cli import weka_command


def add_arguments(parser: argparse.ArgumentParser) -> None:
    weka_command.add_arguments(parser, consolidated=False)


def run(args: argparse.Namespace) -> None:
    weka_command.run(args, "c45")
