"""One call of the sweep, in Python and in R."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Case(NamedTuple):
    part: str
    details: str
    ours: Callable[[], Any]  # gives the numbers that are compared, if there are any
    theirs: str  # an R expression over `given`
    given: dict[str, Any]
    prepare: str = "NULL"  # R code that is not timed
    difference: str = ""  # why the answers may differ; docs/differences.md says more

    @property
    def name(self) -> str:
        return f"{self.part}: {self.details}"
