import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=3000)
settings.load_profile("seeded")


@pytest.fixture
def mixed_table():
    """120 rows of every kind of column, with gaps. The target, y, follows size and colour."""
    rng = np.random.default_rng(0)
    size, colour = rng.normal(size=120), rng.choice(["red", "green", "blue"], 120)
    return pd.DataFrame(
        {
            "size": np.where(rng.random(120) < 0.1, np.nan, size),
            "count": rng.integers(0, 9, 120),
            "colour": pd.Series(colour).mask(rng.random(120) < 0.1),
            "grade": pd.Categorical(rng.choice(["low", "high"], 120), ["low", "mid", "high"], ordered=True),
            "flag": rng.random(120) < 0.5,
            "y": np.where(size + (colour == "red") > 0.8, "yes", "no"),
        }
    )
