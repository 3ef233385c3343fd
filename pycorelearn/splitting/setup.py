"""What stays the same in every node of one classification table."""

import functools
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats, Ints, read_only
from pycorelearn.data.table import Table
from pycorelearn.estimators.sampled_mdl import SAMPLED_MDL
from pycorelearn.estimators.scoring import Scoring
from pycorelearn.neighbours.differences import Ramps, ramps_of
from pycorelearn.splitting.compiled.quick_scores import quick_scores_for
from pycorelearn.splitting.compiled.ranks import RankedColumns, rank_columns
from pycorelearn.splitting.compiled.search import SplitSearch
from pycorelearn.splitting.counting import CountScorer
from pycorelearn.splitting.settings import EstimationSettings


@dataclass(frozen=True, eq=False)
class ClassificationSetup:
    """For one thread at a time; `dataclasses.replace` makes a copy with scratch space of its own."""

    table: Table
    costs: Floats
    settings: EstimationSettings
    threads: int
    counting: tuple[Scoring, SplitSearch] | None  # None for Relief
    # Whether a numeric split takes the cut that came with the attribute's score, or searches a sample of cuts.
    trusts_scored_cuts: bool

    @classmethod
    def prepare(
        cls,
        table: Table,
        costs: Floats,
        settings: EstimationSettings,
        threads: int,
        *,
        skip_empty_levels: bool = False,
        columns: RankedColumns | None = None,
    ) -> Self:
        """`columns` are the table's, if they have been ranked already."""
        recipe, counting = settings.recipe, None
        if recipe.without_unused_classes if recipe else settings.estimator == SAMPLED_MDL:
            table, costs = _without_unused_classes(table, costs)
        if recipe is None:
            scoring = Scoring.prepare(settings.estimator, table, costs, settings.multiclass)
            scoring.for_one_thread()  # a broken plugin fails here, before the shared stream has moved
            columns, quick = columns or rank_columns(table, threads), quick_scores_for(scoring, table.n_rows)
            division, is_built_in = settings.division_rules(table.n_rows), plugins.is_built_in(scoring.function)
            counting = scoring, SplitSearch(columns, quick, division, skip_empty_levels, is_built_in)
        return cls(table, costs, settings, threads, counting, settings.finds_cuts_while_scoring())

    def on_columns(self, values: Floats, n_levels: Ints, target: Ints) -> Self:
        """For an estimator of counts: the same scoring, on columns that were computed for some of the rows."""
        assert self.counting is not None
        table, (scoring, search) = replace(self.table, values=values, n_levels=n_levels, target=target), self.counting
        return replace(self, table=table, counting=(scoring, search._replace(columns=rank_columns(table, 1))))

    @functools.cached_property
    def count_scorer(self) -> CountScorer:
        assert self.counting is not None
        return CountScorer(self.table, *self.counting, self.settings.n_scored_divisions)

    @functools.cached_property
    def ramps(self) -> Ramps:
        relief = self.settings.relief
        return ramps_of(self.table.values, self.table.n_levels, relief.equal_share, relief.different_share)

    @functools.cached_property
    def table_priors(self) -> Floats:
        return (self.table.class_counts() + 1.0) / (self.table.n_rows + self.table.n_classes)


def _without_unused_classes(table: Table, costs: Floats) -> tuple[Table, Floats]:
    used, target = np.unique(table.target, return_inverse=True)
    return replace(table, target=target.astype(np.int32), n_classes=len(used)), read_only(costs[np.ix_(used, used)])
