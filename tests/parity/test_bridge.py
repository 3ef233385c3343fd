"""What a parity run says when it cannot start. Runs that do start are in the parity tests."""

import re
import sys
from pathlib import Path

import pytest

from pycorelearn import parity
from pycorelearn.errors import OptionError
from pycorelearn.parity.r_session import RSession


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
        ({"model": "attrEval"}, "give an estimator"),
        ({"model": "tree", "estimator": "Gini"}, "selectionEstimator"),
    ],
)
def test_what_corelearn_cannot_do_is_refused(mixed_table, keywords, message):
    with pytest.raises(OptionError, match=message):
        parity.compare("y", mixed_table, **keywords)


def test_no_r_function_is_defined_twice():
    """The scripts of the parity tests share one R session."""
    scripts = [*Path(__file__).parents[2].glob("r_scripts/parity/*.R"), *Path(parity.__file__).parent.glob("*.R")]
    names = [name for script in scripts for name in re.findall(r"^([\w.]+) <- ", script.read_text("utf-8"), re.M)]
    assert sorted(names) == sorted(set(names))
