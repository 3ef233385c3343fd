"""PCTBagging as a model: its base trees predict, and its top explains."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats, Ints
from pycorelearn.checks import integer
from pycorelearn.data.encode import WEKA_RULES
from pycorelearn.data.table import Schema
from pycorelearn.errors import require_intact
from pycorelearn.models.c45.flags import write_flags
from pycorelearn.models.c45.growth.grower import Grower
from pycorelearn.models.c45.models import C45Tree, ConsolidatedTree
from pycorelearn.models.c45.prediction import (
    NodePredictions,
    likeliest_classes,
    node_predictions,
    predict_rows,
    tree_view,
    without_faint,
)
from pycorelearn.models.c45.preparation import prepare, sample
from pycorelearn.models.c45.settings import C45Prediction
from pycorelearn.models.c45.text import consolidated_heading
from pycorelearn.models.c45.tree import Counts, Tests, check_tree
from pycorelearn.models.contract import Model
from pycorelearn.models.pctb import text
from pycorelearn.models.pctb.base_trees import BaseTree, fit_base_trees
from pycorelearn.models.pctb.flags import write_top_flags
from pycorelearn.models.pctb.measures import TreeMeasures, agreement
from pycorelearn.models.pctb.settings import BY_PRIORITY, SHOWN_TREES, PCTBaggingSettings
from pycorelearn.models.pctb.top import fit_top
from pycorelearn.models.training import Training
from pycorelearn.trees.view import Combination, TopNotes, TreeView


@plugins.model("pctb")
@dataclass(frozen=True, eq=False)
class PCTBagging(Model):
    """A small consolidated tree with C4.5 trees under it: the `fitted` part of `CoreModel(..., model="pctb")`.

    It is grown as by Weka's J48PartiallyConsolidated. The base trees, one for each sample, predict; the top explains.

    Attributes
    ----------
    top : ConsolidatedTree
        The tests that all samples share.
    turns : ndarray or None
        When each node of the top was taken up; None under the original criterion.
    agreement : ndarray or None
        The share of the base trees that kept each test of the top; None if they had to keep it.
    base_trees : tuple
        A tree for each sample.
    unpruned : bool
        Whether the base trees are unpruned.
    n_shown_trees, shows_measures
        How many base trees `display` prints, and whether it sums up their sizes.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> model = cl.CoreModel("outcome ~ .", cl.example_data(), model="pctb", noSamples=3)
    >>> model.fitted.summary()
    'a top of 3 tests over 3 base trees'
    """

    title = "partially consolidated ensemble"
    Settings = PCTBaggingSettings
    PredictionSettings = C45Prediction
    column_rules = WEKA_RULES
    takes_weights = True
    exposed = (*ConsolidatedTree.exposed, "n_tests", "explanation_length", "weighted_explanation_length")

    top: ConsolidatedTree
    turns: Ints | None  # [node of the top]: when it was taken up; None under the original criterion
    agreement: Floats | None  # [node of the top]: see `agreement`; None if the base trees had to keep the top
    base_trees: tuple[BaseTree, ...]
    unpruned: bool
    n_shown_trees: int
    shows_measures: bool

    @classmethod
    def fit(cls, training: Training, settings: PCTBaggingSettings) -> Self:
        tree, sampling, choices = settings.tree, settings.sampling.completed(), settings.top.completed(settings.tree)
        # Unlike J48 and CTC, the reference forgets the rows without a class before it does anything else.
        training = replace(training, table=replace(training.table, unlabelled=training.table.unlabelled[:, :0]))
        seed, shifts, weights, _ = prepared = prepare(training, tree)
        table, samples, coverage, description = sample(training, prepared, sampling, tree.min_leaf)
        grower = Grower.of(table, shifts, samples, tree, len(weights))
        top = fit_top(grower, samples, weights, tree, choices)
        base_trees = fit_base_trees(grower, samples, top, tree, bool(choices.kept))

        pruning = "unpruned " * (not choices.pruned) + "(collapsed) " * bool(choices.collapsed)
        heading = text.heading(choices, top.limit) + consolidated_heading(pruning, description, coverage)
        flags, n_trees = write_flags(tree, seed, sampling, table.n_classes), len(base_trees)
        flags = flags and f"{flags} {write_top_flags(choices, settings)}"
        return cls(
            top=ConsolidatedTree(top.tests, top.counts, False, heading, flags, n_trees, coverage, shifts=shifts),
            turns=top.turns,
            agreement=None if choices.kept else agreement(top.tests, top.counts, base_trees, shifts),
            base_trees=tuple(base_trees),
            unpruned=tree.unpruned,
            n_shown_trees=(0, min(10, n_trees), n_trees)[SHOWN_TREES.index(settings.shown_trees)],
            shows_measures=settings.shows_measures,
        )

    @classmethod
    def idle_fields(cls, settings: PCTBaggingSettings) -> set[str]:
        tree, top = settings.tree, settings.top.completed(settings.tree)
        nothing_is_pruned = tree.unpruned and not top.pruned
        idle = {
            "save_instances": tree.save_instances,
            "confidence": nothing_is_pruned,
            "subtree_raising": nothing_is_pruned,
            "hill_climbing": top.hill_climbing and top.criterion not in BY_PRIORITY,
        }
        return {name for name, is_idle in idle.items() if is_idle} | settings.sampling.idle_fields()

    def predict(self, values: Floats, settings: C45Prediction) -> Floats:
        tests, _, roots = self._joined
        sums = predict_rows(tests, self._by_node(settings.laplace), roots, values, settings.threads)
        return without_faint(sums / sums.sum(axis=1, keepdims=True))

    def choose_classes(self, probabilities: Floats) -> Ints:
        return likeliest_classes(probabilities)

    def view(self, settings: C45Prediction | None = None) -> TreeView:
        tests, counts, roots = self._joined
        view = tree_view(tests, counts, self._by_node(settings is not None and settings.laplace), roots)
        return replace(view, combination=Combination.NORMALISED_SUM)

    def single_tree(self, settings: C45Prediction | None = None) -> TreeView:
        return replace(self.top.view(settings), notes=TopNotes(self.turns, self.agreement))

    def member(self, number: int) -> Model:
        tree = self.base_trees[integer(0, len(self.base_trees) - 1)("number", number)]
        return self._printable(tree.as_it_predicts())

    def display(self, schema: Schema, dot: bool) -> str:
        parts = [text.top_text(self.top, schema, self.turns, self.agreement, dot)]
        if not dot:
            shown = [self._printable(tree) for tree in self.base_trees[: self.n_shown_trees]]
            parts.append(text.base_trees_text(shown, len(self.base_trees), self.unpruned, schema))
            if self.shows_measures:
                parts.append(text.measures_text([TreeMeasures.of(self._printable(tree)) for tree in self.base_trees]))
            if self.agreement is not None:
                parts.append(text.agreement_text(self.agreement))
        return "".join(parts)

    def summary(self) -> str:
        return f"a top of {self.n_tests:,} test{'s' * (self.n_tests != 1)} over {self.n_samples:,} base trees"

    def check(self, schema: Schema) -> None:
        self.top.check(schema)
        require_intact(0 < len(self.base_trees) == self.top.n_samples >= self.n_shown_trees >= 0, "its base trees")
        for tree in self.base_trees:
            check_tree(tree.tests, tree.counts, schema, tests_need_rows=False)
            require_intact(tree.empty.shape == tree.tests.kind.shape, "its empty nodes")
        notes = [each for each in (self.turns, self.agreement) if each is not None]
        fit = all(each.shape == self.top.tests.kind.shape and not np.isinf(each).any() for each in notes)
        require_intact(fit, "the notes on its top")

    @property
    def n_nodes(self) -> int:
        """The size of the top.

        Returns
        -------
        int
            Its tests and its leaves.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> model = cl.CoreModel("outcome ~ .", cl.example_data(), model="pctb", noSamples=3)
        >>> model.n_nodes
        7
        """
        return self.top.n_nodes

    @property
    def n_leaves(self) -> int:
        """The number of the top's rules.

        Returns
        -------
        int
            Its leaves.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> model = cl.CoreModel("outcome ~ .", cl.example_data(), model="pctb", noSamples=3)
        >>> model.n_leaves
        4
        """
        return self.top.n_leaves

    @property
    def n_tests(self) -> int:
        """The number of the top's tests.

        Returns
        -------
        int
            Its inner nodes.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> model = cl.CoreModel("outcome ~ .", cl.example_data(), model="pctb", noSamples=3)
        >>> model.n_tests
        3
        """
        return self.n_nodes - self.n_leaves

    @property
    def n_samples(self) -> int:
        """The number of samples.

        Returns
        -------
        int
            There is a base tree for each.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> model = cl.CoreModel("outcome ~ .", cl.example_data(), model="pctb", noSamples=3)
        >>> model.n_samples
        3
        """
        return self.top.n_samples

    @property
    def true_coverage(self) -> float:
        """How much of the data the samples hold.

        Returns
        -------
        float
            The expected share of the rows that are in at least one sample.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> model = cl.CoreModel("outcome ~ .", cl.example_data(), model="pctb", noSamples=3)
        >>> round(model.true_coverage, 2)
        0.95
        """
        return self.top.true_coverage

    @property
    def weka_options(self) -> str | None:
        """The options as Weka's flags.

        Returns
        -------
        str or None
            None if those cannot express them.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> model = cl.CoreModel("outcome ~ .", cl.example_data(), model="pctb", noSamples=3)
        >>> model.weka_options.split()[:4]
        ['-C', '0.25', '-M', '2']
        """
        return self.top.weka_options

    @property
    def explanation_length(self) -> float:
        """How long the top's rules are.

        Returns
        -------
        float
            The mean number of tests on the way to a leaf.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> model = cl.CoreModel("outcome ~ .", cl.example_data(), model="pctb", noSamples=3)
        >>> round(model.explanation_length, 2)
        2.25
        """
        return TreeMeasures.of(self.top).explanation_length

    @property
    def weighted_explanation_length(self) -> float:
        """How long the top's rule is for a typical row.

        Returns
        -------
        float
            The mean number of tests on the way to a leaf, by the leaves' weights.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> model = cl.CoreModel("outcome ~ .", cl.example_data(), model="pctb", noSamples=3)
        >>> round(model.weighted_explanation_length, 2)
        1.22
        """
        return TreeMeasures.of(self.top).weighted_explanation_length

    def _printable(self, tree: BaseTree) -> C45Tree:
        return C45Tree(tree.tests, tree.counts, False, "", None, shifts=self.top.shifts)

    @cached_property
    def _predicting(self) -> list[BaseTree]:
        return [tree.as_it_predicts() for tree in self.base_trees]

    @cached_property
    def _joined(self) -> tuple[Tests, Counts, Ints]:
        """All base trees in one set of arrays, and their roots."""
        sizes = [len(tree.empty) for tree in self._predicting]
        roots = np.cumsum(sizes) - sizes
        tests = Tests._make(map(np.concatenate, zip(*(tree.tests for tree in self._predicting), strict=True)))
        counts = Counts._make(map(np.concatenate, zip(*(tree.counts for tree in self._predicting), strict=True)))
        return tests._replace(first_child=tests.first_child + np.repeat(roots, sizes)), counts, roots

    @cached_property
    def _by_laplace(self) -> dict[bool, NodePredictions]:
        return {}

    def _by_node(self, laplace: bool) -> NodePredictions:
        if laplace not in self._by_laplace:
            empty = np.concatenate([tree.empty for tree in self._predicting])
            self._by_laplace[laplace] = node_predictions(*self._joined[:2], laplace, empty)
        return self._by_laplace[laplace]
