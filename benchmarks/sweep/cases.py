"""The calls of the sweep, each in Python and in R."""

import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import pycorelearn as cl
from benchmarks.sweep.options import DISCRETIZATIONS, MODELS, SCORINGS, is_costly
from benchmarks.sweep.tables import SHAPES, table
from pycorelearn.options.corelearn import REGRESSION_ESTIMATORS


class Case(NamedTuple):
    part: str
    details: str
    ours: Callable[[], Any]
    theirs: str  # an R expression over `given`
    given: dict[str, Any]
    prepare: str = "NULL"  # R code that is not timed
    difference: str = ""  # why the answers may differ; docs/differences.md says more

    @property
    def name(self) -> str:
        return f"{self.part}: {self.details}"


def all_cases() -> Iterator[Case]:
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
            yield from _other_functions(shape)


def _rows(shape: str, regression: bool, options: dict[str, Any]) -> pd.DataFrame:
    data = table(shape, regression)
    return data[: max(len(data) // 5, 60)] if is_costly(options) and shape in SHAPES else data


def _details(options: dict[str, Any], shape: str) -> str:
    return ", ".join([*(f"{name}={value}" for name, value in options.items()), shape])


def _model(model: str, options: dict[str, Any], shape: str) -> Case:
    arguments = {"model": model} | ({"rfNoTrees": 10} if model.startswith("rf") else {}) | options
    data = _rows(shape, model == "regTree", arguments)
    new = data.dropna()  # a tree answers otherwise, on purpose, for a row that lacks a tested value
    return Case(
        model,
        _details(options, shape),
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


def _other_functions(shape: str) -> Iterator[Case]:
    data, settings = table(shape)[:1_000], {"model": "rf", "rfNoTrees": 20}
    forest = cl.CoreModel("y", data, maxThreads=1, seed=1, **settings)
    truth, predicted = data["y"], forest.predict(data)
    scores, first = predicted["probabilities"].iloc[:, 0], truth.cat.categories[0]
    prepare = "forest <- on_table(CoreModel, data, options); predicted <- predict(forest, data)"

    def case(name: str, ours: Callable[[], Any], theirs: str, difference: str = "", **given: Any) -> Case:
        given = {"data": data, "options": settings} | given
        return Case("other", f"{name}, {shape}", ours, theirs, given, prepare, difference)

    for name, rows in (("predict", data), ("predict one row", data[:1])):
        ours = functools.partial(forest.predict, rows, type="prob")
        yield case(name, ours, "predict(forest, rows, type = 'probability', maxThreads = 1)", rows=rows)
    yield case(
        "modelEval",
        lambda: cl.modelEval(forest, truth, predicted["class"], predicted["probabilities"]).brierScore,
        "modelEval(forest, data$y, predicted$class, predicted$probabilities)$brierScore",
    )
    for method in ("isoReg", "binIsoReg", "binning", "mdlMerge"):
        yield case(
            f"calibrate, {method}",
            lambda method=method: cl.calibrate(truth, scores, class1=first, method=method)["calProb"],
            "calibrate(data$y, scores, class1 = 1, method = method)$calProb",
            "CORElearn misreads an open last bin" if method.startswith("bin") else "",
            scores=scores,
            method=method,
        )
    calibration = cl.calibrate(truth, scores, class1=first, method="isoReg")
    yield case(
        "applyCalibration",
        lambda: cl.applyCalibration(scores * 0.99, calibration),
        "applyCalibration(scores * 0.99, calibration)",
        scores=scores,
        calibration={name: calibration[name] for name in ("interval", "calProb")},
    )
    yield case(
        "classPrototypes",
        lambda: cl.classPrototypes(forest, data, 3)["prototypes"] + 1,
        "classPrototypes(forest, data, 3)$prototypes",
    )
    yield case(
        "rfAttrEvalClustering",
        lambda: cl.rfAttrEvalClustering(forest, data, seed=1)["imp"],
        "rfAttrEvalClustering(forest, data)$imp",
    )
    yield case("getRFsizes", lambda: cl.getRFsizes(forest), "getRFsizes(forest)")
    yield case("rfOOB", lambda: cl.rfOOB(forest)["accuracy"], "rfOOB(forest)$accuracy")
    yield case("rfAttrEval", lambda: cl.rfAttrEval(forest, seed=1), "rfAttrEval(forest)")
    yield case("rfProximity", lambda: cl.rfProximity(forest), "rfProximity(forest)")
    yield case("rfOutliers", lambda: cl.rfOutliers(forest), "rfOutliers(forest, data)", "CORElearn's formula is wrong")
    yield case(
        "rfClustering",
        lambda: cl.rfClustering(forest, 4)["clustering"],
        "rfClustering(forest, 4)$clustering",
        "CORElearn clusters by other distances",
    )
    yield case(
        "cvCoreModel",
        lambda: cl.cvCoreModel("y", data, folds=3, maxThreads=1, seed=1, **settings)["avgs"]["accuracy"],
        "on_table(cvCoreModel, data, c(options, folds = 3))$avgs['accuracy']",
    )
    yield case("cvGen", lambda: cl.cvGen(len(data), 10, seed=1), "cvGen(nrow(data), 10)")
    yield case("cvGenStratified", lambda: cl.cvGenStratified(truth, 10, seed=1), "cvGenStratified(data$y, 10)")
    yield case("noEqualRows", lambda: cl.noEqualRows(data, data), "noEqualRows(data, data)")
    if shape == "nominal":
        ours = functools.partial(cl.ordEval, "y", data, ordEvalNoRandomNormalizers=10, maxThreads=1, seed=1)
        yield case(
            "ordEval",
            lambda: ours()["reinfPosAttr"],
            "on_table(ordEval, data, list(ordEvalNoRandomNormalizers = 10))$reinfPosAttr",
        )
        return
    cuts = cl.discretize("y", data, method="equalWidth")
    yield case(
        "applyDiscretization",
        lambda: cl.applyDiscretization(data, cuts)["x1"].cat.codes + 1,
        "as.integer(applyDiscretization(data, cuts)$x1)",
        cuts=cuts,
    )
    yield case(
        "intervalMidPoint",
        lambda: np.concatenate(list(cl.intervalMidPoint(data, cuts).values())),
        "intervalMidPoint(data, cuts)",
        cuts=cuts,
    )
    if shape != "wide":
        for name, column in (("classDataGen", "x1"), ("regDataGen", "x1"), ("ordDataGen", "class")):
            yield case(
                name,
                lambda name=name, column=column: getattr(cl, name)(len(data), seed=1)[column],
                f"{name}(nrow(data))[[column]]",
                column=column,
            )
