"""A small package that stands in for ours, and a way to run programs beside it."""

import os
import subprocess
import sys

import numba

from pycorelearn._jit import TESTED_NUMBA

CALLER = """
from pycorelearn import callee
from pycorelearn._jit import kernel

@kernel
def ask():
    return callee.answer()

@kernel
def double(number):
    return 2 * number

def report():
    print(ask(), sum(ask.stats.cache_hits.values()))
"""
CALLEE = "from pycorelearn._jit import routine\nANSWER = {}\n@routine\ndef answer():\n    return ANSWER\n"
REPORT = "from pycorelearn import caller; caller.report()"


def uses_internals():
    return not os.environ["PYCORELEARN_PUBLIC_NUMBA"] and numba.__version__.startswith(TESTED_NUMBA)


def run(package, program=REPORT, **environment):
    command = [sys.executable, "-B", "-c", program]
    done = subprocess.run(command, cwd=package.parent, env=os.environ | environment, text=True, capture_output=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()
