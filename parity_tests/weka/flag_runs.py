"""Command lines with Weka's general flags: the recorded ones, and random ones to compare live.

python -m parity_tests.weka.flag_runs CLASS_PATH BAGGING_CLASS_PATH [--sweep N]
"""

import argparse
import contextlib
import csv
import gzip
import io
import random
import shlex
import tempfile
import warnings
from collections import Counter
from pathlib import Path

from parity_tests.weka import last_bits
from parity_tests.weka.live import BAGGING, ask_weka
from parity_tests.weka.record import DATA, write_lines
from pycorelearn.cli import main

OUTPUT = "weka.classifiers.evaluation.output.prediction"
CLASSIFIERS = {
    "J48": ["", "-B -A", "-U -M 4"],
    "J48Consolidated": ["-RM-N 3", "-RM-C -RM-N 75 -A"],
    BAGGING: ["-PCTB-C 2 -RM-N 3 -PCTB-V 1"],
}
# Each table, with a class that is not its first.
TABLES = {"unbalanced": "Inactive", "glass": "headlamps", "awkward": "it's", "weighted": "-ve"}
TESTS = ["-x 3", "-T test.arff", "-split-percentage 66", "-no-cv", "-split-percentage 37.5 -preserve-order"]
REPORTS = [
    *("-k", "-m matrix.cost -o", "-m cells.cost -k -o", "-do-not-output-per-class-statistics -o"),
    *("-threshold-file out.arff -o", "-threshold-file out.csv -threshold-label LABEL -o"),
    "-num-decimal-places 4 -batch-size 7 -do-not-check-capabilities",
]
LISTINGS = [
    *("-p 0", "-p 1,4-2,last -distribution", "-p first-last -m matrix.cost"),
    f"-classifications '{OUTPUT}.PlainText -p 2 -decimals 5 -file out.txt'",
    f"-classifications '{OUTPUT}.CSV'",
    f"-classifications '{OUTPUT}.CSV -p first-last -distribution -decimals 1'",
    f"-classifications '{OUTPUT}.CSV -use-tab -p last -decimals 0 -file out.txt -suppress'",
]
OTHERS = [
    *("-T new.arff -o", "-T new.arff -v -k -m matrix.cost", "-T new.arff -p 0", "-T new.arff -p 1 -distribution"),
    *("-v -no-cv -m cells.cost", "-v -no-cv -p 0", "-split-percentage 80 -s 7 -no-cv -o", "-v -o -x 4 -s 2 -k"),
    *("-o -v -T test.arff -d tree.model", "-l tree.model -T test.arff", "-l tree.model -T new.arff -p 1"),
    "-l tree.model -T test.arff -v -o -m matrix.cost -threshold-file out.csv",
]
# The class of -c 1 has gaps, which Weka counts as negatives in its areas and curves.
WITH_OTHER_CLASS = ["-c 1 -x 3 -p first-last", "-c first -split-percentage 50 -k -do-not-output-per-class-statistics"]
DIFFERING = {
    "no test of a split": "J48 -t train.arff -split-percentage 66 -no-cv -v -o",
    "rows without a class": "J48 -t train.arff -c 1 -no-cv -o -threshold-file out.csv",
    "unquoted cells": f"J48 -t train.arff -no-cv -classifications '{OUTPUT}.CSV -p 1-2'",
    "small weights": "J48 -t train.arff -T light.arff -v -o",
    "a weight of 0": "J48 -t train.arff -T weightless.arff -v -o",
}
_AWKWARD_HEADER = """@relation awkward
@attribute 'kind, of' {=1+1,'a b','x,=y',-,'say \\"hi\\"',é😀}
@attribute =size numeric
@attribute day date 'yyyy-MM-dd HH:mm'
@attribute tiny numeric
@attribute y {'no, never','it\\'s',-ve,'a long label with 50\\%',unused}
@data
"""


