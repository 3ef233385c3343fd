"""Growing a forest's trees, in parallel wherever that cannot change them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn._jobs import Cancellation, Outcome, run_jobs
from pycorelearn.data.table import Table
from pycorelearn.estimators.outliers import warn_of_outliers
from pycorelearn.models.forest.attribute_weights import weighted_bounds
from pycorelearn.models.forest.bags import Bags, bag_size
from pycorelearn.models.forest.settings import ForestSettings
from pycorelearn.models.training import Training
from pycorelearn.random import mrg32k5a
from pycorelearn.random.r_stream import Stream, stream_for, uniforms
from pycorelearn.splitting.compiled.quick_scores import NO_QUICK_SCORES
from pycorelearn.splitting.compiled.ranks import RankedColumns, rank_columns
from pycorelearn.splitting.compiled.search import SplitSearch
from pycorelearn.splitting.settings import EstimationSettings
from pycorelearn.splitting.setup import ClassificationSetup
from pycorelearn.trees.forest_growth.compiled import CompiledGrower, GrownTree
from pycorelearn.trees.forest_growth.relief import relief_rules
from pycorelearn.trees.forest_growth.state import GrowthRules
from pycorelearn.trees.forest_growth.stepwise import StepwiseGrower
from pycorelearn.trees.forest_growth.variants import Variant, VariantGrower
from pycorelearn.trees.forest_growth.wheel import even_bounds

# Trees on few rows are handed out several at a time, or the handing out would cost more than the growing.
_ROWS_PER_JOB = 20_000

Grower = CompiledGrower | VariantGrower | StepwiseGrower


def grow_forest(training: Training, settings: ForestSettings) -> tuple[list[GrownTree], Bags]:
    table = training.table
    settings.estimation.check_levels(training.schema)
    bag_size(table.n_rows, settings.sample_share)
    if "different_share" not in settings.idle_fields():
        warn_of_outliers(training.schema, table, settings.estimation.relief.different_share)
    columns = rank_columns(table, settings.threads)
    growers = [_grower(training, columns, settings, estimation) for estimation in settings.estimations()]

    stream = stream_for(training.seed)
    seeds = draw_seeds(stream)
    weighted = weighted_bounds(training, settings, stream)
    bags = Bags.draw(stream, settings.n_trees, table.n_rows, settings.sample_share, training.groups, training.weights)
    even, shares = even_bounds(table.n_attributes), np.arange(settings.n_trees) / settings.n_trees
    wheels = [weighted if share < settings.weighted_tree_share else even for share in shares]
    forest = _ForestPlan(growers, table.n_rows, bags, seeds, wheels, stream, Cancellation())

    threads = 1 if _nodes_draw(table, settings) else settings.threads
    return in_batches(forest.grow, settings.n_trees, table.n_rows, threads, forest.cancellation), bags


def draw_seeds(stream: Stream) -> Ints:
    """With a tree's number, these seed the generator from which it picks attributes."""
    return (uniforms(stream, 3) * (2**31 - 1)).astype(np.int64)


def in_batches(
    grow: Callable[[range], list[Outcome]], n_trees: int, n_rows: int, threads: int, cancellation: Cancellation
) -> list[Outcome]:
    """Grow all trees, on threads or wherever joblib sends them."""
    per_job = max(1, min(_ROWS_PER_JOB // n_rows, n_trees // 8))
    jobs = [range(start, min(start + per_job, n_trees)) for start in range(0, n_trees, per_job)]
    unit = "trees" if per_job == 1 else "batches of trees"
    batches = run_jobs(grow, jobs, threads=threads, unit=unit, cancellation=cancellation)
    return [tree for batch in batches for tree in batch]


def _nodes_draw(table: Table, settings: ForestSettings) -> bool:
    """Whether nodes may draw from R's stream, so that each tree must start where the one before it stopped."""
    random_division = table.n_levels.max(initial=0) > settings.estimation.max_greedy_levels
    all_plain = all(each.is_plain(table.n_rows) for each in (settings.estimation, *settings.estimations()))
    return random_division or not all_plain


def _grower(training: Training, columns: RankedColumns, settings: ForestSettings, own: EstimationSettings) -> Grower:
    table = training.table
    stop, n_tried = settings.stop_rules(table.n_rows), settings.attributes_per_node(table.n_attributes)
    # With rfMultipleEst, CORElearn decides this by the forest's estimator, not by the tree's own.
    trusts_scored_cuts = settings.estimation.finds_cuts_while_scoring()
    setup = ClassificationSetup.prepare(table, training.costs, own, settings.threads, columns=columns)
    setup = replace(setup, trusts_scored_cuts=trusts_scored_cuts)
    without_counts = SplitSearch(columns, NO_QUICK_SCORES, own.division_rules(table.n_rows), False)
    search = setup.counting[1] if setup.counting else without_counts
    rules, limited = GrowthRules(search, stop, n_tried), settings.max_leaves > 0
    limits = settings.max_leaves, stop._replace(min_weight=settings.min_tree_node) if limited else stop
    if setup.counting:
        scoring = setup.counting[0]
        if own.is_plain(table.n_rows) and trusts_scored_cuts and not limited:
            return CompiledGrower(rules, scoring, table.target, table.n_classes)
        variant = Variant.of(own, scoring, trusts_scored_cuts)
        if variant.has_short_nodes(table.n_rows, n_tried) and not (limited and own.binary_evaluation):
            classes = np.arange(table.n_classes) if setup.table is table else np.unique(table.target)
            return VariantGrower(rules, *limits, setup.table.target, table.n_classes, variant, scoring, classes)
    return StepwiseGrower(rules, *limits, table.target, table.n_classes, setup, relief_rules(setup))


@dataclass(frozen=True, eq=False)
class _ForestPlan:
    """All that a worker needs to grow any tree of the forest."""

    growers: list[Grower]  # taken in turn
    n_rows: int
    bags: Bags
    seeds: Ints
    wheel_bounds: list[Floats]  # [tree]
    stream: Stream
    cancellation: Cancellation

    def grow(self, trees: range) -> list[GrownTree]:
        return [self._grow_one(tree) for tree in trees]

    def _grow_one(self, tree: int) -> GrownTree:
        generator = np.empty(mrg32k5a.WORDS, dtype=np.int64)
        mrg32k5a.seed_generator(generator, np.array([tree, *self.seeds]))
        grower, bounds = self.growers[tree % len(self.growers)], self.wheel_bounds[tree]
        # With nothing to split on, every tree sees every row, so that the forest predicts the class shares as in R.
        if len(bounds):
            sample = self.bags.draws(tree) if isinstance(grower, CompiledGrower) else self.bags.rows(tree)
        else:
            draws = self.bags.by_weight(np.ones(self.n_rows, dtype=np.int32), tree)
            sample = draws if isinstance(grower, CompiledGrower) else np.repeat(np.arange(self.n_rows), draws)
        return grower.grow(sample, bounds, generator, self.stream, self.cancellation)
