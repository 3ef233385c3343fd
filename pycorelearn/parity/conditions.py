"""When a listed difference applies to a call. Where the facts cannot settle it, the answer is yes."""

import math

from pycorelearn.data.collation import sort_text
from pycorelearn.parity.calls import Call, Column
from pycorelearn.trees.printing import TOO_SMALL_FOR_DECIMALS

_FORESTS = ("rf", "rfNear")
_FOR_REGRESSION = ("RRelief", "MSE", "MAE")  # how the names of those estimators start
MODEL_ERRORS = ("MSEofModel", "MAEofModel")


def levels_move(call: Call) -> bool:
    """Whether a value of the new rows has another position among its levels than it had in training."""
    for trained, new in call.trained_and_new:
        positions, used = {level: place for place, level in enumerate(trained.levels)}, new.used
        if any(positions.get(level, place) != place for place, level in enumerate(new.levels) if level in used):
            return True
    return False


def types_change(call: Call) -> bool:
    return any(trained.distinct and trained.has_labels != new.has_labels for trained, new in call.trained_and_new)


def levels_are_unseen(call: Call) -> bool:
    return any(new.used - set(trained.levels) for trained, new in call.trained_and_new if not trained.ids)


def locale_orders_text(call: Call) -> bool:
    texts = (column.levels for column in call.columns("frame") if column.kind == "text" and not column.ids)
    return any(sorted(levels) != sort_text(list(levels)) for levels in texts)


def target_is_an_amount(call: Call) -> bool:
    regression = call.model == "regTree" or call.estimator.startswith(_FOR_REGRESSION)
    return not regression and call.target.kind == "number" and call.target.distinct > 20


def threads_matter(call: Call) -> bool:
    """CORElearn shares out a forest's trees, Relief's rows, and the columns that it splits or discretizes."""
    scores_classes = call.function == "attrEval" and not call.estimator.startswith(_FOR_REGRESSION)
    in_relief_tree = call.model == "tree" and "Relief" in call.estimator
    return call.option("maxThreads", 0) != 1 and (call.model in _FORESTS or scores_classes or in_relief_tree)


def sides_can_outweigh_a_node(call: Call) -> bool:
    node = call.option("minNodeWeightRF", 2) if call.model in _FORESTS else call.option("minNodeWeightTree", 5)
    gaps = any(column.missing for column in call.predictors)
    return call.given("minNodeWeightEst") and (gaps or call.option("minNodeWeightEst") > node)


def too_many_subsets(call: Call) -> bool:
    most = call.option("maxValues4Exhaustive", 0)
    return any(22 < len(column.levels) <= most for column in call.predictors)


def spoilt_by_unused_class(call: Call) -> bool:
    spoilt = call.estimator.startswith("Dist") or call.estimator in ("ReliefFsmp", "MDLsmp", "ReliefFavgC", "ReliefFpa")
    return spoilt and bool(call.target.unused)


def has_lines(call: Call, kinds: tuple[int, ...] = (3, 4, 5)) -> bool:
    return (call.model == "regTree" or call.estimator in MODEL_ERRORS) and call.option("modelTypeReg", 5) in kinds


def has_bayes(call: Call) -> bool:
    return call.model == "bayes" or (call.model == "tree" and call.option("modelType") == 4)


def mostly_at_maximum(columns: tuple[Column, ...]) -> bool:
    """Whether a quarter of some column's rows, one default bin, hold its largest number."""
    return any(column.kind == "number" and column.quantiles[3] == column.quantiles[4] for column in columns)


def in_small_units(columns: tuple[Column, ...]) -> bool:
    return any(0 < abs(column.quantiles[2]) < TOO_SMALL_FOR_DECIMALS for column in columns)


def has_infinity(call: Call) -> bool:
    return any(math.isinf(column.size) for column in call.columns("frame"))


def lacks_a_tested_value(call: Call) -> bool:
    rows = call.columns("newdata") if call.fit else call.predictors
    names = {column.name for column in call.predictors}
    gaps = any(column.missing and column.name in names for column in rows) or levels_are_unseen(call)
    return call.model == "tree" and call.facts.get("shared_rows", gaps)


def drops_conjunctions(call: Call) -> bool:
    searched = call.option("constructionDepth", 0) and int(call.option("constructionMode", 15)) & 2
    return bool(searched) and not call.facts.get("plain_relief", call.estimator.startswith("RRelief"))


def rows_are_never_left_out(call: Call) -> bool:
    """Without the forest to look at: whether chance leaves such a row in one forest of a hundred."""
    in_bag = call.option("rfSampleProp", 0) or 1 - 1 / math.e
    rows = call.fit.target.rows if call.fit else 1
    return call.facts.get("never_left_out", rows * in_bag ** call.option("rfNoTrees", 100) > 0.01)


def is_classification(call: Call) -> bool:
    return call.model != "regTree" and not (call.given("avgTrainPrediction") and not call.fit)


def has_many_classes(call: Call) -> bool:
    return is_classification(call) and max(len(call.target.levels), call.target.distinct) > 2


def sizes_do_not_fit(call: Call) -> bool:
    return len({column.rows for column in call.columns("correctClass", "predictedClass", "predictedProb")}) > 1


def lacks_normalizers(call: Call) -> bool:
    return not call.option("ordEvalNoRandomNormalizers", 0)


def has_label_to_quote(call: Call) -> bool:
    labels = [label for column in call.columns("frame") for label in (column.name, *column.levels)]
    return call.given("file") and any("," in label or '"' in label or label.startswith("=") for label in labels)


def probabilities_can_mislead(call: Call) -> bool:
    """Whether their columns are in another order than the classes, or the predicted classes are not the likeliest."""
    names = tuple(column.name for column in call.columns("predictedProb"))
    reordered = names != call.target.levels and set(names) == set(call.target.levels)
    return bool(names) and (reordered or call.facts.get("other_classes", False))
