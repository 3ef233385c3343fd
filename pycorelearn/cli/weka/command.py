"""One run of a command. Whatever can be refused is, before anything is printed or written."""

import argparse
import functools
from collections.abc import Callable, Hashable
from typing import NamedTuple

import pandas as pd

from pycorelearn.api.core_model import CoreModel
from pycorelearn.api.model_functions import display
from pycorelearn.checks import integer
from pycorelearn.cli import outputs
from pycorelearn.cli.weka import flags, inputs
from pycorelearn.cli.weka.listing import Listing
from pycorelearn.cli.weka.testing import Learner, predicted_rows, split_rows
from pycorelearn.data.positive import position_of_label
from pycorelearn.errors import DataError, OptionError, listing
from pycorelearn.evaluation.weka.layout import cost_lines
from pycorelearn.evaluation.weka.report import WekaReport
from pycorelearn.evaluation.weka.rows import PredictedRows
from pycorelearn.evaluation.weka.thresholds import threshold_text
from pycorelearn.io.weka_costs import read_costs


class _Trial(NamedTuple):
    figures_title: str
    predictions_title: str
    table: pd.DataFrame
    rows: Callable[[], PredictedRows]


def run(args: argparse.Namespace, kind: str) -> None:
    flags.check(args)
    wanted = Listing.asked_for(args)
    written = [args.output, args.threshold_file, wanted.file if wanted else None]
    outputs.check(written, [args.data, args.test, args.saved_model, args.costs])
    learner = None if args.data is None else inputs.learner(args, kind)
    model = inputs.saved_tree(args, kind) if learner is None else learner.fit(learner.data)
    tests = _tests(args, model, learner)
    costs = None if args.costs is None else read_costs(args.costs, len(model.classes))
    label = _threshold_class(args.threshold_label, model)
    shown = wanted.shown(inputs.attributes(tests[0].table), inputs.target_of(model)) if wanted else []

    if args.output is not None:
        model.save(args.output)
    if args.graph:
        print(display(model, "dot"), end="")
        return
    if not (args.skip_tree or wanted):
        if args.words:
            print(f"\nOptions: {' '.join(args.words)} ")
        _print_section(f"=== Classifier model (full training set) ===\n\n{display(model).rstrip()}")
    if costs is not None:
        print("\n=== Evaluation Cost Matrix ===\n", *cost_lines(costs), sep="\n")
    if wanted:
        _list_predictions(wanted, tests[-1], model, shown)
        return
    report = WekaReport(model.classes, costs, information=bool(args.information), by_class=not args.skip_classes)
    for test in tests[1:] if learner and args.skip_training else tests:
        rows = test.rows()
        _print_section(report.text(test.figures_title, rows))
        if args.threshold_file is not None and test is tests[-1]:
            is_arff = args.threshold_file.lower().endswith(".arff")
            outputs.write_text(threshold_text(rows.labelled(), label, is_arff), args.threshold_file)


def _tests(args: argparse.Namespace, model: CoreModel, learner: Learner | None) -> list[_Trial]:
    """That on the training data, if they are at hand, and the one that the flags ask for."""
    tests, data = [], learner.data if learner else None
    if data is not None:
        on_training = functools.partial(predicted_rows, model, data, data)
        tests.append(_Trial("Error on training data", "on training data", data, on_training))
    if args.test is not None:
        table = inputs.table_to_test(args, model)
        rows = predicted_rows(model, table, data)
        if args.threshold_file is not None and not len(rows.labelled().true):
            raise DataError("-threshold-file needs classes, but no row of -T has one. For predictions, use -p 0.")
        tests.append(_Trial("Error on test data", "on test data", table, lambda: rows))
    elif learner and args.split_percentage is not None:
        parts = split_rows(len(learner.data), args.split_percentage, None if args.preserve_order else args.fold_seed)
        rows = learner.split(*parts)
        if args.threshold_file is not None and not len(rows.labelled().true):
            raise DataError("-threshold-file needs classes, but no row of the test split has one.")
        tests.append(_Trial("Error on test split", "on test split", learner.data, lambda: rows))
    elif learner and not (args.no_cv or args.graph):
        n_folds = integer(2, len(learner.data))("-x", args.folds)
        by_folds = functools.partial(learner.cross_validated, n_folds, args.fold_seed)
        tests.append(_Trial("Stratified cross-validation", "under cross-validation", learner.data, by_folds))
    return tests


def _threshold_class(label: str | None, model: CoreModel) -> int:
    position = 0 if label is None else position_of_label(label, model.classes)
    if position is None:
        raise OptionError(f"-threshold-label must be one of {listing(model.classes)}, but it is {label!r:.60}.")
    return position


def _list_predictions(wanted: Listing, test: _Trial, model: CoreModel, shown: list[Hashable]) -> None:
    text = wanted.text(test.rows(), model.classes, test.table.reindex(columns=shown))
    if wanted.file is not None:
        outputs.write_text(f"{text}\n", wanted.file)
    print(f"\n\n=== Predictions {test.predictions_title} ===\n\n{text * wanted.printed}")


def _print_section(text: str) -> None:
    print(f"\n{text}\n", flush=True)
