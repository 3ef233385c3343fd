"""All calls of the sweep, and among them those that fit, score and discretize."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import pycorelearn as cl
from benchmarks.sweep.case import Case
from benchmarks.sweep.functions import other_functions
from benchmarks.sweep.options import DISCRETIZATIONS, MODELS, SCORINGS, is_costly
from benchmarks.sweep.tables import SHAPES, table
from benchmarks.workloads import generated
from pycorelearn.options.corelearn import REGRESSION_ESTIMATORS


def all_cases(folder: Path) -> Iterator[Case]:
    """Those that write files put them into `folder`."""
    for shape in (*SHAPES, "small", "soybean"):
        is_whole = shape in SHAPES
        for model, variants in MODELS.items():
            if is_whole or model != "regTree" or shape == "small":
                yield from (_model(model, options, shape) for options in (variants if is_whole else variants[:1]))
        for options in SCORINGS if is_whole else [{"estimator": "Gini"}, {"estimator": "ReliefFequalK"}]:
            yield _scoring(options, shape)
        if shape in ("numeric", "wide", "small"):
            yield from (_discretization(options, shape) for options in DISCRETIZATIONS)
        if shape != "soybean":
            yield from other_functions(shape, folder)
    yield from _larger_forests()


def _larger_forests() -> Iterator[Case]:
    """Options whose cost shows on other tables than the three."""
    large = generated(400, 3_600, 20)
    for name, data, options in (
        ("soybean", table("soybean"), {"binaryEvaluation": True, "rfNoTrees": 20}),
        ("4,000 by 20", large, {"attrEvaluationInstances": 200, "rfNoTrees": 20}),
        ("4,000 by 20", large, {"rfNoTerminals": 30, "rfNoTrees": 20}),
        ("800 by 4", generated(80, 720, 4), {"selectionEstimator": "ReliefFexpRank", "rfNoTrees": 3}),
    ):
        yield _fit_and_prediction({"model": "rf"} | options, _details(options, name), data, data[:500])


def _rows(shape: str, regression: bool, options: dict[str, Any]) -> pd.DataFrame:
    data = table(shape, regression)
    return data[: max(len(data) // 5, 60)] if is_costly(options) and shape in SHAPES else data


def _details(options: dict[str, Any], shape: str) -> str:
    return ", ".join([*(f"{name}={value}" for name, value in options.items()), shape])


def _model(model: str, options: dict[str, Any], shape: str) -> Case:
    arguments = {"model": model} | ({"rfNoTrees": 10} if model.startswith("rf") else {}) | options
    data = _rows(shape, model == "regTree", arguments)
    new = data.dropna()  # a tree answers otherwise, on purpose, for a row that lacks a tested value
    return _fit_and_prediction(arguments, _details(options, shape), data, new)


def _fit_and_prediction(arguments: dict[str, Any], details: str, data: pd.DataFrame, new: pd.DataFrame) -> Case:
    return Case(
        arguments["model"],
        details,
        lambda: cl.CoreModel("y", data, maxThreads=1, seed=1, **arguments).predict(new, type="prob"),
        "fit_and_predict(data, new, options)",
        {"data": data, "new": new, "options": arguments},
        difference=_difference(arguments),
    )


def _difference(options: dict[str, Any]) -> str:
    if options["model"] == "rfNear":
        return "CORElearn ignores a neighbour"
    if options["model"] == "bayes" or options.get("modelType") == 4:
        return "CORElearn skips counts of zero"
    if options.get("selectedPrunerReg") in (3, 4):
        return "CORElearn takes another pruner"
    return "another search for the line" if options.get("modelTypeReg") == 4 else ""


def _scoring(options: dict[str, Any], shape: str) -> Case:
    data = _rows(shape, options["estimator"] in REGRESSION_ESTIMATORS, options)
    ours = functools.partial(cl.attrEval, "y", data, maxThreads=1, seed=1, **options)
    given = {"data": data, "options": options}
    return Case("attrEval", _details(options, shape), ours, "on_table(attrEval, data, options)", given)


def _discretization(options: dict[str, Any], shape: str) -> Case:
    data = table(shape, options.get("estimator") in REGRESSION_ESTIMATORS)
    if options["method"] == "greedy":  # CORElearn's time grows with the cube of the rows
        data = data.iloc[: {"numeric": 200, "wide": 40}.get(shape, 100), :21]
    return Case(
        "discretize",
        _details(options, shape),
        lambda: np.concatenate(list(cl.discretize("y", data, maxThreads=1, seed=1, **options).values())),
        "on_table(discretize, data, options)",
        {"data": data, "options": options},
    )
