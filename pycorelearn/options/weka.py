"""The options of C4.5, consolidated trees and PCTBagging. C4.5's have the names of J48's properties."""

from collections.abc import Collection
from typing import Any

import numpy as np

from pycorelearn import plugins
from pycorelearn.binding import bound_options
from pycorelearn.checks import BOOLEAN, R_INTEGER_MAX, TEXT, Check, exactly, integer, is_number, number
from pycorelearn.errors import listing
from pycorelearn.models.c45 import settings
from pycorelearn.models.c45.flags import CONSOLIDATED, J48, PARTIALLY_CONSOLIDATED, read_flags, split_flags
from pycorelearn.models.pctb import settings as bagging
from pycorelearn.models.pctb.flags import read_bagging_flags
from pycorelearn.options.option import Option, Shorthand


def _as_confidence(value: Any) -> float | None:
    """Weka works with 1 minus it, in 32 bits."""
    return float(value) if is_number(value) and 0 < value < 1 and 0 < np.float32(1) - np.float32(value) < 1 else None


def _as_sampler(value: Any) -> Any:
    if isinstance(value, str):
        plugins.samplers.get(value)
    return value if isinstance(value, str) or callable(value) or hasattr(value, "fit_resample") else None


_CONFIDENCE = Check("a number between 0 and 1", _as_confidence)
_SAMPLER = Check("the name of a registered sampler, a function, or an imbalanced-learn sampler", _as_sampler)
_CRITERION = exactly(*bagging.CRITERIA, describe=f"one of {listing(bagging.CRITERIA, most=8)}")
_SHOWN_TREES = exactly(*bagging.SHOWN_TREES, describe=f"one of {listing(bagging.SHOWN_TREES)}")

# fmt: off
OPTIONS = (
    # C4.5
    Option("confidenceFactor", _CONFIDENCE, settings.DEFAULT_CONFIDENCE,
           "The confidence of error-based pruning; smaller values prune more (-C)."),
    Option("minNumObj", settings.MIN_LEAF, 2, "The least weight that two branches of a test must have (-M)."),
    Option("unpruned", BOOLEAN, False, "Do not prune (-U)."),
    Option("collapseTree", BOOLEAN, True, "Remove tests that do not lower the training errors (-O turns it off)."),
    Option("subtreeRaising", BOOLEAN, True, "Let pruning replace a node by its heaviest branch (-S turns it off)."),
    Option("useLaplace", BOOLEAN, False, "Add 1 to each class's weight in a leaf when predicting (-A)."),
    Option("useMDLcorrection", BOOLEAN, True,
           "Charge a numeric test for the choice of its threshold (-J turns it off)."),
    Option("binarySplits", BOOLEAN, False,
           "Test one level of a category against the others, instead of giving each a branch (-B)."),
    Option("reducedErrorPruning", BOOLEAN, False, "Prune by the errors on rows that are held out from growing (-R)."),
    Option("numFolds", integer(2), settings.DEFAULT_FOLDS,
           "Reduced-error pruning holds out one of this many folds (-N)."),
    Option("doNotMakeSplitPointActualValue", BOOLEAN, False,
           "Leave thresholds halfway between two values, instead of lowering them to a value in the data."),
    Option("saveInstanceData", BOOLEAN, False,
           "Weka keeps the training rows for its tree viewer (-L); here it only draws a warning."),
    Option("wekaSeed", integer(-R_INTEGER_MAX - 1), None,
           "What -Q in a Weka option string sets. It is the same as seed."),
    # Consolidation
    Option("coverage", settings.COVERAGE, None,
           "Draw enough samples to hold this share of every class; 0.99 unless noSamples is given (-RM-C -RM-N)."),
    Option("noSamples", settings.N_SAMPLES, None, "A fixed number of samples, in place of a coverage (-RM-N)."),
    Option("classDistribution", settings.DISTRIBUTION, None,
           "The classes' shares in a sample; 'balanced' unless given (-RM-D)."),
    Option("sampleSize", settings.SAMPLE_SIZE, None,
           "The size of a sample: the largest that the distribution allows, which is the default, the size of the "
           "minority, or a share of the rows (-RM-B)."),
    Option("replacement", BOOLEAN, False, "Draw with replacement (-RM-R)."),
    Option("sampler", _SAMPLER, None, "Draws the samples, in place of classDistribution, sampleSize and replacement."),
    # PCTBagging
    Option("topSize", integer(0), None,
           "The most tests of the consolidated top, or its most levels; 3 unless topShare is given (-PCTB-C)."),
    Option("topShare", number(0, 1), None,
           "The size of the top as a share of the whole consolidated tree (-PCTB-BP -PCTB-C)."),
    Option("topCriterion", _CRITERION, bagging.SAMPLE_GAIN_RATIO, "Which node of the top is split next (-PCTB-PC)."),
    Option("hillClimbing", BOOLEAN, None,
           "Go on below the node that was split last, instead of at the best node anywhere; on for the criteria of "
           "size and gain ratio (-PCTB-HC)."),
    Option("pruneTop", BOOLEAN, None,
           "Prune the top before the base trees grow; off, except under the original criterion (no -PCTB-CU)."),
    Option("collapseTop", BOOLEAN, None,
           "Collapse the top before the base trees grow; off, except under the original criterion (-PCTB-CC)."),
    Option("keepTop", BOOLEAN, None,
           "Forbid the base trees to prune the top's tests; off, except under the original criterion (no -PCTB-WP)."),
    Option("showBaseTrees", _SHOWN_TREES, "none", "The base trees that display prints below the top (-PCTB-V)."),
    Option("showBaseMeasures", BOOLEAN, True, "Let display sum up the sizes of the base trees (-PCTB-P)."),
)
# fmt: on

_SETTINGS = (settings.C45Settings, settings.Sampling, bagging.TopSettings, bagging.PCTBaggingSettings)
_NAME_OF_FIELD = {field: name for each in _SETTINGS for field, name in bound_options(each).items()}


def _pasted(value: Any, applicable: Collection[str]) -> dict[str, Any]:
    words, is_c45 = TEXT("weka", value).split(), "minNumObj" in applicable and "coverage" not in applicable
    if "topSize" in applicable:
        fields = read_bagging_flags(split_flags(words, PARTIALLY_CONSOLIDATED))
    else:
        fields = read_flags(split_flags(words, J48 if is_c45 else CONSOLIDATED), consolidated=not is_c45)
    return {_NAME_OF_FIELD[field]: setting for field, setting in fields.items()}


SHORTHANDS = (Shorthand("weka", _pasted, "The options of J48 or its consolidated kin, as Weka writes them."),)
