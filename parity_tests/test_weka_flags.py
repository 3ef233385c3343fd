"""Weka's general flags, against its recorded output and files."""

import csv
import shlex

import pytest

from parity_tests.weka import corpus, flag_runs
from parity_tests.weka.record import FOLDER

TABLES = {each["table"]: each for each in corpus.read_runs(FOLDER / "flags.jsonl.gz")}
WITH_GAPS = ("awkward", "weighted")
DIFFERING = {name: shlex.split(command) for name, command in flag_runs.DIFFERING.items()}
RUNS = [
    pytest.param(name, run, id=f"{name} {' '.join(run['command']).replace(flag_runs.OUTPUT, '')}")
    for name, table in TABLES.items()
    for run in table["runs"]
    if run["command"] not in DIFFERING.values()
]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("name", "run"), RUNS)
def test_same_output_and_files(name, run):
    flag_runs.write_files(TABLES[name]["files"], ".")
    if "-l" in run["command"]:
        commands = (each["command"] for each in TABLES[name]["runs"])
        flag_runs.our_answer(next(each for each in commands if "-d" in each and each[0] == run["command"][0]))
    assert "text" in run
    found = flag_runs.differences(run)
    assert found == [] or (name in WITH_GAPS and flag_runs.last_bits_explain(run))


def test_the_comparison_notices_another_seed():
    flag_runs.write_files(TABLES["glass"]["files"], ".")
    run = next(run for run in TABLES["glass"]["runs"] if {"-split-percentage", "-p"} <= set(run["command"]))
    altered = run | {"command": [*run["command"], "-s", "2"]}
    assert flag_runs.differences(altered)
    assert not flag_runs.last_bits_explain(altered)


def test_the_last_bit_can_split_a_point_of_the_curve():
    flag_runs.write_files(TABLES["awkward"]["files"], ".")
    run = next(run for run in TABLES["awkward"]["runs"] if {"-no-cv", "out.arff"} <= set(run["command"]))
    ours, theirs = (
        [line.rpartition(",")[2] for line in each["file"].split("@data")[1].split()]
        for each in (flag_runs.our_answer(run["command"]), run)
    )
    assert (ours.count("0.034524"), theirs.count("0.034524")) == (1, 2)


def both_answers(difference):
    flag_runs.write_files(TABLES["awkward"]["files"], ".")
    run = next(run for run in TABLES["awkward"]["runs"] if run["command"] == DIFFERING[difference])
    return flag_runs.our_answer(run["command"]), run


def test_a_split_is_tested_with_v_and_no_cv_too():
    ours, theirs = both_answers("no test of a split")
    assert theirs["text"] == ""
    assert "=== Error on test split ===" in ours["text"]


def test_rows_without_a_class_stay_out_of_the_threshold_file():
    ours, theirs = both_answers("rows without a class")
    n_unlabelled = TABLES["awkward"]["files"]["train.arff"].count("\n?,")
    our_negatives, their_negatives = (int(each["file"].split("\n")[1].split(",")[2]) for each in (ours, theirs))
    assert their_negatives - our_negatives == n_unlabelled > 0


def test_cells_of_csv_stay_whole_and_stay_text():
    ours, theirs = (list(csv.reader(flag_runs.comparable(each)[1:])) for each in both_answers("unquoted cells"))
    assert len({len(row) for row in theirs}) > 1
    assert {"=size", "=1+1", "=y'"} <= {cell for row in theirs for cell in row}
    assert {len(row) for row in ours} == {7}
    assert not any(cell.startswith("=") for row in ours for cell in row)


def test_a_matrix_of_small_weights_keeps_its_letters():
    ours, theirs = both_answers("small weights")
    assert " a    b    c    d    e " in ours["text"]
    assert "NegativeArraySize" in theirs["error"]


def test_rows_of_weight_0_stay_out_of_the_areas():
    ours, theirs = (
        next(line for line in each["text"].split("\n") if line.startswith("Weighted Avg.")).split()
        for each in both_answers("a weight of 0")
    )
    assert ours[:-1] == theirs[:-1]
    assert theirs[-1] == "?"
    assert 0 < float(ours[-1]) <= 1
