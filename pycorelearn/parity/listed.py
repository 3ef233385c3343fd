"""The deliberate differences from CORElearn: one entry for each row of docs/differences.md, in its order."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from pycorelearn.parity import conditions as when
from pycorelearn.parity.calls import FITS, Call

_TRAINING = (*FITS, "attrEval")
_PREDICT = ("predict", "rfOutliers", "classPrototypes", "rfAttrEvalClustering")
_USING = (*_PREDICT, "display", "getRFsizes", "rfAttrEval", "rfOOB", "rfProximity", "rfClustering", "saveRF")
_PRINTING = ("CoreModel", "display")  # a tree is compared by its text
_TREES = ("tree", "regTree")


@dataclass(frozen=True)
class Difference:
    where: str  # the first cell of its row, without the dagger
    text: str
    functions: tuple[str, ...]  # none, if it changes no result of a call
    applies: Callable[[Call], bool] = lambda _: True
    fields: tuple[str, ...] = ()  # if it changes only some parts of a result: how their names start


def listed_for(call: Call) -> list[Difference]:
    """Those that apply to the call, and then those that apply to the fit of its model."""
    own = [each for each in LISTED if call.function in each.functions and each.applies(call)]
    return own + [each for each in listed_for(call.fit) if each not in own] if call.fit else own


def texts_listed_for(calls: Iterable[Call]) -> list[str]:
    return list(dict.fromkeys(difference.text for call in calls for difference in listed_for(call)))


# fmt: off
LISTED = (
    # Input and prediction
    Difference("`predict`, on reordered or dropped levels, or on text",
        "the new rows' levels stand in other positions than in training: they are matched by label, whereas CORElearn "
        "matches them by position", _PREDICT, when.levels_move),
    Difference('`predict`, on labels of another type, such as 2 for "2"',
        "labels of another type than in training are matched by value, whereas CORElearn takes them for other values",
        _PREDICT, when.types_change),
    Difference("`CoreModel`, `attrEval`, on text",
        "text is ordered as in an English locale, whereas CORElearn's levels follow the machine's locale",
        _TRAINING, when.locale_orders_text),
    Difference("`CoreModel`, `attrEval`, with a text column of ids",
        "a text column of ids is left out, whereas CORElearn gives it a level for each row",
        _TRAINING, lambda call: any(column.ids for column in call.predictors)),
    Difference("`CoreModel`, `attrEval`, with a target of whole numbers that hardly repeat",
        "a target of numbers that hardly repeat is refused, whereas CORElearn makes a class of each",
        _TRAINING, when.target_is_an_amount),
    Difference("`predict`, on an unseen level or a changed type",
        "an unseen level counts as missing and a changed type is refused, whereas CORElearn takes them for other "
        "values", _PREDICT, lambda call: when.levels_are_unseen(call) or when.types_change(call)),
    Difference("`predict`, with an option",
        "an option of predict lasts for one call, whereas CORElearn keeps it in the model, and its regression tree "
        "ignores kInNN",
        _PREDICT, lambda call: call.facts.get("earlier_options", False) or (call.model == "regTree"
        and call.given("kInNN"))),
    Difference("`CoreModel`, with `y ~ . - x` or `y ~ log(x)`",
        "the formula is followed, whereas CORElearn still uses a column that it removes with -, and predicts from x "
        "where it says log(x)",
        _TRAINING, lambda call: call.facts.get("removes", False) or (call.function != "attrEval"
        and call.facts.get("transforms", False))),
    Difference("`CoreModel`, with a missing target",
        "rows without a target do not count, whereas CORElearn counts them in the priors and in regression's relative "
        "errors", FITS, lambda call: call.target.missing > 0),
    Difference("`CoreModel`, `attrEval`, with infinite values",
        "infinite values are refused, whereas CORElearn gives wrong scores or crashes", _TRAINING, when.has_infinity),
    Difference("`CoreModel`, with a single class",
        "a single class is predicted, whereas CORElearn crashes",
        FITS, lambda call: call.model != "regTree" and call.target.distinct == 1),
    Difference("`CoreModel`, with the imbalance paper's minNodeWeight",
        "minNodeWeight sets the node weight of the forest or tree, whereas CORElearn ignores it",
        FITS, lambda call: call.given("minNodeWeight")),
    Difference("`maxThreads`",
        "CORElearn ran on one thread here, whereas without maxThreads=1 it uses several, which can change a forest or "
        "a score", _TRAINING, when.threads_matter),
    Difference("`minNodeWeightEst`, above a node's known values",
        "a node with fewer known values than minNodeWeightEst is not split, whereas CORElearn reads outside its arrays",
        _TRAINING, when.sides_can_outweigh_a_node),
    Difference("`minInstanceWeight` of 0, `discretizationIntervals` of 1",
        "minInstanceWeight=0 and discretizationIntervals=1 are heeded, whereas CORElearn keeps the defaults",
        _TRAINING, lambda call: call.option("minInstanceWeight") == 0 or call.option("discretizationIntervals") == 1),
    Difference("`maxValues4Exhaustive`, above 22 on a column with as many levels",
        "maxValues4Exhaustive above 22 is refused, whereas CORElearn tries millions of subsets",
        _TRAINING, when.too_many_subsets),
    Difference("`destroyModels`",
        "a model still answers after destroyModels, whereas CORElearn has freed it",
        _USING, lambda call: call.facts.get("destroyed", False)),
    Difference("`versionCore`",
        "versionCore gives our version too", ("versionCore",)),
    # Estimators
    Difference("`attrEval`, with an unused level",
        "a predictor's level without rows does not spoil the estimator",
        ("attrEval",), lambda call: call.estimator in ("GainRatio", "GainRatioCost", "MyopicReliefF")
        and any(column.unused for column in call.predictors)),
    Difference("`attrEval`, `selectionEstimator`, with an unused class",
        "a class level without rows does not spoil the estimator", _TRAINING, when.spoilt_by_unused_class),
    Difference("`attrEval`, with outputNumericSplits",
        "every numeric column's cut is given, whereas CORElearn drops the first",
        ("attrEval",), lambda call: bool(call.option("outputNumericSplits")), fields=("splitPointNum",)),
    Difference("`attrEval`, on a column that cannot be split",
        "a column that cannot be split scores NaN, whereas CORElearn gives -1.8e308",
        ("attrEval",), lambda call: call.facts.get("undefined", False)),
    Difference("`selectionEstimator`, Relief and ReliefKukar",
        "Relief leaves out a hit or miss that a node lacks, whereas CORElearn reads an unset variable",
        FITS, lambda call: call.estimator in ("Relief", "ReliefKukar")),
    Difference("`selectionEstimator`, ReliefFsmp and MDLsmp",
        "ReliefFsmp and MDLsmp sample from the classes that a node has, whereas CORElearn crashes if it lacks one",
        FITS, lambda call: call.estimator.endswith("smp") and when.has_many_classes(call)),
    Difference("`ReliefIterations`, with MDLsmp",
        "ReliefIterations has no effect on MDLsmp, whereas CORElearn crashes",
        _TRAINING, lambda call: call.estimator == "MDLsmp" and call.given("ReliefIterations")),
    Difference("`attrEval`, MSEofMean on a target with a large offset",
        "MSEofMean stays right on a target with a large offset",
        _TRAINING, lambda call: call.estimator == "MSEofMean" and call.target.size > 100 * call.target.span),
    Difference("`attrEval`, MSEofModel and MAEofModel with lines and missing values",
        "MSEofModel and MAEofModel score columns with missing values, whereas CORElearn crashes",
        _TRAINING, lambda call: call.estimator in when.MODEL_ERRORS and when.has_lines(call)
        and any(column.missing for column in call.predictors)),
    Difference("`attrEval`, MSEofModel and MAEofModel with lines on unscaled columns",
        "the lines behind MSEofModel and MAEofModel keep every term whatever the columns' units, whereas CORElearn "
        "drops a direction 100,000 times smaller than the largest", ("attrEval",), when.has_lines),
    Difference("`discretize`, with an estimator that weighs costs",
        "discretize gives an estimator equal costs, whereas CORElearn crashes",
        ("discretize",), lambda call: call.estimator.endswith(("C", "ost", "smp", "Kukar", "pe", "pa"))),
    Difference("`discretize`, `applyDiscretization`",
        "a column that is constant or mostly at its maximum keeps its values, whereas CORElearn makes it all NA",
        ("discretize", "applyDiscretization"), lambda call: when.mostly_at_maximum(call.predictors
        or call.columns("data"))),
    Difference("`applyDiscretization`, with close or tiny cuts",
        "close or tiny cuts get more decimals, whereas CORElearn merges intervals whose names coincide",
        ("applyDiscretization",),
        lambda call: any(column.span < 0.1 * column.distinct for column in call.columns("data"))),
    Difference("`intervalMidPoint`, with a missing value",
        "intervalMidPoint leaves a missing value out, whereas CORElearn gives all NA",
        ("intervalMidPoint",), lambda call: any(column.missing for column in call.columns("data"))),
    # ordEval
    Difference("`ordEval`, `printOrdEval`, without normalizers",
        "without normalizers the p-values are missing, whereas CORElearn gives 0",
        ("ordEval",), when.lacks_normalizers, fields=("rnd",)),
    Difference("`ordEval`, for a score above all n normalizers",
        "a score above all n normalizers has the p-value 1 / (n + 1), whereas CORElearn gives 0",
        ("ordEval",), lambda call: not when.lacks_normalizers(call), fields=("rnd",)),
    Difference('`ordEval`, the statistic "exp" of negative reinforcement',
        "the statistic exp of negative reinforcement is a probability, whereas CORElearn counts the wrong values",
        ("ordEval",), fields=("rndReinfNeg",)),
    Difference("`ordEval`, if all normalizers score alike",
        "normalizers that score alike have the deviation 0, whereas CORElearn may give NaN",
        ("ordEval",), lambda call: not when.lacks_normalizers(call), fields=("rnd",)),
    Difference("`attrWeights`",
        "attrWeights weigh the distance between rows, whereas CORElearn never uses them",
        ("ordEval",), lambda call: call.given("attrWeights")),
    Difference("`ordEvalNormalizingPercentile` of 0 or 0.5",
        "a normalizing percentile of 0 or 0.5 is refused, whereas CORElearn takes 0.025",
        ("ordEval",), lambda call: call.option("ordEvalNormalizingPercentile") in (0, 0.5)),
    Difference("`ordEval`, with a constant or empty column",
        "ordEval leaves out a constant or empty column, whereas CORElearn stops",
        ("ordEval",), lambda call: any(column.distinct < 2 for column in call.predictors)),
    Difference("`ordEval`, with a space in a name",
        "names with spaces stay as they are, whereas CORElearn stops or puts dots in them",
        ("ordEval",), lambda call: any(" " in column.name for column in call.columns("frame"))),
    Difference("`ordEval`, with a constant target",
        "ordEval refuses a constant target, whereas CORElearn scores it",
        ("ordEval",), lambda call: call.target.distinct == 1),
    Difference("`ordEval`, writing a label with a comma, a quote or a leading =",
        "ordEval's files quote labels, whereas CORElearn writes them bare", ("ordEval",), when.has_label_to_quote),
    Difference("`plotOrdEval`, `printOrdEval`, if attributes have different values",
        "each attribute is shown with its own values, whereas CORElearn misreads attributes whose values differ",
        ("plotOrdEval", "printOrdEval")),
    Difference('`plot` of "attrBar", with ciDisplay or ciDecorate',
        "attrBar holds each bar against its own range, whereas CORElearn takes the other direction's",
        ("plot", "plotOrdEval"), lambda call: call.option("graphType") == "attrBar"),
    # Models
    Difference("`CoreModel`, bayes, and `modelType` 4",
        "naive Bayes does not skip a zero count but gives it a small one", FITS, when.has_bayes),
    Difference("`CoreModel`, bayes on a column mostly at its maximum",
        "naive Bayes gives a very common maximum a bin, whereas CORElearn loses the column",
        FITS, lambda call: when.has_bayes(call) and when.mostly_at_maximum(call.predictors)),
    Difference("`predict`, a tree on a row that lacks a tested value",
        "a row that lacks a tested value weighs the branches by their training rows, whereas CORElearn takes their "
        "mean", ("predict", "cvCoreModel"), when.lacks_a_tested_value),
    Difference("`display`, if a column's thresholds are all below 5e-6",
        "thresholds in small units are printed with six digits, whereas CORElearn prints six decimals",
        _PRINTING, lambda call: call.model in _TREES
        and call.facts.get("small_thresholds", when.in_small_units(call.predictors))),
    Difference("Relief and neighbours, with a far outlier",
        "a far outlier brings a warning, and the same numbers", ()),
    Difference("`bayesDiscretization`",
        "naive Bayes gives missing numbers and the last cut bins of their own, whereas CORElearn uses the lowest and "
        "an empty one",
        FITS, lambda call: when.has_bayes(call)
        and not all(column.kind in ("text", "factor") for column in call.predictors)),
    Difference("`predict`, bayes and kernels on hundreds of columns",
        "probabilities stay finite on hundreds of columns, whereas CORElearn gives NaN",
        FITS, lambda call: len(call.predictors) >= 100 and (when.has_bayes(call) or call.model == "knnKernel"
        or call.option("modelType") == 3)),
    Difference("`kInNN` of 0",
        "kInNN=0 uses all rows, whereas CORElearn gives NaN",
        (*FITS, "predict"), lambda call: call.option("kInNN") == 0 and call.model != "regTree"),
    Difference("`predict`, rfNear",
        "rfNear predicts each row on its own, whereas CORElearn leaves out the training row with the same number",
        ("predict", "cvCoreModel"), lambda call: call.model == "rfNear"),
    Difference("`modelTypeReg` 3, 4, 5",
        "linear leaves stay right on columns with a large offset or scale", FITS, when.has_lines),
    Difference("`modelTypeReg` 4",
        "the lines of modelTypeReg=4 come from another search, which on average finds shorter descriptions",
        _TRAINING, lambda call: when.has_lines(call, (4,))),
    Difference("`selectionEstimatorReg`, MSEofModel and MAEofModel with leaves 7 or 8",
        "MSEofModel and MAEofModel with leaves 7 or 8 use the node's rows, whereas CORElearn reads rows that it never "
        "wrote", FITS, lambda call: call.estimator in when.MODEL_ERRORS and call.option("modelTypeReg") in (7, 8)),
    Difference("`selectedPrunerReg` 3, 4, `alphaErrorComplexity`",
        "selectedPrunerReg 3 and 4 use the documented pruner, whereas CORElearn falls back to pruner 2",
        FITS, lambda call: call.option("selectedPrunerReg") in (3, 4)),
    Difference("`CoreModel`, regTree on over 127 levels",
        "a regression tree stays right on over 127 levels, whereas CORElearn predicts wrongly or crashes",
        FITS, lambda call: call.model == "regTree" and any(len(column.levels) > 127
        and not column.ids for column in call.predictors)),
    Difference("`CoreModel`, regTree on a factor",
        "regTree refuses a factor as its target, whereas CORElearn predicts the first numeric column",
        FITS, lambda call: call.model == "regTree" and call.target.has_labels),
    Difference("`noCachedInNode`, in a classification tree",
        "a tree splits on a cached sum or product, whereas CORElearn crashes",
        FITS, lambda call: call.model == "tree" and call.option("constructionDepth", 0) > 0
        and call.option("noCachedInNode") != 0),
    Difference("`constructionMode` with sums or products, in a node where no numeric column has a score",
        "a node whose numbers cannot be cut splits on the best of the rest, whereas CORElearn may crash", ()),
    Difference("`constructionMode` with conjunctions, under a selection estimator other than plain Relief's family",
        "conjunctions are made under every selection estimator, whereas CORElearn makes them only under Relief",
        FITS, when.drops_conjunctions),
    Difference("`display`, with a condition's bound below 5e-6, or with neither bound",
        "a condition's tiny or absent bounds are printed as they are, whereas CORElearn prints 0.000 or the largest "
        "number", _PRINTING, lambda call: call.option("constructionDepth", 0) > 0),
    Difference("`display`, as DOT",
        "labels in DOT are escaped, whereas CORElearn pastes them in",
        ("display",), lambda call: call.option("format") == "dot"),
    Difference("`plot`, `reliabilityPlot`",
        "pictures have a layout of their own, and are not compared", ("plot", "reliabilityPlot")),
    # Looking inside a forest
    Difference("`rfOOB`",
        "rfOOB leaves out the rows that no tree left out, whereas CORElearn counts them as predicted to be of the "
        "first class", ("rfOOB",), when.rows_are_never_left_out),
    Difference("`rfProximity`, `rfClustering`",
        "a distance is the root of 1 minus the proximity, whereas CORElearn takes the proximity itself",
        ("rfProximity", "rfClustering", "rfAttrEvalClustering"), lambda call: call.function != "rfProximity"
        or not call.option("outProximity", True)),
    Difference("`rfOutliers`",
        "outlier scores are centred and scaled within their class, whereas CORElearn uses the row's own proximities",
        ("rfOutliers",)),
    Difference("`rfAttrEvalClustering`",
        "scores by cluster keep their names, whereas CORElearn mixes up those of factors and numbers",
        ("rfAttrEvalClustering",),
        lambda call: len({column.kind in ("text", "factor") for column in call.predictors}) > 1),
    Difference("`classPrototypes`",
        "prototypes are the most typical rows, whereas CORElearn can pick the least typical", ("classPrototypes",)),
    # Evaluation
    Difference("`modelEval`, `calibrate`, `reliabilityPlot`, on plain text, 0/1 or booleans",
        "the positive class of a plain column is 1, TRUE or the rarest, whereas CORElearn takes the first in sorted "
        "order",
        ("modelEval", "calibrate", "reliabilityPlot", "cvCoreModel"), lambda call: when.is_classification(call)
        and call.target.kind not in ("factor", "ordered")),
    Difference("`modelEval`, `calibrate`, with an unused first level",
        "an unused first level is passed over, whereas CORElearn makes it the positive class",
        ("modelEval", "calibrate", "cvCoreModel"),
        lambda call: bool(set(call.target.levels[:1]) & set(call.target.unused))),
    Difference("`modelEval`, with an undefined measure",
        "an undefined measure is NaN, whereas CORElearn gives 0, or 1 for kappa",
        ("modelEval",), lambda call: call.facts.get("undefined", False)),
    Difference("`modelEval`, with more than two classes",
        "with more than two classes, recall, precision and the like are of the positive class against the rest, "
        "whereas CORElearn gives 0",
        ("modelEval", "cvCoreModel"), when.has_many_classes,
        fields=("sensitivity", "specificity", "precision", "recall",
        "Fmeasure", "Gmean", "KS", "TPR", "FPR", "avgs", "stds")),
    Difference("`cvCoreModel`, where a fold does not define a measure",
        "a fold that does not define a measure is left out of its mean, whereas CORElearn averages a zero in",
        ("cvCoreModel",), lambda call: call.facts.get("undefined", False), fields=("avgs", "stds", "evalList")),
    Difference("`modelEval`, with beta",
        "the F measure is for beta, whereas CORElearn's is for 1 / beta",
        ("modelEval",), lambda call: call.option("beta", 1) != 1, fields=("Fmeasure",)),
    Difference("`modelEval`, on 100,000 rows",
        "kappa stays right on many rows, whereas CORElearn's overflows",
        ("modelEval",), lambda call: when.is_classification(call) and call.target.rows**2 >= 2**31, fields=("kappa",)),
    Difference("`modelEval`, with probabilities",
        "probabilities are matched to classes by name and the predicted classes are used, whereas CORElearn ignores "
        "both", ("modelEval",), when.probabilities_can_mislead),
    Difference("`modelEval`, with sizes that do not fit",
        "sizes that do not fit are refused, whereas CORElearn gives numbers", ("modelEval",), when.sizes_do_not_fit),
    Difference("`modelEval`, with a model and avgTrainPrediction",
        "avgTrainPrediction is used beside a model, whereas CORElearn ignores it",
        ("modelEval",), lambda call: call.fit is not None and call.given("avgTrainPrediction"),
        fields=("RMSE", "RMAE")),
    Difference("`cvCoreModel`",
        "cvCoreModel heeds the costs, keeps the confusion matrices and works in regression, whereas CORElearn does "
        "none of these", ("cvCoreModel",)),
    Difference("`calibrate`, binIsoReg and mdlMerge",
        "a cut of binIsoReg or mdlMerge stays where its bin ends, whereas CORElearn moves it up by half a bin",
        ("calibrate",), lambda call: call.option("method") in ("binIsoReg", "mdlMerge"), fields=("interval",)),
    Difference("`calibrate`, binning",
        "an open last bin gives its share of positives, whereas CORElearn gives their weight",
        ("calibrate",), lambda call: call.option("method") == "binning", fields=("calProb",)),
    Difference("`calibrate`, with a label for class1",
        "a label for class1 names that class, whereas CORElearn makes every probability 0",
        ("calibrate",), lambda call: isinstance(call.option("class1"), str)),
    Difference("`applyCalibration`, to a score of 1",
        "a score of 1 falls in the top bin, whereas CORElearn gives NA",
        ("applyCalibration",),
        lambda call: any(column.quantiles[-1] == 1 for column in call.columns("predictedProb"))),
    Difference("`noEqualRows`",
        "noEqualRows compares labels, whereas CORElearn compares their positions",
        ("noEqualRows",), lambda call: any(column.has_labels for column in call.columns("data1", "data2"))),
    # Files
    Difference("`CoreModel`, kept with saveRDS",
        "a model that was saved in another process is kept whole, whereas in CORElearn another model answers for it, "
        "or none", _USING, lambda call: call.facts.get("foreign_model", False)),
    Difference('`read.csv`, with `like="R"`',
        "a long row or an unclosed quote is refused on reading, so no run starts", ()),
    Difference("`saveRF`, `loadRF`",
        "a saved forest keeps its digits, options and priors, whereas CORElearn's loses them", ("loadRF",)),
)
# fmt: on