def _awkward(seed, weights):
    draw, rows = random.Random(seed), []
    kinds = ["=1+1", "'a b'", "'x,=y'", "-", "'say \\\"hi\\\"'", "é😀"]
    labels = ["'no, never'", "'it\\'s'", "-ve", "'a long label with 50\\%'"]
    for _ in range(90):
        kind, size = draw.randrange(6), draw.uniform(-50, 50)
        label = labels[(size > 0) + 2 * (kind > 3) if draw.random() < 0.8 else draw.randrange(4)]
        cells = [kinds[kind], f"{size:.7f}", f"'2020-0{draw.randint(1, 9)}-11 08:30'", f"{draw.randrange(40)}e-3"]
        cells = [cell if draw.random() < 0.93 else "?" for cell in cells]
        rows.append(",".join([*cells, label]) + (f",{{{draw.choice(weights)}}}" if weights else ""))
    return _AWKWARD_HEADER + "\n".join(rows)


def files_of(table, seed=1):
    """The files that the command lines name. The test rows are a third of the table."""
    if table in DATA:
        text = gzip.decompress(DATA[table].read_bytes()).decode()
    else:
        text = _awkward(seed, [0.3, 1, 1, 2.25, 7.1] if table == "weighted" else None)
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("%")]
    header, rows = [line for line in lines if line[0] == "@"], [line for line in lines if line[0] != "@"]
    rows = rows[:150] if table == "unbalanced" else rows
    test, n_classes = rows[::3], {"unbalanced": 2, "glass": 7}.get(table, 5)
    bare = [row.partition(",{")[0] for row in test]
    tables = {
        "train": [row for i, row in enumerate(rows) if i % 3],
        "test": test,
        "new": [_without_class(row) for row in bare[:12]],
        "light": [f"{row},{{0.01}}" for row in bare],
        "weightless": [f"{row},{{{int(i < 3)}}}" for i, row in enumerate(bare)],
    }
    draw = random.Random(seed)
    costs = [" ".join(str(draw.choice([0, 1, 2.5, -1, 120])) for _ in range(n_classes)) for _ in range(n_classes)]
    return {f"{name}.arff": "\n".join([*header, *own, ""]) for name, own in tables.items()} | {
        "matrix.cost": "\n".join(["% Rows Columns", f"{n_classes}\t{n_classes}", "", *costs, ""]),
        "cells.cost": "% true, predicted, cost\n0 1 10 % a miss\n1 0 1000\n",
    }


def _without_class(row):
    return row[: row.rindex(",'") if row.endswith("'") else row.rindex(",")] + ",?"


def _command(classifier, options, flags, table):
    start = "" if flags.startswith("-l") else f"-t train.arff {options}"
    return [TABLES[table] if word == "LABEL" else word for word in shlex.split(f"{classifier} {start} {flags}")]


def recorded_commands(table):
    """Every output with every kind of test for J48, and with one kind for the other two."""
    for classifier, (options, *_) in CLASSIFIERS.items():
        lines = [
            f"{test} {output}"
            for i, output in enumerate(REPORTS + LISTINGS)
            for test in (TESTS[:4] if classifier == "J48" else [TESTS[(i + len(table)) % 5]])
        ]
        others = OTHERS + WITH_OTHER_CLASS * (table not in DATA and classifier == "J48")
        yield from (_command(classifier, options, flags, table) for flags in lines + others)
    if table == "awkward":
        yield from map(shlex.split, DIFFERING.values())


def random_commands(table, draw, count):
    for _ in range(count):
        classifier = draw.choice(list(CLASSIFIERS))
        tests = [f"-x {draw.randint(2, 5)}", f"-split-percentage {draw.uniform(40, 95):.1f}", "-T new.arff", *TESTS]
        test, output = draw.choice(tests), draw.choice(REPORTS + LISTINGS)
        if "-threshold-file" in output and test in ("-no-cv", "-T new.arff"):
            test = "-T test.arff"
        extras = ["-v", "-o", "-k", "-m cells.cost", f"-s {draw.randrange(99)}", "-c last"]
        extras = [each for each in extras if each.split()[0] not in output.split() and draw.random() < 0.3]
        yield _command(classifier, draw.choice(CLASSIFIERS[classifier]), " ".join([test, output, *extras]), table)


def write_files(files, folder):
    for name, text in files.items():
        Path(folder, name).write_text(text, "utf-8")


