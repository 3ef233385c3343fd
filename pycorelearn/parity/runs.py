"""`compare`: one call, made here and in R."""

import platform
from importlib import metadata
from typing import Any

from pycorelearn.parity.model_run import ModelRun, read_answers
from pycorelearn.parity.r_session import shared_session
from pycorelearn.parity.report import Report, compare_answers


def compare(
    formula: Any,
    data: Any,
    model: str = "rf",
    costMatrix: Any = None,
    *,
    seed: int = 1,
    newdata: Any = None,
    **options: Any,
) -> Report:
    """Fit the same model here and in CORElearn, predict `newdata` (by default `data`), and compare the results."""
    session = shared_session()
    versions = session.versions() | {"Python": platform.python_version(), "rpy2": metadata.version("rpy2")}
    run = ModelRun(formula, data, data if newdata is None else newdata, model, seed, options, costMatrix)
    fitted, ours = run.ours()
    theirs = read_answers(session.call("fit_model", **run.question_for_r(fitted)))
    seconds = {
        who: dict(zip(("fit", "predict"), answers["seconds"].tolist(), strict=True))
        for who, answers in (("pycorelearn", ours), ("CORElearn", theirs))
    }
    return Report(compare_answers(ours, theirs), seconds, versions)
