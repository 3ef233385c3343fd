"""Run the same call or R script here and in the real CORElearn, and compare. It needs R and CORElearn."""

from pycorelearn.parity.r_session import RError, RUnavailableError
from pycorelearn.parity.report import Report
from pycorelearn.parity.runs import compare
from pycorelearn.parity.script.comparison import ScriptReport
from pycorelearn.parity.script.run import compare_script

__all__ = ["RError", "RUnavailableError", "Report", "ScriptReport", "compare", "compare_script"]
