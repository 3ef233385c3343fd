"""Growing a forest's trees, in parallel wherever that cannot change them."""

from dataclasses import dataclass

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn._jobs import Cancellation, run_jobs
from pycorelearn.data.table import Schema
from pycorelearn.errors import OptionError
from pycorelearn.estimators.scoring import Scoring
from pycorelearn.models.contract import Training
from pycorelearn.models.forest.bags import Bags, bag_size
from pycorelearn.models.forest.settings import ForestSettings
from pycorelearn.random import mrg32k5a
from pycorelearn.random.r_stream import Stream, stream_for, uniforms
from pycorelearn.trees.grower import Grower, GrownTree
from pycorelearn.trees.search.nominal import DivisionRules
from pycorelearn.trees.wheel import even_bounds

MAX_EXHAUSTIVE_LEVELS = 22

# Trees on few rows are handed out several at a time, or the handing out would cost more than the growing.
_ROWS_PER_JOB = 20_000


def grow_forest(training: Training, settings: ForestSettings) -> tuple[list[GrownTree], Bags]:
    table = training.table
    division = settings.division_rules(table.n_rows)
    _refuse_endless_search(training.schema, division)
    bag_size(table.n_rows, settings.sample_share)
    scoring = Scoring.prepare(settings.estimator, table, training.costs, settings.multiclass)
    scoring.for_one_thread()  # a broken plugin fails here, before the shared stream has moved
    n_tried = settings.attributes_per_node(table.n_attributes)
    grower = Grower.prepare(table, scoring, settings.stop_rules(table.n_rows), division, n_tried, settings.threads)

    stream = stream_for(training.seed)
    seeds = (uniforms(stream, 3) * (2**31 - 1)).astype(np.int64)
    bags = Bags.draw(stream, settings.n_trees, table.n_rows, settings.sample_share)
    nursery = _Nursery(grower, bags, seeds, even_bounds(table.n_attributes), stream, Cancellation())

    # A random division of levels draws from R's stream, so each tree then starts where the one before it stopped.
    in_order = table.n_levels.max(initial=0) > division.max_greedy
    per_job = max(1, min(_ROWS_PER_JOB // table.n_rows, settings.n_trees // 8))
    jobs = [range(start, min(start + per_job, settings.n_trees)) for start in range(0, settings.n_trees, per_job)]
    threads, unit = 1 if in_order else settings.threads, "trees" if per_job == 1 else "batches of trees"
    batches = run_jobs(nursery.grow, jobs, threads=threads, unit=unit, cancellation=nursery.cancellation)
    return [tree for batch in batches for tree in batch], bags


@dataclass(frozen=True, eq=False)
class _Nursery:
    """All that a worker needs to grow any tree of the forest."""

    grower: Grower
    bags: Bags
    seeds: Ints
    wheel_bounds: Floats
    stream: Stream
    cancellation: Cancellation

    def grow(self, trees: range) -> list[GrownTree]:
        return [self._grow_one(tree) for tree in trees]

    def _grow_one(self, tree: int) -> GrownTree:
        generator = np.empty(mrg32k5a.WORDS, dtype=np.int64)
        mrg32k5a.seed_generator(generator, np.array([tree, *self.seeds]))
        # With nothing to split on, every tree sees every row, so that the forest predicts the class shares as in R.
        draws = self.bags.draws(tree) if len(self.wheel_bounds) else np.ones(self.bags.n_rows, dtype=np.int32)
        return self.grower.grow(draws, self.wheel_bounds, generator, self.stream, self.cancellation)


def _refuse_endless_search(schema: Schema, rules: DivisionRules) -> None:
    for attribute in schema.attributes:
        n_levels = len(attribute.levels)
        if attribute.nominal and MAX_EXHAUSTIVE_LEVELS < n_levels <= min(rules.max_exhaustive, rules.max_greedy):
            raise OptionError(
                f"maxValues4Exhaustive={rules.max_exhaustive} asks for all 2^{n_levels - 1} divisions of the "
                f"{n_levels} levels of {attribute.name!r} in every node. Set it to {MAX_EXHAUSTIVE_LEVELS} or less."
            )
