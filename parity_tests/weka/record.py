"""Ask the real Weka again for the answers that the parity tests compare with.

python -m parity_tests.weka.record CLASS_PATH
"""

import argparse
import contextlib
import gzip
import json
import tempfile
from pathlib import Path

from parity_tests.weka.live import answered, ask_weka
from parity_tests.weka.sweep import write_random_runs

FOLDER = Path(__file__).parent
DATA = {path.name.removesuffix(".arff.gz"): path for path in sorted((FOLDER / "data").glob("*.arff.gz"))}
MANY_CLASSES = ("glass", "iris", "soybean")
OPTIONS = {
    "J48": [
        *("", "-U", "-U -O -M 1", "-C 0.05 -M 5", "-S -A", "-J -doNotMakeSplitPointActualValue"),
        *("-B", "-B -U", "-R", "-R -N 4 -Q 7 -B"),
    ],
    "J48Consolidated": [
        *("-RM-C -RM-N 99", "", "-RM-C -RM-N 90 -Q 5 -U", "-RM-C -RM-N 75 -RM-B -1 -S", "-RM-N 12 -RM-B 50 -A -J"),
        *("-RM-N 7 -RM-D 30", "-RM-C -RM-N 99 -RM-B 75 -RM-D -2", "-RM-N 6 -RM-B 100 -RM-D -1 -O -M 4"),
        *("-RM-C -RM-N 95 -RM-R -RM-B 100 -RM-D -1", "-RM-N 9 -RM-R -RM-B 60 -RM-D -2 -C 0.1", "-L -S"),
    ],
}
WITH_UNLABELLED_ROWS = "J48 -t vote.arff -c 4 -x 3"
COMMANDS = [
    "J48Consolidated -t credit-g.arff -RM-C -RM-N 99",
    "J48Consolidated -t labor.arff -x 5 -s 3 -RM-N 8 -RM-B -1",
    "J48Consolidated -t glass.arff -x 3 -v -RM-C -RM-N 90",
    "J48Consolidated -t unbalanced.arff -no-cv -RM-N 10 -RM-R -RM-B 100 -RM-D -2",
    "J48 -t iris.arff",
    "J48 -t soybean.arff -x 4 -o -B",
    "J48 -t vote.arff -x 3 -R",
    WITH_UNLABELLED_ROWS,
    "J48 -t weather.numeric.arff -T weather.numeric.arff -c first -U -M 1",
]
N_RANDOM = 150


def write_lines(name, records):
    text = "".join(json.dumps(record) + "\n" for record in records)
    (FOLDER / name).write_bytes(gzip.compress(text.encode(), mtime=0))


def write_runs(name, runs):
    write_lines(name, ({key: value for key, value in run.items() if key != "seconds"} for run in runs))


def record_units(class_path, folder):
    """The same table with its numbers as they are, and a million times smaller."""
    rows = [(i * 37 % 101 / 50, i * 13 % 47 / 20, i % 11 == 0) for i in range(300)]
    header = "@relation units\n@attribute a numeric\n@attribute b numeric\n@attribute y {False,True}\n@data\n"
    runs = []
    for name, exponent in (("large", 0), ("small", -6)):
        arff = header + "".join(f"{a}e{exponent},{b}e{exponent},{(a + b > 3) != noise}\n" for a, b, noise in rows)
        (folder / f"{name}.arff").write_text(arff, "utf-8")
        runs += [{"classifier": each, "data": name, "options": "", "arff": arff} for each in OPTIONS]
    write_runs("units.jsonl.gz", answered(class_path, runs, folder))


def record(class_path, folder):
    for name, path in DATA.items():
        (folder / f"{name}.arff").write_bytes(gzip.decompress(path.read_bytes()))
    real = [
        {"classifier": classifier, "data": name, "options": options}
        for name in DATA
        for classifier, all_options in OPTIONS.items()
        for options in all_options
        if "-RM-D 30" not in options or name not in MANY_CLASSES  # Weka can only balance those
    ]
    # A random table is kept with its run, since Python may one day draw other tables from the same seeds.
    random = [
        run | {"arff": (folder / f"{run['data']}.arff").read_text("utf-8")}
        for run in write_random_runs(range(N_RANDOM), folder)
    ]
    runs = answered(class_path, real + random, folder)
    write_runs("runs.jsonl.gz", runs)
    record_units(class_path, folder)
    with contextlib.chdir(folder):
        answers = ask_weka(class_path, [["command", *command.split()] for command in COMMANDS])
    write_lines("commands.jsonl.gz", ({"command": c} | answer for c, answer in zip(COMMANDS, answers, strict=True)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("class_path", help="with absolute paths")
    with tempfile.TemporaryDirectory() as scratch:
        record(parser.parse_args().class_path, Path(scratch))
