"""`pycorelearn parity analysis.R`. A script's run cannot be recorded, so these need --live."""

import json
import shutil
import tempfile
from pathlib import Path

import pytest

from pycorelearn import parity
from pycorelearn.cli import main
from pycorelearn.parity.r_session import RSession
from pycorelearn.parity.script import run, scratch

WORKFLOWS = Path(__file__).parents[1] / "examples" / "workflows"


@pytest.fixture(scope="module")
def stand_in(request, tmp_path_factory):
    if not request.config.getoption("--live"):
        pytest.skip("needs R: run with --live")
    run._install_stand_in(library := tmp_path_factory.mktemp("library"))
    return library


@pytest.fixture
def script(stand_in, tmp_path, monkeypatch):
    """Writes a script, in a folder whose name is no R code."""
    monkeypatch.setattr(run, "_install_stand_in", lambda library: shutil.copytree(stand_in, library))
    (folder := tmp_path / "my 'project'); q(").mkdir()

    def write(text, name="an analysis.R"):
        (folder / name).write_text(text, "utf-8")
        return folder / name

    return write


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("relieff_top_k_forest", None),
        ("regression_tree", None),
        ("classifier_vote_bagging", "naive Bayes"),
        ("cost_matrix_tree", "lacks a tested value"),
        ("cv_tune_knn", "more than two classes"),
        ("forest_calibration", "half a bin"),
    ],
)
def test_the_workflows_differ_only_as_listed(script, name, reason):
    report = parity.compare_script(WORKFLOWS / name / "workflow.R")
    assert report.same == (reason is None), report
    assert all(call.listed_differences or call.inherited for call in report.differing_calls), report
    assert reason is None or reason in report.differing_calls[0].listed_differences[0]


