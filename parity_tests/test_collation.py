"""The order of levels, beside R's in an English locale."""

import numpy as np
import pandas as pd

import pycorelearn as cl
from parity_tests.checks import assert_same
from parity_tests.tables import Dice

RECORDED_SWEEP = 8
ASCII = "".join(map(chr, range(32, 127))) + "\t"
ALPHABETS = [ASCII, "aAáÁäeEéèsSß -_.10", ASCII + "".join(map(chr, range(0xC0, 0x180))) + "€£°µ≤", "zZ 1αβΓάежЖёйи"]  # noqa: RUF001


def test_random_text(ask_r, sweep_seed):
    dice, alphabet = Dice(sweep_seed), ALPHABETS[sweep_seed % len(ALPHABETS)]
    letters = (dice.units(2000) * len(alphabet)).astype(int).reshape(-1, 4)
    words = np.array(["".join(alphabet[i] for i in row[: dice.pick(1, 2, 3, 4)]) for row in letters], dtype=object)
    assert (cl.factor(words).codes + 1).tolist() == ask_r("english_factor", values=words).tolist()


def test_a_forest_and_its_costs_on_text(ask_r):
    dice, towns = Dice(1), np.array(["bern", "Zug", "Ávila", "_other", "10th", "Basel", "st. gallen"], dtype=object)
    town, size = (dice.units(200) * len(towns)).astype(int), dice.units(200)
    y = np.where(town % 3 / 3 + size + dice.units(200) > 1.7, "fraud", "Legit")
    data, costs = pd.DataFrame({"town": towns[town], "size": size, "y": y}), np.array([[0.0, 9], [1, 0]])
    theirs = ask_r("forest_on_text", data=data, costs=costs, seed=1)
    model = cl.CoreModel("y", data, rfNoTrees=5, seed=1)
    ours = model.predict(data, costMatrix=costs)
    assert model.classes == theirs["classes"].tolist() == ["fraud", "Legit"]
    assert ours["class"].tolist() == theirs["class"].tolist()
    assert_same({"p": ours["probabilities"].to_numpy()}, {"p": theirs["probabilities"]})
