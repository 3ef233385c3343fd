"""C4.5's search and the consolidated vote, slowly: every cut is tried by dividing the rows and counting them again.

Rows are a list of (row number, weight), in which a row may repeat. A tree is None for a leaf, or else
(attribute, cut, children), with a cut of None for a branch for each level.
"""

import itertools
import math
import statistics
from collections import Counter
from typing import NamedTuple

import numpy as np

SMALL, GAP = 1e-6, 1e-5


class Proposal(NamedTuple):
    gain: float
    ratio: float
    cut: float | None


def weight(rows):
    return sum(share for _, share in rows)


def bits(weights):
    """The entropy of a distribution, times its weight."""
    return -sum(each * math.log2(each / sum(weights)) for each in weights if each > SMALL)


class NaiveGrower:
    def __init__(self, table, min_leaf, binary, mdl_correction):
        self.table, self.min_leaf, self.binary, self.mdl_correction = table, min_leaf, binary, mdl_correction

    def grow(self, samples, share_missing):
        proposals = [found for rows in samples if (found := self.choose(rows))]
        if not proposals:
            return None
        attribute = min(statistics.multimode(attribute for attribute, _ in proposals))
        cuts = [cut for chosen, cut in proposals if chosen == attribute]
        cut = min(statistics.multimode(cuts)) if self.table.n_levels[attribute] else statistics.median_low(cuts)
        divided = [self.pass_on(rows, attribute, cut, share_missing) for rows in samples]
        return attribute, cut, [self.grow(branch, share_missing) for branch in zip(*divided, strict=True)]

    def pass_on(self, rows, attribute, cut, share_missing):
        branches = self.branches(rows, attribute, cut)
        if not share_missing:
            return branches
        missing = [(row, share) for row, share in rows if math.isnan(self.table.values[attribute, row])]
        parts = [weight(branch) / sum(map(weight, branches)) for branch in branches]
        return [
            branch + [(row, share * part) for row, share in missing if part > SMALL]
            for branch, part in zip(branches, parts, strict=True)
        ]

    def branches(self, rows, attribute, cut):
        """The rows whose value is known, by branch."""
        values, n_levels = self.table.values[attribute], self.table.n_levels[attribute]
        if cut is None:
            sides = [values == level for level in range(n_levels)]
        else:
            sides = [values == cut, (values != cut) & ~np.isnan(values)] if n_levels else [values <= cut, values > cut]
        return [[(row, share) for row, share in rows if side[row]] for side in sides]

    def choose(self, rows):
        """One sample's attribute and cut: the best gain ratio among the tests of at least average gain."""
        if weight(rows) < 2 * self.min_leaf - SMALL or weight(rows) - max(self.by_class(rows), default=0) < SMALL:
            return None
        found = {
            attribute: proposal
            for attribute, n_levels in enumerate(self.table.n_levels)
            if (proposal := (self.best_levels if n_levels else self.best_threshold)(rows, attribute))
        }
        few_levels = self.table.n_levels < 0.3 * self.table.n_rows - SMALL
        gains = [proposal.gain for attribute, proposal in found.items() if few_levels[attribute] or not any(few_levels)]
        choice, best_ratio = None, 0.0
        for attribute, proposal in found.items():
            if gains and proposal.gain >= statistics.fmean(gains) - 1e-3 and proposal.ratio > best_ratio + SMALL:
                choice, best_ratio = (attribute, proposal.cut), proposal.ratio
        return choice

    def best_threshold(self, rows, attribute):
        values = self.table.values[attribute]
        known = [(row, share) for row, share in rows if not math.isnan(values[row])]
        least = max(self.min_leaf, min(0.1 * weight(known) / self.table.n_classes, 25))
        pairs = itertools.pairwise(sorted(values[row] for row, _ in known))
        cuts = [(low + high) / 2 for low, high in pairs if low + GAP < high]
        cuts = [cut for cut in cuts if min(map(weight, self.branches(rows, attribute, cut))) > least - SMALL]
        best = Proposal(0.0, 0.0, None)
        for cut in cuts:
            if (proposal := self.score(rows, attribute, cut)).gain > best.gain + SMALL:
                best = proposal
        if best.cut is None:
            return None
        best = self.score(rows, attribute, best.cut, cost=math.log2(len(cuts)) * self.mdl_correction)
        return best if best.gain >= SMALL else None

    def best_levels(self, rows, attribute):
        best = None
        for cut in range(self.table.n_levels[attribute]) if self.binary else [None]:
            if sum(weight(branch) > self.min_leaf - SMALL for branch in self.branches(rows, attribute, cut)) >= 2:
                proposal, best = self.score(rows, attribute, cut), best or Proposal(0.0, 0.0, 0)
                if not cut or proposal.ratio > best.ratio + SMALL:
                    best = proposal
        return best

    def score(self, rows, attribute, cut, cost=0.0):
        branches, total = self.branches(rows, attribute, cut), weight(rows)
        known = list(itertools.chain(*branches))
        gain = (bits(self.by_class(known)) - sum(bits(self.by_class(branch)) for branch in branches) - cost) / total
        information = bits([*map(weight, branches), total - weight(known)])
        return Proposal(gain, gain * total / information if information > SMALL else 0.0, cut)

    def by_class(self, rows):
        weights = Counter()
        for row, share in rows:
            weights[self.table.target[row]] += share
        return list(weights.values())
