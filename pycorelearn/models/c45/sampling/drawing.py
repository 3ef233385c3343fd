"""Drawing the planned samples with Weka's stream of random numbers."""

from collections.abc import Hashable, Sequence

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.columns import Kind
from pycorelearn.data.frames import DATE_PATTERNS, SPARSE
from pycorelearn.data.java_dates import ISO_PATTERN, DatePattern
from pycorelearn.data.table import Attribute
from pycorelearn.errors import DataError
from pycorelearn.models.c45.java_text import decimal_text, quoted_label
from pycorelearn.models.c45.sampling.plan import Plan
from pycorelearn.models.c45.sampling.samples import Samples
from pycorelearn.models.c45.settings import FREE, STRATIFIED, Sampling
from pycorelearn.models.c45.units import shifted
from pycorelearn.models.training import Training
from pycorelearn.random.java import AliasTable, JavaRandom, string_hash


def draw_samples(
    training: Training, weights: Floats, shifts: Sequence[int], rows: Ints, plan: Plan, sampling: Sampling, seed: int
) -> Samples:
    """Samples of these rows of the training table. Whole classes are shuffled, to keep in step with Weka.

    With replacement a row's weight is its chance to be drawn, and it then weighs 1. Without, it keeps its weight.
    """
    first_drawn = rows[JavaRandom(seed).integers(len(rows), 1)[0]]
    random = JavaRandom(string_hash(row_text(training, shifts, first_drawn)) + seed)
    if plan.quotas is None:
        groups, quotas = [rows], [plan.sample_size]
    else:
        present = np.flatnonzero(plan.available)
        by_class = _rows_by_class(rows, training.table.target[rows], len(plan.classes))
        groups = [_filled_up(by_class[label], plan.available[label], random) for label in present]
        quotas = [plan.quotas[label] for label in present]
    chances = [_chances(weights[group], sampling) for group in groups]
    drawn = np.empty((plan.n_samples, plan.sample_size), dtype=np.int32)
    for sample in drawn:
        parts = [_draw(*each, sampling, random) for each in zip(groups, chances, quotas, strict=True)]
        sample[:] = parts[0] if plan.quotas is None else random.shuffled(np.concatenate(parts))
    ends = plan.sample_size * np.arange(1, plan.n_samples + 1)
    return Samples(drawn.ravel(), ends, None if sampling.with_replacement else weights)


def _rows_by_class(rows: Ints, classes: Ints, n_classes: int) -> list[Ints]:
    ends = np.cumsum(np.bincount(classes, minlength=n_classes))
    return np.split(rows[np.argsort(classes, kind="stable")].astype(np.int32), ends[:-1])


def _filled_up(rows: Ints, size: int, random: JavaRandom) -> Ints:
    return np.append(rows, rows[random.integers(len(rows), size - len(rows))])


def _chances(weights: Floats, sampling: Sampling) -> AliasTable | None:
    """None for drawing without replacement."""
    if not sampling.with_replacement:
        return None
    if not weights.any():
        raise DataError("All rows of a class have the weight 0, so none can be drawn with replacement. Leave them out.")
    return AliasTable.of(weights)


def _draw(group: Ints, chances: AliasTable | None, quota: int, sampling: Sampling, random: JavaRandom) -> Ints:
    if chances is None:
        return random.shuffled(group)[:quota]
    if sampling.distribution in (STRATIFIED, FREE):
        return random.shuffled(group[random.positions(chances, len(group))])[:quota]
    return group[random.positions(chances, quota)]


def row_text(training: Training, shifts: Sequence[int], row: int) -> str:
    """The row as Weka writes it. Its hash seeds the samples, so labels and the order of columns shape the tree."""
    schema, table, patterns = training.schema, training.table, training.attrs.get(DATE_PATTERNS, {})
    values = map(shifted, table.values[:, row].tolist(), shifts)
    cells = [(value, _cell_text(each, value, patterns)) for each, value in zip(schema.attributes, values, strict=True)]
    cells.insert(_class_position(training), (table.target[row], quoted_label(str(schema.classes[table.target[row]]))))
    if training.attrs.get(SPARSE):
        return "{" + ",".join(f"{i} {text}" for i, (value, text) in enumerate(cells) if value != 0) + "}"
    return ",".join(text for _, text in cells)


def _cell_text(attribute: Attribute, value: float, date_patterns: dict[Hashable, str]) -> str:
    if np.isnan(value):
        return "?"
    if attribute.nominal:
        return quoted_label(str(attribute.levels[int(value)]))
    if attribute.kind is Kind.DATE:
        return quoted_label(DatePattern(date_patterns.get(attribute.name, ISO_PATTERN)).format(value))
    return decimal_text(value, 6)


def _class_position(training: Training) -> int:
    """The number of attributes that stand before the target in the user's table."""
    place = {label: position for position, label in enumerate(training.columns)}
    target = max((place.get(label, len(place)) for label in training.schema.target.sources()), default=len(place))
    return sum(
        all(place.get(label, -1) < target for label in each.term.sources()) for each in training.schema.attributes
    )
