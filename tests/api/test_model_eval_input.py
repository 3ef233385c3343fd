"""How `modelEval` matches labels. Its numbers are checked against R in the parity tests."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl

TRUTH, GUESS = list("aaabb"), list("abbbb")
SCORES = pd.DataFrame({"a": [0.9, 0.4, 0.3, 0.35, 0.1]}).assign(b=lambda frame: 1 - frame["a"])


def test_the_first_level_is_positive():
    assert cl.modelEval(None, pd.Categorical(TRUTH), GUESS).sensitivity == pytest.approx(1 / 3)
    reversed_levels = cl.modelEval(None, pd.Categorical(TRUTH, ["b", "a"]), GUESS, SCORES)
    assert (reversed_levels.sensitivity, reversed_levels.AUC) == (1, pytest.approx(5 / 6))
    assert reversed_levels.predictionMatrix.loc["a", "b"] == 2


def test_a_model_supplies_the_classes_and_the_priors(mixed_table):
    model = cl.CoreModel("y", mixed_table, rfNoTrees=5, seed=1)
    test = mixed_table[mixed_table["y"] == "yes"]
    predicted = model.predict(test)
    measures = cl.modelEval(model, test["y"], predicted["class"], predicted.prob.to_numpy())
    assert measures.predictionMatrix.index.tolist() == ["no", "yes"]
    assert measures.accuracy == measures.sensitivity > 0.8
    stated = cl.modelEval(None, test["y"], predicted["class"], predicted.prob, priorClProb=model.priorClassProb[::-1])
    assert stated.informationScore == measures.informationScore > 0


def test_number_classes_match_their_names_from_a_file():
    scores = SCORES.set_axis(["0", "1"], axis=1)
    assert cl.modelEval(None, [0, 0, 0, 1, 1], None, scores[["1", "0"]])["AUC"] == pytest.approx(5 / 6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((TRUTH,), "predictedClass, predictedProb or both"),
        (([], []), "is empty"),
        (([*TRUTH[:4], None], GUESS), "correctClass is missing in 1"),
        ((TRUTH, [0, 1, 1, 1, 1]), "one is text"),
        ((TRUTH, GUESS, SCORES["a"]), "a column for each class"),
        ((TRUTH, GUESS, np.full((5, 3), 1 / 3)), "3 columns"),
        ((TRUTH, GUESS, SCORES * 100), "outside 0 to 1"),
        ((TRUTH, GUESS, SCORES.add_prefix("p_")), "are not the classes"),
        ((TRUTH, GUESS, SCORES.rename(columns={"a": np.nan})), "without a name"),
        ((pd.Series(TRUTH), pd.Series(GUESS)[::-1]), "different orders"),
        ((TRUTH, GUESS, None, None, [0.5]), "priorClProb"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(cl.CoreLearnError, match=message):
        cl.modelEval(None, *arguments)
