"""That `compile` leaves nothing to compile. How it fills and finds the cache is tested in tests/jit."""

import ast
import contextlib
import json
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import numba
import numpy as np
import pytest

import pycorelearn as cl
from pycorelearn import plugins
from pycorelearn._jit import KERNELS
from pycorelearn.cli import main, warm_up
from pycorelearn.errors import NotSupportedError
from pycorelearn.estimators import scoring

ROOT = Path(cl.__file__).parent
pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")


def compiled():
    signatures = {f"{name}{each}" for name, kernel in KERNELS.items() for each in kernel.signatures}
    return signatures | {f"estimator number {number}" for number in range(scoring.compiled.cache_info().currsize)}


def ordinary_use():
    """Every registered model and estimator, on other tables than the warm-up's, and through other doors."""
    numbers = cl.regDataGen(300, seed=1).select_dtypes("number")
    tables = {
        False: [("outcome", cl.example_data()), ("class", cl.classDataGen(200, seed=1))],
        True: [("response", cl.regDataGen(200, seed=1)), ("response", numbers.astype(np.float32))],
    }
    for name in plugins.models.names():
        for target, rows in tables[plugins.models.get(name).regression]:
            fitted = cl.CoreModel(target, rows, model=name, seed=1, **({"rfNoTrees": 8} if name[:2] == "rf" else {}))
            for model in (fitted, pickle.loads(pickle.dumps(fitted, 4)), pickle.loads(pickle.dumps(fitted, 5))):
                model.predict(rows.iloc[::50]), model.predict(rows.iloc[0].to_dict()), repr(model)
                for ask in (model.contributions, model.explain):
                    with contextlib.suppress(NotSupportedError):
                        ask(rows.head(1))
            cl.importance(fitted, rows.head(60), repeats=1)
    for regression, family in ((False, "attrEval"), (True, "attrEvalReg")):
        target, rows = tables[regression][1]
        for estimator in cl.infoCore(family):
            cl.attrEval(target, rows, estimator, outputNumericSplits=True)
            if not regression:
                cl.CoreModel(target, rows.head(40), rfNoTrees=1, selectionEstimator=estimator)
    rows = cl.example_data()
    cl.cvCoreModel("outcome", rows, folds=2, rfNoTrees=5)
    forest = cl.imbalance.tune("outcome", rows, rfNoTrees=20, subsample=2, cv=2, minNodeWeight=[5]).model
    cl.importance(forest), cl.rfAttrEval(forest), cl.getRFsizes(forest), cl.classPrototypes(forest, rows)
    cl.modelEval(forest, rows["outcome"], forest.predict(rows)["class"])
    cl.saveRF(cl.CoreModel("outcome", rows, rfNoTrees=3), "forest.txt")
    cl.loadRF("forest.txt").contributions(rows.head(2))
    rows.head(300).to_csv("rows.csv", index=False)
    for command in ("j48", "j48consolidated"):
        assert main([command, "-t", "rows.csv", "-x", "2"]) == 0


def use_with_and_without_tables():
    rows = cl.example_data().head(300)
    for estimator in ("InfGain", "GainRatio"):
        for option in (
            {"constructionDepth": 2},
            {"binaryEvaluation": True},
            {"binaryEvaluateNumericAttributes": False},
        ):
            cl.CoreModel("outcome", rows, "tree", selectionEstimator=estimator, **option).predict(rows)
        cl.CoreModel("outcome", rows, selectionEstimator=estimator, rfNoTrees=1, rfNoTerminals=5)
        cl.discretize("outcome", rows, estimator=estimator)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """From a process of its own, in which no other test has called a kernel."""
    folder = tmp_path_factory.mktemp("compile")
    program = f"import runpy, sys; sys.path.insert(0, {str(ROOT.parent)!r}); runpy.run_path({__file__!r}, None, 'use')"
    done = subprocess.run([sys.executable, "-c", program], cwd=folder, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "report.json").read_text())


def test_the_warm_up_reaches_every_kernel(report):
    assert report["unreached"] == [], "add a call to pycorelearn/cli/warm_up.py"


def test_ordinary_use_compiles_nothing_more(report):
    assert report["later"] == [], "make the argument's type the same everywhere, or add to pycorelearn/cli/warm_up.py"


def test_every_kernel_in_the_source_is_known_by_a_name_of_its_own(report):
    def uses(node):
        named = [*getattr(node, "decorator_list", []), *([node.func] if isinstance(node, ast.Call) else [])]
        return sum(isinstance(each, ast.Name) and each.id in ("kernel", "rolled_kernel") for each in named)

    paths = (path for path in ROOT.rglob("*.py") if path.parent.name != "_jit")
    in_source = sum(uses(node) for path in paths for node in ast.walk(ast.parse(path.read_bytes())))
    assert report["kernels"] == in_source


def test_a_folder_that_cannot_be_written_is_refused(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "file"))
    assert main(["compile"]) == 2
    assert "cannot be written" in capsys.readouterr().err


if __name__ == "use":
    warnings.simplefilter("ignore")
    for use in warm_up.USES:
        warm_up.run(use)
    unreached, warmed = [name for name, kernel in KERNELS.items() if not kernel.signatures], compiled()
    ordinary_use()
    use_with_and_without_tables()
    found = {"kernels": len(KERNELS), "unreached": unreached, "later": sorted(compiled() - warmed)}
    Path("report.json").write_text(json.dumps(found))
