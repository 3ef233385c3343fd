"""Constructive induction (Robnik-Sikonja, 1997): splits on conjunctions, sums and products, for any kind of target.

The top nodes of a tree search for constructs, and put their best in a cache. The nodes below choose among the
attributes and all that is in the cache by then.
"""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, read_only
from pycorelearn.binding import FromOption
from pycorelearn.data.table import Table
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.splitting import quirks
from pycorelearn.splitting.beam import BeamSearch, Findings, ScoredConstruct
from pycorelearn.splitting.constructs import CONJUNCTION_CUT, Construct, ConstructColumns, Operator, Term
from pycorelearn.splitting.node import Choice, NodeScorer, Split
from pycorelearn.splitting.searches import first_best

ESTIMATOR_FIELD = "construction_estimator"  # which each kind of tree has in its own settings
_MOST_CACHED_IN_A_NARROW_TABLE = 40


@dataclass(frozen=True)
class ConstructionSettings:
    construction_depth: Annotated[int, FromOption("constructionDepth")]
    construction_mode: Annotated[int, FromOption("constructionMode")]
    beam_size: Annotated[int, FromOption("beamSize")]
    max_terms: Annotated[int, FromOption("maxConstructSize")]
    n_cached: Annotated[int, FromOption("noCachedInNode")]
    lookahead: Annotated[int, FromOption("discretizationLookahead")]

    @property
    def operators(self) -> list[Operator]:
        return [operator for operator in Operator if operator & self.construction_mode]

    @property
    def is_on(self) -> bool:
        return bool(self.construction_depth and self.operators)

    def used_fields(self) -> set[str]:
        """The settings that it looks at, beyond those of the estimators."""
        if not self.is_on:
            return set()
        used = {*vars(self), ESTIMATOR_FIELD, "n_sampled_cuts"}
        return used if Operator.CONJUNCTION in self.operators else used - {"lookahead"}

    def idle_fields(self) -> set[str]:
        """Of its own, without the lookahead that it shares with estimators."""
        return {*vars(self), ESTIMATOR_FIELD} - {"construction_depth", "lookahead"} - self.used_fields()


class WidenedTable(NamedTuple):
    """The attributes and the cached constructs, in the order that settles ties. A conjunction has two levels."""

    table: Table
    attributes: Ints  # [column]: as a split names it


class ConstructiveSplitter:
    """Chooses the splits of one tree. A split on `constructs[i]` names the attribute `table.n_attributes + i`."""

    def __init__(
        self, table: Table, settings: ConstructionSettings, min_relief: float, judge: Callable[[NodeScorer], NodeScorer]
    ) -> None:
        """`judge` turns a node's scorer into the one for constructs, which is itself if the estimators are the same."""
        self._table, self._settings, self._min_relief, self._judge = table, settings, min_relief, judge
        self._cache, self.constructs = list[Construct](), list[Construct]()
        self._widened = dict[int, WidenedTable | None]()  # by the length of the cache
        self.columns = list(table.values)  # by the attribute that a split names, over all the rows of the table

    @property
    def has_cached_constructs(self) -> bool:
        return bool(self._cache)

    def widened_table(self) -> WidenedTable | None:
        """The same one until the cache grows. None if it would be too large, or if a construct has overflowed."""
        table, n_cached = self._table, len(self._cache)
        if n_cached not in self._widened and n_cached <= max(2 * table.n_attributes, _MOST_CACHED_IN_A_NARROW_TABLE):
            attributes = np.array([*range(table.n_attributes), *map(self._attribute_of, self._cache)])
            n_levels = np.append(table.n_levels, [2 * (each.operator is Operator.CONJUNCTION) for each in self._cache])
            order = _order_of_ties(n_levels == 0)
            values = np.array([self.columns[each] for each in attributes[order]])
            widened = WidenedTable(replace(table, values=values, n_levels=n_levels[order]), attributes[order])
            self._widened = {n_cached: None if np.isinf(values).any() else widened}
        return self._widened.get(n_cached)

    def best_split(self, scorer: NodeScorer, depth: int) -> Split | None:
        """The root has depth 0. None if nothing is good enough."""
        searches = depth < self._settings.construction_depth and self._settings.is_on
        if not (searches or self._cache):
            return scorer.best_split(self._min_relief)
        values = read_only(self._table.values.take(scorer.rows, axis=1))
        cached = ConstructColumns.of([] if searches else self._cache, values)
        scores, cuts = scorer.score_leaders(cached, len(values) if searches else 1, after_attributes=True)
        order = _order_of_ties(np.append(self._table.n_levels == 0, cached.operators != Operator.CONJUNCTION))
        if (place := first_best(scores[order])) is None:
            return None
        best = Choice(winner := int(order[place]), float(scores[winner]), float(cuts[winner]))
        if best.score < self._min_relief and scorer.has_relief_scale:
            return None
        if searches:
            return self._search(
                _NodeSearch(self._table, self._settings, self._min_relief, scorer, values, scores, cuts), best
            )
        if winner < len(values):
            return scorer.split_on(best)
        cut = best.cut if scorer.trusts_scored_cuts else None
        return self._split_on(self._cache[winner - len(values)], scorer, values, cut)

    def _search(self, node: "_NodeSearch", attribute: Choice) -> Split:
        judge = self._judge(node.scorer)
        # The scores of two estimators cannot be compared, so then the best construct wins, be it a lone attribute.
        found, to_beat = list[Findings](), attribute.score if judge is node.scorer else NO_SPLIT
        for operator in reversed(self._settings.operators):
            if operator is not Operator.CONJUNCTION:
                found.insert(0, node.arithmetic(operator, judge))
            elif node.scorer.has_relief_scale:
                found.insert(0, node.conjunctions(judge))
            else:
                rival = max([to_beat, *(each.best.score for each in found if each.best)])
                found.insert(0, node.winning_conjunctions(judge, rival))
        in_beams = sorted((each for one in found for each in one.in_beams), key=_score, reverse=True)
        self._cache += [each.construct for each in in_beams[: self._settings.n_cached]]
        best = max((each.best for each in found if each.best), key=_score, default=None)
        if best is None or best.score <= to_beat:
            return node.scorer.split_on(attribute)
        return self._split_on(best.construct, node.scorer, node.values)

    def _split_on(self, construct: Construct, scorer: NodeScorer, values: Floats, cut: float | None = None) -> Split:
        if construct.operator is Operator.CONJUNCTION:
            cut = CONJUNCTION_CUT
        elif cut is None:
            (column,) = ConstructColumns.of([construct], values)
            cut = scorer.best_cut(scorer.feature_of(column.values[0], 0))
        return Split(self._attribute_of(construct), cut)

    def _attribute_of(self, construct: Construct) -> int:
        if construct not in self.constructs:
            self.constructs.append(construct)
            self.columns.append(read_only(ConstructColumns.of([construct], self._table.values).values()[0]))
        return self._table.n_attributes + self.constructs.index(construct)


