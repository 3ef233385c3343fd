"""The sweep's calls of the functions that neither fit a model nor score attributes."""

import contextlib
import functools
import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import pycorelearn as cl
from benchmarks.sweep.case import Case
from benchmarks.sweep.tables import table

_FOREST = {"model": "rf", "rfNoTrees": 20}
_TREE, _REG_TREE = {"model": "tree"}, {"model": "regTree", "selectionEstimatorReg": "MSEofMean", "modelTypeReg": 1}
_SURVEY = {"ordEvalNoRandomNormalizers": 10}
_FIT = "model <- on_table(CoreModel, data, options)"
_PREDICT = f"{_FIT}; predicted <- predict(model, data)"


class Setting:
    """A table, its forest, and a file that either side may write."""

    def __init__(self, shape: str, folder: Path) -> None:
        self.shape, self.path, self.data = shape, folder / shape, table(shape)[:1_000]
        self.forest = self.fit(_FOREST)
        self.truth, self.predicted = self.data["y"], self.forest.predict(self.data)
        self.scores = self.predicted["probabilities"].iloc[:, 0]

    def fit(self, options: dict[str, Any], data: Any = None) -> cl.CoreModel:
        return cl.CoreModel("y", self.data if data is None else data, maxThreads=1, seed=1, **options)

    def case(
        self, name: str, ours: Callable[[], Any], theirs: str, prepare: str = "NULL", difference: str = "", **given: Any
    ) -> Case:
        given = {"data": self.data, "options": _FOREST, "path": f"{self.path}.r"} | given
        return Case("other", f"{name}, {self.shape}", ours, theirs, given, prepare, difference)

    def picture(self, name: str, ours: Callable[[], Any], theirs: str, prepare: str = "NULL", **given: Any) -> Case:
        """Drawn, and written to a PDF file."""

        def draw() -> None:
            from matplotlib import pyplot

            figure = np.ravel(ours())[0].figure
            figure.savefig(self.path, format="pdf")
            pyplot.close(figure)

        return self.case(name, draw, f"pdf(path); {theirs}; dev.off(); NULL", prepare, **given)._replace(part="plots")


def other_functions(shape: str, folder: Path) -> Iterator[Case]:
    setting = Setting(shape, folder)
    groups = [_predictions, _calibration, _forests, _folds, _files, _texts]
    groups += {
        "numeric": [_intervals, _generators],
        "nominal": [_ord_eval],
        "wide": [_intervals],
        "small": [_intervals, _generators, _package, _pictures, _survey_pictures],
    }[shape]
    for group in groups:
        yield from group(setting)


def _predictions(s: Setting) -> Iterator[Case]:
    for name, rows in (("predict", s.data), ("predict one row", s.data[:1])):
        ours = functools.partial(s.forest.predict, rows, type="prob")
        yield s.case(name, ours, "predict(model, rows, type = 'probability', maxThreads = 1)", _FIT, rows=rows)
    evaluate = functools.partial(cl.modelEval, s.forest, s.truth, s.predicted["class"], s.predicted["probabilities"])
    in_r = "modelEval(model, data$y, predicted$class, predicted$probabilities)"
    yield s.case("modelEval", lambda: evaluate().brierScore, f"{in_r}$brierScore", _PREDICT)
    results = [evaluate() for _ in range(10)]
    yield s.case(
        "gatherFromList",
        lambda: cl.gatherFromList(results)["brierScore"],
        "gatherFromList(results)$brierScore",
        f"{_PREDICT}; results <- rep(list({in_r}), 10)",
    )
    numbers = table(s.shape, regression=True)[:1_000].dropna()
    tree = s.fit(_REG_TREE, numbers)
    truth, estimates = numbers["y"], tree.predict(numbers)
    yield s.case(
        "modelEval, regression",
        lambda: cl.modelEval(tree, truth, estimates).MAE,
        "modelEval(model, data$y, predicted)$MAE",
        _PREDICT,
        data=numbers,
        options=_REG_TREE,
    )
    yield s.case(
        "classPrototypes",
        lambda: cl.classPrototypes(s.forest, s.data, 3)["prototypes"] + 1,
        "classPrototypes(model, data, 3)$prototypes",
        _FIT,
    )


