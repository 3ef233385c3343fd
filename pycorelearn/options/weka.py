"""The options of C4.5 and of consolidated trees. C4.5's have the names of J48's properties."""

from collections.abc import Collection
from typing import Any

import numpy as np

from pycorelearn import plugins
from pycorelearn.binding import bound_options
from pycorelearn.checks import BOOLEAN, R_INTEGER_MAX, TEXT, Check, integer, is_number
from pycorelearn.models.c45 import settings
from pycorelearn.models.c45.flags import read_flags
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
)
# fmt: on

_NAME_OF_FIELD = bound_options(settings.C45Settings) | bound_options(settings.Sampling)


def _pasted(value: Any, applicable: Collection[str]) -> dict[str, Any]:
    is_c45 = "minNumObj" in applicable and "coverage" not in applicable
    fields = read_flags(TEXT("weka", value).split(), consolidated=not is_c45)
    return {_NAME_OF_FIELD[field]: setting for field, setting in fields.items()}


SHORTHANDS = (Shorthand("weka", _pasted, "The options of J48 or J48Consolidated, as Weka writes them."),)
