"""Weka's option strings, to the fields of the settings and back."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pycorelearn.errors import OptionError, suggestion, warn
from pycorelearn.models.c45.java_text import java_number
from pycorelearn.models.c45.settings import (
    BALANCED,
    DEFAULT_CONFIDENCE,
    DEFAULT_COVERAGE,
    FREE,
    LARGEST,
    MINORITY,
    STRATIFIED,
    C45Settings,
    Sampling,
    percent,
)

# Each flag's field and the value that it sets, in the order in which Weka writes them.
TREE_SWITCHES = {
    "-L": ("save_instances", True),
    "-O": ("collapse", False),
    "-U": ("unpruned", True),
    "-S": ("subtree_raising", False),
    "-R": ("reduced_error", True),
    "-B": ("binary_splits", True),
    "-A": ("laplace", True),
    "-J": ("mdl_correction", False),
    "-doNotMakeSplitPointActualValue": ("midpoint_thresholds", True),
}
TREE_VALUES = {"-C": "confidence", "-M": "min_leaf", "-N": "pruning_folds", "-Q": "weka_seed"}
SAMPLING_SWITCHES, SAMPLING_VALUES = ("-RM-C", "-RM-R"), ("-RM-N", "-RM-B", "-RM-D")
# Every Weka classifier takes these, and none of them bears on a tree.
GENERAL_SWITCHES, GENERAL_VALUES = (
    ("-output-debug-info", "-do-not-check-capabilities"),
    ("-batch-size", "-num-decimal-places"),
)

_DISTRIBUTIONS = {50: BALANCED, -2: STRATIFIED, -1: FREE}
_PACKAGE = "weka.classifiers.trees."
_SIZES = {-2: LARGEST, -1: MINORITY}
_SAMPLES_WITHOUT_COVERAGE = 5
_WHOLE = re.compile(r"[+-]?[0-9]{1,10}")
_NUMBER = re.compile(r"[+-]?([0-9]{1,20}\.?[0-9]{0,20}|\.[0-9]{1,20})([eE][+-]?[0-9])?")


class Classifier(NamedTuple):
    """One of Weka's classifiers, with the flags that it has beyond J48's."""

    name: str
    model: str
    switches: tuple[str, ...] = ()
    values: tuple[str, ...] = ()


J48 = Classifier("J48", "c45")
CONSOLIDATED = Classifier("J48Consolidated", "ctc", SAMPLING_SWITCHES, SAMPLING_VALUES)
PARTIALLY_CONSOLIDATED = Classifier(
    "J48PartiallyConsolidated",
    "pctb",
    (*SAMPLING_SWITCHES, "-PCTB-BP", "-PCTB-HC", "-PCTB-CU", "-PCTB-CC", "-PCTB-WP", "-PCTB-P"),
    (*SAMPLING_VALUES, "-PCTB-C", "-PCTB-PC", "-PCTB-V"),
)


def read_flags(given: dict[str, str], consolidated: bool) -> dict[str, Any]:
    """The fields that these flags set. As in Weka, leaving out -RM-C means a fixed number of samples."""
    fields: dict[str, Any] = dict(TREE_SWITCHES[flag] for flag in given if flag in TREE_SWITCHES)
    fields |= {
        field: flag_number(given, flag, whole=flag != "-C") for flag, field in TREE_VALUES.items() if flag in given
    }
    if general := [flag for flag in given if flag in (*GENERAL_SWITCHES, *GENERAL_VALUES)]:
        warn(f"{', '.join(general)} {'have' if len(general) > 1 else 'has'} no effect on the tree.")
    return fields | _sampling_fields(given) if consolidated else fields


def write_flags(tree: C45Settings, seed: int, sampling: Sampling | None = None, n_classes: int = 2) -> str | None:
    """The string as Weka writes it, or None if its flags cannot express the sampling."""
    words = [flag for flag, (field, value) in TREE_SWITCHES.items() if getattr(tree, field) == value]
    if tree.reduced_error:
        words.append(f"-N {tree.pruning_folds}" + f" -Q {seed}" * (sampling is None))
    elif not tree.unpruned or np.float32(tree.confidence) != DEFAULT_CONFIDENCE:
        words.append(f"-C {java_number(np.float32(tree.confidence))}")
    words.append(f"-M {tree.min_leaf}")
    if sampling is None:
        return " ".join(words)
    sampling_flags = _sampling_flags(sampling, n_classes)
    return sampling_flags and " ".join([*words, f"-Q {seed}", sampling_flags])


def split_flags(words: Sequence[str], classifier: Classifier) -> dict[str, str]:
    """Each flag with its value, which is empty for a switch."""
    switches = [*TREE_SWITCHES, *GENERAL_SWITCHES, *classifier.switches]
    with_value = [*TREE_VALUES, *GENERAL_VALUES, *classifier.values]
    given, rest = dict[str, str](), iter(words)
    for position, word in enumerate(rest):
        if position == 0 and word.removeprefix(_PACKAGE) == classifier.name:
            continue
        if word in given:
            raise OptionError(f"Weka's flag {word} is given twice.")
        if word not in switches and word not in with_value:
            hint = _where_it_belongs(word, classifier) or suggestion(word, [*switches, *with_value])
            raise OptionError(f"{word[:60]!r} is not an option of {classifier.name}.{hint}")
        given[word] = next(rest, "") if word in with_value else ""
    return given


def _where_it_belongs(word: str, classifier: Classifier) -> str:
    for other in (J48, CONSOLIDATED, PARTIALLY_CONSOLIDATED):
        if other != classifier and word.removeprefix(_PACKAGE) in (other.name, *other.switches, *other.values):
            return f" It belongs to model={other.model!r}."
    return ""


def flag_number(given: dict[str, str], flag: str, whole: bool = False, default: float = 0) -> float:
    if flag not in given:
        return default
    if not (_WHOLE if whole else _NUMBER).fullmatch(given[flag]):
        raise OptionError(f"Weka's flag {flag} needs a {'whole ' * whole}number, but has {given[flag][:60]!r}.")
    return int(given[flag]) if whole else float(given[flag])


def _sampling_fields(given: dict[str, str]) -> dict[str, Any]:
    fields: dict[str, Any] = {"with_replacement": True} if "-RM-R" in given else {}
    if "-RM-C" not in given:
        fields["fixed_samples"] = int(flag_number(given, "-RM-N", default=_SAMPLES_WITHOUT_COVERAGE))
    else:
        fields["coverage"] = flag_share(given, "-RM-N", {}, default=percent(DEFAULT_COVERAGE))
    if "-RM-D" in given:
        fields["class_distribution"] = flag_share(given, "-RM-D", _DISTRIBUTIONS)
    if "-RM-B" in given or fields.get("class_distribution") in (STRATIFIED, FREE):
        fields["sample_size"] = flag_share(given, "-RM-B", _SIZES, whole=True, default=-2)
    return fields


def flag_share(given: dict[str, str], flag: str, codes: dict[Any, str], whole: bool = False, default: float = 0) -> Any:
    number = flag_number(given, flag, whole, default)
    if number not in codes and not 0 <= number <= 100:
        others = "".join(f", or {code} for {word}" for code, word in codes.items() if code < 0)
        raise OptionError(f"Weka's flag {flag} needs a percentage{others}, but has {given[flag]}.")
    return codes.get(number, float(f"{number / 100:.14g}"))


def _sampling_flags(sampling: Sampling, n_classes: int) -> str | None:
    distribution, size = sampling.distribution, sampling.size
    codes = {word: code for code, word in (*_SIZES.items(), *_DISTRIBUTIONS.items())}
    size_code = codes[size] if isinstance(size, str) else percent(size)
    # For more than two classes, -RM-D 50 means balanced, not half.
    if (
        sampling.sampler is not None
        or isinstance(distribution, tuple)
        or size_code % 1
        or (distribution == 0.5 and n_classes != 2)
    ):
        return None
    distribution_code = np.float32(codes[distribution] if isinstance(distribution, str) else percent(distribution))
    count = np.float32(sampling.fixed_samples or sampling.coverage_percent)
    return (
        f"{'-RM-C ' * (not sampling.fixed_samples)}-RM-N {java_number(count)}{' -RM-R' * sampling.with_replacement} "
        f"-RM-B {int(size_code)} -RM-D {java_number(distribution_code)}"
    )
