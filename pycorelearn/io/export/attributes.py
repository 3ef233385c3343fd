"""From the user's columns to the encoded attributes, as `data/values.py` makes them, and to what splits test."""

import bisect
import functools
import math
from collections.abc import Hashable, Iterator

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.data.columns import Kind
from pycorelearn.data.expression import COLUMN
from pycorelearn.data.labels import match_labels, values_of
from pycorelearn.data.table import Attribute, Schema
from pycorelearn.data.values import LABELLED, SECONDS_PER_DAY
from pycorelearn.errors import NotSupportedError
from pycorelearn.io.export.backend import Backend, BinaryTest, ColumnForm, Value, as_text
from pycorelearn.io.export.terms import bare, calculated, portable_cuts
from pycorelearn.splitting.constructs import Construct, Operator
from pycorelearn.trees.splits import SplitKind, Splits

_MIDNIGHT = " 00:00:00"
_FEW_LEVELS = 62  # whose sets are short in any export


def encoded(out: Backend, attribute: Attribute) -> Value:
    term = bare(attribute.term)
    if attribute.kind is Kind.EMPTY:
        return math.nan
    if attribute.kind in LABELLED or attribute.nominal:
        return out.shared(_codes(out, attribute))
    if term.operation != COLUMN:
        return calculated(out, term)
    if attribute.kind in (Kind.DATE, Kind.DURATION):
        time = ColumnForm.ZONED_TIME if attribute.zoned else ColumnForm.TIME
        seconds = out.read(term.value, time if attribute.kind is Kind.DATE else ColumnForm.DURATION)
        if attribute.units_per_day == 1:
            return out.shared(out.apply("/", seconds, SECONDS_PER_DAY))
        return out.shared(out.apply("*", seconds, attribute.units_per_day / SECONDS_PER_DAY))
    only_numbers = attribute.kind is Kind.NUMERIC and not attribute.loosely_typed and term is attribute.term
    return out.read(term.value, ColumnForm.NUMBER if only_numbers else ColumnForm.NUMBER_OR_TRUTH)


def _codes(out: Backend, attribute: Attribute) -> Value:
    term, levels = bare(attribute.term), attribute.levels
    first = 0 if attribute.nominal else 1
    numbers = [level for level in levels if isinstance(level, int | float)]
    if term.operation != COLUMN or (len(numbers) == len(levels) and all(abs(each) < 2**53 for each in numbers)):
        # A fraction may also come as the single float that is nearest to it.
        singles = [float(np.float32(each)) for each in numbers if each % 1]
        codes = {each: int(place) + first for each in singles if (place := _place(each, attribute)) >= 0}
        codes |= {float(each): attribute.place_of[each] + first for each in numbers}
        return out.code_of_number(calculated(out, term), codes)
    exact = {as_text(level): place for place, level in enumerate(levels)}
    if len(exact) < len(levels):
        raise NotSupportedError(f"The column {attribute.name!r} has a number and a text that an export would confuse.")
    others = sorted(set(_other_spellings(levels)) - exact.keys())
    places = dict(zip(others, match_labels(others, levels, "").tolist(), strict=True)) | exact
    return out.code_of_text(term.value, {text: place + first for text, place in places.items() if place >= 0})


def _place(label: Hashable, attribute: Attribute) -> int:
    return match_labels([label], attribute.levels, f"The column {attribute.name!r}")[0]


def _other_spellings(levels: tuple[Hashable, ...]) -> Iterator[str]:
    """How a database may write a level that it holds as a number, a truth value or a date."""
    for level, value in zip(levels, values_of(levels), strict=True):
        if isinstance(value, bool):
            yield from (str(value), str(value).lower(), str(value).upper(), str(int(value)))
        elif isinstance(value, int):
            yield from (str(value), f"{value}.0")
        elif isinstance(level, str):
            yield from (level.removesuffix(_MIDNIGHT), level + _MIDNIGHT)


