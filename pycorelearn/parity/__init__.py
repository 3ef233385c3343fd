"""Run the same call here and in the real CORElearn, and compare. It needs R, CORElearn and the extra `[r]`."""

from pycorelearn.parity.r_session import RError, RUnavailableError
from pycorelearn.parity.report import Report
from pycorelearn.parity.runs import compare

__all__ = ["RError", "RUnavailableError", "Report", "compare"]
