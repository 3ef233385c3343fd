"""Weka's flags, and which of them go together."""

import argparse
import functools
import re
from typing import Any

from pycorelearn.cli import arguments
from pycorelearn.errors import NotSupportedError, OptionError, warn
from pycorelearn.models.c45.flags import GENERAL_SWITCHES, GENERAL_VALUES, TREE_SWITCHES, TREE_VALUES
from pycorelearn.models.c45.settings import C45Settings
from pycorelearn.options.table import options_of

_SAMPLING_FLAGS = {
    "-RM-C": (0, "read -RM-N as a coverage"),
    "-RM-N": (1, "the number of samples, or the coverage in percent"),
    "-RM-R": (0, "draw with replacement"),
    "-RM-B": (1, "the samples' size in percent; -1 the minority's, -2 the largest (default)"),
    "-RM-D": (1, "the minority's percentage (default: 50); -1 free, -2 stratified"),
}
_UNSUPPORTED = {
    **dict.fromkeys(["-info", "-synopsis"], "For help, use -h."),
    **dict.fromkeys(["-force-batch-training", "-continue-iterating", "-clean-up"], "A tree is grown in one go."),
    **dict.fromkeys(["-no-predictions", "-output-models-for-training-splits", "-toggle"], "Leave it out."),
    "-r": "For each row's probabilities, use -p 0 -distribution.",
    "-xml": "Give the flags on the command line.",
    "-z": "Save the tree with -d, for `pycorelearn predict`.",
}
# A flag, and those that cannot go with it.
_CLASHES = {
    "-l": ("-t", "-x", "-split-percentage", "-k"),
    "-split-percentage": ("-x", "-T"),
    "-threshold-file": ("-p", "-classifications"),
    "-classifications": ("-p", "-distribution"),
}
_NEEDS = {"-preserve-order": "-split-percentage", "-distribution": "-p"}


class PassedOn(argparse.Action):
    """Collects a classifier's flags in `args.words`, for the option `weka`."""

    def __call__(self, parser: Any, args: argparse.Namespace, values: Any, option_string: str | None = None) -> None:
        args.words = [*args.words, option_string, *values]


class _General(argparse.Action):
    """Stores a value, or True for a switch, and notes the flag in `args.given`."""

    def __call__(self, parser: Any, args: argparse.Namespace, values: Any, option_string: str | None = None) -> None:
        args.given = [*args.given, option_string]
        setattr(args, self.dest, True if self.nargs == 0 else values)


def add_arguments(parser: argparse.ArgumentParser, consolidated: bool) -> None:
    # As in Weka, flags match whole and any other word can be a value. argparse has no public switch against reading
    # -do-this as -d o-this, or the label -ve as a flag.
    vars(parser).update(_get_option_tuples=lambda word: [], _negative_number_matcher=re.compile("-"))
    parser.add_argument("-help", action="help", help=argparse.SUPPRESS)
    parser.set_defaults(words=[], given=[], csv_like="Weka")
    _add_testing_flags(parser)
    _add_output_flags(parser)
    _add_classifier_flags(parser, consolidated)
    for flag in _UNSUPPORTED:
        parser.add_argument(flag, action=_General, nargs="?", help=argparse.SUPPRESS)
    arguments.add_reading_flags(parser)


def _add_testing_flags(parser: argparse.ArgumentParser) -> None:
    add = functools.partial(parser.add_argument_group("training and testing").add_argument, action=_General)
    add("-t", dest="data", metavar="FILE", help="the training data: ARFF, or any other table")
    add("-l", dest="saved_model", metavar="FILE", help="in place of -t, a model that -d saved")
    add("-T", dest="test", metavar="FILE", help="test on this file, which need not have classes")
    add("-c", dest="column", metavar="N", help="the class's column from 1, first or last (default)")
    add("-x", dest="folds", type=int, default=10, metavar="N", help="the folds of the cross-validation (default: 10)")
    add("-no-cv", nargs=0, help="do not cross-validate")
    add("-split-percentage", type=float, metavar="N", help="train on this percentage of the rows, test on the rest")
    add("-preserve-order", nargs=0, help="do not shuffle the rows before that split")
    add("-s", dest="fold_seed", type=int, default=1, metavar="N", help="the seed of the folds or split (default: 1)")