def test_the_first_differing_call_is_named_by_any_route(script, capsys):
    script('fit <- function(d) CORElearn::CoreModel(Species ~ . - Petal.Length, d, "tree")', "fitting.R")
    path = script("""
        scores <- do.call(getExportedValue("CORElearn", "attrEval"), list("Species", iris, "Gini"))
        source("fitting.R")
        classes <- predict(fit(iris), iris, type = "class")
    """)
    assert main(["parity", str(path), "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    first, second = report["differing_calls"]
    assert (first["number"], first["inherited"], second["inherited"]) == (2, False, True)
    assert first["call"].startswith("CoreModel(Species ~ . - Petal.Length")
    assert "still uses a column" in first["listed_differences"][0]
    assert {each["name"]: each["same"] for each in report["quantities"]}.items() >= {
        ("scores", True),
        ("classes", False),
    }
    assert report["versions"]["arithmetic"] == "plain"


def test_calls_made_by_another_package_are_seen(script):
    (script("").parent / "ranker" / "R").mkdir(parents=True)
    script("Package: ranker\nVersion: 1.0\nImports: CORElearn\n", "ranker/DESCRIPTION")
    script("importFrom(CORElearn, attrEval)\nexport(ranked)\n", "ranker/NAMESPACE")
    script('ranked <- function(data) attrEval(Species ~ . - Sepal.Width, data, "Gini")', "ranker/R/ranked.R")
    path = script('install.packages("ranker", repos = NULL, type = "source")\nprint(ranker::ranked(iris))')
    (differing,) = parity.compare_script(path).differing_calls
    assert (differing.within, len(differing.listed_differences)) == ("print(ranker::ranked(iris))", 1)


def test_an_untidy_script_without_a_seed_is_the_same(script):
    path = script("""
        rm(list = ls(all.names = TRUE))
        library(CORElearn)
        stopifnot(identical(commandArgs(TRUE), "a 'b'"), "estimator" %in% names(formals(attrEval)))
        began <- Sys.time(); here <- getwd(); spare <- tempfile()
        took <- system.time(forest <- CoreModel(Species ~ ., iris[sample(150, 100), ], rfNoTrees = 40))
        accuracy <- modelEval(NULL, factor(iris$Species == "setosa"), factor(predict(forest, iris)$class == "setosa"))
        plot(CoreModel(Species ~ ., iris, "tree"), iris)
        odd <- list(NULL, NA, c(a = "x\\n\\"\\\\é"), character(), quote(a + b), globalenv(), sum, 1i,
                    as.raw(1), matrix(0, 0, 2))
        loop <- new.env(); loop$self <- loop; loop$draw <- runif(1)
        line <- lm(mpg ~ wt, mtcars)
        closeAllConnections()
        quit(status = 3)
    """)
    report = parity.compare_script(path, arguments=["a 'b'"])
    assert report.same, report
    assert {"forest", "accuracy", "odd", "loop", "line"} <= {each.name for each in report.quantities}
    assert "one thread" in str(report)
    assert "The results are the same" not in str(report)


def test_an_argument_names_a_file_from_the_current_folder(script, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script("beside the script\n", "claims.txt")
    (tmp_path / "claims.txt").write_text("mine\n")
    path = script('stopifnot(readLines(commandArgs(TRUE)) == "mine")')
    assert parity.compare_script(path, arguments="claims.txt").same


@pytest.mark.skipif(not Path("/dev/shm").is_dir(), reason="there is no /dev/shm")
def test_a_file_in_memory_or_named_by_an_address_stays_as_it_is(script, tmp_path):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as in_memory:
        path = script('for (name in commandArgs(TRUE)) writeLines("new", name)')
        assert parity.compare_script(path, arguments=[Path(in_memory, "out.txt"), f"file://{tmp_path}/out.txt"]).same
        assert [*Path(in_memory).iterdir(), *tmp_path.glob("*.txt")] == []


@pytest.mark.parametrize("most_files", [2, 1000])
def test_the_users_files_stay_as_they_are(script, tmp_path, monkeypatch, most_files):
    monkeypatch.setattr(scratch, "MOST_FILES", most_files)
    path = script("""
        top <- commandArgs(TRUE)
        stopifnot(readLines("kept.txt") == "mine", readLines(paste0("../", "out", "side.txt")) == "mine")
        for (name in c("kept.txt", "link.txt", "../outside.txt", file.path(top, "outside.txt"))) {
          cat("more\\n", file = name, append = TRUE)
        }
        stopifnot(identical(readLines(file.path(top, "outside.txt")), c("mine", "more", "more")))
        forest <- CORElearn::CoreModel(Species ~ ., iris, rfNoTrees = 2)
        CORElearn::saveRF(forest, file.path(top, "forest.txt"))
        png(file.path(top, "plot.png")); plot(1); dev.off(); plot(2)
        setwd(top)
        dir.create("results"); saveRDS(1, "results/one.rds"); write.csv(iris, "iris.csv")
        file.rename("outside.txt", "moved.txt")
        stopifnot(!file.exists(file.path(top, "outside.txt")), file.exists("moved.txt"))
        unlink(file.path(top, "*"), recursive = TRUE)
    """)
    script("mine\n", "kept.txt")
    (tmp_path / "outside.txt").write_text("mine\n")
    (path.parent / "link.txt").symlink_to(tmp_path / "outside.txt")

    def files():
        return {each: each.is_file() and each.read_bytes() for each in tmp_path.rglob("*")}

    before, report = files(), parity.compare_script(path, arguments=[str(tmp_path)])
    assert files() == before
    assert report.same, report
    assert any("too big" in caution for caution in report.cautions) == (most_files == 2)


@pytest.mark.parametrize(
    ("code", "failure", "reason"),
    [
        ('CoreModel(Species ~ ., droplevels(iris[1:50, ]), "rf")', "on CORElearn: R crashed", "a single class"),
        ('CoreModel(Species ~ ., iris, "regTree")', "failed here", "refuses a factor"),
    ],
)
def test_a_failure_on_one_side_is_a_difference(script, code, failure, reason):
    report = parity.compare_script(script(f"library(CORElearn)\nfit <- {code}"))
    assert not report.same
    assert failure in report.differing_calls[0].detail
    assert any(reason in text for text in report.differing_calls[0].listed_differences)


def test_a_script_that_fails_on_both_sides_could_not_be_compared(script, capsys):
    assert main(["parity", str(script('read.csv("absent.csv")'))]) == 2
    assert "fails on both sides" in capsys.readouterr().err


def test_calls_in_forked_workers_get_a_caution(script):
    report = parity.compare_script(
        script("""
        score <- function(estimator) CORElearn::attrEval(Species ~ ., iris, estimator)
        scores <- parallel::mclapply(c("Gini", "MDL"), score, mc.cores = 2)
    """)
    )
    assert report.same, report
    assert "parallel workers" in report.cautions[0]


def test_the_stand_in_is_never_taken_for_the_real_one(script, stand_in, monkeypatch):
    with pytest.raises(parity.RUnavailableError, match="stand-in"):
        parity.compare_script(
            script("try(library(CORElearn, lib.loc = c(commandArgs(TRUE), .libPaths())))"), arguments=[str(stand_in)]
        )
    monkeypatch.setenv("R_LIBS", str(stand_in))
    with pytest.raises(parity.RUnavailableError, match="stand-in"):
        parity.compare_script(script("CORElearn::infoCore()"))
    with pytest.raises(parity.RUnavailableError, match="stand-in"):
        RSession().versions()
