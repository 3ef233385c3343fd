"""Random tables with a numeric target, y, which is the first column."""

import numpy as np
import pandas as pd

from parity_tests.tables import real_table
from pycorelearn.models.reg_tree.code_lengths import summed_bits
from pycorelearn.parity.frames import frames_for_r


def regression_table(dice, n_rows, *, tied, n_columns=None, max_levels=12, missing=True):
    """Well-scaled numbers and categories, on which the target depends by slopes, steps and a product."""
    columns, target = {}, 0.3 * dice.bell(n_rows)
    for i in range(1, 1 + (n_columns or dice.pick(1, 2, 3, 5, 8))):
        signal = dice.bell(n_rows)
        target = target + dice.pick(0, 1, 2) * dice.pick(signal, signal > 0.2, signal * target)
        column = pd.Series(_column(dice, signal, tied, max_levels))
        gaps = dice.units(n_rows) < (dice.pick(0, 0, 0.05, 0.3) if missing else 0)
        gaps[[signal.argmin(), signal.argmax()]] = False
        columns[f"x{i}"] = column.mask(gaps)
    if tied:
        steps = dice.pick(1, 10, 1000)
        target = np.floor(target * steps) / steps
    return pd.DataFrame({"y": target} | columns)


def _column(dice, signal, tied, max_levels):
    if dice.chance(0.7):
        steps = dice.pick(1, 3, 10, 1000) if tied else 0
        return np.floor(signal * steps) / steps if steps else signal
    n_levels = min(max_levels, dice.pick(2, 2, 3, 4, 7, 8, 12))
    unit = (signal - signal.min()) / (signal.max() - signal.min())
    codes = np.argsort(dice.units(n_levels))[np.minimum((unit * n_levels).astype(int), n_levels - 1)]
    return pd.Categorical.from_codes(codes, [f"v{level + 1}" for level in range(n_levels)])


def named_for_r(name):
    """A real table under the names that R is given."""
    table, target = real_table(name)
    return frames_for_r(target, table, table, regression=True)[0]


def bits_of_line(predict, data):
    """The description length, at the default precisions, of the one line behind `predict` and of its errors on `data`.

    Predictions are clipped, so the slopes are read from small steps away from the middle of the table.
    """
    x = data.drop(columns="y").select_dtypes("number")
    steps = 1e-3 * x.std().replace(0, 1).to_numpy()
    probes = data.iloc[[0] * (len(steps) + 1)].reset_index(drop=True)
    probes[x.columns] = x.mean().to_numpy() + np.vstack([np.zeros(len(steps)), np.diag(steps)])
    middle, *stepped = np.asarray(predict(probes))
    slopes = (np.array(stepped) - middle) / steps
    intercept = middle - slopes @ x.mean()
    errors = (data["y"] - x.fillna(x.mean()) @ slopes - intercept).to_numpy(float)
    return summed_bits(np.append(slopes, intercept), 0.1) + summed_bits(errors, 0.01)


def random_scoring_options(dice, probability):
    return dice.some(
        probability,
        attrEvaluationInstances=(10, 40),
        binaryEvaluation=(True,),
        discretizationSample=(0, 3, 10),
        ReliefIterations=(-2, -1, 7, 30),
        kNearestEqual=(0, 1, 5, 500),
        kNearestExpRank=(0, 1, 5),
        quotientExpRankDistance=(1, 5.5),
        numAttrProportionEqual=(0, 0.1, 0.3),
        numAttrProportionDifferent=(0, 0.04, 1),
        minNodeWeightEst=(0, 1, 5.5),
        maxValues4Exhaustive=(2, 4),
        kInNN=(0, 3, 20),
    )
