"""MDLsmp's sample where rounding gives a class one place more than it has rows."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl


def test_the_extra_place_is_drawn_for_as_in_corelearn():
    row = np.arange(20)
    data = pd.DataFrame({"u": row * 7 % 20, "v": row * 5 % 11, "y": pd.Categorical(np.repeat(list("abc"), [2, 4, 14]))})
    cl.set_seed(1)
    found = [*cl.attrEval("y", data, "MDLsmp"), *cl.runif(1)]
    assert found == pytest.approx([0.147242922290603, -0.0449985590831258, 0.6870228466577828], rel=1e-13)
