"""What a parity run says when it cannot start. Runs that do start are in the parity tests."""

import re
import sys
from pathlib import Path

import numpy as np
import pytest

import pycorelearn as cl
from pycorelearn import parity
from pycorelearn.errors import OptionError
from pycorelearn.parity.model_run import ModelRun
from pycorelearn.parity.r_session import RSession
from pycorelearn.parity.runs import _unit_of


def test_without_r_it_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("R_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    with pytest.raises(parity.RUnavailableError, match=r"(?i)install R"):
        RSession().versions()


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"model": "ctc"}, "no model 'ctc'"),
        ({"selectionEstimator": "Mine"}, "no estimator 'Mine'"),
        ({"weights": "x"}, "no groups or row weights"),
        ({"groups": "x"}, "no groups or row weights"),
        ({"model": "attrEval"}, "give an estimator"),
        ({"model": "tree", "estimator": "Gini"}, "selectionEstimator"),
    ],
)
def test_what_corelearn_cannot_do_is_refused(mixed_table, keywords, message):
    with pytest.raises(OptionError, match=message):
        parity.compare("y", mixed_table, **keywords)


@pytest.mark.filterwarnings("error::pycorelearn.CoreLearnWarning")
def test_costs_that_serve_the_predictions_draw_no_warning():
    data, costs = cl.example_data()[::20], [[0, 5], [1, 0]]
    run = ModelRun("outcome", data, data, options={"rfNoTrees": 3}, costs=costs, predictions=({"costMatrix": costs},))
    model, answers = run.ours()
    assert np.array_equal(answers["classes"], model.predict(data, costMatrix=costs)["class"].cat.codes + 1)


def test_an_infinite_answer_of_r_does_not_widen_the_tolerance():
    assert _unit_of({"predictions": np.array([-20.0, np.inf, np.nan])}) == 20


def test_no_r_function_is_defined_twice():
    """The scripts of the parity tests share one R session."""
    scripts = [*Path(__file__).parents[2].glob("r_scripts/parity/*.R"), *Path(parity.__file__).parent.glob("*.R")]
    names = [name for script in scripts for name in re.findall(r"^([\w.]+) <- ", script.read_text("utf-8"), re.M)]
    assert sorted(names) == sorted(set(names))
