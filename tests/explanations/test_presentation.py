"""Reasons, pictures and the conversion for shap."""

import io
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import pycorelearn as cl
from pycorelearn.cli import main


@pytest.fixture
def parts(mixed_table):
    yield cl.CoreModel("y ~ .", mixed_table, rfNoTrees=5, seed=1).contributions(mixed_table.rename("r{}".format))
    pyplot.close("all")


def test_reasons_are_the_largest_contributions(parts):
    reasons, values = parts.reasons(9), parts["values"]
    assert reasons.shape == (120, 15)
    assert reasons["reason.1"].tolist() == values.abs().idxmax(axis=1).tolist()
    name = reasons.loc["r3", "reason.2"]
    assert reasons.loc["r3", "reason.2.value"] == parts["data"].loc["r3", name]
    assert np.allclose(reasons.filter(like="contribution").sum(axis=1), values.sum(axis=1))


def test_one_rows_steps_lead_from_the_base_to_the_prediction(parts):
    ax = parts.plot("r3", top=2)
    first, *_, last = ax.patches
    assert last.get_x() == pytest.approx(parts["base"])
    assert first.get_x() + first.get_width() == pytest.approx(parts["prediction"]["r3"])
    assert ax.get_yticklabels()[-1].get_text() == "3 other columns"
    with pytest.raises(cl.CoreLearnError, match="0 rows have the label 3"):
        parts.plot(3)


def test_a_table_has_a_dot_for_each_row_and_column(parts):
    ax = parts.plot(top=3)
    assert sum(len(dots.get_offsets()) for dots in ax.collections) == 3 * 120
    assert ax.get_yticklabels()[0].get_text() == parts["values"].abs().mean().idxmax()


def test_names_are_not_read_as_mathematics(mixed_table):
    data = mixed_table.rename(columns={"size": r"$\oops{$" * 20}).replace({"yes": r"$\no$"})
    parts = cl.CoreModel("y", data, model="c45").contributions(data)
    for ax in (parts.plot(), parts.plot(0)):
        ax.figure.canvas.draw()
        assert max(len(label.get_text()) for label in ax.get_yticklabels()) < 70


def test_shap_draws_the_explanation(parts):
    shap, explanation = pytest.importorskip("shap"), parts.to_shap()
    assert np.allclose(explanation.values.sum(axis=1) + explanation.base_values, parts["prediction"])
    assert explanation.feature_names == list(parts["values"])
    shap.plots.waterfall(explanation[0], show=False)
    shap.plots.beeswarm(explanation, show=False)


def test_without_shap(parts, monkeypatch):
    monkeypatch.setitem(sys.modules, "shap", None)
    with pytest.raises(cl.CoreLearnError, match=r"pycorelearn\[shap\]"):
        parts.to_shap()


@pytest.fixture
def command(tmp_path, capsys):
    def run(data, formula, kind, *flags):
        data.dropna(subset=formula.split()[0]).to_csv(tmp_path / "rows.csv", index=False)
        model = cl.CoreModel(formula, rows := cl.read_table(tmp_path / "rows.csv"), model=kind, seed=1)
        model.save(tmp_path / "m.pcl")
        code, (out, err) = (
            main(["predict", str(tmp_path / "m.pcl"), str(tmp_path / "rows.csv"), *flags]),
            capsys.readouterr(),
        )
        return model, rows, err if code else pd.read_csv(io.StringIO(out))

    return run


def test_the_command_adds_reasons_that_stay_text(mixed_table, command):
    data = mixed_table.replace({"red": "@red"}).rename(columns={"colour": "=1+1"})
    model, rows, written = command(data, "y", "c45", "--reasons", "2")
    assert set(written["reasons.class"]) == {"yes"}
    assert set(written["reason.1"].dropna()) == {"size", "'=1+1"}
    assert "'@red" in set(written["reason.2.value"])
    assert np.allclose(
        written["reason.1.contribution"], model.contributions(rows).reasons()["reason.1.contribution"], equal_nan=True
    )


def test_the_command_explains_the_predicted_one_of_many_classes(mixed_table, command):
    model, rows, written = command(mixed_table, "colour ~ size + y", "c45", "--reasons", "2")
    assert written["reasons.class"].equals(written["class"])
    for label, own in written.groupby("class"):
        explained = own.filter(like="contribution").sum(axis=1) + model.contributions(rows, positive=label)["base"]
        assert np.allclose(explained, own[f"probabilities.{label}"])
    assert set(command(mixed_table, "colour", "c45", "--reasons", "1", "--positive", "red")[2]["reasons.class"]) == {
        "red"
    }


def test_the_command_in_regression_and_with_bad_flags(mixed_table, command):
    assert list(command(mixed_table, "size", "regTree", "--reasons", "1")[2])[:2] == ["prediction", "reason.1"]
    assert "--reasons must be" in command(mixed_table, "y", "c45", "--reasons", "0")[2]
    assert "is for --reasons" in command(mixed_table, "y", "c45", "--positive", "yes")[2]
    assert "nearest neighbours" in command(mixed_table, "y", "knn", "--reasons", "1")[2]
