"""Ask the real Weka again for the weighted runs, or for those of PCTBagging, whose class path is another.

python -m parity_tests.weka.record_sample weighted|pctb CLASS_PATH
"""

import argparse
import gzip
import tempfile
from pathlib import Path

from parity_tests.weka.live import BAGGING, answered
from parity_tests.weka.record import DATA, write_runs
from parity_tests.weka.sweep import write_random_runs

N_RANDOM = 140
BOOTSTRAP = "-RM-N 5 -RM-R -RM-B 100 -RM-D -1"
ONE_LEAF, THREE_TESTS = "-PCTB-C 0 -PCTB-V 1", f"{BOOTSTRAP} -PCTB-C 3 -PCTB-CU -PCTB-WP -PCTB-P"
BAGGING_RUNS = [
    *((name, "new") for name in ("iris", "labor", "vote")),
    *(("credit-g", options) for options in ("", ONE_LEAF, THREE_TESTS, "-PCTB-C 3 -PCTB-PC 3 -RM-N 50 -PCTB-V 1")),
    *((name, f"-PCTB-C 6 -PCTB-PC {criterion} -PCTB-WP") for name in ("glass", "soybean") for criterion in range(1, 8)),
    ("unbalanced", "-PCTB-BP -PCTB-C 50 -PCTB-PC 0 -PCTB-CC -RM-C -RM-N 50"),
]


def record(kind, class_path, folder):
    real = [{"classifier": BAGGING, "data": name, "options": options} for name, options in BAGGING_RUNS]
    for name, path in DATA.items():
        (folder / f"{name}.arff").write_bytes(gzip.decompress(path.read_bytes()))
    random = [
        run | {"arff": (folder / f"{run['data']}.arff").read_text("utf-8")}
        for run in write_random_runs(range(N_RANDOM), folder, kind)
    ]
    write_runs(f"{kind}.jsonl.gz", answered(class_path, real * (kind == "pctb") + random, folder))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=["weighted", "pctb"])
    parser.add_argument("class_path")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        record(args.kind, args.class_path, Path(scratch))
