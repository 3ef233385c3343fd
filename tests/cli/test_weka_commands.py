import pytest

import pycorelearn as cl
from pycorelearn.cli import main


@pytest.fixture
def path(mixed_table, tmp_path):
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
    ],
)
def test_bad_input_is_one_line_and_nothing_else(path, capsys, flags, cause):
    assert main(["j48", "-t", path, *flags.split()]) == 2
    printed = capsys.readouterr()
    assert cause in printed.err
    assert (printed.out, printed.err.count("error:")) == ("", 1)


@pytest.mark.filterwarnings("always")
def test_flags_match_whole(path, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["j48", "-t", path, "-no-cv", "-do-not-check-capabilities", "-batch-size", "100"]) == 0
    assert "no effect on the tree" in capsys.readouterr().err
    for flag in ("-do-not", "-threshold", "-no", "-UB", "-C0.1"):
        with pytest.raises(SystemExit):
            main(["j48", "-t", path, flag])
        assert f"unrecognized arguments: {flag}" in capsys.readouterr().err
    assert [each.name for each in tmp_path.iterdir()] == ["data.csv"]
