"""The R package as its users meet it. The checks are the scripts in scripts/, which stop at the first that fails."""

from pathlib import Path

import numpy as np
import pytest

import pycorelearn as cl
from pycorelearn.r_package.install import write_package, write_stand_in
from tests.r_package.running import ROOT, installed_in, output_of, run

SCRIPTS = Path(__file__).parent / "scripts"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return installed_in(tmp_path_factory.mktemp("r") / 'a "library" of $HOME\'s; stop()')


def run_script(name, library, folder, **variables):
    code = "for (each in commandArgs(TRUE)) source(each)"
    return output_of("-e", code, SCRIPTS / "expect.R", SCRIPTS / f"{name}.R", library=library, cwd=folder, **variables)


@pytest.mark.parametrize("name", ["input", "random", "pictures", "rare_class"])
def test_script(name, library, tmp_path):
    run_script(name, library, tmp_path)


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_names_and_labels_stay_text(locale, library, tmp_path):
    run_script("text", library, tmp_path, LC_ALL=locale)


def test_models_go_through_files_and_other_processes(library, tmp_path):
    run_script("saving", library, tmp_path)
    run_script("loading", library, tmp_path, RETICULATE_PYTHON=str(tmp_path / "another python"))


def test_python_goes_on_from_the_stream_of_r(library):
    code = "set.seed(5); x <- pycorelearn::classDataGen(3); cat(.Random.seed, sprintf('%.17g', runif(1)))"
    *state, following = output_of("-e", code, library=library).split()
    cl.set_seed(5)
    cl.classDataGen(3)
    assert cl.get_random_state().tolist() == [int(word) for word in state]
    cl.set_seed(6)
    cl.set_random_state(np.array(state, dtype=int))
    assert cl.runif(1)[0] == float(following)


def test_the_examples_of_the_manual_run(library, tmp_path):
    blocks = (ROOT / "docs" / "r-package.md").read_text("utf-8").split("```r\n")[1:]
    (tmp_path / "manual.R").write_text("".join(block.partition("```")[0] for block in blocks), "utf-8")
    assert "AUC" in output_of("manual.R", library=library, cwd=tmp_path)


@pytest.mark.parametrize("write", [write_package, write_stand_in])
def test_r_cmd_check_has_no_error_or_warning(write, library, tmp_path):
    # R's check pastes the libraries' paths into code.
    (plain := tmp_path / "library").mkdir()
    run("cp", "-r", library / "pycorelearn", plain)
    assert run("R", "CMD", "build", write(tmp_path), library=plain, cwd=tmp_path).returncode == 0
    (archive,) = tmp_path.glob("*.tar.gz")
    # Without a repository, the check asks no server about cycles among dependencies.
    (profile := tmp_path / "profile.R").write_text("options(repos = character())")
    offline = {"R_PROFILE_USER": str(profile), "_R_CHECK_FORCE_SUGGESTS_": "false"}
    done = run("R", "CMD", "check", "--no-manual", archive, library=plain, cwd=tmp_path, **offline)
    status = done.stdout.rpartition("Status: ")[2]
    assert (done.returncode, "WARNING" in status) == (0, False), done.stdout
