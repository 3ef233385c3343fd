"""The beam search that lengthens the best constructs of one operator, term by term."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.neighbours.heap import take_smallest
from pycorelearn.splitting.constructs import Construct, ConstructColumns, Operator, Term
from pycorelearn.splitting.node import NodeScorer
from pycorelearn.splitting.searches import first_best

# The same terms in another order count as the same construct if the scores are this close.
_SAME_SCORE = 1e-7


class ScoredConstruct(NamedTuple):
    score: float
    construct: Construct


class Findings(NamedTuple):
    """The best construct, which may be a lone term, and the constructs of two terms or more that were in a beam."""

    best: ScoredConstruct | None = None
    in_beams: tuple[ScoredConstruct, ...] = ()


@dataclass(frozen=True, eq=False)
class BeamSearch:
    """Here a construct is a row of places in `terms`."""

    operator: Operator
    terms: Sequence[Term]
    groups: Ints  # [term]: a construct takes no two terms of one group
    attributes: Floats  # [attribute, row of the node]

    def score(self, scorer: NodeScorer, members: Ints | None = None) -> Floats:
        """Of these constructs, or else of the lone terms."""
        members = np.arange(len(self.terms))[:, None] if members is None else members
        columns = ConstructColumns(self.attributes, self.terms, members, np.full(len(members), int(self.operator)))
        return scorer.score_columns(columns)[0]

    def run(self, scorer: NodeScorer, term_scores: Floats, beam_size: int, max_terms: int) -> Findings:
        """A longer construct must be better than a shorter one to take its place."""
        members, scores = np.arange(len(self.terms))[:, None], term_scores
        best, in_beams = None, list[ScoredConstruct]()
        while (winner := first_best(scores)) is not None:
            if best is None or scores[winner] > best.score:
                best = self._scored(members[winner], scores[winner])
            beam = _distinct_best(members, scores, beam_size)
            if members.shape[1] > 1:
                in_beams += [self._scored(members[each], scores[each]) for each in beam if scores[each] > NO_SPLIT]
            if members.shape[1] == max_terms or not len(members := self._lengthened(members[beam])):
                break
            scores = self.score(scorer, members)
        return Findings(best, tuple(in_beams))

    def _lengthened(self, beam: Ints) -> Ints:
        parents, added = np.nonzero((self.groups[beam][:, :, None] != self.groups).all(axis=1))
        return np.column_stack([beam[parents], added])

    def _scored(self, members: Ints, score: float) -> ScoredConstruct:
        return ScoredConstruct(float(score), Construct(self.operator, tuple(self.terms[each] for each in members)))


def _distinct_best(members: Ints, scores: Floats, size: int) -> list[int]:
    """Ties, such as that of a + b with b + a, are broken as by CORElearn's heap."""
    keys, order = -np.fmax(scores, NO_SPLIT), np.arange(len(scores))
    _take_smallest(keys, order, len(order))
    chosen, latest = list[int](), dict[frozenset[int], float]()
    for place, score in zip(order[::-1].tolist(), (-keys[::-1]).tolist(), strict=True):
        terms = frozenset(members[place].tolist())
        if score + _SAME_SCORE < latest.get(terms, np.inf):
            chosen.append(place)
        if len(chosen) == size:
            break
        latest[terms] = score
    return chosen


_take_smallest = kernel(take_smallest)
