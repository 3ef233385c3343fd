"""C4.5 and consolidated trees, and the two commands, against Weka's recorded answers."""

import numpy as np
import pytest

import pycorelearn as cl
from parity_tests.weka import corpus
from parity_tests.weka.record import DATA, FOLDER, WITH_UNLABELLED_ROWS
from pycorelearn.cli import main
from pycorelearn.io.tables.arff.reader import parse_arff

RUNS = corpus.read_runs(FOLDER / "runs.jsonl.gz")
UNITS = corpus.read_runs(FOLDER / "units.jsonl.gz")
COMMANDS = {each["command"]: each["text"] for each in corpus.read_runs(FOLDER / "commands.jsonl.gz")}


@pytest.mark.parametrize("run", RUNS, ids=lambda run: f"{run['data']} {run['classifier']} {run['options']}")
def test_same_tree_and_probabilities(run):
    data = parse_arff(run["arff"]) if "arff" in run else corpus.read_data(FOLDER / "data", run["data"])
    assert corpus.first_difference(run, data) is None


@pytest.mark.parametrize("change", ["-Q 2", "-M 3", "-A"])
def test_the_comparison_notices_another_seed_or_option(change):
    run = next(run for run in RUNS if (run["data"], run["options"]) == ("credit-g", "-RM-C -RM-N 99"))
    altered = run | {"options": f"{run['options']} {change}"}
    assert corpus.first_difference(altered, cl.read_table(DATA["credit-g"])) is not None


def test_the_defaults_on_credit_g():
    tree = cl.CoreModel("class", cl.read_table(DATA["credit-g"]), model="ctc")
    assert (tree.n_samples, f"{tree.true_coverage:.4%}") == (9, "99.5453%")
    assert tree.weka_options == "-C 0.25 -M 2 -Q 1 -RM-C -RM-N 99.0 -RM-B -2 -RM-D 50.0"


def test_weka_goes_on_without_a_class_where_we_refuse():
    data = {run["data"]: parse_arff(run["arff"]) for run in RUNS if "arff" in run and "text" in run}
    lossy = [run for run in RUNS if run["data"] in data and corpus.loses_a_class(run, data[run["data"]])]
    assert lossy
    for run in lossy:
        with pytest.raises(cl.CoreLearnError, match=r"would need 0 rows of .* It would work with"):
            corpus.fit(run, data[run["data"]])


def test_a_tree_that_weka_cannot_print():
    run = next(run for run in RUNS if run.get("text", "").endswith("Can't print classification tree."))
    assert "Number of Leaves" in cl.display(corpus.fit(run, cl.read_table(DATA[run["data"]])))


def both_outputs(command, capsys):
    """Without blank lines, and without Weka's timings and its echo of the options."""
    classifier, *flags = command.split()
    assert main([classifier.lower(), *(str(DATA.get(flag.removesuffix(".arff"), flag)) for flag in flags)]) == 0
    return (
        [line for line in text.splitlines() if line and not line.startswith(("Time taken", "Options:"))]
        for text in (capsys.readouterr().out, COMMANDS[command])
    )


@pytest.mark.parametrize("command", [each for each in COMMANDS if each != WITH_UNLABELLED_ROWS])
def test_the_commands_print_what_weka_prints(command, capsys):
    ours, theirs = both_outputs(command, capsys)
    assert ours == theirs


def test_rows_without_a_class_stay_out_of_the_areas(capsys):
    """Weka counts them as negatives in the last two columns, for every class."""
    ours, theirs = both_outputs(WITH_UNLABELLED_ROWS, capsys)
    differing = [(one, other) for one, other in zip(ours, theirs, strict=True) if one != other]
    assert len(differing) == 6
    for one, other in differing:
        assert one[:75] == other[:75]
        assert float(one[75:80]) > float(other[75:80])


@pytest.mark.parametrize("classifier", ["J48", "J48Consolidated"])
def test_small_units_give_wekas_tree_on_larger_ones(classifier):
    large, small = (run for run in UNITS if run["classifier"] == classifier)
    assert "Number of Leaves  : \t1\n" in small["text"]
    data = parse_arff(small["arff"])
    model = corpus.fit(small, data)
    assert f"Number of Leaves  : \t{model.n_leaves}\n" in large["text"]
    assert model.n_leaves > 2
    predicted = model.predict(data.head(len(large["proba"])), type="prob").to_numpy()
    assert predicted == pytest.approx(np.array(large["proba"]), abs=1e-9)
