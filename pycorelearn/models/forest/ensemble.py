"""Trees that vote: the part of a forest that predicts."""

import functools
from dataclasses import dataclass

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats, Ints, read_only
from pycorelearn._jobs import run_jobs
from pycorelearn.data.table import Schema
from pycorelearn.errors import require_intact
from pycorelearn.models.contract import Model
from pycorelearn.models.forest.settings import ForestPrediction
from pycorelearn.trees import flat
from pycorelearn.trees.routing import BLOCK, add_leaf_values
from pycorelearn.trees.smoothing import Smoothing

# Rows times trees in one job of a prediction: a few hundredths of a second.
_ROUTES_PER_JOB = 500_000
_CELLS_PER_BLOCK = 200_000


@dataclass(frozen=True, eq=False)
class Ensemble(Model):
    title = "random forest"
    PredictionSettings = ForestPrediction

    trees: flat.FlatTrees
    leaf_counts: Ints  # [leaf, class]
    priors: Floats

    @property
    def n_trees(self) -> int:
        return len(self.trees.roots) - 1

    def predict(self, values: Floats, settings: ForestPrediction) -> Floats:
        trees, leaf_values = flat.read_only_trees(self.trees), self.leaf_values(settings)
        n_rows, per_job = values.shape[1], max(BLOCK, _ROUTES_PER_JOB // self.n_trees)
        sums = np.zeros((n_rows, len(self.priors)))

        def add_block(start: int) -> None:
            block = sums[start : start + per_job]
            add_leaf_values(trees, leaf_values, values, np.arange(start, start + len(block)), block)
            block /= np.cumsum(block, axis=1)[:, -1:]  # cumsum adds class by class, as CORElearn does

        list(run_jobs(add_block, range(0, n_rows, per_job), threads=settings.threads, unit="blocks", local=True))
        return sums

    def leaf_values(self, settings: ForestPrediction) -> Floats:
        """What each leaf adds to a row's sums. The latest table is kept, for callers who predict row by row."""
        key = (settings.vote_by_class, settings.smoothing, plugins.smoothers.get(settings.smoothing.smoother))
        if (values := self._latest_leaf_values.get(key)) is None:
            if settings.vote_by_class:
                values = read_only((self.leaf_classes[:, None] == np.arange(len(self.priors))).astype(np.float64))
            else:
                values = read_only(self._smoothed(settings.smoothing))
            self._latest_leaf_values.clear()
            self._latest_leaf_values[key] = values
        return values

    def _smoothed(self, smoothing: Smoothing) -> Floats:
        """In blocks, since a smoother makes several arrays as large as the one that it is given."""
        values, per_block = np.empty(self.leaf_counts.shape), 1 + _CELLS_PER_BLOCK // len(self.priors)
        for start in range(0, len(values), per_block):
            block = slice(start, start + per_block)
            values[block] = smoothing.apply(self.leaf_counts[block], self.priors)
        return values

    @functools.cached_property
    def _latest_leaf_values(self) -> dict[object, Floats]:
        return {}

    @functools.cached_property
    def leaf_classes(self) -> Ints:
        return self.leaf_counts.argmax(axis=1)

    def summary(self) -> str:
        return f"{self.n_trees:,} trees with {flat.leaves_per_tree(self.trees).mean():,.1f} leaves on average"

    def check(self, schema: Schema) -> None:
        n_leaves, n_classes = flat.check_trees(self.trees, schema.n_levels), len(schema.classes)
        counts, priors = self.leaf_counts, self.priors
        require_intact(counts.shape == (n_leaves, n_classes) and priors.shape == (n_classes,), "its leaves' sizes")
        require_intact((counts >= 0).all() and (counts.sum(axis=1) > 0).all(), "its leaves' counts")
        require_intact(((priors > 0) & (priors <= 1)).all(), "its priors")