class TestedValues:
    """The attributes of a row, and each node's test of them. A split on a derived value gets that value here."""

    def __init__(self, out: Backend, schema: Schema, splits: Splits) -> None:
        self._out, self._schema, self._splits, self.n_levels = out, schema, splits, schema.n_levels
        in_formula_order = sorted(enumerate(schema.attributes), key=lambda pair: pair[1].position)
        self.attributes = {place: encoded(out, attribute) for place, attribute in in_formula_order}
        self._compared, self._cuts = dict(self.attributes), splits.cut.copy()
        for place in filter(self._is_calculated, self.attributes):
            nodes = (splits.kind == SplitKind.THRESHOLD) & (splits.attribute == place)
            self._compared[place], self._cuts[nodes] = self._portable(place, splits.cut[nodes])
        for place, construct in enumerate(splits.constructs, start=len(schema.attributes)):
            self._compared[place] = out.shared(self._constructed(construct))
        self._cuts_of_ranks = functools.cache(self._as_cuts_of_ranks)

    def _is_calculated(self, place: int) -> bool:
        attribute = self._schema.attributes[place]
        return attribute.kind is Kind.NUMERIC and attribute.term.operation != COLUMN

    def _portable(self, place: int, cuts: Floats) -> tuple[Value, Floats]:
        """A value and cuts that part the rows as these cuts of the attribute do, whatever an engine's rounding."""
        out, term, value = self._out, self._schema.attributes[place].term, self.attributes[place]
        if not self._is_calculated(place):
            return value, cuts
        part, cuts = portable_cuts(term, cuts)
        if part is not bare(term):
            value = out.shared(out.cases([(out.apply("missing", value), math.nan)], calculated(out, part)))
        return value, cuts

    def _constructed(self, construct: Construct) -> Value:
        out, values = self._out, [self.attributes[term.attribute] for term in construct.terms]
        if construct.operator is not Operator.CONJUNCTION:
            sign = "+" if construct.operator is Operator.SUM else "*"
            return out.apply("defined", functools.reduce(functools.partial(out.apply, sign), values))
        cases = [(out.apply("missing", value), math.nan) for value in values]
        for term in construct.terms:
            for fails_if, bound in (("<=", term.above), (">", term.up_to)):
                if math.isfinite(bound):
                    value, cuts = self._portable(term.attribute, np.array([bound]))
                    cases.append((out.apply(fails_if, value, float(cuts[0])), 1.0))
        return out.cases(cases, 0.0)

    def value_at(self, node: int) -> Value:
        return self._compared[int(self._splits.attribute[node])]

    def test_at(self, node: int) -> BinaryTest:
        """For a node with two branches."""
        splits, value, cut = self._splits, self.value_at(node), float(self._cuts[node])
        if (kind := int(splits.kind[node])) == SplitKind.THRESHOLD:
            return BinaryTest(value, cut)
        n_levels = int(self.n_levels[splits.attribute[node]])
        if kind != SplitKind.LEVEL_SET:
            return BinaryTest(value, cut, np.arange(n_levels) == (cut if kind == SplitKind.ONE_LEVEL else 0))
        if n_levels > _FEW_LEVELS:
            tree = bisect.bisect(splits.roots, node) - 1
            if by_rank := self._cuts_of_ranks(tree, int(splits.attribute[node])):
                return by_rank[node]
        return BinaryTest(value, cut, splits.level_set(node, n_levels))

    def _as_cuts_of_ranks(self, tree: int, attribute: int) -> dict[int, BinaryTest]:
        """By node, a tree's tests of one category, if they all cut one order of its levels, as those of rfAuto do.

        The levels are then listed once for the tree, and not at each of its nodes.
        """
        out, splits, code = self._out, self._splits, self.attributes[attribute]
        own = slice(*[*splits.roots[tree : tree + 2], None][:2])
        on_it = (splits.kind[own] == SplitKind.LEVEL_SET) & (splits.attribute[own] == attribute)
        nodes = (own.start + np.flatnonzero(on_it)).tolist()
        sets = np.array([splits.level_set(node, int(self.n_levels[attribute])) for node in nodes])
        ranks = np.unique((~sets).sum(axis=0), return_inverse=True)[1]
        cuts = np.array([ranks[each].max(initial=-1) for each in sets])
        if len(nodes) == 1 or not np.array_equal(sets, ranks <= cuts[:, None]):
            return {}
        rank = out.look_up(out.shared(out.apply("coalesce", code, 0)), ranks.astype(np.float64))
        rank = out.shared(out.cases([(out.apply("missing", code), math.nan)], rank))
        return {node: BinaryTest(rank, float(cut)) for node, cut in zip(nodes, cuts, strict=True)}
