"""CORElearn's options, with its defaults."""

from collections.abc import Collection
from typing import Any

from pycorelearn import plugins
from pycorelearn.checks import BOOLEAN, TEXT, Check, integer, number, registered
from pycorelearn.errors import OptionError
from pycorelearn.estimators.ordinal.settings import WEIGHTS
from pycorelearn.options.option import Option, Shorthand
from pycorelearn.trees.smoothing import BUILT_IN_SMOOTHERS, HIERARCHICAL

MAX_TREES = 1_000_000

# In R's order, since R also accepts an estimator's place in these lists.
CLASSIFICATION_ESTIMATORS = (
    *("ReliefFequalK", "ReliefFexpRank", "ReliefFbestK", "Relief", "InfGain", "GainRatio", "MDL", "Gini"),
    *("MyopicReliefF", "Accuracy", "ReliefFmerit", "ReliefFdistance", "ReliefFsqrDistance", "DKM", "ReliefFexpC"),
    *("ReliefFavgC", "ReliefFpe", "ReliefFpa", "ReliefFsmp", "GainRatioCost", "DKMcost", "ReliefKukar", "MDLsmp"),
    *("ImpurityEuclid", "ImpurityHellinger", "UniformDKM", "UniformGini", "UniformInf", "UniformAccuracy", "EqualDKM"),
    *("EqualGini", "EqualInf", "EqualHellinger", "DistHellinger", "DistAUC", "DistAngle", "DistEuclid"),
)
REGRESSION_ESTIMATORS = (
    *("RReliefFequalK", "RReliefFexpRank", "RReliefFbestK", "RReliefFwithMSE", "MSEofMean", "MSEofModel"),
    *("MAEofModel", "RReliefFdistance", "RReliefFsqrDistance"),
)

_ANY_ESTIMATOR = registered(plugins.estimators, CLASSIFICATION_ESTIMATORS, first_number=1)
_REGRESSION_ESTIMATOR = registered(plugins.estimators, REGRESSION_ESTIMATORS, first_number=1)
_LEAF_SMOOTHER = registered(plugins.smoothers, BUILT_IN_SMOOTHERS, first_number=0)
_SMOOTHER = Check(
    f"{HIERARCHICAL!r}, {_LEAF_SMOOTHER.describe}",
    lambda value: value if isinstance(value, str) and value == HIERARCHICAL else _LEAF_SMOOTHER.convert(value),
)


def _for_classification(value: Any) -> Any:
    if isinstance(value, str) and value in REGRESSION_ESTIMATORS:
        raise OptionError(f"{value} is for regression: give it to model='regTree' as selectionEstimatorReg.")
    return _ANY_ESTIMATOR.convert(value)


def _as_r_passes_it(check: Check) -> Check:
    """R hands options over as text with 15 digits, so rfSampleProp=1/3 of 150 rows is 49 of them, not 50."""
    return Check(check.describe, lambda value: None if (x := check.convert(value)) is None else float(f"{x:.15g}"))


_ESTIMATOR = Check(_ANY_ESTIMATOR.describe, _for_classification)
_COUNT = integer(0)
_AMOUNT, _SHARE, _WEIGHT = map(_as_r_passes_it, (number(0), number(0, 1), number(0, infinite=True)))
_POSITIVE = Check("a number above 0", lambda value: _AMOUNT.convert(value) or None)
_TAIL = Check(
    "a number above 0 and below 0.5", lambda value: x if 0 < (x := _SHARE.convert(value) or 0) < 0.5 else None
)

