"""Lists every record, field and enum member that a saved built-in model can hold.

    python -m tests.saved_models.stored_fields

rewrites the list of the current format, after a deliberate change. A released format's list is never made again.
"""

import enum
import typing

from pycorelearn import plugins
from pycorelearn.io.model_file.encoding import _family, _fields, _is_record
from pycorelearn.io.model_file.upgrades import VERSION
from pycorelearn.models.forest.ensemble import ForestTree
from pycorelearn.models.forest.r_format import ForestFromR
from pycorelearn.trained.model import Description, TrainedModel
from tests.saved_models.generate import FOLDER, MODELS


def stored_types():
    found, pending = set(), [Description, ForestFromR, ForestTree, *map(plugins.models.get, MODELS)]
    while pending:
        kind = pending.pop()
        pending += typing.get_args(kind)
        ours = isinstance(kind, type) and kind.__module__.startswith("pycorelearn.") and kind is not TrainedModel
        if ours and kind not in found and (_is_record(kind) or issubclass(kind, enum.Enum)):
            found.add(kind)
            pending += [*_family(kind), *(_fields(kind).values() if _is_record(kind) else ())]
    return found


def stored_names():
    """`Record.field` and `Enum:MEMBER`, in order."""
    names = set()
    for kind in stored_types():
        mark, parts = (".", _fields(kind)) if _is_record(kind) else (":", kind.__members__)
        names |= {f"{kind.__name__}{mark}{part}" for part in parts}
    return sorted(names)


def list_of(version):
    return FOLDER / f"fields{version}.txt"


if __name__ == "__main__":
    list_of(VERSION).write_text("\n".join(stored_names()) + "\n")