@dataclass(frozen=True, eq=False)
class _NodeSearch:
    """The searches in one node. `scorer` picks the terms, and a `judge` ranks the constructs that are made of them."""

    table: Table
    settings: ConstructionSettings
    min_relief: float
    scorer: NodeScorer
    values: Floats  # [attribute, row of the node]
    scores: Floats  # [attribute]
    cuts: Floats  # [attribute]: at which a number was scored, if the estimator cuts

    def arithmetic(self, operator: Operator, judge: NodeScorer) -> Findings:
        attributes = [each for each in self._useful_attributes() if not self.table.n_levels[each]]
        return self._run(self._over(operator, list(map(Term, attributes))), self.scores[attributes], judge)

    def conjunctions(self, judge: NodeScorer) -> Findings:
        """Of the conditions that Relief finds useful."""
        terms, scores = self._scored_conditions()
        useful = np.flatnonzero(scores >= self.min_relief)
        terms = [terms[each] for each in useful]
        groups = quirks.conjunction_groups(self.table)[[term.attribute for term in terms]]
        return self._run(BeamSearch(Operator.CONJUNCTION, terms, groups, self.values), scores[useful], judge)

    def winning_conjunctions(self, judge: NodeScorer, rival: float) -> Findings:
        """For the other estimators, with which CORElearn loses every condition and so makes no conjunction.

        The search leaves no trace, in the cache or the stream, unless it beats `rival`; until then the tree is still
        CORElearn's. Most of these estimators discretize into slivers, so the sides of each best cut are terms too.
        """
        terms, stream = self._scored_conditions()[0], self.scorer.stream
        before = stream.copy()
        for attribute in np.flatnonzero((self.table.n_levels == 0) & (self.scores > NO_SPLIT)).tolist():
            cut = float(self.cuts[attribute])
            if not abs(cut) < -NO_SPLIT:
                cut = self.scorer.best_cut(self.scorer.feature(attribute))
            terms += [Term(attribute, up_to=cut), Term(attribute, above=cut)]
        if not (terms := list(dict.fromkeys(terms))):
            return Findings()
        scores = np.fmax(self._over(Operator.CONJUNCTION, terms).score_terms(self.scorer), NO_SPLIT)
        best = np.sort(np.argsort(-scores, kind="stable")[: 2 * max(self.settings.beam_size, self.settings.max_terms)])
        found = self._run(self._over(Operator.CONJUNCTION, [terms[each] for each in best]), scores[best], judge)
        if found.best and len(found.best.construct.terms) > 1 and found.best.score > rival + 1e-9 * abs(rival):
            return found
        stream[:] = before
        return Findings()

    def _useful_attributes(self) -> list[int]:
        return np.flatnonzero(~(self.scores < self.min_relief) | (not self.scorer.has_relief_scale)).tolist()

    def _scored_conditions(self) -> tuple[list[Term], Floats]:
        """Each level, and each interval of a number's greedy discretization."""
        terms = []
        for attribute in self._useful_attributes():
            if n_levels := int(self.table.n_levels[attribute]):
                edges = np.arange(-1.0, n_levels).tolist()
            else:
                cuts = self.scorer.greedy_cuts(attribute, self.settings.lookahead)
                edges = [-math.inf, *cuts.tolist(), math.inf]
            terms += [Term(attribute, *ends) for ends in itertools.pairwise(edges)]
        return terms, self._over(Operator.CONJUNCTION, terms).score_terms(self.scorer) if terms else np.empty(0)

    def _over(self, operator: Operator, terms: list[Term]) -> BeamSearch:
        return BeamSearch(operator, terms, np.array([term.attribute for term in terms]), self.values)

    def _run(self, search: BeamSearch, term_scores: Floats, judge: NodeScorer) -> Findings:
        if search.terms and judge is not self.scorer:
            term_scores = search.score_terms(judge)
        return search.run(judge, term_scores, self.settings.beam_size, self.settings.max_terms, self.settings.n_cached)


def _order_of_ties(is_numeric: Bools) -> Ints:
    """Of equals, CORElearn takes a nominal column before a numeric one, and an attribute before a construct."""
    return np.argsort(is_numeric, kind="stable")


def _score(scored: ScoredConstruct) -> float:
    return scored.score
