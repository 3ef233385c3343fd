"""The assertions that parity tests end in."""

from unittest import mock

import numpy as np

from pycorelearn.models.tree import classifier
from pycorelearn.parity.differences import rows_shared_between_branches
from pycorelearn.parity.model_run import read_answers
from pycorelearn.parity.report import TOLERANCE, Report, compare_answers


def assert_same(ours, theirs, tolerance=TOLERANCE):
    """Compare two dicts of arrays, for every key of CORElearn's."""
    assert theirs, "CORElearn gave nothing to compare with"
    report = Report(compare_answers(ours, theirs, tolerance))
    assert report.same, f"\n{report}"


def both_answers(ask_r, run):
    """Our answers to a ModelRun, and CORElearn's."""
    model, ours = run.ours()
    return ours, read_answers(ask_r("fit_model", **run.question_for_r(model)))


def assert_same_model(ask_r, run, tolerance=TOLERANCE):
    """Rows that a classification tree shares between branches must match once those count equally, as in R."""
    model, ours = run.ours()
    theirs = read_answers(ask_r("fit_model", **run.question_for_r(model)))
    if (shared := rows_shared_between_branches(model, run.newdata)).any():
        with branches_counting_equally():
            assert_same(run.ours()[1], theirs, tolerance)
        by_row = [name for name in theirs if name.startswith(("probabilities", "classes"))]
        ours, theirs = (each | {name: each[name][~shared] for name in by_row} for each in (ours, theirs))
    assert_same(ours, theirs, tolerance)


def branches_counting_equally():
    """A context in which a classification tree treats a gap as CORElearn does, so that all else can be compared."""

    def equally(tree, weights):
        return np.full(len(weights), 2.0), np.ones(len(weights))

    return mock.patch.object(classifier, "weigh_branches", equally)
