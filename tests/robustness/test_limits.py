"""Past a limit the refusal is clear, and comes before the work: each case runs under a cap on memory and CPU time."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are those of Linux")

SCRIPT = """
import gzip, resource, sys
import numpy as np, pandas as pd, psutil
import pycorelearn as cl

small = pd.DataFrame({"x": np.arange(40.0), "y": list("ab") * 20})
long = pd.DataFrame({"x": np.arange(200_000.0), "y": np.arange(200_000) % 2})
sparse = "@relation r\\n" + "".join(f"@attribute a{i} real\\n" for i in range(50_000)) + "@data\\n" + "{}\\n" * 50_000
def packed(name, content, copies):
    with open(name, "wb") as file:
        file.write(gzip.compress(content) * copies)
    return name

for kind in ("rf", "ctc"):
    cl.CoreModel("y", small, kind, maxThreads=1)
cl.read_table(packed("small.csv.gz", b"x,y\\n1,a\\n", 1))
used = psutil.Process()
resource.setrlimit(resource.RLIMIT_AS, (used.memory_info().vms + 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (int(sum(used.cpu_times()[:2])) + 120,) * 2)
for call in sys.argv[1:]:
    try:
        print("accepted:", eval(call))
    except cl.CoreLearnError as error:
        print(error)
"""
CASES = {
    "cl.read_table(packed('bomb.csv.gz', bytes(2**24), 1000))": "limit",
    "cl.read_table(packed('wide.arff', sparse.encode(), 1))": "250,000,000 cells",
    "cl.CoreModel('y ~ ' + 'x + ' * 10**6 + 'x', small)": "1,000,000",
    "cl.CoreModel('y ~ ' + '(' * 10**5 + 'x' + ')' * 10**5, small)": "50",
    "cl.CoreModel('factor(y) ~ .', long.assign(y=np.arange(len(long))))": "the limit is 10,000",
    "cl.CoreModel('y ~ factor(x)', long)": "the limit is 100,000",
    "cl.CoreModel('y', long.assign(x=(long.x % 50_000).astype(str), y=long.x % 9_000))": "levels and 9,000 classes",
    "cl.CoreModel('y', small, rfNoTrees=10**7)": "1,000,000",
    "cl.CoreModel('y', small, 'ctc', noSamples=10**7)": "50,000",
    "cl.CoreModel('y', long, 'ctc', noSamples=50_000)": "the limit for these data",
    "cl.CoreModel('y ~ factor(x)', small, maxValues4Exhaustive=99, maxValues4Greedy=99)": "22",
}


def test_each_refusal_names_its_limit(tmp_path):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, *CASES], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for expected, answer in zip(CASES.values(), done.stdout.splitlines(), strict=True):
        assert expected in answer
        assert not answer.startswith("accepted")
