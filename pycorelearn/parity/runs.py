"""`compare`: one call, made here and in R."""

import platform
from collections.abc import Mapping
from importlib import metadata
from typing import Any, Unpack

import numba
import numpy as np

from pycorelearn._version import __version__
from pycorelearn.data.frames import ROW_WEIGHTS, as_frame
from pycorelearn.errors import OptionError, listing, suggestion
from pycorelearn.options.corelearn import CLASSIFICATION_ESTIMATORS, REGRESSION_ESTIMATORS
from pycorelearn.options.keywords import ModelOptions
from pycorelearn.parity.differences import as_written, listed_for_model, listed_for_ranking
from pycorelearn.parity.model_run import Answers, ModelRun, read_answers
from pycorelearn.parity.r_session import shared_session
from pycorelearn.parity.ranking_run import RankingRun, read_scores
from pycorelearn.parity.report import TOLERANCE, Report, cautions_about, compare_answers
from pycorelearn.trained.fitting import model_named

ATTR_EVAL = "attrEval"
# Trees, classes and the random stream must be identical; these are for probabilities, scores and predictions.
TOLERANCES = dict.fromkeys(["rf", "rfNear", "tree", "knn"], TOLERANCE)
TOLERANCES |= {"knnKernel": 1e-9, "bayes": 1e-9, "regTree": 1e-7, ATTR_EVAL: 1e-9}


def compare(
    formula: Any,
    data: Any,
    model: str | None = None,
    costMatrix: Any = None,
    *,
    seed: int = 1,
    newdata: Any = None,
    estimator: str | None = None,
    **options: Unpack[ModelOptions],
) -> Report:
    """Make the same call here and in the real CORElearn, and compare everything that both report.

    It needs R, CORElearn and the extra `[r]`.

    Parameters
    ----------
    formula : str or column label
        What to predict from what: `"y ~ ."` predicts the column `y` from all others, and `"y ~ . - id"` leaves `id`
        out. The label of the target column alone will do too.
    data : DataFrame or array
        The training rows, from pandas, polars or NumPy. Text, categories and missing values need no preparing.
    model : str, optional
        One of CORElearn's models; by default a forest.
    costMatrix : array or DataFrame, optional
        Costs by true class (rows) and predicted class (columns). They go to the fit and to the prediction.
    seed : int
        For both sides.
    newdata : DataFrame, optional
        The rows to predict; by default `data`.
    estimator : str, optional
        Compare `attrEval` with this estimator, instead of a model.
    **options
        As for `CoreModel` or `attrEval`.

    Returns
    -------
    Report
        It is true if all `quantities` are the `same`. Print it for a table. Its `listed_differences` are those that
        apply to the call as you would write it in R, whose results may differ even if this run's agree.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> from pycorelearn import parity
    >>> parity.compare("outcome ~ .", cl.example_data()[::20], rfNoTrees=3).same
    True
    """
    kind = _kind_of_run(model, estimator, newdata)
    _require_known_to_r(estimator or options.get("selectionEstimator"))
    _require_plain_rows(data, options)
    versions = _versions()
    if estimator is None:
        predictions = ({} if kind == "regTree" else {"costMatrix": costMatrix},)
        run = ModelRun(
            formula, data, data if newdata is None else newdata, kind, seed, dict(options), costMatrix, predictions
        )
        fitted, ours = run.ours()
        theirs = read_answers(shared_session().call("fit_model", **run.question_for_r(fitted)))
        written = as_written("CoreModel", formula, data, dict(options))
        listed, steps = listed_for_model(fitted, run.newdata, written), ["fit", "predict"]
    else:
        ranking = RankingRun(formula, data, estimator, seed, dict(options), costMatrix)
        ours, question = ranking.ours(), ranking.question_for_r()
        theirs = read_scores(shared_session().call("rank_attributes", **question))
        written = as_written(ATTR_EVAL, formula, data, {"estimator": estimator, **options})
        listed, steps = listed_for_ranking(written, ours["scores"]), [ATTR_EVAL]
    quantities = compare_answers(ours, theirs, TOLERANCES[kind] * _unit_of(theirs))
    seconds = {"pycorelearn": _timings(steps, ours), "CORElearn": _timings(steps, theirs)}
    return Report(quantities, seconds, versions, listed, cautions_about(versions))


def _kind_of_run(model: str | None, estimator: str | None, newdata: Any) -> str:
    if estimator is not None or model == ATTR_EVAL:
        if estimator is None or model not in (None, ATTR_EVAL) or newdata is not None:
            raise OptionError(
                "To compare attrEval, give an estimator, and no other model or new data. "
                "A model's estimator is its option selectionEstimator."
            )
        return ATTR_EVAL
    name = model_named("rf" if model is None else model)[0]
    if name not in TOLERANCES:
        raise OptionError(f"CORElearn has no model {name!r} to compare with. It has {listing(TOLERANCES, most=8)}.")
    return name


def _require_known_to_r(estimator: object) -> None:
    known = (*CLASSIFICATION_ESTIMATORS, *REGRESSION_ESTIMATORS)
    if isinstance(estimator, str) and estimator not in known:
        raise OptionError(f"CORElearn has no estimator {estimator!r} to compare with.{suggestion(estimator, known)}")


def _require_plain_rows(data: Any, options: Mapping[str, Any]) -> None:
    """Our side would heed them and R's would not, which would look like a fault."""
    if any(options.get(role) is not None for role in ("groups", "weights")) or ROW_WEIGHTS in as_frame(data).columns:
        raise OptionError(
            f"CORElearn has no groups or row weights to compare with. Leave them out, and any column {ROW_WEIGHTS!r}."
        )


def _unit_of(answers: Answers) -> float:
    """Regression's results are in the target's unit, and a large one leaves fewer digits after the point."""
    results: Any = answers.get("predictions", answers.get("scores", 1.0))
    sizes = np.abs(results)
    return float(np.max(sizes, initial=1.0, where=np.isfinite(sizes)))  # an infinite tolerance would pass anything


def _versions() -> dict[str, str]:
    in_r = shared_session().versions()  # first, since it says what to install
    return own_versions() | {"rpy2": metadata.version("rpy2")} | in_r


def own_versions() -> dict[str, str]:
    here = {"pycorelearn": __version__, "Python": platform.python_version(), "Numba": numba.__version__}
    return here | {name: metadata.version(name) for name in ("NumPy", "pandas")}


def _timings(steps: list[str], answers: Answers) -> dict[str, float]:
    return dict(zip(steps, answers["seconds"].tolist(), strict=True))
