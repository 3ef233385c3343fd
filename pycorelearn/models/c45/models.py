"""C4.5 and the consolidated tree as models."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar, Self

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats, Ints
from pycorelearn.data.encode import WEKA_RULES
from pycorelearn.data.table import Schema
from pycorelearn.errors import require_intact
from pycorelearn.models.c45 import text
from pycorelearn.models.c45.fitting import fit_c45, fit_consolidated
from pycorelearn.models.c45.flags import write_flags
from pycorelearn.models.c45.prediction import likeliest_classes, node_predictions, predict_rows, tree_view
from pycorelearn.models.c45.preparation import check_weight, prepare, sample
from pycorelearn.models.c45.settings import C45Prediction, C45Settings, ConsolidationSettings
from pycorelearn.models.c45.tree import Counts, Tests, check_tree
from pycorelearn.models.c45.units import MOST_SHIFT
from pycorelearn.models.single_tree import TreeModel
from pycorelearn.models.training import Training
from pycorelearn.trees.printing import indented_dot, indented_text
from pycorelearn.trees.splits import Node, Splits
from pycorelearn.trees.view import TreeView

_ONE_ROOT = np.zeros(1, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class WekaTree(TreeModel):
    """What the two have in common once they are fitted."""

    PredictionSettings = C45Prediction
    column_rules = WEKA_RULES
    takes_weights = True
    exposed: ClassVar[tuple[str, ...]] = (*TreeModel.exposed, "weka_options")

    tests: Tests
    counts: Counts
    binary_splits: bool
    heading: str
    weka_options: str | None  # None if Weka's flags cannot express the options
    shifts: tuple[int, ...] = field(default=(), kw_only=True)  # see `decimal_shifts`; empty for none

    def predict(self, values: Floats, settings: C45Prediction) -> Floats:
        by_node = node_predictions(self.tests, self.counts, settings.laplace)
        return predict_rows(self.tests, by_node, _ONE_ROOT, values, settings.threads)

    def choose_classes(self, probabilities: Floats) -> Ints:
        return likeliest_classes(probabilities)

    def view(self, settings: C45Prediction | None = None) -> TreeView:
        by_node = node_predictions(self.tests, self.counts, settings is not None and settings.laplace)
        return tree_view(self.tests, self.counts, by_node, _ONE_ROOT)

    def display(self, schema: Schema, dot: bool) -> str:
        parts = self.printed_parts(schema)
        return indented_dot(*parts, "J48Tree") if dot else self.heading + indented_text(*parts)

    def printed_parts(self, schema: Schema) -> tuple[Splits, Schema, Callable[[Node], str], Callable[[Node], str]]:
        """What the printers of trees need, to write this one as Weka does.

        Parameters
        ----------
        schema : Schema
            The model's predictors and classes.

        Returns
        -------
        tuple
            The arguments of `indented_text`: the splits, the schema, and the functions that label a branch and a leaf.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> splits, schema, branch, leaf = tree.fitted.printed_parts(tree.schema)
        >>> [leaf(node) for node in splits.walk() if not node.children][0]
        'remission (3569.0/377.0)'
        """
        splits = self.view().splits
        branch = partial(text.branch_text, splits, schema, self.binary_splits, self.shifts)
        return splits, schema, branch, partial(text.leaf_text, self.counts, schema)

    def check(self, schema: Schema) -> None:
        check_tree(self.tests, self.counts, schema)
        in_range = all(0 <= shift <= MOST_SHIFT for shift in self.shifts)
        require_intact(in_range and len(self.shifts) in (0, len(schema.attributes)), "its units")


@plugins.model("c45")
@dataclass(frozen=True, eq=False)
class C45Tree(WekaTree):
    """Quinlan's C4.5, as Weka's J48 grows it: the `fitted` part of `CoreModel(..., model="c45")`.

    Attributes
    ----------
    tests, counts
        Each node's test, and its training rows by class. `view` is the way to read them.
    binary_splits : bool
        Whether a category is tested one level at a time.
    heading : str
        What `display` prints above the tree.
    weka_options : str or None
        The options as Weka's flags; None if those cannot express them.
    shifts : tuple of int
        For each attribute, the power of ten by which very small numbers were scaled; empty for none.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
    >>> tree.weka_options
    '-C 0.25 -M 100'
    """

    title = "C4.5 tree"
    Settings = C45Settings

    @classmethod
    def fit(cls, training: Training, settings: C45Settings) -> Self:
        seed, shifts, weights, roles = prepare(training, settings)
        check_weight(weights[roles.growing].sum(), len(roles.growing), settings.min_leaf)
        tests, counts = fit_c45(training.table, weights, shifts, roles, settings)
        heading, flags = text.c45_heading(settings.unpruned), write_flags(settings, seed)
        return cls(tests, counts, settings.binary_splits, heading, flags, shifts=shifts)

    @classmethod
    def idle_fields(cls, settings: C45Settings) -> set[str]:
        return _idle_tree_fields(settings)


@plugins.model("ctc")
@dataclass(frozen=True, eq=False)
class ConsolidatedTree(WekaTree):
    """One tree on whose tests many samples have voted: the `fitted` part of `CoreModel(..., model="ctc")`.

    It is grown as by Weka's J48Consolidated. The samples are balanced by default, so a rare class gets its own leaves.

    Attributes
    ----------
    tests, counts, binary_splits, heading, weka_options, shifts
        As in `C45Tree`.
    n_samples : int
        The number of samples.
    true_coverage : float
        The expected share of the rows that are in at least one sample.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()
    >>> cl.CoreModel("outcome ~ .", data, model="ctc").n_samples
    26
    """

    title = "consolidated tree"
    Settings = ConsolidationSettings
    exposed = (*WekaTree.exposed, "n_samples", "true_coverage")

    n_samples: int
    true_coverage: float

    @classmethod
    def fit(cls, training: Training, settings: ConsolidationSettings) -> Self:
        tree, sampling = settings.tree, settings.sampling
        seed, shifts, weights, roles = prepared = prepare(training, tree)
        table, samples, coverage, description = sample(training, prepared, sampling, tree.min_leaf)
        tests, counts = fit_consolidated(table, weights, shifts, roles, samples, tree)
        heading = text.consolidated_heading(f"{'un' * tree.unpruned}pruned ", description, coverage)
        flags = write_flags(tree, seed, sampling, table.n_classes)
        return cls(tests, counts, tree.binary_splits, heading, flags, len(samples.ends), coverage, shifts=shifts)

    @classmethod
    def idle_fields(cls, settings: ConsolidationSettings) -> set[str]:
        return _idle_tree_fields(settings.tree) | settings.sampling.idle_fields()

    def summary(self) -> str:
        return f"{super().summary()}, from {self.n_samples:,} samples that cover {self.true_coverage:.2%} of the rows"


def _idle_tree_fields(settings: C45Settings) -> set[str]:
    idle = {
        "save_instances": settings.save_instances,
        "collapse": settings.reduced_error and not settings.collapse,
        "subtree_raising": settings.reduced_error and not settings.subtree_raising,
    }
    return {name for name, is_idle in idle.items() if is_idle}