# fmt: off
OPTIONS = (
    # Scoring attributes
    Option("selectionEstimator", _ESTIMATOR, "MDL", "The measure by which splits are chosen."),
    Option("selectionEstimatorReg", _REGRESSION_ESTIMATOR, "RReliefFexpRank", "The same in regression."),
    Option("minNodeWeightEst", _WEIGHT, 2.0, "The fewest rows on either side of a split that is worth scoring."),
    Option("multiclassEvaluation", integer(1, 4), 1,
           "How two-class distances extend to more classes: 1 mean and 2 maximum over pairs, 3 mean and 4 maximum "
           "over one class against the rest."),
    Option("attrEvaluationInstances", _COUNT, 0, "Score attributes on a sample of this many rows; 0 uses all."),
    Option("binaryEvaluation", BOOLEAN, False, "Score every attribute by its best two-way split."),
    Option("binaryEvaluateNumericAttributes", BOOLEAN, True,
           "Score a number by its best cut; if false, by its best greedy discretization."),
    Option("discretizationSample", _COUNT, 50, "How many cuts to sample where trying all is costly; 0 tries all."),
    Option("discretizationLookahead", _COUNT, 3, "How many worse steps a greedy discretization takes before it stops."),
    Option("maxValues4Exhaustive", integer(2), 7,
           "Up to this many levels, every division of a category in two is tried."),
    Option("maxValues4Greedy", integer(2), 30,
           "Up to this many levels, they are divided greedily; above it, at random."),
    # Relief
    Option("ReliefIterations", integer(-2), 0,
           "How many rows Relief samples: 0 all, -1 the logarithm of their number, -2 its square root."),
    Option("kNearestEqual", _COUNT, 10, "Neighbours of equal weight; 0 uses all."),
    Option("kNearestExpRank", _COUNT, 70, "Neighbours weighed by rank or distance; 0 uses all."),
    Option("quotientExpRankDistance", _POSITIVE, 20.0, "The rank at which a neighbour's weight has fallen to 1/e."),
    Option("numAttrProportionEqual", _SHARE, 0.04, "Numbers closer than this share of their range count as equal."),
    Option("numAttrProportionDifferent", _SHARE, 0.1,
           "Numbers further apart than this share of their range count as wholly different."),
    Option("minReliefEstimate", number(-1, 1), 0.0, "The Relief score below which an attribute is not worth a split."),
    # ordEval
    Option("ordEvalNoRandomNormalizers", integer(0, 1_000_000), 0,
           "How many random versions of each attribute show what its scores would be by chance."),
    Option("ordEvalBootstrapNormalize", BOOLEAN, False, "They are drawn with replacement, instead of shuffled."),
    Option("ordEvalNormalizingPercentile", _TAIL, 0.025,
           "The share of their scores that lies beyond each end of the range of chance."),
    Option("attrWeights", WEIGHTS, "", "How much each predictor counts in ordEval's distance between rows."),
    # Stopping
    Option("minNodeWeightRF", _WEIGHT, 2.0, "The fewest rows in a node of a forest."),
    Option("minNodeWeightTree", _WEIGHT, 5.0, "The least weight of a node of a single tree."),
    Option("relMinNodeWeight", _SHARE, 0.0, "A node with less than this share of the training rows is not split."),
    Option("majorClassProportion", _SHARE, 1.0, "A node whose largest class has this share is not split."),
    Option("minNonMajorityWeight", _WEIGHT, 0.0, "A node with fewer rows outside its largest class is not split."),
    Option("rootStdDevProportion", _SHARE, 0.0,
           "A regression node with less than this share of the root's standard deviation is not split."),
    Option("minInstanceWeight", _SHARE, 0.05, "A row shared between branches is dropped where it weighs less."),
    # Constructive induction
    Option("constructionDepth", _COUNT, 0,
           "How many levels of a tree, from the root, search for conjunctions, sums and products to split on."),
    Option("constructionMode", integer(1, 15), 15,
           "What they search for, added up: 2 conjunctions, 4 sums, 8 products. Single attributes, 1, always count."),
    Option("constructionEstimator", _ESTIMATOR, "MDL", "The measure by which constructs are ranked."),
    Option("constructionEstimatorReg", _REGRESSION_ESTIMATOR, "RReliefFexpRank", "The same in regression."),
    Option("beamSize", integer(1), 20, "How many of the best constructs are tried with one more term."),
    Option("maxConstructSize", integer(1), 3, "The most terms in a construct."),
    Option("noCachedInNode", _COUNT, 5, "How many of its best constructs a node offers to the deeper levels."),
    # Forests
    Option("rfNoTrees", integer(1, MAX_TREES), 100, "The number of trees."),
    Option("rfNoSelAttr", integer(-2), 0,
           "Attributes tried in a node: 0 the square root of their number, -1 its base-2 logarithm plus 1, -2 all."),
    Option("rfSampleProp", _SHARE, 0.0,
           "The share of the rows that each tree gets, without replacement; 0 means a bootstrap sample."),
    Option("rfPredictClass", BOOLEAN, False,
           "Each tree votes for one class, instead of giving its leaf's probabilities."),
    Option("rfMultipleEst", BOOLEAN, False, "The trees take five estimators in turn."),
    Option("rfPropWeightedTrees", _SHARE, 0.0,
           "The share of the trees that draw attributes in proportion to their ReliefF scores."),
    Option("rfNoTerminals", _COUNT, 0,
           "Grow each tree best first, until it is one leaf short of this many; 0 means no limit."),
    Option("rfkNearestEqual", _COUNT, 30, "The neighbours on which rfNear weighs its trees."),
    Option("rfRegType", integer(0, 2), 2,
           "0 and 2 do nothing. 1, which fits a weight to each tree, is refused: CORElearn's own probabilities under "
           "it were 1.51 and -0.51.", supported=(0, 2)),
    Option("rfRegLambda", _AMOUNT, 0.0, "The penalty of rfRegType=1."),
    # Leaves
    Option("modelType", integer(1, 4), 1,
           "Leaves predict by 1 majority, 2 nearest neighbours, 3 kernel-weighted neighbours, 4 naive Bayes."),
    Option("modelTypeReg", integer(1, 8), 5,
           "Leaves predict by 1 mean, 2 median, 3 least squares, 4 a line fitted by MDL, 5 a line simplified as in M5, "
           "6 nearest neighbours, 7 kernel-weighted neighbours, 8 locally weighted regression."),
    Option("kInNN", _COUNT, 10, "The neighbours that a prediction rests on; 0 uses all."),
    Option("nnKernelWidth", _POSITIVE, 2.0, "The width of the Gaussian kernel over neighbours."),
    Option("bayesDiscretization", integer(1, 3), 2,
           "Naive Bayes bins numbers 1 greedily, 2 by equal frequency, 3 by equal width."),
    Option("discretizationIntervals", integer(1, 100_000), 4, "The number of bins of equal frequency or width."),
    Option("smoothingType", _SMOOTHER, "none",
           "How leaves' counts become probabilities: 0 as they are, 1 additive, 2 Laplace, 3 m-estimate, "
           "4 m-estimate with m = smoothingValue / the smallest class prior. In a forest also 'hierarchical', "
           "which shrinks each node towards its parent."),
    Option("smoothingValue", _AMOUNT, 0.0, "The strength of smoothing types 1, 3, 4 and 'hierarchical'."),
    # Pruning
    Option("selectedPruner", integer(0, 1), 1, "0 no pruning, 1 m-estimate pruning."),
    Option("selectedPrunerReg", integer(0, 4), 2, "0 no pruning, 1 MDL, 2 m-estimate, 3 as in M5, 4 error-complexity."),
    Option("mEstPruning", _AMOUNT, 2.0, "The m of m-estimate pruning."),
    Option("mdlModelPrecision", _POSITIVE, 0.1, "The precision to which MDL codes a model's coefficients."),
    Option("mdlErrorPrecision", _POSITIVE, 0.01, "The precision to which MDL codes errors."),
    Option("alphaErrorComplexity", _AMOUNT, 0.0, "The cost of a leaf in error-complexity pruning."),
    Option("maxThreads", _COUNT, 0, "The most threads to use; 0 uses every core. Results do not depend on it."),
)

_FILES = "CORElearn's own data files."

# These are accepted at their defaults only.
UNSUPPORTED = tuple(
    Option(name, check, default, summary, supported=(default,))
    for name, check, default, summary in (
        ("domainName", TEXT, "", _FILES),
        ("dataDirectory", TEXT, "", _FILES),
        ("NAstring", TEXT, "?", _FILES),
    )
)
# fmt: on


def _min_node_weight(value: Any, applicable: Collection[str]) -> dict[str, Any]:
    weight = _WEIGHT("minNodeWeight", value)
    return {"minNodeWeightRF" if "minNodeWeightRF" in applicable else "minNodeWeightTree": weight}


SHORTHANDS = (
    Shorthand("minNodeWeight", _min_node_weight, "minNodeWeightRF for forests, minNodeWeightTree for trees."),
)
