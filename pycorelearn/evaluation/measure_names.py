"""The names by which `scoring=` asks for a measure of probabilities."""

import re
from typing import Any

from pycorelearn.checks import refuse
from pycorelearn.errors import listing, suggestion

AUC, LOG_LOSS, AVERAGE_PRECISION = CRITERIA = ("AUC", "logloss", "averagePrecision")
_SPELLINGS = {name.casefold(): name for name in CRITERIA}
_SPELLINGS |= {"rocauc": AUC, "neglogloss": LOG_LOSS, "ap": AVERAGE_PRECISION}  # scikit-learn's, and the usual


def criterion_named(given: Any) -> str:
    spelling = re.sub("[ _-]", "", given).casefold() if isinstance(given, str) else None
    if spelling not in _SPELLINGS:
        refuse("scoring", given, f"one of {listing(CRITERIA)}", suggestion(given, CRITERIA))
    return _SPELLINGS[spelling]
