import shlex
from pathlib import Path

import pytest

import pycorelearn as cl
from pycorelearn.cli import main

UNSUPPORTED = ["-r", "-z Tree", "-xml a.xml", "-toggle Kappa", "-info", "-synopsis", "-no-predictions", "-clean-up"]
UNSUPPORTED += ["-force-batch-training", "-continue-iterating", "-output-models-for-training-splits"]


@pytest.fixture
def path(mixed_table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mixed_table.to_csv(tmp_path / "data.csv", index=False)
    return str(tmp_path / "data.csv")


def test_a_csv_file_has_its_labels_in_order_of_appearance(path, tmp_path, capsys):
    assert main(["j48consolidated", "-t", path, "-x", "3", "-d", str(tmp_path / "tree.pcl")]) == 0
    tree = cl.load(tmp_path / "tree.pcl")
    assert tree.classes == cl.read_table(path).y.unique().tolist()
    assert tree.n_samples == 5
    printed = capsys.readouterr().out
    assert cl.display(tree) in printed
    assert "=== Stratified cross-validation ===" in printed


def test_numbers_with_a_word_are_refused_as_in_weka(tmp_path, capsys):
    (tmp_path / "r.csv").write_text("x,y\n" + "1,a\n2,b\nNA,a\n" * 3)
    command = ["j48", "-t", str(tmp_path / "r.csv"), "-no-cv"]
    assert main(command) == 2
    assert "'x' starts with numbers" in capsys.readouterr().err
    assert [main([*command, *flags]) for flags in (["--na", "NA"], ["--text", "x"], ["--like", "none"])] == [0, 0, 0]


def test_the_graph_comes_alone(path, capsys):
    assert main(["j48", "-t", path, "-g"]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("digraph")
    assert printed.endswith("}\n")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("-c 9", "-c must be a whole number from 1 to 6"),
        ("-c 0", "-c must be"),
        ("-c 1", "fractional values"),
        ("-x 1", "-x must be"),
        ("-x 500", "-x must be"),
        ("-U -S", "cannot be combined"),
        ("-RM-C", "not an option of J48"),
        ("-M two", "needs a whole number"),
        ("-T nowhere.arff", "no file"),
        ("-p 7", "range of -p must be a whole number from 1 to 6"),
        ("-p 1-", "range of -p"),
        ("-distribution", "-distribution needs -p"),
        ("-preserve-order", "needs -split-percentage"),
        ("-split-percentage 100", "below 100"),
        ("-split-percentage nan", "below 100"),
        ("-split-percentage 99.99", "rows to test on"),
        ("-split-percentage 0.01", "rows to train on"),
        ("-split-percentage 66 -x 10", "cannot be combined with -x"),
        ("-threshold-file roc.txt", "must end in .arff or .csv"),
        ("-threshold-file roc.csv -p 0", "cannot be combined with -p"),
        ("-threshold-file roc.csv -v -no-cv", "leave none"),
        ("-threshold-file roc.csv -threshold-label nobody", "'nobody'"),
        ("-threshold-file data.csv", "is also an input"),
        ("-classifications 'CSV -file data.csv'", "is also an input"),
        ("-classifications weka.classifiers.evaluation.output.prediction.XML", "prediction.XML'"),
        ("-classifications 'PlainText -use-tab'", "'-use-tab' is not an option of PlainText"),
        ("-classifications 'CSV -decimals -1'", "-decimals needs a whole number"),
        ("-classifications 'CSV -file'", "needs a value"),
        ("-classifications 'CSV -file \"a'", "not closed"),
        ("-num-decimal-places many", "needs a whole number"),
        ("-m nowhere.cost", "no file"),
        ("-l tree.pcl", "-l cannot be combined with -t"),
        *((flag, f"flag {flag.split()[0]} is not supported") for flag in UNSUPPORTED),
    ],
)
def test_bad_input_is_one_line_and_nothing_else(path, capsys, flags, cause):
    assert main(["j48", "-t", path, *shlex.split(flags)]) == 2
    printed = capsys.readouterr()
    assert cause in printed.err
    assert (printed.out, printed.err.count("error:")) == ("", 1)


