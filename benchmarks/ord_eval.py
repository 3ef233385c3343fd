"""ordEval beside CORElearn's."""

from collections.abc import Iterator

import numpy as np

import pycorelearn as cl
from benchmarks.timing import Comparison, cpu_seconds
from benchmarks.workloads import r_session

ROWS, NORMALIZERS, REPEATS = 5000, 200, 5


def against_corelearn() -> Iterator[Comparison]:
    data = cl.ordDataGen(ROWS, seed=1)
    seconds, result = cpu_seconds(
        lambda: cl.ordEval("class", data, seed=1, ordEvalNoRandomNormalizers=NORMALIZERS, maxThreads=1), REPEATS
    )
    r = r_session().call("time_ord_eval", data=data, normalizers=NORMALIZERS)
    np.testing.assert_allclose(result["reinfPosAV"], r["scores"], rtol=0, atol=1e-12)
    np.testing.assert_allclose(result["rndReinfNegAttr"].iloc[:, :7], r["chance"], rtol=0, atol=1e-12)
    yield Comparison(f"ordEval, {ROWS:,} rows, {NORMALIZERS} normalizers", "CORElearn", seconds, r["seconds"][0], 10)