def _calibration(s: Setting) -> Iterator[Case]:
    calibrate = functools.partial(cl.calibrate, s.truth, s.scores, class1=s.truth.cat.categories[0])
    for method in ("isoReg", "binIsoReg", "binning", "mdlMerge"):
        yield s.case(
            f"calibrate, {method}",
            lambda method=method: calibrate(method=method)["calProb"],
            "calibrate(data$y, scores, class1 = 1, method = method)$calProb",
            difference="CORElearn misreads an open last bin" if method.startswith("bin") else "",
            scores=s.scores,
            method=method,
        )
    calibration, new = calibrate(method="isoReg"), s.scores * 0.99
    yield s.case(
        "applyCalibration",
        lambda: cl.applyCalibration(new, calibration),
        "applyCalibration(scores, calibration)",
        scores=new,
        calibration={name: calibration[name] for name in ("interval", "calProb")},
    )


def _forests(s: Setting) -> Iterator[Case]:
    forest, case = s.forest, functools.partial(s.case, prepare=_FIT)
    yield case(
        "rfAttrEvalClustering",
        lambda: cl.rfAttrEvalClustering(forest, s.data, seed=1)["imp"],
        "rfAttrEvalClustering(model, data)$imp",
    )
    yield case("getRFsizes", lambda: cl.getRFsizes(forest), "getRFsizes(model)")
    # CORElearn works these figures out during the fit, and here only reads them.
    yield case("rfOOB", lambda: cl.rfOOB(forest)["accuracy"], "rfOOB(model)$accuracy")
    yield s.case(
        "fit and rfOOB",
        lambda: cl.rfOOB(s.fit(_FOREST))["accuracy"],
        f"{_FIT}; figures <- rfOOB(model); destroyModels(model); figures$accuracy",
    )
    yield case("rfAttrEval", lambda: cl.rfAttrEval(forest, seed=1), "rfAttrEval(model)")
    yield case("rfProximity", lambda: cl.rfProximity(forest), "rfProximity(model)")
    yield case(
        "rfOutliers",
        lambda: cl.rfOutliers(forest),
        "rfOutliers(model, data)",
        difference="CORElearn's formula is wrong",
    )
    yield case(
        "rfClustering",
        lambda: cl.rfClustering(forest, 4)["clustering"],
        "rfClustering(model, 4)$clustering",
        difference="CORElearn clusters by other distances",
    )
    yield case("getCoreModel", lambda: cl.getCoreModel(forest)["noAttr"], "getCoreModel(model)$noAttr")


def _folds(s: Setting) -> Iterator[Case]:
    data = s.data
    yield s.case(
        "cvCoreModel",
        lambda: cl.cvCoreModel("y", data, folds=3, maxThreads=1, seed=1, **_FOREST)["avgs"]["accuracy"],
        "on_table(cvCoreModel, data, c(options, folds = 3))$avgs['accuracy']",
    )
    yield s.case("cvGen", lambda: cl.cvGen(len(data), 10, seed=1), "cvGen(nrow(data), 10)")
    yield s.case("cvGenStratified", lambda: cl.cvGenStratified(s.truth, 10, seed=1), "cvGenStratified(data$y, 10)")
    yield s.case("noEqualRows", lambda: cl.noEqualRows(data, data), "noEqualRows(data, data)")


def _files(s: Setting) -> Iterator[Case]:
    yield s.case("saveRF", lambda: cl.saveRF(s.forest, s.path), "saveRF(model, path); NULL", _FIT)
    if s.shape != "nominal":  # CORElearn cannot read a forest with several nominal predictors
        cl.saveRF(s.forest, saved := s.path.with_suffix(".rf"))
        yield s.case(
            "loadRF",
            lambda: cl.getRFsizes(cl.loadRF(saved)),
            "loaded <- loadRF(path); sizes <- getRFsizes(loaded); destroyModels(loaded); sizes",
            f"{_FIT}; saveRF(model, path)",
        )


def _texts(s: Setting) -> Iterator[Case]:
    tree = s.fit(_TREE)
    for form in ("screen", "dot"):
        ours = _printing(lambda form=form: print(cl.display(tree, form)))
        yield s.case(f"display, {form}", ours, "silently(display(model, form))", _FIT, options=_TREE, form=form)


