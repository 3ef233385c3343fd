import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def blobs():
    """Makes a table of unit Gaussians, one for each class, whose centres lie `gap` apart along two of four columns."""

    def make(counts, gap=1.2, seed=0):
        rng = np.random.default_rng(seed)
        codes = rng.permutation(np.repeat(np.arange(len(counts)), list(counts.values())))
        values = rng.normal(size=(len(codes), 4)) + gap * codes[:, None] * [1, -1, 0, 0]
        return pd.DataFrame(values, columns=list("abcd")).assign(y=np.array(list(counts))[codes])

    return make
