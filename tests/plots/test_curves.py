import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import pyplot
from sklearn import metrics

import pycorelearn as cl
from pycorelearn.evaluation.curves import precision_recall_curve, roc_curve

pyplot.switch_backend("Agg")

TRUTH = pd.Series(["no", "no", "no", "$_yes$", "no", "$_yes$"])
TABLE = pd.DataFrame({"no": [0.9, 0.8, 0.7, 0.4, 0.3, 0.1]}).assign(**{"$_yes$": lambda table: 1 - table.no})


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


def legend(ax):
    ax.figure.canvas.draw()
    return [text.get_text().replace("\\", "").strip() for text in ax.get_legend().texts]


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5)), max_size=30))
def test_areas_are_scikit_learns(rows):
    positive, scores = map(np.array, zip((True, 2), (False, 3), *rows, strict=True))
    assert roc_curve(positive, scores).area == pytest.approx(metrics.roc_auc_score(positive, scores))
    average_precision = metrics.average_precision_score(positive, scores)
    assert precision_recall_curve(positive, scores).area == pytest.approx(average_precision)


def test_the_rarer_class_is_the_positive_one_and_models_share_axes():
    ax = cl.plot_roc(TRUTH, TABLE)
    cl.plot_roc(TRUTH, TABLE["no"], label="_other", ax=ax)
    cl.plot_roc(TRUTH, [0.5] * 6, "no", ax=ax)
    assert legend(ax) == ["$_yes$ (AUC 0.875)", "_other: no (AUC 0.875)", "no (AUC 0.500)"]
    assert legend(cl.plot_precision_recall(TRUTH, TABLE)) == ["$_yes$ (average precision 0.833)"]


def test_curves_follow_the_rule_of_the_measures():
    scores = TABLE["$_yes$"].to_numpy()
    assert legend(cl.plot_roc(TRUTH, scores)) == ["$_yes$ (AUC 0.875)"]
    assert legend(cl.plot_roc(pd.Categorical(TRUTH, ["no", "$_yes$"]), TABLE)) == ["no (AUC 0.875)"]
    assert legend(cl.plot_roc((TRUTH == "no").astype(int), np.c_[scores, 1 - scores])) == ["1 (AUC 0.875)"]
    assert legend(cl.plot_roc(TRUTH, TABLE, positive="no")) == ["no (AUC 0.875)"]
    ax = cl.reliabilityPlot([0.1, 0.1, 0.9], ["no", "no", "yes"], boxing="unique")
    assert (ax.get_xlabel(), ax.lines[0].get_ydata().tolist()) == ("Predicted probability of yes", [0, 1])


def test_more_classes_get_a_curve_each():
    assert legend(cl.plot_roc([1, 2, 3], np.eye(3))) == [f"{label} (AUC 1.000)" for label in (1, 2, 3)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((TRUTH[:2], TABLE[:2]), "at least two classes"),
        ((TRUTH, TABLE[:2]), "6 rows"),
        ((TRUTH, TABLE, "maybe"), "one of the classes"),
        ((TRUTH, None), "predictedProb"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(cl.CoreLearnError, match=message):
        cl.plot_roc(*arguments)


def test_reliability_of_either_class_and_of_true_probabilities():
    ax = cl.reliabilityPlot(TABLE["no"], TRUTH.astype("category"), "$a^$", noBins=2, classValue=2, printWeight=True)
    ax.figure.canvas.draw()
    assert ax.lines[0].get_xydata() == pytest.approx(np.array([[0.8 / 3, 1 / 3], [0.8, 1]]))
    assert [text.get_text() for text in ax.texts] == ["3", "3"]
    points = cl.reliabilityPlot([0.2, 0.6], [0.25, 0.5], boxing="unique").lines[0].get_xydata()
    assert points.tolist() == [[0.2, 0.25], [0.6, 0.5]]