def _output_of(command):
    return next((word for word in " ".join(command).split() if word.startswith("out.")), None)


def wekas_answers(class_paths, commands, files):
    """Each command with what Weka printed, and the file that it wrote."""
    answers = []
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        write_files(files, folder)
        for bagging, class_path in enumerate(class_paths):
            own = [command for command in commands if (command[0] == BAGGING) == bagging]
            questions = [["command", *(word.replace("out.", f"{i}out.") for word in c)] for i, c in enumerate(own)]
            for i, (command, answer) in enumerate(zip(own, ask_weka(class_path, questions), strict=True)):
                written = _output_of(command) and "text" in answer
                file = {"file": Path(f"{i}{_output_of(command)}").read_text("utf-8")} if written else {}
                answers.append({"command": command} | answer | file)
    return answers


def our_answer(command):
    """In the current folder."""
    printed, complaints = io.StringIO(), io.StringIO()
    with (
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(complaints),
        warnings.catch_warnings(action="ignore"),
    ):
        if main([command[0].lower(), *command[1:]]):
            return {"error": complaints.getvalue()}
    return {"text": printed.getvalue()} | (
        {"file": Path(name).read_text("utf-8")} if (name := _output_of(command)) else {}
    )


def comparable(answer):
    """Without blank lines and timings."""
    # J48PartiallyConsolidated garbles its bullets if its source was compiled as Latin-1.
    texts = (answer.get(part, "").replace("Â·", "·").split("\n") for part in ("text", "file"))
    return [line for lines in texts for line in lines if line and not line.startswith("Time taken")]


def differences(recorded, exact=True):
    """Pairs of our line and Weka's. A line of CSV may differ by the quotes and apostrophes that keep its cells text."""
    answer = our_answer(recorded["command"])
    if "error" in answer or "error" in recorded:
        return [] if "error" in answer and "error" in recorded else [(answer.get("error"), recorded.get("error"))]
    ours, theirs = comparable(answer), comparable(recorded)
    if any(".CSV" in word for word in recorded["command"]):
        ours = [",".join(cell[cell.startswith(("'=", "'-")) :] for cell in cells) for cells in csv.reader(ours)]
    if not exact:
        ours, theirs = last_bits.settled(ours), last_bits.settled(theirs)
    lengths = [(len(ours), len(theirs))] if len(ours) != len(theirs) else []
    pairs = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    return lengths + [pair for pair in pairs if exact or not last_bits.same_but_for_areas(*pair)]


def last_bits_explain(recorded):
    for label in (None, *range(6)):
        with last_bits.raised(label):
            if not differences(recorded, exact=False):
                return True
    return False


def record(class_paths):
    # The files are kept with the answers, since Python may one day draw other tables from the same seeds.
    tables = {table: files_of(table) for table in TABLES}
    write_lines(
        "flags.jsonl.gz",
        (
            {"table": table, "files": files, "runs": wekas_answers(class_paths, list(recorded_commands(table)), files)}
            for table, files in tables.items()
        ),
    )


def sweep(class_paths, count):
    outcomes = Counter()
    for seed, table in enumerate(TABLES, start=2):
        files = files_of(table, seed)
        commands = list(random_commands(table, random.Random(seed), count // len(TABLES)))
        answers = wekas_answers(class_paths, commands, files)
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            write_files(files, folder)
            for answer in answers:
                found = differences(answer)
                if not found:
                    outcomes["refused by both" if "error" in answer else "equal"] += 1
                elif last_bits_explain(answer):
                    outcomes["equal but for the last bits"] += 1
                else:
                    outcomes["different"] += 1
                    print(table, shlex.join(answer["command"]), *found[:2], sep="\n  ")
    print(*(f"{count} {outcome}" for outcome, count in outcomes.items()), sep=", ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("class_paths", nargs=2, help="with absolute paths; the second has J48PartiallyConsolidated")
    parser.add_argument("--sweep", type=int, metavar="N", help="compare N random commands, and record nothing")
    args = parser.parse_args()
    if args.sweep:
        sweep(args.class_paths, args.sweep)
    else:
        record(args.class_paths)
