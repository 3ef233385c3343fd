"""A script's parity run, as far as it needs no R: the comparison, the scratch copy and the command's checks."""

import json

import numpy as np
import pytest

from pycorelearn.cli import main
from pycorelearn.parity.calls import Call, Column
from pycorelearn.parity.script import scratch
from pycorelearn.parity.script.comparison import compare_runs
from pycorelearn.parity.script.records import MadeCall, ScriptRun, read_run

ONE_THREAD = {"maxThreads": 1}


def parts(**values):
    return {
        f"${name}": np.array(each, dtype=object if isinstance(each[0], str) else float) for name, each in values.items()
    }


def made(function, result=None, fit=None, failure=None, tables=None, **arguments):
    return MadeCall(
        Call(function, arguments, tables or {}), f"{function}()", fit=fit, result=result or {}, failure=failure
    )


def run_of(*calls, **objects):
    return ScriptRun(list(calls or [made("attrEval", **ONE_THREAD)]), objects)


@pytest.mark.parametrize(
    ("here", "there", "detail"),
    [
        (parts(a=[1, np.nan, np.inf, 1e12]), parts(a=[1 + 1e-12, np.nan, np.inf, 1e12 + 1]), ""),
        (parts(a=[-1.7e308, 2]), parts(a=[-1.7e308, 3]), "$a in 1 of 2, first at [2]: 2.0 here, 3.0 in R"),
        (parts(a=[np.nan]), parts(a=[0]), "$a nan here, 0.0 in R"),
        (parts(a=["1"]), parts(a=[1]), "$a '1' here, 1.0 in R"),
        (parts(a=[1]), parts(a=[1, 1]), "$a has the length 1 here, 2 in R"),
        (parts(a=[1], b=[1]), parts(a=[1]), "$b exists only here"),
    ],
)
def test_objects_are_compared_part_by_part(here, there, detail):
    report = compare_runs(run_of(x=here), run_of(x=there))
    assert (report.same, report.quantities[-1].detail) == (not detail, detail)
    assert json.loads(report.to_json())["same"] == (not detail)
    assert ("No call of CORElearn differs" if detail else "The results are the same") in str(report)


def test_a_prediction_is_explained_by_its_fit_and_never_by_threads():
    def run(share):
        fits = made("CoreModel", model="bayes"), made("CoreModel", model="rf")
        return run_of(*fits, made("predict", parts(p=[share]), fit=1), made("predict", parts(p=[share]), fit=2))

    report = compare_runs(run(0.5), run(0.6))
    bayes, forest = report.differing_calls
    assert (bayes.number, forest.listed_differences) == (3, [])
    assert "zero count" in bayes.listed_differences[0]
    assert "No listed difference explains it" in str(report)
    assert any("one thread" in text for text in report.listed_differences)


@pytest.mark.parametrize(("field", "explained"), [("recall", True), ("accuracy", False)])
def test_a_difference_explains_only_the_fields_that_it_changes(field, explained):
    tables = {"correctClass": (Column("", "factor", 9, 0, 3, ("a", "b", "c")),)}
    runs = (run_of(made("modelEval", parts(**{field: [value]}), tables=tables)) for value in (0.5, 0))
    assert bool(compare_runs(*runs).differing_calls[0].listed_differences) == explained


def test_calls_after_the_script_took_another_course_are_not_paired():
    ours = run_of(made("cvGen"), made("cvGen", parts(a=[1])))
    (differing,) = compare_runs(ours, run_of(made("infoCore"), made("cvGen", parts(a=[2])))).differing_calls
    assert "another course" in differing.detail


def test_a_script_without_calls_does_not_reassure():
    assert "The results are the same" not in str(compare_runs(ScriptRun(), ScriptRun()))


def test_a_crash_is_read_from_records_that_break_off(tmp_path):
    about = {"arguments": [], "tables": [], "facts": []}
    call = {"event": "call", "name": "cvGen", "text": "cvGen()", "within": "", "stream": 1, "fit": None, "about": about}
    (tmp_path / "events").write_text(json.dumps(call) + '\n{"event": "res')
    report = compare_runs(run_of(made("cvGen")), read_run(tmp_path, -11, ""))
    assert report.differing_calls[0].detail == "it failed on CORElearn: R crashed"
    assert "status -11" in report.quantities[1].detail


@pytest.fixture
def project(tmp_path):
    for name in ("R/main.R", "R/more.R", "R/unnamed.txt", "R/.git/config", "data/d.csv", "other/e.csv"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("")
    return tmp_path


def copied(project, text, *arguments):
    (project / "R" / "main.R").write_text(text)
    plan = scratch.plan_scratch(project / "R" / "main.R", arguments)
    return plan.folder, {path.name for path in plan.paths if path.is_file()}


def test_a_script_gets_its_folder_and_what_it_names(project):
    (project / "R" / "more.R").write_text("read.csv('../data/d.csv')  # not '../other/e.csv'")
    (project / "R" / "loop").symlink_to(project / "R")
    assert copied(project, 'source("more.R")') == (project / "R", {"main.R", "more.R", "unnamed.txt", "d.csv"})


def test_a_script_runs_from_where_its_files_are_found(project, monkeypatch):
    monkeypatch.chdir(project)
    assert copied(project, 'read.csv("data/d.csv")')[0] == project
    assert copied(project, "1")[0] == project / "R"


@pytest.mark.parametrize("argument", ["data/d.csv", "--input=data/d.csv"])
def test_a_path_among_the_arguments_is_from_the_current_folder(project, monkeypatch, argument):
    monkeypatch.chdir(project)
    monkeypatch.setattr(scratch, "MOST_FILES", 2)
    assert copied(project, "read.csv(commandArgs(TRUE))", argument) == (project, {"main.R", "d.csv"})
    assert copied(project, "1", str(project / "data" / "d.csv"), "10")[0] == project / "R"


def test_of_a_big_folder_only_named_files_are_copied(project, monkeypatch):
    monkeypatch.setattr(scratch, "MOST_FILES", 2)
    assert copied(project, 'source("more.R")')[1] == {"main.R", "more.R"}


@pytest.mark.parametrize(
    ("words", "message"),
    [(["a.R", "--target", "y"], "takes only --seed"), (["a.csv"], "needs --target"), (["absent.R"], "absent.R")],
)
def test_the_command_says_what_is_wrong(capsys, words, message):
    assert main(["parity", *words]) == 2
    assert message in capsys.readouterr().err
