"""Time every model, estimator, option and function beside CORElearn, and check that the answers are equal.

    python -m benchmarks.sweep [PATTERN ...]

With patterns, which are regular expressions, only the cases whose names match one are run. It needs R with CORElearn.
"""

import argparse
import re
import statistics
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import pycorelearn as cl
from benchmarks.sweep.case import Case
from benchmarks.sweep.cases import all_cases
from benchmarks.timing import print_row
from pycorelearn.parity.r_session import RError, shared_session

# Both sides repeat a short call for a round of this length, since R's clock counts whole milliseconds.
ROUND_SECONDS = 0.025
# The best round counts, since a garbage collection may fall into any one. None starts once the case has had its time.
ROUNDS, CASE_SECONDS = 3, 0.2
# Nothing may be slower than CORElearn, and what takes it long must be several times as fast.
LONG_SECONDS, LONG_TARGET = 0.1, 5


class Outcome(NamedTuple):
    ours: float
    theirs: float
    is_equal: bool
    has_answer: bool

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    @property
    def target(self) -> int:
        return LONG_TARGET if self.theirs >= LONG_SECONDS else 1


def time_in_r(case: Case) -> dict[str, Any]:
    arguments = {"call": case.theirs, "prepare": case.prepare, "given": case.given}
    limits = {"round_seconds": ROUND_SECONDS, "rounds": ROUNDS, "case_seconds": CASE_SECONDS}
    return shared_session().call("time_expression", **arguments, **limits)


def time_in_python(call: Callable[[], Any]) -> float:
    """As `time_expression` does it in R."""
    started, times = time.process_time(), list[float]()
    while len(times) < ROUNDS and time.process_time() - started < CASE_SECONDS:
        times.append(_time_round(call))
    return min(times)


def _time_round(call: Callable[[], Any]) -> float:
    """The clock is read after ever longer runs of calls, since it takes longer than the shortest of them."""
    started, n_calls = time.process_time(), 0
    while (seconds := time.process_time() - started) < ROUND_SECONDS:
        for _ in range(run := n_calls // 4 + 1):
            call()
        n_calls += run
    return seconds / n_calls


def measure(case: Case) -> Outcome:
    first = case.ours()  # this call also loads the kernels
    answer = np.ravel(() if first is None else first, order="F").astype(np.float64)
    seconds = time_in_python(case.ours)
    try:
        r = time_in_r(case)
    except RError:  # some calls write outside CORElearn's arrays, and a later one pays for it
        r = time_in_r(case)
    theirs = np.where(np.abs(r["answer"]) == sys.float_info.max, np.nan, r["answer"])
    is_equal = answer.shape == theirs.shape and np.allclose(answer, theirs, rtol=0, atol=1e-7, equal_nan=True)
    return Outcome(seconds, float(r["seconds"][0]), is_equal, answer.size > 0)


def print_summary(by_part: dict[str, list[Outcome]]) -> None:
    heading = ["Part", "Cases", "Median, times as fast", "Least", "Slower than CORElearn"]
    print_row([*heading, f"Take it {LONG_SECONDS} s or more", f"Of those, under {LONG_TARGET} times"], heading=True)
    for part, outcomes in by_part.items():
        ratios, long = [each.ratio for each in outcomes], [each.ratio for each in outcomes if each.target > 1]
        counts = sum(ratio < 1 for ratio in ratios), len(long), sum(ratio < LONG_TARGET for ratio in long)
        print_row([part, len(ratios), statistics.median(ratios), min(ratios), *counts])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patterns", nargs="*", default=[""], metavar="PATTERN")
    patterns = parser.parse_args().patterns
    warnings.simplefilter("ignore", cl.CoreLearnWarning)
    shared_session().source(Path(__file__).parents[2] / "r_scripts" / "sweep.R")
    by_part, unequal = dict[str, list[Outcome]](), []
    print_row(["Case", "Ours, s", "Theirs, s", "Times as fast", "Target", "Met", "Answers"], heading=True)
    folder = tempfile.TemporaryDirectory()
    for case in all_cases(Path(folder.name)):
        if any(re.search(pattern, case.name) for pattern in patterns):
            try:
                found = measure(case)
            except RError as error:
                print_row([case.name, "", "", "", "", "", error])
                continue
            by_part.setdefault(case.part, []).append(found)
            agreement = "equal" if found.has_answer else "not compared"
            answers = agreement if found.is_equal else case.difference or "**unequal**"
            met = "yes" if found.ratio >= found.target else "**no**"
            print_row([case.name, found.ours, found.theirs, found.ratio, found.target, met, answers])
            if not (found.is_equal or case.difference):
                unequal.append(case.name)
    folder.cleanup()
    print()
    print_summary(by_part)
    if unequal:
        sys.exit(f"The answers differ in: {'; '.join(unequal)}")


if __name__ == "__main__":
    main()
