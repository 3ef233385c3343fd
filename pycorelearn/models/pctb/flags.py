"""The -PCTB flags of Weka's option strings, to the fields of the settings and back."""

from typing import Any

import numpy as np

from pycorelearn.checks import R_INTEGER_MAX, integer, number
from pycorelearn.models.c45.flags import flag_number, flag_share, read_flags
from pycorelearn.models.c45.java_text import java_number
from pycorelearn.models.c45.settings import BALANCED
from pycorelearn.models.pctb.settings import BY_PRIORITY, CRITERIA, SHOWN_TREES, SIZE, PCTBaggingSettings, TopSettings

_AMOUNT_IF_LEFT_OUT = 20


def read_bagging_flags(given: dict[str, str]) -> dict[str, Any]:
    """As in Weka, a flag that is left out has a meaning of its own, which is not the default of a new model."""
    criterion = _one_of(given, "-PCTB-PC", CRITERIA, first=0, default=CRITERIA.index(SIZE))
    fields = {"class_distribution": BALANCED, "with_replacement": False} | read_flags(given, consolidated=True)
    if "-PCTB-BP" in given:
        fields["share"] = flag_share(given, "-PCTB-C", {}, default=_AMOUNT_IF_LEFT_OUT)
    else:
        amount = number(0)("Weka's flag -PCTB-C", flag_number(given, "-PCTB-C", default=_AMOUNT_IF_LEFT_OUT))
        fields["size"] = int(min(amount, R_INTEGER_MAX))
    return fields | {
        "criterion": criterion,
        "hill_climbing": "-PCTB-HC" in given,
        "pruned": "-PCTB-CU" not in given,
        "collapsed": "-PCTB-CC" in given,
        "kept": "-PCTB-WP" not in given,
        "shown_trees": _one_of(given, "-PCTB-V", SHOWN_TREES, first=1, default=2),
        "shows_measures": "-PCTB-P" in given,
    }


def write_top_flags(top: TopSettings, settings: PCTBaggingSettings) -> str:
    """`top` is completed."""
    words = {
        f"-PCTB-C {java_number(top.percent if top.size is None else np.float32(top.size))}": True,
        "-PCTB-BP": top.size is None,
        f"-PCTB-PC {CRITERIA.index(top.criterion)}": True,
        "-PCTB-HC": top.hill_climbing and top.criterion in BY_PRIORITY,
        "-PCTB-CU": not top.pruned,
        "-PCTB-CC": top.collapsed,
        "-PCTB-WP": not top.kept,
        f"-PCTB-V {SHOWN_TREES.index(settings.shown_trees) + 1}": True,
        "-PCTB-P": settings.shows_measures,
    }
    return " ".join(word for word, is_set in words.items() if is_set)


def _one_of(given: dict[str, str], flag: str, choices: tuple[str, ...], first: int, default: int) -> str:
    chosen = flag_number(given, flag, whole=True, default=default)
    return choices[integer(first, first + len(choices) - 1)(f"Weka's flag {flag}", chosen) - first]
