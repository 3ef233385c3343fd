"""The user's tables for a study, each with its classes merged into the minority and the rest."""

import hashlib
import os
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from pycorelearn._jit import Ints
from pycorelearn.api.files import read_table
from pycorelearn.checks import refuse
from pycorelearn.data.table import Schema, Table
from pycorelearn.errors import DataError, errors_prefixed, listing
from pycorelearn.imbalance.design import CLASSES, Design, class_sizes
from pycorelearn.imbalance.generator import MIN_CLASS_ROWS
from pycorelearn.imbalance.prbf import encode_whole
from pycorelearn.imbalance.rows import require_classes
from pycorelearn.io.disk import FilePath, as_path
from pycorelearn.io.tables.formats import table_name


@dataclass(frozen=True, eq=False)
class DataSet:
    name: str
    schema: Schema
    table: Table

    @classmethod
    def encode(cls, name: str, formula: Hashable, data: Any, minority: Hashable | None) -> Self:
        schema, table = encode_whole(formula, data)
        target = (table.target != _minority_position(schema, table.class_counts(), minority)).astype(np.int32)
        require_classes(table.class_counts(), schema.classes, 1, "the study")
        require_classes(np.bincount(target), CLASSES, MIN_CLASS_ROWS, "the study")
        return cls(name, replace(schema, classes=CLASSES), replace(table, target=target, n_classes=2))

    def fingerprint(self) -> str:
        parts = (np.nan_to_num(self.table.values, nan=np.inf), self.table.n_levels, self.table.target)
        return hashlib.sha256(b"".join(part.tobytes() for part in parts)).hexdigest()

    def test_counts(self, design: Design) -> Ints:
        """Subsampling sets aside up to a third of each class."""
        return np.minimum(design.test_rows, self.table.class_counts() // 3)

    def can_supply(self, design: Design, size: str) -> bool:
        left = self.table.class_counts() - self.test_counts(design)
        return design.source == "generate" or bool((left >= class_sizes(size)).all())


def encode_sets(formula: Hashable, data: Any, minority: Hashable | None) -> list[DataSet]:
    """From a table, a file, a folder, or a mapping from names to tables or files."""
    data_sets = []
    for name, source in _named_sources(data).items():
        table = read_table(source) if isinstance(source, str | os.PathLike) else source
        with errors_prefixed(f"In the set {name!r}"):
            data_sets.append(DataSet.encode(name, formula, table, minority))
    return data_sets


def table_files(place: FilePath) -> dict[str, Path]:
    """The file, or the tables in the folder, each under its name without the ending."""
    path = as_path(place)
    if not path.is_dir():
        return {table_name(path) or path.name: path}
    files: dict[str, Path] = {}
    for file in sorted(path.iterdir()):
        name = file.is_file() and not file.name.startswith((".", "~$")) and table_name(file)  # ~$ is Excel's lock
        if name and (twin := files.setdefault(name, file)) != file:
            raise DataError(f"{twin.name!r} and {file.name!r} would give two data sets the same name.")
    if not files:
        raise DataError(f"The folder {str(path)!r} has no .csv file, nor a table in another format.")
    return files


def _named_sources(data: Any) -> Mapping[str, Any]:
    if isinstance(data, str | os.PathLike):
        return table_files(data)
    if not isinstance(data, Mapping):
        return {"data": data}
    if not data or not all(isinstance(name, str) for name in data):
        raise DataError("A dict of data sets needs at least one, and text for their names.")
    return data


def _minority_position(schema: Schema, counts: Ints, minority: Hashable | None) -> int:
    """The class that was asked for, or one that is called "minority", or the rarest."""
    present = {schema.classes[each]: int(each) for each in np.flatnonzero(counts)}
    if minority is None:
        return present.get(CLASSES[0], min(present.values(), key=lambda each: counts[each]))
    by_text = {str(label): position for label, position in present.items()}
    if str(minority) not in by_text:
        refuse("minority", str(minority), f"one of the classes {listing(present)}")
    return by_text[str(minority)]
