"""A fitted PRBF model that draws encoded tables, and the check of whether they pass for real ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.checks import R_INTEGER_MAX
from pycorelearn.data.costs import uniform_costs
from pycorelearn.data.table import Schema, Table
from pycorelearn.errors import OptionError
from pycorelearn.imbalance.coordinates import Coordinates
from pycorelearn.imbalance.mixture import Mixture, fit_mixture
from pycorelearn.models.forest import Forest
from pycorelearn.models.forest.absent_rows import shuffled_by_class
from pycorelearn.models.forest.settings import ForestPrediction, ForestSettings
from pycorelearn.models.training import Training
from pycorelearn.options.resolve import build_settings

LARGEST_ADEQUATE_ERROR = 0.15
MIN_CLASS_ROWS = 5
MAX_CLASS_ROWS = 5_000

_COMPONENTS_PER_CLASS = (2, 4, 8, 16, 32, 64)
_ROWS_PER_COMPONENT = 5  # at least, on average, when their number is searched


@dataclass(frozen=True, eq=False)
class RowGenerator:
    schema: Schema
    real: Table  # the rows that it was fitted on
    coordinates: Coordinates
    mixture: Mixture

    @classmethod
    def fit(cls, schema: Schema, table: Table, n_components: int | None, seed: int, threads: int) -> "RowGenerator":
        """With no number of components, the first that is adequate as they double, or else the nearest to adequate."""
        rng = np.random.default_rng(seed)
        groups = [rows[:MAX_CLASS_ROWS] for rows in shuffled_by_class(table.target, rng)]
        real = table.take(np.sort(np.concatenate(groups)))
        coordinates, rows = Coordinates.of(real, rng)

        def with_components(count: int) -> "RowGenerator":
            own_rng = np.random.default_rng([seed, count])
            return cls(schema, real, coordinates, fit_mixture(rows, real.target, real.n_classes, count, own_rng))

        if n_components is not None:
            if not len(groups) <= n_components <= real.n_rows:
                raise OptionError(
                    f"components must be from {len(groups)}, one for each class, to {real.n_rows:,}, one for each row, "
                    f"but it is {n_components:,}."
                )
            return with_components(n_components)
        counts = [len(groups) * each for each in _COMPONENTS_PER_CLASS]
        tried = []
        for count in [each for each in counts if each * _ROWS_PER_COMPONENT <= real.n_rows] or [len(groups)]:
            generator = with_components(count)
            tried.append((np.nanmax(generator.errors(rng, threads)), generator))
            if tried[-1][0] <= LARGEST_ADEQUATE_ERROR:
                break
        return min(tried, key=lambda each: each[0])[1]

    @property
    def n_components(self) -> int:
        return len(self.mixture.means)

    def draw(self, counts: Sequence[int], rng: np.random.Generator) -> Table:
        """A table with these numbers of rows in each class, in random order."""
        target = rng.permutation(np.repeat(np.arange(len(counts), dtype=np.int32), counts))
        return replace(self.real, values=self.coordinates.values(self.mixture.draw(target, rng)), target=target)

    def errors(self, rng: np.random.Generator, threads: int) -> Floats:
        """Each class's error rate in a default forest: real rows against generated ones, then the reverse."""
        generated = self.draw(self.real.class_counts().tolist(), rng)
        errors = []
        for train, test in ((self.real, generated), (generated, self.real)):
            predicted = default_probabilities(self.schema, train, test, rng, threads).argmax(axis=1)
            wrong, sizes = np.bincount(test.target, predicted != test.target, test.n_classes), test.class_counts()
            errors.append(np.where(sizes, wrong / np.maximum(sizes, 1), np.nan))
        return np.array(errors)


def default_probabilities(schema: Schema, train: Table, test: Table, rng: np.random.Generator, threads: int) -> Floats:
    """What a forest with CORElearn's defaults predicts for the test rows."""
    training = Training(train, schema, uniform_costs(train.n_classes), int(rng.integers(R_INTEGER_MAX)))
    forest = Forest.fit(training, build_settings(ForestSettings, {"maxThreads": threads}))
    return forest.predict(test.values, build_settings(ForestPrediction, {"maxThreads": threads}))
