"""A model's predictions as a base plus a contribution from each column."""

import weakref
from typing import NamedTuple, NoReturn

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.errors import NotSupportedError, errors_prefixed
from pycorelearn.evaluation.log_linear import Calibration
from pycorelearn.trained.model import TrainedModel
from pycorelearn.trained.players import Players
from pycorelearn.trees.labels import tested_name
from pycorelearn.trees.shapley.constants import constant_leaf_values
from pycorelearn.trees.shapley.game import game_of, survey
from pycorelearn.trees.shapley.lines import MOST_TERMS, line_base, line_values, lines_of
from pycorelearn.trees.view import Combination, TreeView


class Parts(NamedTuple):
    values: Floats  # [row, player]
    base: float
    prediction: Floats  # [row]


class _Constants:
    """Trees that predict the constants in their leaves."""

    def __init__(self, view: TreeView, players: Players) -> None:
        self.players, self.game = players, game_of(view, players.of_attribute)
        self.survey, self.normalised = survey(self.game), view.combination is Combination.NORMALISED_SUM
        is_leaf, by_node = self.game.n_children == 0, view.value.reshape(len(view.weight), -1)
        self.by_class = np.array(by_node.T, dtype=np.float64, order="C")
        self.by_class[:, ~is_leaf] = 0
        sums = np.einsum("cn,n->c", self.by_class, self.survey.reach)
        self.divisor = sums.sum() if self.normalised else len(self.game.roots)
        self.base = sums / self.divisor

        # Whether the classes add up to the same for every row, as they do unless a tree abstains or a gap loses weight.
        totals, roots = np.where(is_leaf, self.by_class.sum(axis=0), np.nan), self.game.roots
        same = np.allclose(np.fmin.reduceat(totals, roots), np.fmax.reduceat(totals, roots), rtol=1e-13, atol=0)
        kept = np.add.reduceat(self.survey.reach * is_leaf, roots)
        self.fixed_total = same and np.allclose(kept, 1, rtol=1e-12, atol=0)

    def parts(self, model: TrainedModel, values: Floats, positive: int) -> Parts:
        def shapley(leaf_values: Floats) -> Floats:
            n_players = len(self.players.terms)
            return constant_leaf_values(self.game, self.survey, leaf_values, values, n_players, model.threads)

        scores = model.scores(values).reshape(-1, len(self.base))
        # [row, class]: by how much each class's score moves the prediction, between the base and the row.
        slopes = np.tile(np.arange(len(self.base)) == positive, (len(scores), 1)).astype(np.float64)
        if model.calibration is not None:
            slopes = _calibration_slopes(model.calibration, self.base, scores, positive)
            if self.fixed_total and len(self.base) > 1:  # one class follows from the others
                slopes -= slopes[:, [positive - 1]]
        if self.normalised and not self.fixed_total:
            # A score is a sum over a total. `sum - score * total` moves by the base's total times the score's change.
            slopes -= (slopes * scores).sum(axis=1, keepdims=True)
        result = np.zeros((len(scores), len(self.players.terms)))
        for label in np.flatnonzero(slopes.any(axis=0)):
            result += slopes[:, [label]] * shapley(self.by_class[label])
        base = model.calibrated(self.base[None])[0, positive]
        return Parts(result / self.divisor, float(base), model.calibrated(scores)[:, positive])


class _Lines:
    """Regression trees with lines, or with nodes that blend."""

    def __init__(self, view: TreeView, players: Players) -> None:
        lines = lines_of(view) if view.value.ndim == 1 else None
        if lines is None:
            held = f"predictions by {view.models.name}" if view.models else "nodes that blend probabilities"
            _refuse(held, f"Fit a tree with {'modelTypeReg' if view.value.ndim == 1 else 'modelType'}=1")
        if (n_terms := max(len(set(players.of_attribute[line.attributes])) for line in lines.values())) > MOST_TERMS:
            _refuse(f"a line in {n_terms} columns; the limit is {MOST_TERMS}", "Fit the tree with modelTypeReg=1")
        self.view, self.players, self.lines, self.game = view, players, lines, game_of(view, players.of_attribute)
        self.base = line_base(view, self.game, lines) / len(self.game.roots)

    def parts(self, model: TrainedModel, values: Floats, positive: int) -> Parts:
        sums = line_values(self.view, self.game, self.lines, self.players.of_attribute, values, model.threads)
        return Parts(sums / len(self.game.roots), self.base, model.predict(values))


# Preparing a forest takes longer than explaining a row.
_prepared: weakref.WeakKeyDictionary[TrainedModel, _Constants | _Lines] = weakref.WeakKeyDictionary()


def explainer_of(model: TrainedModel) -> _Constants | _Lines:
    """It has the `players`, and gives the `parts` of encoded rows for the class at `positive`, 0 in regression."""
    if (explainer := _prepared.get(model)) is None:
        with errors_prefixed("Contributions need trees", NotSupportedError):
            view = model.fitted.view(model.prediction_settings())
        if view.combination is Combination.WEIGHTED_BY_NEIGHBOURS:
            _refuse("trees that are weighted by a row's neighbours", "Give rfkNearestEqual=0 for the plain vote")
        if view.splits.constructs:  # a test of several players does not let a row through by a factor for each
            node = int(np.argmax(view.splits.attribute >= len(model.schema.attributes)))
            name = tested_name(view.splits, model.schema, node, rounded=True)
            _refuse(f"a split on the construct {name}", "Fit the tree with constructionDepth=0")
        kind = _Constants if view.models is None and view.blend is None else _Lines
        explainer = _prepared[model] = kind(view, Players.of(model.schema))
    return explainer


def _refuse(what: str, advice: str) -> NoReturn:
    raise NotSupportedError(f"Contributions cannot be exact for {what}. {advice}, or use importance.")


def _calibration_slopes(calibration: Calibration, base: Floats, scores: Floats, positive: int) -> Floats:
    """[row, class]: times the scores' changes from `base`, they add up to the change in the positive probability.

    The calibration is a chain of functions of one number each: logarithms, the odds of each class against the positive
    one, and the inverse of their sum. This is the chain rule, with each one's secant in place of its derivative.
    """
    before, after, floor = calibration.apply(base[None]), calibration.apply(scores), calibration.floor
    log_changes = np.log1p((scores - base) / (base + floor))
    log_slopes = 1 / (np.maximum(scores, base) + floor) / _mean_decay(log_changes)
    odds_changes = calibration.slope * (log_changes - log_changes[:, [positive]])
    pulls = np.maximum(before[:, [positive]] * after, after[:, [positive]] * before) * _mean_decay(odds_changes)
    pulls[:, positive] = 0
    pulls[:, positive] = -pulls.sum(axis=1)
    return -calibration.slope * pulls * log_slopes


def _mean_decay(changes: Floats) -> Floats:
    """(1 - exp(-|x|)) / |x|, which is 1 at 0."""
    sizes = np.maximum(np.abs(changes), 1e-300)
    return -np.expm1(-sizes) / sizes
