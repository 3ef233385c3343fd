import numpy as np
import pandas as pd
import pytest


def rare_rows(n_rows, seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(n_rows, 3)), columns=list("abc"), index=np.arange(n_rows)[::-1] * 2)
    risk = 2 * frame.a + frame.b + rng.logistic(size=n_rows)
    return frame.assign(y=np.where(risk > 4.5, "fraud", "ok"))


@pytest.fixture(scope="session")
def train():
    return rare_rows(1500, 0)


@pytest.fixture(scope="session")
def valid():
    return rare_rows(1500, 1)
