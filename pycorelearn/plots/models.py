"""Which picture a trained model gets: its tree, or one of R's five pictures of a forest."""

from typing import Any

import pandas as pd

from pycorelearn.checks import choose, integer
from pycorelearn.data.labelled_rows import labelled_rows, training_rows
from pycorelearn.errors import NotSupportedError, warn
from pycorelearn.models.auto import AutoForest
from pycorelearn.models.forest.proximity import scaling_coordinates
from pycorelearn.options.resolve import warn_idle
from pycorelearn.plots import forest as pictures
from pycorelearn.plots.canvas import has_matplotlib, require_matplotlib
from pycorelearn.plots.tree import MAX_DEPTH, MAX_LEAVES, TreePicture
from pycorelearn.trained import forest_inspection as inspection
from pycorelearn.trained.forests import require_forest
from pycorelearn.trained.model import TrainedModel

GRAPH_TYPES = ("attrEval", "outliers", "scaling", "prototypes", "attrEvalCluster")


def plot_model(
    model: TrainedModel, data: Any, graph_type: str, clustering: Any, ax: Any, max_depth: int, max_leaves: int
) -> Any:
    limits = integer(1, 200)("max_depth", max_depth), integer(2, 1000)("max_leaves", max_leaves)
    if (fitted := model.fitted).is_forest:
        _warn_changed(fitted.title, max_depth=max_depth != MAX_DEPTH, max_leaves=max_leaves != MAX_LEAVES)
        return _plot_forest(model, data, graph_type, clustering, ax)
    _warn_changed(fitted.title, rfGraphType=graph_type != "attrEval", clustering=clustering is not None)
    return TreePicture(model.single_tree(), model.schema, model.choose_classes, *limits).draw(ax)


def inline_svg(model: TrainedModel) -> str | None:
    """What a notebook shows of a model: a single tree's picture, and None for other models or without matplotlib."""
    try:
        view = model.single_tree()
    except NotSupportedError:
        return None
    return TreePicture(view, model.schema, model.choose_classes).svg() if has_matplotlib() else None


def _plot_forest(model: TrainedModel, data: Any, graph_type: str, clustering: Any, ax: Any) -> Any:
    if isinstance(model.fitted, AutoForest) and graph_type == "attrEval":
        _warn_changed(model.fitted.title, clustering=clustering is not None)
        return pictures.importances(
            inspection.impurity_importances(model), "Share of the decrease in Gini impurity", ax
        )
    forest, schema = require_forest(model, "plot"), model.schema
    require_matplotlib()  # before the figures, which can take long
    kind = choose("rfGraphType", "attrEvalCluster" if graph_type == "attrEvalClustering" else graph_type, GRAPH_TYPES)
    if kind == "attrEvalCluster":
        return pictures.importances_by_cluster(inspection.importances_by_cluster(model, data, clustering)["imp"], ax)
    if clustering is not None:
        warn(f"clustering has no effect on rfGraphType={kind!r}.")
    if kind == "attrEval":
        return pictures.importances(inspection.importances(model), "Fall in the out-of-bag margin when shuffled", ax)
    if kind == "prototypes":
        rows = training_rows(schema, forest.table, None) if data is None else labelled_rows(schema, data)
        chosen = inspection.prototypes(model, rows.values, rows.classes, 10)
        values = pd.DataFrame(rows.values[model.formula_order][:, chosen].T, columns=inspection.predictor_index(model))
        return pictures.prototypes(values, rows.classes[chosen], model.classes, ax)
    classes = training_rows(schema, forest.table, data).classes
    if kind == "outliers":
        return pictures.outliers(inspection.outlier_scores(model, data).to_numpy(), classes, model.classes, ax)
    return pictures.scaling(scaling_coordinates(forest), classes, model.classes, ax)


def _warn_changed(title: str, **changed: bool) -> None:
    warn_idle([name for name, is_changed in changed.items() if is_changed], f"the picture of a {title}")
