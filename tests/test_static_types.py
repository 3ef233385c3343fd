"""What mypy makes of a user's script, and whether the results have the fields that their types promise."""

import os
import re
import subprocess
import sys
import typing
from pathlib import Path

import pytest

import pycorelearn as cl
from pycorelearn import result

# Each line that must be refused ends in the code of its error. Libraries that play no part are skipped, for speed.
SCRIPT = """
from typing import Any, assert_type

import pandas as pd

import pycorelearn as cl
from pycorelearn.result import Prediction
from pycorelearn.sklearn import AttrEvalSelector, CoreClassifier, CoreForestClassifier, TunedForestClassifier

d = cl.example_data()
model = cl.CoreModel("y ~ .", d, rfNoTrees=5, minNodeWeight=2, selectionEstimator="Gini", smoothingType=4)
cl.CoreModel("y ~ .", d, model="ctc", weka="-C 0.1", coverage=None, sampleSize="max")
own: dict[str, Any] = {"sharpness": 2}
cl.CoreModel("y ~ .", d, model="centroid", **own).predict(d, **own)
cl.CoreModel("y ~ .", d, rfNoTres=5)  # call-arg
cl.CoreModel("y ~ .", d, rfNoTrees="5")  # arg-type

assert_type(model.predict(d, smoothingValue=1), Prediction)
assert_type(model.predict(d)["class"], pd.Series)
assert_type(cl.predict(model, d).probabilities, pd.DataFrame)
assert_type(cl.predict(model, d, type="class"), pd.Series)
assert_type(model.predict(d, type="probability"), pd.DataFrame)
model.predict(d, type="prob"), model.predict(d)["prob"]
model.predict(d, rfNoTrees=5)  # call-overload
cl.predict(model, d, smoothingValue="high")  # call-overload
model.with_defaults(smothingType=1)  # call-arg
table: int = model.predict(d, type="probability")  # assignment

quality = cl.modelEval(model, d["y"], d["y"])
assert_type(quality["AUC"], float)
assert_type(quality.byClass, pd.DataFrame)
quality.recall.upper()  # attr-defined
assert_type(cl.rfOOB(model)["margin"], float)
cl.calibrate(d["y"], d["x"]).positive.upper()  # attr-defined

assert_type(cl.cvCoreModel("y ~ .", d, rfNoTrees=5)["avgs"], pd.Series)
assert_type(cl.cvCoreModel("y ~ .", d).predict(d), Prediction)
assert_type(cl.cvCoreModel("y ~ .", d, returnModel=False).byClass, pd.DataFrame)
cl.cvCoreModel("y ~ .", d, returnModel=len(d) > 9).avgs
cl.cvCoreModel("y ~ .", d, rfNoTres=5)  # call-overload
assert_type(cl.attrEval("y ~ .", d, "Relief", kNearestEqual=3), pd.Series)
assert_type(cl.attrEval("y ~ .", d, "Gini", outputNumericSplits=True)["splitPointNum"], pd.Series)
cl.attrEval("y ~ .", d, "Relief", kNearestEqal=3)  # call-overload
cl.discretize("y ~ .", d, discretizationSample=9, kNearestEqual=0.5)  # arg-type
assert_type(cl.imbalance.tune("y ~ .", d, minNodeWeight=[1, 5], rfNoTrees=9).rule.recall, pd.Series)
cl.imbalance.tune("y ~ .", d, rfNoTres=9)  # call-arg
cl.imbalance.study("y ~ .", d, rfNoTres=9)  # call-arg

assert_type(CoreForestClassifier(rf_no_trees=5, n_jobs=-1).fit(d, d["y"]).model_, cl.CoreModel)
AttrEvalSelector("Gini", k="all"), TunedForestClassifier(min_node_weight=[1, 5])
CoreForestClassifier(n_estimators=5)  # call-arg
CoreForestClassifier(rf_no_trees="5")  # arg-type


class Mine(CoreClassifier, model="centroid"): ...
"""
CONFIGURATION = f"""
[mypy]
mypy_path = {Path(cl.__file__).parents[1]}
cache_dir = {os.devnull}
follow_imports = skip
ignore_missing_imports = True
[mypy-pycorelearn.*]
follow_imports = silent
ignore_errors = True
[mypy-numpy.*,numba.*,scipy.*,matplotlib.*,sklearn.*,pandas.io.*,pandas.plotting.*,pandas._libs.*]
follow_imports_for_stubs = True
"""


def test_mypy_refuses_just_the_wrong_lines(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    (tmp_path / "mypy.ini").write_text(CONFIGURATION)
    run = subprocess.run([sys.executable, "-m", "mypy", "script.py"], cwd=tmp_path, capture_output=True, text=True)
    errors = re.findall(r"^script.py:(\d+): error: .*\[([\w-]+)\]$", run.stdout, re.MULTILINE)
    marked = [(str(n), line.split("  # ")[1]) for n, line in enumerate(SCRIPT.splitlines(), 1) if "  # " in line]
    assert list(dict.fromkeys(errors)) == marked, run.stdout + run.stderr


@pytest.fixture(scope="module")
def results():
    data = cl.example_data()[::10]
    forest = cl.CoreModel("outcome ~ .", data, rfNoTrees=5, seed=1)
    return [
        predicted := forest.predict(data),
        cl.modelEval(forest, data["outcome"], predicted["class"], predicted["probabilities"]),
        cl.modelEval(None, [1.0, 2.0], [1.0, 3.0], avgTrainPrediction=0),
        cl.cvCoreModel("outcome ~ .", data, "ctc", folds=2, returnModel=False, seed=1),
        cl.attrEval("outcome ~ .", data, "Gini", outputNumericSplits=True),
        cl.calibrate(data["outcome"], predicted["probabilities"]["relapse"]),
        *(function(forest) for function in (cl.rfOOB, cl.rfAttrEvalClustering, cl.rfClustering, cl.getCoreModel)),
        cl.classPrototypes(forest, data),
        forest.with_rule(recall=0.5).operating_point,
        cl.ordEval("class", cl.ordDataGen(50, seed=1), seed=1),
        cl.imbalance.tune("outcome ~ .", data, minNodeWeight=[5], rfNoTrees=20, seed=1).rule,
        cl.imbalance.PRBF("outcome ~ .", data, components=2, seed=1).adequacy(seed=1),
    ]


@pytest.mark.parametrize(
    "record", [each for each in vars(result).values() if result.Result in getattr(each, "__bases__", ())]
)
def test_a_result_has_the_fields_that_it_declares(record, results):
    fields = {key: value for each in results if type(each) is record for key, value in each.items()}
    declared = {name.rstrip("_"): hint for name, hint in typing.get_type_hints(record).items()}
    assert declared.keys() == {key for key in fields if key.isidentifier()}
    for name, hint in declared.items():
        is_union = type(None) in typing.get_args(hint)
        assert isinstance(fields[name], hint if is_union else typing.get_origin(hint) or hint), name
