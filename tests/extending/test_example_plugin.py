"""examples/plugin, installed as a distribution of its own, beside one that is broken."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import chi2_contingency

import pycorelearn as cl
from pycorelearn import plugins
from pycorelearn.cli import main
from pycorelearn.errors import PluginError
from pycorelearn.sklearn import CoreClassifier

EXAMPLE = Path(__file__).parents[2] / "examples" / "plugin"
BROKEN = """
[pycorelearn.estimators]
Absent = no_such_module:score
Gini = example_plugin:chi_square
[pycorelearn.models]
misspelt = example_plugin:NearestCentriod
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    source = shutil.copytree(EXAMPLE, folder / "source")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", *offline, "--target", folder / "site", source], check=True
    )
    yield folder / "site"
    sys.modules.pop("example_plugin", None)


@pytest.fixture(autouse=True)
def _installed(site, monkeypatch):
    monkeypatch.syspath_prepend(site)
    for registry in (plugins.estimators, plugins.smoothers, plugins.samplers, plugins.models):
        monkeypatch.setattr(registry, "_entries", dict(registry._entries))


@pytest.fixture
def _broken(tmp_path, monkeypatch):
    (folder := tmp_path / "broken-0.3.dist-info").mkdir()
    (folder / "METADATA").write_text("Metadata-Version: 2.1\nName: broken\nVersion: 0.3\n")
    (folder / "entry_points.txt").write_text(BROKEN)
    monkeypatch.syspath_prepend(tmp_path)


def test_the_estimator_and_the_smoother(mixed_table):
    data = mixed_table[["flag", "y"]].astype("category")
    statistic = chi2_contingency(data.value_counts().unstack(), correction=False).statistic
    assert cl.attrEval("y", data, "ChiSquare")["flag"] == pytest.approx(statistic / 120)
    forest = cl.CoreModel("y", mixed_table, selectionEstimator="ChiSquare", rfNoTrees=5, seed=1)
    plain = forest.predict(mixed_table, type="prob")
    assert (plain.idxmax(axis=1) == mixed_table.y).mean() > 0.9
    shrunk = forest.predict(mixed_table, type="prob", smoothingType="shrink", smoothingValue=1)
    assert shrunk.to_numpy() == pytest.approx((plain + forest.fitted.priors).to_numpy() / 2)


def test_the_sampler(mixed_table):
    tree = cl.CoreModel("y", mixed_table, "ctc", sampler="balanced-bootstrap", noSamples=7)
    assert tree.n_samples == 7
    assert (tree.predict(mixed_table, type="class") == mixed_table.y).mean() > 0.8


def test_the_model_gets_saving_cross_validation_and_scikit_learn(mixed_table, tmp_path):
    model = cl.cvCoreModel("y", mixed_table, "centroid", folds=3, seed=1, sharpness=2)
    assert model.avgs.AUC > 0.8
    model.save(tmp_path / "model.pcl")
    expected = model.predict(mixed_table, type="prob")
    assert cl.load(tmp_path / "model.pcl").predict(mixed_table, type="prob").equals(expected)

    class CentroidClassifier(CoreClassifier, model="centroid"):
        pass

    X = mixed_table.drop(columns="y")
    np.testing.assert_array_equal(CentroidClassifier(sharpness=2).fit(X, mixed_table.y).predict_proba(X), expected)


def test_the_command_lists_and_checks_all_four(capsys):
    assert main(["plugins", "--check"]) == 0
    printed = capsys.readouterr().out
    for name in ("ChiSquare", "shrink", "balanced-bootstrap", "centroid"):
        assert f"  {name} (from pycorelearn-example-plugin 1.0): passes its check\n" in printed
    assert "built in: none, additive" in printed


@pytest.mark.usefixtures("_broken")
def test_a_broken_plugin_fails_when_it_is_used_and_by_name(mixed_table, capsys):
    assert cl.CoreModel("y", mixed_table, "centroid").n_rows == 120
    with pytest.raises(PluginError, match=r"'Absent' .*no_such_module"):
        cl.CoreModel("y", mixed_table, selectionEstimator="Absent")
    with pytest.raises(PluginError, match=r"'misspelt' .*NearestCentriod"):
        cl.CoreModel("y", mixed_table, "misspelt")
    assert main(["plugins"]) == 0
    printed = capsys.readouterr().out
    assert "Absent (from broken 0.3): BROKEN: " in printed
    assert "Gini (from broken 0.3): BROKEN: the built-in one has this name" in printed
    assert main(["plugins", "estimators", "--check"]) == 1