@pytest.mark.filterwarnings("always")
def test_flags_match_whole(path, tmp_path, capsys):
    assert main(["j48", "-t", path, "-no-cv", "-do-not-check-capabilities", "-batch-size", "100"]) == 0
    assert "no effect on the tree" in capsys.readouterr().err
    for flag in ("-do-not", "-threshold", "-no", "-UB", "-C0.1"):
        with pytest.raises(SystemExit):
            main(["j48", "-t", path, flag])
        assert f"unrecognized arguments: {flag}" in capsys.readouterr().err
    assert [each.name for each in tmp_path.iterdir()] == ["data.csv"]


@pytest.fixture
def saved(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("train.csv").write_text("y,x\n" + "".join(f"{'ok' if x < 24 else 'fraud'},{x}\n" for x in range(30)))
    assert main(shlex.split("j48 -t train.csv -c 1 -no-cv -d tree.pcl")) == 0
    capsys.readouterr()


@pytest.mark.parametrize("new", ["x\n3\n28\n", "y,x\n?,3\n?,28\n", "x,y\n3,\n28,\n"])
@pytest.mark.parametrize("source", ["-l tree.pcl", "-t train.csv -c 1"])
def test_new_rows_need_no_class(saved, capsys, source, new):
    Path("new.csv").write_text(new)
    assert main(shlex.split(f"j48 {source} -T new.csv -classifications 'CSV -p first-last'")) == 0
    assert capsys.readouterr().out.split()[-2:] == ["1,1:?,1:ok,,1,3", "2,1:?,2:fraud,,1,28"]
    assert main(shlex.split(f"j48 {source} -T new.csv -threshold-file roc.csv")) == 2
    assert "no row of -T has one" in capsys.readouterr().err


def test_a_saved_tree_keeps_its_decision_rule(saved, capsys):
    tree = cl.CoreModel("y", cl.read_table("train.csv", like="Weka"), model="c45", useLaplace=True)
    tree.with_defaults(decision_costs=[[0, 1], [1000, 0]]).save("wary.pcl")
    assert main(shlex.split("j48 -l wary.pcl -T train.csv -p 0")) == 0
    assert capsys.readouterr().out.count("+") == 24


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("j48", "with -t"),
        ("j48 -l tree.pcl", "-T"),
        ("j48 -l tree.pcl -T train.csv -U", "grown already"),
        ("j48 -l tree.pcl -T train.csv -k", "with -k"),
        ("j48 -l tree.pcl -T train.csv -c 2", "the model predicts 'y'"),
        ("j48consolidated -l tree.pcl -T train.csv", "`pycorelearn j48`"),
        ("j48 -l weka.model -T train.csv", "Weka saved this model"),
    ],
)
def test_what_a_saved_tree_cannot_do(saved, capsys, command, cause):
    Path("weka.model").write_bytes(b"\xac\xed\x00\x05sr")
    assert main(command.split()) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("like", ["Weka", "none"])
def test_the_order_of_appearance_chooses_no_positive_class(saved, like):
    assert main(shlex.split(f"j48 -t train.csv -c 1 -no-cv -d tree.pcl --like {like}")) == 0
    tree = cl.load("tree.pcl")
    assert tree.classes == ["ok", "fraud"]
    for test in (cl.read_table("train.csv"), cl.read_table("train.csv", like=tree).iloc[3:]):
        predicted = tree.predict(test, type="class")
        assert [cl.modelEval(each, test.y, predicted)["positive"] for each in (tree, None)] == ["fraud", "fraud"]


def test_an_order_given_after_reading_like_weka_counts(saved):
    data = cl.read_table("train.csv", like="Weka")
    for formula, positive in (("y", "fraud"), ("factor(y) ~ .", "ok")):
        tree = cl.CoreModel(formula, data, model="c45")
        assert tree.classes[tree.trained.positive_position()] == positive
