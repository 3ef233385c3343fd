import pytest

from pycorelearn.cli import main
from tests.r_package.running import ROOT, installed_in, output_of, require_r

ORIGINAL = "Package: CORElearn\nVersion: 1.57.3.1\n"


def test_without_r_the_command_says_so(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["install-r"]) == 2
    assert "R is not installed" in capsys.readouterr().err


@pytest.mark.parametrize("named", [True, False])
def test_a_real_corelearn_is_never_replaced(named, monkeypatch, tmp_path, capsys):
    require_r()
    (description := tmp_path / "CORElearn" / "DESCRIPTION").parent.mkdir()
    description.write_text(ORIGINAL)
    monkeypatch.setenv("R_LIBS", str(tmp_path))
    assert main(["install-r", "--as-corelearn", *(["--library", str(tmp_path)] if named else [])]) == 2
    assert "never replaces it" in capsys.readouterr().err
    assert description.read_text() == ORIGINAL
    assert [each.name for each in tmp_path.iterdir()] == ["CORElearn"]


def test_the_stand_in_says_what_it_is_and_serves_a_dependent_package(monkeypatch, tmp_path, capsys):
    library = installed_in(tmp_path / "library")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    assert main(["install-r", "--as-corelearn", "--no-compile", "--library", str(library)]) == 0  # over itself
    assert str(library) in capsys.readouterr().out
    (source := tmp_path / "dependent" / "R").mkdir(parents=True)
    (source / "best.R").write_text('best <- function(d) names(which.max(attrEval(5, d, "Gini")))\n')
    (source.parent / "NAMESPACE").write_text("importFrom(CORElearn, attrEval)\nexport(best)\n")
    (source.parent / "DESCRIPTION").write_text("Package: dependent\nVersion: 1.0\nImports: CORElearn (>= 1.54.2)\n")
    code = """install.packages("dependent", repos = NULL, quiet = TRUE); cat(dependent::best(iris), "")
              tryCatch(library(CORElearn), message = function(said) cat(conditionMessage(said)))"""
    said = output_of("-e", code, library=library, cwd=tmp_path)
    assert said.startswith("Petal.Length This CORElearn is a stand-in")
    assert "Robnik-Sikonja" in said


def test_another_version_of_the_python_package_asks_for_a_new_install(tmp_path):
    bound = installed_in(tmp_path) / "pycorelearn" / "python.txt"
    bound.write_text(f"{bound.read_text().splitlines()[0]}\n0.0.1\n")
    code = "tryCatch(pycorelearn::versionCore(), error = function(problem) cat(conditionMessage(problem)))"
    assert "Run 'pycorelearn install-r' again" in output_of("-e", code, library=tmp_path)
