"""One fit with its predictions, as a question for both implementations."""

import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pycorelearn.api.core_model import CoreModel
from pycorelearn.api.forests import getRFsizes
from pycorelearn.checks import SEED
from pycorelearn.data.costs import encode_costs
from pycorelearn.errors import CoreLearnError
from pycorelearn.models.forest import Forest
from pycorelearn.models.forest.out_of_bag import out_of_bag_figures
from pycorelearn.options.resolve import check_options
from pycorelearn.options.table import options_of
from pycorelearn.parity.forest_nodes import fitted_nodes, saved_nodes
from pycorelearn.parity.frames import frames_for_r, schema_for_r
from pycorelearn.random.r_stream import drawing_from, seeded_stream, uniforms
from pycorelearn.trained.fitting import fit_weighs_costs
from pycorelearn.trees.smoothing import BUILT_IN_SMOOTHERS

Answers = dict[str, Any]


@dataclass(frozen=True, eq=False)
class ModelRun:
    """Each of `predictions` holds the keywords of one call of `predict`."""

    formula: Any
    data: Any
    newdata: Any
    model: str = "rf"
    seed: int = 1
    options: dict[str, Any] = field(default_factory=dict)
    costs: Any = None
    predictions: tuple[dict[str, Any], ...] = ({},)

    def ours(self) -> tuple[CoreModel, Answers]:
        # Costs that serve only the predictions would draw a warning from the fit.
        for_predictions = any(keywords.get("costMatrix") is not None for keywords in self.predictions)
        costs = None if for_predictions and not fit_weighs_costs(self.model, self.options) else self.costs
        with drawing_from(stream := seeded_stream(SEED("seed", self.seed))):
            started = time.perf_counter()
            model = CoreModel(self.formula, self.data, self.model, costs, **self.options)
            fitted, drawn = time.perf_counter(), uniforms(stream, 1)
        results = [model.predict(self.newdata, **keywords) for keywords in self.predictions]
        seconds = np.array([fitted - started, time.perf_counter() - fitted])
        predicted = [
            {"predictions": result.to_numpy()}
            if model.fitted.regression
            else {
                "probabilities": result["probabilities"].to_numpy(),
                "classes": result["class"].cat.codes.to_numpy() + 1,
            }
            for result in results
        ]
        return model, _flattened(_structure(model) | {"next_draw": drawn, "predicted": predicted, "seconds": seconds})

    def question_for_r(self, model: CoreModel) -> dict[str, Any]:
        """The arguments of `fit_model` in reference.R. `model` is ours, which has checked and expanded the options."""
        data, newdata = frames_for_r(self.formula, self.data, self.newdata, model.fitted.regression)
        for_fitting = options_of(model.fitted.Settings)
        fit_options = {name: value for name, value in model.options.items() if name in for_fitting}
        return {
            "data": data,
            "newdata": newdata,
            "model": model.model,
            "seed": self.seed,
            "options": options_for_r(fit_options),
            "costs": _costs_for_r(self.costs, model),
            "predictions": [_prediction_for_r(dict(keywords), model) for keywords in self.predictions],
        }


def read_answers(from_r: dict[str, Any]) -> Answers:
    """What `fit_model` returned, in the form of `ModelRun.ours`."""
    answers = dict(from_r)
    if "saved_forest" in answers:
        answers = {"trees": saved_nodes(answers.pop("saved_forest")[0])} | answers
    if "text" in answers:
        answers = {"trees": [answers.pop("text")[0].splitlines()]} | answers
    return _flattened(answers)


def options_for_r(options: dict[str, Any]) -> dict[str, Any]:
    for_r = {name: value for name, value in options.items() if name != "maxThreads"}
    if (smoother := for_r.get("smoothingType")) is not None:
        if smoother not in BUILT_IN_SMOOTHERS:
            raise CoreLearnError(f"CORElearn has no smoother {smoother!r} to compare with.")
        for_r["smoothingType"] = BUILT_IN_SMOOTHERS.index(smoother)
    return for_r


def _structure(model: CoreModel) -> Answers:
    if model.model in ("tree", "regTree"):
        return {"trees": [model.fitted.display(schema_for_r(model.schema), False).splitlines()]}
    if not isinstance(model.fitted, Forest):
        return {}
    trees = {"trees": fitted_nodes(model.fitted), "leaves": getRFsizes(model), "depths": getRFsizes(model, "sumdepth")}
    # R counts even the rows that no tree left out. Counting them here too compares the votes behind our figures.
    figures = out_of_bag_figures(model.fitted, model.fitted.leaf_classes, every_row=True)
    return trees | {"out_of_bag": np.array(figures)}


def _flattened(answers: Answers) -> Answers:
    """Each prediction's results become quantities of their own, numbered if there are several."""
    predicted = answers["predicted"]
    flat = {name: value for name, value in answers.items() if name != "predicted"}
    for number, results in enumerate(predicted, start=1):
        flat |= {f"{name} {number}" if len(predicted) > 1 else name: value for name, value in results.items()}
    return flat


def _costs_for_r(costs: Any, model: CoreModel) -> Any:
    return None if costs is None or model.fitted.regression else encode_costs(costs, model.classes)


def _prediction_for_r(keywords: dict[str, Any], model: CoreModel) -> dict[str, Any]:
    costs, settings_type = keywords.pop("costMatrix", None), model.fitted.PredictionSettings
    chosen = model.options | check_options(keywords, settings_type, subject="prediction")
    every_option = {name: chosen.get(name, option.default) for name, option in options_of(settings_type).items()}
    return {"options": options_for_r(every_option), "costs": _costs_for_r(costs, model)}
