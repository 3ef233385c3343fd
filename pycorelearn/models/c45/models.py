"""C4.5 and the consolidated tree as models."""

from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar, Self

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats, Ints
from pycorelearn.data.encode import WEKA_RULES
from pycorelearn.data.table import Schema
from pycorelearn.errors import OptionError, require_intact
from pycorelearn.models.c45 import text
from pycorelearn.models.c45.fitting import assign_roles, fit_c45, fit_consolidated
from pycorelearn.models.c45.flags import write_flags
from pycorelearn.models.c45.prediction import likeliest_classes, node_predictions, predict_rows
from pycorelearn.models.c45.samplers import sample_by_plugin, sampler_name
from pycorelearn.models.c45.sampling.drawing import draw_samples
from pycorelearn.models.c45.sampling.plan import plan_samples
from pycorelearn.models.c45.sampling.samples import require_within_limits
from pycorelearn.models.c45.settings import DEFAULT_SEED, C45Prediction, C45Settings, ConsolidationSettings
from pycorelearn.models.c45.tree import TOTAL, Counts, Tests, check_tree
from pycorelearn.models.c45.units import MOST_SHIFT, decimal_shifts
from pycorelearn.models.contract import Training, TreeModel
from pycorelearn.trees.printing import indented_dot, indented_text
from pycorelearn.trees.view import ALL_BRANCHES, Splits, TreeView


@dataclass(frozen=True, eq=False)
class WekaTree(TreeModel):
    """What the two have in common once they are fitted."""

    PredictionSettings = C45Prediction
    column_rules = WEKA_RULES
    exposed: ClassVar[tuple[str, ...]] = (*TreeModel.exposed, "weka_options")

    tests: Tests
    counts: Counts
    binary_splits: bool
    heading: str
    weka_options: str | None  # None if Weka's flags cannot express the options
    shifts: tuple[int, ...] = field(default=(), kw_only=True)  # see `decimal_shifts`; empty for none

    def predict(self, values: Floats, settings: C45Prediction) -> Floats:
        by_node = node_predictions(self.tests, self.counts, settings.laplace)
        return predict_rows(self.tests, by_node, values, settings.threads)

    def choose_classes(self, probabilities: Floats) -> Ints:
        return likeliest_classes(probabilities)

    def view(self, settings: C45Prediction | None = None) -> TreeView:
        probabilities, shares = node_predictions(self.tests, self.counts, settings is not None and settings.laplace)
        return TreeView(
            # The stored kinds of test have the numbers of SplitKind.
            splits=Splits(**self.tests._asdict(), missing_branch=np.full(len(shares), ALL_BRANCHES)),
            weight=self.counts.branch[:, TOTAL],
            value=probabilities,
            class_weights=self.counts.own[:, :TOTAL],
            missing_share=shares,
        )

    def display(self, schema: Schema, dot: bool) -> str:
        splits = self.view().splits
        branch = partial(text.branch_text, splits, schema, self.binary_splits, self.shifts)
        parts = splits, schema, branch, partial(text.leaf_text, self.counts, schema)
        return indented_dot(*parts, "J48Tree") if dot else self.heading + indented_text(*parts)

    def check(self, schema: Schema) -> None:
        check_tree(self.tests, self.counts, schema)
        in_range = all(0 <= shift <= MOST_SHIFT for shift in self.shifts)
        require_intact(in_range and len(self.shifts) in (0, len(schema.attributes)), "its units")


@plugins.model("c45")
@dataclass(frozen=True, eq=False)
class C45Tree(WekaTree):
    """Quinlan's C4.5, as Weka's J48 grows it."""

    title = "C4.5 tree"
    Settings = C45Settings

    @classmethod
    def fit(cls, training: Training, settings: C45Settings) -> Self:
        seed, shifts = _seed(training, settings), decimal_shifts(training.table, training.schema)
        tests, counts = fit_c45(training.table, shifts, assign_roles(training.table, settings, seed), settings)
        heading, flags = text.c45_heading(settings.unpruned), write_flags(settings, seed)
        return cls(tests, counts, settings.binary_splits, heading, flags, shifts=shifts)

    @classmethod
    def idle_fields(cls, settings: C45Settings) -> set[str]:
        return _idle_tree_fields(settings)


@plugins.model("ctc")
@dataclass(frozen=True, eq=False)
class ConsolidatedTree(WekaTree):
    """One tree, on each of whose tests many samples have voted, as Weka's J48Consolidated grows it."""

    title = "consolidated tree"
    Settings = ConsolidationSettings
    exposed = (*WekaTree.exposed, "n_samples", "true_coverage")

    n_samples: int
    true_coverage: float

    @classmethod
    def fit(cls, training: Training, settings: ConsolidationSettings) -> Self:
        table, classes, tree, sampling = training.table, training.schema.classes, settings.tree, settings.sampling
        seed, shifts = _seed(training, tree), decimal_shifts(table, training.schema)
        roles = assign_roles(table, tree, seed)
        if sampling.sampler is None:
            class_counts = np.bincount(table.target[roles.growing], minlength=table.n_classes).tolist()
            plan = plan_samples(class_counts, classes, sampling, tree.min_leaf)
            require_within_limits(plan.n_samples, plan.sample_size, max(table.n_attributes, table.n_classes))
            samples = draw_samples(training, shifts, roles.growing, plan, sampling, seed)
            coverage, sampling_text = plan.true_coverage, text.plan_text(plan, sampling)
        else:
            table, samples, coverage = sample_by_plugin(table, roles.growing, classes, sampling, seed)
            count_text = text.sample_count_text(sampling, len(samples.ends))
            sampling_text = f"{count_text} Sampler={sampler_name(sampling.sampler)}"
        tests, counts = fit_consolidated(table, shifts, roles, samples, tree)
        heading = text.consolidated_heading(tree.unpruned, sampling_text, coverage)
        flags = write_flags(tree, seed, sampling, table.n_classes)
        return cls(tests, counts, tree.binary_splits, heading, flags, len(samples.ends), float(coverage), shifts=shifts)

    @classmethod
    def idle_fields(cls, settings: ConsolidationSettings) -> set[str]:
        sampling = settings.sampling
        replaced = ("class_distribution", "sample_size", "with_replacement") if sampling.sampler is not None else ()
        return _idle_tree_fields(settings.tree) | {name for name in replaced if getattr(sampling, name)}

    def summary(self) -> str:
        return f"{super().summary()}, from {self.n_samples:,} samples that cover {self.true_coverage:.2%} of the rows"


def _seed(training: Training, settings: C45Settings) -> int:
    given = {seed for seed in (training.seed, settings.weka_seed) if isinstance(seed, int)}
    if len(given) > 1:
        raise OptionError(f"seed is {training.seed}, but Weka's -Q is {settings.weka_seed}; give only one of them.")
    return given.pop() if given else DEFAULT_SEED


def _idle_tree_fields(settings: C45Settings) -> set[str]:
    idle = {
        "save_instances": settings.save_instances,
        "collapse": settings.reduced_error and not settings.collapse,
        "subtree_raising": settings.reduced_error and not settings.subtree_raising,
    }
    return {name for name, is_idle in idle.items() if is_idle}
