"""ReliefF beside CORElearn, fast-select and skrebate. The last two compute a simpler one, without the ramp."""

from collections.abc import Iterator

import fast_select
import numpy as np
import skrebate

import pycorelearn as cl
from benchmarks.timing import Comparison, cpu_seconds
from benchmarks.workloads import r_session, workload

ESTIMATOR, NEIGHBOURS = "ReliefFequalK", 10
REPEATS = 5


def against_others() -> Iterator[Comparison]:
    data, work = workload("wide"), f"{ESTIMATOR}, wide"
    seconds, scores = cpu_seconds(lambda: cl.attrEval("y", data, ESTIMATOR, maxThreads=1), REPEATS)
    r = r_session().call("time_attr_eval", data=data, estimator=ESTIMATOR)
    np.testing.assert_allclose(scores, r["scores"], rtol=0, atol=1e-12)
    yield Comparison(work, "CORElearn", seconds, r["seconds"][0], 50)
    x, y = data.drop(columns="y").to_numpy(), data["y"].cat.codes.to_numpy()
    fast = fast_select.ReliefF(n_neighbors=NEIGHBOURS, backend="cpu", n_jobs=1)
    yield Comparison(work, "fast-select", seconds, cpu_seconds(lambda: fast.fit(x, y), REPEATS)[0], 1)
    slow = skrebate.ReliefF(n_neighbors=NEIGHBOURS, n_jobs=1)
    yield Comparison(work, "skrebate", seconds, cpu_seconds(lambda: slow.fit(x, y))[0])
