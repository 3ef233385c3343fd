"""What `j48` and `j48consolidated` share: Weka's flags, and its way of testing a tree."""

import argparse
import functools
import warnings
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jobs import progress
from pycorelearn.api.core_model import CoreModel, display
from pycorelearn.checks import integer
from pycorelearn.cli import arguments, outputs
from pycorelearn.data.columns import Kind, kind_of, labels_of
from pycorelearn.data.labelled_rows import labelled_rows
from pycorelearn.data.reading import Reading
from pycorelearn.errors import CoreLearnWarning, DataError, errors_prefixed
from pycorelearn.evaluation.weka_report import PredictedRows, report
from pycorelearn.models.c45.flags import GENERAL_SWITCHES, GENERAL_VALUES, TREE_SWITCHES, TREE_VALUES
from pycorelearn.models.c45.folds import cross_validation
from pycorelearn.models.c45.settings import C45Settings
from pycorelearn.options.table import options_of
from pycorelearn.trees.smoothing import smoothing_priors

_SAMPLING_FLAGS = {
    "-RM-C": (0, "read -RM-N as a coverage"),
    "-RM-N": (1, "the number of samples, or the coverage in percent"),
    "-RM-R": (0, "draw with replacement"),
    "-RM-B": (1, "the samples' size in percent; -1 the minority's, -2 the largest (default)"),
    "-RM-D": (1, "the minority's percentage (default: 50); -1 free, -2 stratified"),
}


class _PassedOn(argparse.Action):
    """Collects a classifier's flags in `args.words`, for the option `weka`."""

    def __call__(self, parser: Any, args: argparse.Namespace, values: Any, option_string: str | None = None) -> None:
        args.words = [*args.words, option_string, *values]


def add_arguments(parser: argparse.ArgumentParser, consolidated: bool) -> None:
    # Flags match whole, as in Weka. argparse has no public switch against reading -do-this as -d o-this.
    vars(parser)["_get_option_tuples"] = lambda word: []
    add = parser.add_argument
    add("-t", dest="data", required=True, metavar="FILE", help="the training data: ARFF, or any other table")
    add("-T", dest="test", metavar="FILE", help="test on this file, and do not cross-validate")
    add("-c", dest="column", default="last", metavar="N", help="the class's column from 1, first or last (default)")
    add("-x", dest="folds", type=int, default=10, metavar="N", help="the folds of the cross-validation (default: 10)")
    add("-no-cv", action="store_true", help="do not cross-validate")
    add("-s", dest="fold_seed", type=int, default=1, metavar="N", help="the seed of the folds (default: 1)")
    add("-v", dest="skip_training", action="store_true", help="print no figures for the training data")
    add("-o", dest="skip_tree", action="store_true", help="print the figures only")
    add("-g", dest="graph", action="store_true", help="print only the tree, in Graphviz's language")
    add("-d", dest="output", metavar="FILE", help="save the model, for `pycorelearn predict`")
    parser.set_defaults(words=[], csv_like="Weka")
    add = functools.partial(parser.add_argument_group("the classifier").add_argument, action=_PassedOn)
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
    arguments.add_reading_flags(parser)


def run(args: argparse.Namespace, kind: str) -> None:
    outputs.check([args.output], [args.data, args.test])
    data = _with_declared_levels(arguments.read_data(args))
    target = _class_column(args.column, data.columns.tolist())
    fit = functools.partial(CoreModel, target, model=kind, weka=" ".join(args.words))
    cross_validates = not (args.test or args.no_cv or args.graph)
    n_folds = integer(2, len(data))("-x", args.folds) if cross_validates else 0
    model = fit(data)
    test = None if args.test is None else arguments.read_data(args, args.test, like=model.schema)
    if args.output is not None:
        model.save(args.output)
    if args.graph:
        print(display(model, "dot"), end="")
        return
    if not args.skip_tree:
        _print_section(f"=== Classifier model (full training set) ===\n\n{display(model).rstrip()}")
    if not args.skip_training:
        _print_figures("Error on training data", _predict(model, data), model, len(data))
    if test is not None:
        _print_figures("Error on test data", _predict(model, test), model, len(test))
    if cross_validates:
        data[target] = pd.Categorical.from_codes(labels_of(data[target])[0], model.classes)
        predicted_rows = _cross_validate(fit, data, data[target].cat.codes.to_numpy(), n_folds, args.fold_seed)
        _print_figures("Stratified cross-validation", predicted_rows, model, len(data))


def _with_declared_levels(data: pd.DataFrame) -> pd.DataFrame:
    """Text becomes a categorical, so that every fold has all its levels. Weka orders them by first appearance."""
    for name, column in data.items():
        if kind_of(column) is Kind.NOMINAL and not isinstance(column.dtype, pd.CategoricalDtype):
            if Reading.of(data).like == "Weka":
                raise DataError(
                    f"The column {name!r} starts with numbers and goes on with words, so Weka takes it for a string, "
                    f"which J48 refuses. Name a word that means missing with --na, or the column with --text."
                )
            data[name] = pd.Categorical(column, column.dropna().unique())
    return data


def _class_column(flag: str, names: Sequence[Hashable]) -> Hashable:
    number = {"first": 1, "last": len(names)}.get(flag) or (int(flag) if flag.isdecimal() and len(flag) < 9 else flag)
    return names[integer(1, len(names))("-c", number) - 1]


def _predict(model: CoreModel, data: pd.DataFrame) -> PredictedRows:
    rows = labelled_rows(model.schema, data)
    probabilities = model.trained.scores(rows.values)
    baseline = np.broadcast_to(smoothing_priors(model.class_counts), probabilities.shape)
    return PredictedRows(rows.classes, probabilities, baseline)


def _cross_validate(
    fit: Callable[[pd.DataFrame], CoreModel], data: pd.DataFrame, classes: np.ndarray, n_folds: int, seed: int
) -> PredictedRows:
    folds: list[PredictedRows] = []
    # The fit on all rows has given every warning already.
    with warnings.catch_warnings(action="ignore", category=CoreLearnWarning):
        for train, test in progress(cross_validation(classes, n_folds, seed), total=n_folds, unit="folds"):
            with errors_prefixed(f"In fold {len(folds) + 1} of the cross-validation"):
                folds.append(_predict(fit(data.iloc[train]), data.iloc[test]))
    return PredictedRows.joined(folds)


def _print_figures(title: str, predicted_rows: PredictedRows, model: CoreModel, n_rows: int) -> None:
    if not len(predicted_rows.true):
        raise DataError("No test row has a class. To predict such rows, save the tree with -d and use predict.")
    _print_section(report(title, predicted_rows, model.classes, n_unlabelled=n_rows - len(predicted_rows.true)))


def _print_section(text: str) -> None:
    print(f"\n{text}\n", flush=True)