def _printing(call: Callable[[], None]) -> Callable[[], None]:
    def silently() -> None:
        with contextlib.redirect_stdout(io.StringIO()):
            call()

    return silently


def _ord_eval(s: Setting) -> Iterator[Case]:
    evaluate = functools.partial(cl.ordEval, "y", s.data, maxThreads=1, seed=1, **_SURVEY)
    in_r = "on_table(ordEval, data, options)"
    yield s.case("ordEval", lambda: evaluate()["reinfPosAttr"], f"{in_r}$reinfPosAttr", options=_SURVEY)
    found, prepare = evaluate(), f"found <- {in_r}"
    ours = _printing(lambda: cl.printOrdEval(found))
    yield s.case("printOrdEval", ours, "silently(printOrdEval(found))", prepare, options=_SURVEY)


def _survey_pictures(s: Setting) -> Iterator[Case]:
    """CORElearn draws only answers that all have the same scale."""
    survey = cl.ordDataGen(len(s.data), seed=1).rename(columns={"class": "y"})
    found, prepare = cl.ordEval("y", survey, seed=1, **_SURVEY), "found <- on_table(ordEval, data, options)"
    for chosen in (
        {"graphType": "avBar", "attrIdx": 1},
        {"graphType": "avSlope", "attrIdx": 1},
        {"graphType": "attrBar"},
    ):
        ours, theirs = functools.partial(cl.plotOrdEval, found, **chosen), "do.call(plot, c(list(found), chosen))"
        name = f"plotOrdEval, {chosen['graphType']}"
        yield s.picture(name, ours, theirs, prepare, data=survey, options=_SURVEY, chosen=chosen)


def _intervals(s: Setting) -> Iterator[Case]:
    cuts = cl.discretize("y", s.data, method="equalWidth")
    yield s.case(
        "applyDiscretization",
        lambda: cl.applyDiscretization(s.data, cuts)["x1"].cat.codes + 1,
        "as.integer(applyDiscretization(data, cuts)$x1)",
        cuts=cuts,
    )
    yield s.case(
        "intervalMidPoint",
        lambda: np.concatenate(list(cl.intervalMidPoint(s.data, cuts).values())),
        "intervalMidPoint(data, cuts)",
        cuts=cuts,
    )


def _generators(s: Setting) -> Iterator[Case]:
    for name, column in (("classDataGen", "x1"), ("regDataGen", "x1"), ("ordDataGen", "class")):
        yield s.case(
            name,
            lambda name=name, column=column: getattr(cl, name)(len(s.data), seed=1)[column],
            f"{name}(nrow(data))[[column]]",
            column=column,
        )


def _package(s: Setting) -> Iterator[Case]:
    """Calls whose time does not depend on a table."""
    yield s.case("infoCore", lambda: len(cl.infoCore("attrEvalReg")), "length(infoCore('attrEvalReg'))")
    yield s.case("versionCore", lambda: len(cl.versionCore()) > 0, "nchar(versionCore()) > 0")
    yield s.case("destroyModels", lambda: cl.destroyModels(s.forest), "destroyModels(model); NULL", _FIT)
    model, options = s.fit(_FOREST), s.path.with_suffix(".par")
    cl.paramCoreIO(model, options, "write")
    for way in ("write", "read"):
        yield s.case(
            f"paramCoreIO, {way}",
            lambda way=way: cl.paramCoreIO(model, options, way) and None,
            "paramCoreIO(model, path, way); NULL",
            f"{_FIT}; paramCoreIO(model, path, 'write')",
            way=way,
        )


def _pictures(s: Setting) -> Iterator[Case]:
    tree = s.fit(_TREE)
    yield s.picture("plot, tree", lambda: cl.plot(tree, s.data), "plot(model, data)", _FIT, options=_TREE)
    for kind in ("attrEval", "outliers", "scaling", "prototypes", "attrEvalCluster"):
        ours = functools.partial(cl.plot, s.forest, s.data, kind)
        yield s.picture(f"plot, {kind}", ours, "plot(model, data, kind)", _FIT, kind=kind)
    ours = functools.partial(cl.reliabilityPlot, s.scores, s.truth)
    yield s.picture("reliabilityPlot", ours, "reliabilityPlot(scores, as.integer(data$y))", scores=s.scores)
