"""The beam search that lengthens the best constructs of one operator, term by term."""

from collections import Counter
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
    """The best construct, which may be a lone term, and each beam's best constructs of two terms or more."""

    best: ScoredConstruct | None = None
    in_beams: tuple[ScoredConstruct, ...] = ()


@dataclass(frozen=True, eq=False)
class BeamSearch:
    """Here a construct is a row of places in `terms`."""

    operator: Operator
    terms: Sequence[Term]
    groups: Ints  # [term]: a construct takes no two terms of one group
    attributes: Floats  # [attribute, row of the node]

    def score_terms(self, scorer: NodeScorer) -> Floats:
        return scorer.score_columns(self._columns(np.arange(len(self.terms))[:, None]))[0]

    def run(self, scorer: NodeScorer, term_scores: Floats, beam_size: int, max_terms: int, n_kept: int) -> Findings:
        """A longer construct must be better than a shorter one to take its place.

        The last beam is not lengthened, so it ends after the best `n_kept`.
        """
        members, scores, size = np.arange(len(self.terms))[:, None], term_scores, beam_size
        best, in_beams = None, list[ScoredConstruct]()
        while (winner := first_best(scores)) is not None:
            if best is None or scores[winner] > best.score:
                best = self._scored(members[winner], scores[winner])
            chosen = _distinct_best(members, scores, size)
            if members.shape[1] > 1:
                kept = (each for each in chosen[:n_kept] if scores[each] > NO_SPLIT)
                in_beams += [self._scored(members[each], scores[each]) for each in kept]
            if members.shape[1] == max_terms or not len(members := self._lengthened(beam := members[chosen])):
                break
            size = min(beam_size, max(n_kept, 1)) if members.shape[1] == max_terms else beam_size
            # The same terms come once from each construct in the beam that lacks just one of them.
            n_copies = members.shape[1] * max(Counter(map(frozenset, beam.tolist())).values())
            scores = scorer.score_leaders(self._columns(members), size * n_copies)[0]
        return Findings(best, tuple(in_beams))

    def _columns(self, members: Ints) -> ConstructColumns:
        return ConstructColumns(self.attributes, self.terms, members, np.full(len(members), int(self.operator)))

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
