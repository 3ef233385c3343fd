"""Compare pycorelearn with recorded runs of Weka's J48, J48Consolidated and J48PartiallyConsolidated.

    python -m parity_tests.weka.corpus RUNS.jsonl.gz FOLDER

RUNS has a JSON object on each line, as Recorder.java writes them. FOLDER has each run's data as NAME.arff or
NAME.arff.gz. The class is the last column, unless a run has a `class_index`.
"""

import argparse
import functools
import gzip
import itertools
import json
import re
import sys
import warnings
from pathlib import Path

import numpy as np

import pycorelearn as cl
from parity_tests.weka.live import BAGGING
from pycorelearn.data.frames import ROW_WEIGHTS

_MODELS = {"J48": "c45", "J48Consolidated": "ctc", BAGGING: "pctb"}
_WEIGHTS = re.compile(r" \(([\d.E]+)(?:/([\d.E]+))?\)$")
_UNPRINTABLE = "Can't print classification tree."  # J48Consolidated's answer to -L with -S
_COVERAGE = re.compile(r"(?<=True coverage achieved: ).*\n-+")


def read_runs(path):
    with gzip.open(path, "rt", encoding="utf-8") if str(path).endswith(".gz") else open(path, encoding="utf-8") as file:
        return [json.loads(line) for line in file]


@functools.cache
def read_data(folder, name):
    plain = Path(folder, f"{name}.arff")
    return cl.read_table(plain if plain.exists() else f"{plain}.gz")


def target_of(run, data):
    return data.columns.drop(ROW_WEIGHTS, errors="ignore")[run.get("class_index", -1)]


def fit(run, data):
    options = {"showBaseTrees": "firstTen"} if run["options"] == "new" else {"weka": run["options"]}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", cl.CoreLearnWarning)
        return cl.CoreModel(target_of(run, data), data, _MODELS[run["classifier"]], maxThreads=1, **options)


def loses_a_class(run, data):
    """Whether Weka went on although its quotas left a class, or the whole sample, without rows."""
    if run["classifier"] == "J48":
        return False
    if re.search(r"-RM-D -1\b", run["options"]):
        return not sum(run["sample_class_sizes"])
    counts = data[target_of(run, data)].value_counts(sort=False)
    return any(count and not drawn for count, drawn in zip(counts, run["sample_class_sizes"], strict=True))


def crashed(run):
    """Whether J48PartiallyConsolidated died of a fault of its own, where we must give a model."""
    return run["classifier"] == BAGGING and any(
        fault in run.get("error", "") for fault in ("NullPointer", "Sum is NaN")
    )


def first_difference(run, data):
    """What differs first between our answer and Weka's, or None."""
    if crashed(run):
        return _soundness_difference(run, data)
    must_refuse = "error" in run or loses_a_class(run, data)
    try:
        model = fit(run, data)
    except cl.CoreLearnError as error:
        return None if must_refuse else f"we refuse: {error}"
    if must_refuse:
        return f"we should refuse, as Weka gives {run.get('error', 'a sample without some class')}"
    ours, theirs = cl.display(model), run["text"]
    if run["classifier"] == BAGGING:
        theirs = theirs.replace("Â·", "·")  # if its source was compiled as Latin-1
        ours, theirs = (_without_misprints(text, model) for text in (ours, theirs))
    return (not theirs.endswith(_UNPRINTABLE) and _text_difference(ours, theirs)) or _number_difference(
        model, run, data
    )


def _soundness_difference(run, data):
    try:
        sums = fit(run, data).predict(data, type="probability").sum(axis=1, skipna=False)
    except cl.OptionError as error:
        return None if "Each sample would need" in str(error) else f"we refuse: {error}"
    return None if np.allclose(sums, 1) else "our probabilities do not add up to 1"


def _without_misprints(text, model):
    """Weka's median of an odd number of values is one place too low, and a top that is one leaf shows one branch."""
    if model.n_samples % 2:
        text = re.sub(r"Mdn = \S+", "", text)
    if model.n_tests % 2:
        text = re.sub(r"Median: \S+", "", text)
    return text if model.n_tests else re.sub(r"\n: .*", "", text, count=1)


def _text_difference(ours, theirs):
    """Printed weights may differ by 0.01, because they are added up in another order before they are rounded."""
    for our_line, their_line in itertools.zip_longest(
        *(_COVERAGE.sub("", text).split("\n") for text in (ours, theirs)), fillvalue=""
    ):
        (our_words, our_weights), (their_words, their_weights) = map(_words_and_weights, (our_line, their_line))
        if our_words != their_words or not np.allclose(our_weights, their_weights, rtol=0, atol=0.010001):
            return f"we print {our_line!r}, Weka {their_line!r}"
    return None


def _words_and_weights(line):
    found = _WEIGHTS.search(line)
    return _WEIGHTS.sub("", line), [float(number) for number in found.groups("0")] if found else [0, 0]


def _number_difference(model, run, data):
    predicted = model.predict(data.head(len(run["proba"])), type="probability").to_numpy()
    pairs = {"probabilities": (predicted, run["proba"], 1e-9)}
    if run["classifier"] != "J48":
        pairs["samples"] = (model.n_samples, run["samples"], 0)
        pairs["true coverage"] = (model.true_coverage, run["true_coverage"], 1e-14)
    for name, (ours, theirs, tolerance) in pairs.items():
        if not (gap := np.abs(np.subtract(ours, theirs)).max()) <= tolerance:
            return f"{name}: off by {gap:g}"
    return None


def compare_all(runs, folder):
    """Print each difference and a summary, and return the exit status."""
    n_different = n_refused = n_crashed = 0
    for run in runs:
        data = read_data(folder, run["data"])
        if difference := first_difference(run, data):
            n_different += 1
            print(f"{run['data']} {run['classifier']} {run['options']}: {difference}", flush=True)
        elif crashed(run):
            n_crashed += 1
        else:
            n_refused += "error" in run or loses_a_class(run, data)
    print(f"{len(runs) - n_different} of {len(runs)} runs match; in {n_refused} of them the match is our error.")
    if n_crashed:
        print(f"In {n_crashed} of them Weka crashes, and only the soundness of our answer is checked.")
    return 1 if n_different else 0


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs")
    parser.add_argument("folder")
    args = parser.parse_args()
    return compare_all(read_runs(args.runs), args.folder)


if __name__ == "__main__":
    sys.exit(main())
