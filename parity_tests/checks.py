"""The assertions that parity tests end in."""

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
    assert_same(*both_answers(ask_r, run), tolerance)
