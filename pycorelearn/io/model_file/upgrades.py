"""Bringing the JSON document of an earlier format up to today's, before anything is decoded.

A field with a default can be added without a step. Any other change to a stored record goes in the last step.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Step:
    """What changed from one format to the next. Records go by the names that they had before the step."""

    records: Mapping[str, str] = field(default_factory=dict)  # the new name of each
    fields: Mapping[str, Mapping[str, str | None]] = field(default_factory=dict)  # by record; None drops the field
    added: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by record: encoded values for old files

    def apply(self, data: Any) -> Any:
        match data:
            case {"record": str(name), "fields": dict(old)}:
                renamed = self.fields.get(name, {})
                kept = {new: self.apply(item) for key, item in old.items() if (new := renamed.get(key, key))}
                return {"record": self.records.get(name, name), "fields": {**self.added.get(name, {}), **kept}}
            case dict():
                return {key: self.apply(item) for key, item in data.items()}
            case list():
                return [self.apply(item) for item in data]
        return data


# The first leads from format 1 to format 2.
STEPS = (
    Step(
        fields={
            "Bags": {"n_rows": "n_units"},
            "Forest": {"table": "rows"},
            "NearForest": {"table": "rows"},
        },
    ),
)
VERSION = len(STEPS) + 1


def upgraded(document: dict[str, Any]) -> dict[str, Any]:
    """The document in today's format. Its version must have been checked."""
    for step in STEPS[document["version"] - 1 :]:
        document = step.apply(document)
    return document | {"version": VERSION}
