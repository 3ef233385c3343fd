"""What a study is: its settings, its training sizes and its seeds."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from typing import Any

from pycorelearn.checks import refuse
from pycorelearn.imbalance.grid import Grid, one_or_several

SIZES = ("d22", "d23", "d24", "d25", "d33", "d34", "d35")
CLASSES = ("minority", "majority")
SOURCES = ("generate", "subsample")
DEFAULT_WEIGHT, DEFAULT_SMOOTHING = 1, 0


@dataclass(frozen=True)
class Design:
    """All that a run's answer depends on, besides its data set, size and repeat."""

    seed: int
    grid: Grid
    source: str
    test_rows: int  # of each class
    components: int | None
    columns: int | str | None  # how many in a random subset, "auto", or None for all
    subsets: int

    def seed_for(self, *purpose: object) -> int:
        """Every draw has a seed of its own, so that no run depends on which others are made, or in what order."""
        return int.from_bytes(hashlib.sha256(json.dumps([self.seed, *purpose]).encode()).digest()[:8]) % 2**31

    def record(self) -> dict[str, Any]:
        """The settings as JSON would return them."""
        settings = asdict(self)
        grid = settings.pop("grid")
        options = {name: value for name, value in grid.pop("options").items() if name != "maxThreads"}
        return json.loads(json.dumps(settings | grid | options))


def checked_sizes(given: Any) -> list[str]:
    sizes = one_or_several("sizes", given)
    for size in sizes:
        if not (isinstance(size, str) and re.fullmatch("d[1-7][1-7]", size) and size[1] <= size[2]):
            refuse("Each size", size, "like 'd25', which is 10^2 minority and 10^5 majority rows, from 'd11' to 'd77'")
    return sorted(set(sizes))


def class_sizes(size: str) -> tuple[int, int]:
    """The numbers of minority and majority rows."""
    return 10 ** int(size[1]), 10 ** int(size[2])
