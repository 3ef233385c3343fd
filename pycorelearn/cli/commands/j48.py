"""Grow a C4.5 tree and evaluate it, with the flags and the output of Weka's J48.

examples:
  pycorelearn j48 -t credit-g.arff -C 0.1 -M 5
  pycorelearn j48 -t train.arff -T test.arff -B -v
  pycorelearn j48 -t credit-g.arff -split-percentage 66 -m costs.txt -d tree.pcl
  pycorelearn j48 -l tree.pcl -T new.arff -p 0
"""

import argparse

from pycorelearn.cli.weka import command, flags


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_arguments(parser, consolidated=False)


def run(args: argparse.Namespace) -> None:
    command.run(args, "c45")