def _add_output_flags(parser: argparse.ArgumentParser) -> None:
    add = functools.partial(parser.add_argument_group("the output").add_argument, action=_General)
    add("-v", dest="skip_training", nargs=0, help="print no figures for the training data")
    add("-o", dest="skip_tree", nargs=0, help="print the figures only")
    add("-do-not-output-per-class-statistics", dest="skip_classes", nargs=0, help="print no table by class")
    add("-k", dest="information", nargs=0, help="add the figures of information theory")
    add("-m", dest="costs", metavar="FILE", help="add up the costs in Weka's cost file; they change no prediction")
    add(
        "-p",
        dest="shown",
        metavar="RANGE",
        help="print only the predictions, with columns such as 1,3-last; 0 for none",
    )
    add("-distribution", nargs=0, help="with -p, print the probability of every class")
    add(
        "-classifications",
        metavar="FORMAT",
        help="print only the predictions: PlainText or CSV, in one pair of quotes with any of -p RANGE, -distribution, "
        "-decimals N, -file FILE, -suppress and -use-tab",
    )
    add("-threshold-file", metavar="FILE", help="write the points of the ROC and other curves, as .arff or .csv")
    add("-threshold-label", metavar="CLASS", help="the class of those curves (default: the first)")
    add("-g", dest="graph", nargs=0, help="print only the tree, in Graphviz's language")
    add("-d", dest="output", metavar="FILE", help="save the model, for -l or `pycorelearn predict`")


def _add_classifier_flags(parser: argparse.ArgumentParser, consolidated: bool) -> None:
    add = functools.partial(parser.add_argument_group("the classifier").add_argument, action=PassedOn)
    summaries = {option.field: option.summary for option in options_of(C45Settings).values()}
    summaries["weka_seed"] = "The seed of the samples and of reduced-error pruning (default: 1)."
    for flag, field in TREE_VALUES.items():
        add(flag, nargs=1, metavar="N", help=summaries[field])
    for flag, (field, _) in TREE_SWITCHES.items():
        add(flag, nargs=0, help=summaries[field])
    for flag in (*GENERAL_SWITCHES, *GENERAL_VALUES):
        add(flag, nargs=int(flag in GENERAL_VALUES), help=argparse.SUPPRESS)
    # J48 knows these too, in order to say where they belong.
    for flag, (n_values, summary) in _SAMPLING_FLAGS.items():
        add(flag, nargs=n_values, metavar="N", help=summary if consolidated else argparse.SUPPRESS)


def check(args: argparse.Namespace) -> None:
    """Everything that can be refused before a file is read."""
    _check_pairs(args.given)
    _check_source(args.given, args.words)
    _check_values(args)
    _check_outputs(args, args.given)


def _check_pairs(given: list[str]) -> None:
    for flag in given:
        if flag in _UNSUPPORTED:
            raise NotSupportedError(f"Weka's flag {flag} is not supported. {_UNSUPPORTED[flag]}")
        if clashing := [other for other in _CLASHES.get(flag, ()) if other in given]:
            raise OptionError(f"{flag} cannot be combined with {clashing[0]}.")
        if flag in _NEEDS and _NEEDS[flag] not in given:
            raise OptionError(f"{flag} needs {_NEEDS[flag]}.")


def _check_source(given: list[str], words: list[str]) -> None:
    if "-l" in given:
        if words:
            raise OptionError(f"-l cannot be combined with {words[0]}, since the tree is grown already.")
        if "-T" not in given and "-g" not in given:
            raise OptionError("-l needs a file to test on, given with -T.")
    elif "-t" not in given:
        raise OptionError("Give the training data with -t, or a saved model with -l.")


def _check_values(args: argparse.Namespace) -> None:
    if args.split_percentage is not None and not 0 < args.split_percentage < 100:
        raise OptionError(f"-split-percentage must be above 0 and below 100, but it is {args.split_percentage:g}.")
    for flag, value in zip(args.words, args.words[1:], strict=False):
        if flag in GENERAL_VALUES and not value.isdecimal():
            raise OptionError(f"{flag} needs a whole number from 0, but has {value[:60]!r}.")


def _check_outputs(args: argparse.Namespace, given: list[str]) -> None:
    if "-threshold-file" in given:
        if not args.threshold_file.lower().endswith((".arff", ".csv")):
            raise OptionError(f"-threshold-file must end in .arff or .csv, but it is {args.threshold_file!r}.")
        if args.skip_training and args.no_cv and "-T" not in given and "-split-percentage" not in given:
            raise OptionError("-threshold-file needs rows to be tested, but -v and -no-cv leave none.")
    elif "-threshold-label" in given:
        warn("-threshold-label has no effect without -threshold-file.")
    if "-g" in given and (idle := [flag for flag in ("-p", "-classifications", "-threshold-file") if flag in given]):
        warn(f"{idle[0]} has no effect with -g.")
