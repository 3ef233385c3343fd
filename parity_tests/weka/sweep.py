"""Compare pycorelearn with the real Weka on random tables and options.

python -m parity_tests.weka.sweep CLASS_PATH [--kind plain|weighted|pctb] [--runs N] [--first SEED]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from parity_tests.weka.corpus import compare_all
from parity_tests.weka.live import answered
from parity_tests.weka.random_runs import KINDS


def write_random_runs(seeds, folder, kind="plain"):
    """The runs for these seeds, whose data are then in the folder."""
    runs = []
    for run, arff in map(KINDS[kind], seeds):
        Path(folder, f"{run['data']}.arff").write_text(arff, encoding="utf-8")
        runs.append(run)
    return runs


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("class_path")
    parser.add_argument("--kind", choices=KINDS, default="plain")
    parser.add_argument("--runs", type=int, default=500)
    parser.add_argument("--first", type=int, default=1000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        runs = write_random_runs(range(args.first, args.first + args.runs), folder, args.kind)
        return compare_all(answered(args.class_path, runs, folder), folder)


if __name__ == "__main__":
    sys.exit(main())
