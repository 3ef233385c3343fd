"""The `.Rda` file that goes with a saveRF file: R's model object, which has the names that the trees lack."""

import json
import math
from collections.abc import Hashable, Sequence
from fractions import Fraction

import numpy as np

from pycorelearn.data.columns import Kind
from pycorelearn.data.expression import Expression, column_named
from pycorelearn.data.formula import resolve_formula
from pycorelearn.data.table import Attribute, Schema
from pycorelearn.io.disk import damage_reported
from pycorelearn.io.model_file.archive import FORMAT, VERSION, current_document
from pycorelearn.io.model_file.encoding import Decoder, Encoder
from pycorelearn.io.model_file.saving import stored_description
from pycorelearn.io.r import writer
from pycorelearn.io.r.objects import RValue, parse_r_file
from pycorelearn.io.tables.csv.numbers import read_number
from pycorelearn.trained.model import Description, TrainedModel
from pycorelearn.trees.printing import r_label

# A field that R passes over. It holds what R's own fields lose, such as the levels of ordered columns.
_OWN_FIELD = "pycorelearn"


def companion_of(model: TrainedModel) -> bytes:
    schema = model.schema
    nominal = [each for each in schema.attributes if each.nominal]
    numeric = [each for each in schema.attributes if not each.nominal]
    classes = _as_r_labels(schema.classes)
    # R's predict parses the names of the formula's symbols as code. Given the terms' code, it evaluates them rightly.
    terms = [writer.source_of(each.term) for each in sorted(schema.attributes, key=lambda each: each.position)]
    own = {"format": FORMAT, "version": VERSION, "description": Encoder().encode(stored_description(model))}
    fields = {
        "modelID": writer.integers([-1]),
        "class.lev": writer.strings(classes),
        "model": writer.strings(["rf"]),
        "formula": writer.formula(writer.source_of(schema.target), terms),
        "noClasses": writer.integers([len(classes)]),
        "priorClassProb": writer.doubles((model.counts / model.n_rows).tolist(), classes),
        "avgTrainPrediction": writer.doubles([0.0]),
        "noNumeric": writer.integers([len(numeric)]),
        "noDiscrete": writer.integers([len(nominal) + 1]),
        "discAttrNames": writer.strings([str(schema.target.name), *(str(each.name) for each in nominal)]),
        "discValNames": writer.plain_list(
            [writer.strings(classes), *(writer.strings(_as_r_labels(each.levels)) for each in nominal)]
        ),
        "numAttrNames": writer.strings([str(each.name) for each in numeric]),
        # R counts columns from 1, and the first is the target.
        "discmap": writer.integers([1, *(each.position + 2 for each in nominal)]),
        "nummap": writer.integers([each.position + 2 for each in numeric]),
        "skipmap": writer.integers([]),
        _OWN_FIELD: writer.strings([json.dumps(own)]),
    }
    return writer.workspace({"model": writer.classed_list("CoreModel", fields)})


def _as_r_labels(labels: Sequence[Hashable]) -> list[str]:
    return [r_label(label) for label in labels]


def read_companion(content: bytes, rows_per_tree: int) -> Description:
    with damage_reported("The file does not hold the model object that saveRF writes"):
        model = parse_r_file(content).pairs()["model"]
        fields = dict(zip(model.attribute_strings("names"), model.items(), strict=True))
        if _OWN_FIELD in fields:
            own = current_document(json.loads(_texts(fields[_OWN_FIELD])[0]))
            return Decoder().decode(own["description"], Description, "its description")
        counts = _class_counts(fields["priorClassProb"].numbers(), rows_per_tree)
        return Description("rf", {}, _schema(fields), counts, sum(counts))


def _schema(fields: dict[str | None, RValue]) -> Schema:
    symbols = fields["formula"].symbols() if "formula" in fields else set()
    target, *nominal_names = _texts(fields["discAttrNames"])
    attributes = []
    nominal = zip(nominal_names, fields["discmap"].numbers()[1:], fields["discValNames"].items()[1:], strict=True)
    for name, column, levels in nominal:
        term = _term(name, symbols)
        attributes.append(Attribute(term, Kind.NOMINAL, int(column) - 2, nominal=True, levels=_levels(term, levels)))
    for name, column in zip(_texts(fields["numAttrNames"]), fields["nummap"].numbers(), strict=True):
        attributes.append(Attribute(_term(name, symbols), Kind.NUMERIC, int(column) - 2, loosely_typed=True))
    target_term = _term(target, symbols)
    return Schema(tuple(attributes), target_term, _levels(target_term, fields["class.lev"]), categorical_target=True)


def _texts(value: RValue) -> list[str]:
    return ["<NA>" if text is None else text for text in value.strings()]


def _term(name: str, symbols: set[str]) -> Expression:
    """R names a predictor by its code, so a name that is no symbol of the formula is a call, such as log(x)."""
    if name in symbols or not symbols or "(" not in name:
        return column_named(name)
    return resolve_formula(f"{name} ~ .", sorted(symbols)).target


def _levels(term: Expression, value: RValue) -> tuple[Hashable, ...]:
    """R's levels are always text, but those of as.factor(x) stand for the numbers in x."""
    labels = _texts(value)
    numbers = [read_number(label, ".") for label in labels]
    if not (term.arguments and all(number and not number.unit for number in numbers)):
        return tuple(labels)
    return tuple(int(value) if value.is_integer() else value for value, _ in filter(None, numbers))


def _class_counts(shares: np.ndarray, rows_per_tree: int) -> tuple[int, ...]:
    """R keeps the classes' shares alone. This is the smallest table that has them and can give a tree its rows."""
    shares = shares / shares.sum()
    n_rows = rows_per_tree
    if not np.allclose(shares * n_rows, np.round(shares * n_rows), rtol=0, atol=1e-6):
        unit = math.lcm(*(Fraction(share).limit_denominator(10**7).denominator for share in shares.tolist()))
        n_rows = unit * math.ceil(rows_per_tree / unit) if unit < 2**31 else rows_per_tree
    return tuple(round(share * n_rows) for share in shares.tolist())
