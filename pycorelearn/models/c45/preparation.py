"""What comes before growing, for all of Weka's trees: the seed, the rows' weights and roles, and the samples."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.data.table import Table
from pycorelearn.errors import DataError, OptionError, warn
from pycorelearn.models.c45 import text
from pycorelearn.models.c45.fitting import GrowAndPrune, assign_roles
from pycorelearn.models.c45.samplers import sample_by_plugin, sampler_name
from pycorelearn.models.c45.sampling.drawing import draw_samples
from pycorelearn.models.c45.sampling.plan import plan_samples
from pycorelearn.models.c45.sampling.samples import Samples, require_within_limits
from pycorelearn.models.c45.settings import DEFAULT_SEED, C45Settings, Sampling
from pycorelearn.models.c45.tree import SMALL
from pycorelearn.models.c45.units import decimal_shifts
from pycorelearn.models.training import Training

_MOST_WEIGHT = 1e15  # of all rows together; beyond it, sums no longer tell one row more from one less


class Prepared(NamedTuple):
    seed: int
    shifts: tuple[int, ...]
    weights: Floats  # [row]
    roles: GrowAndPrune


class Sampled(NamedTuple):
    table: Table  # with the rows that a sampler made, at its end
    samples: Samples
    true_coverage: float
    description: str  # for the heading


def prepare(training: Training, settings: C45Settings) -> Prepared:
    table, seed = training.table, _seed(training, settings)
    weights = np.ones(table.n_rows) if training.weights is None else training.weights
    if weights.sum() > _MOST_WEIGHT:
        raise DataError(f"The weights add up to more than {_MOST_WEIGHT:g}. Each counts as so many rows; divide them.")
    if np.float32(settings.confidence) > 0.5:
        warn("With a confidenceFactor above 0.5, pruning goes by the training errors alone, as in Weka.")
    return Prepared(seed, decimal_shifts(table, training.schema), weights, assign_roles(table, settings, seed))


def sample(training: Training, prepared: Prepared, sampling: Sampling, min_leaf: int) -> Sampled:
    table, classes, (seed, shifts, weights, roles) = training.table, training.schema.classes, prepared
    if sampling.sampler is None:
        class_counts = np.bincount(table.target[roles.growing], minlength=table.n_classes).tolist()
        plan = plan_samples(class_counts, classes, sampling, min_leaf)
        require_within_limits(plan.n_samples, plan.sample_size, max(table.n_attributes, table.n_classes))
        samples = draw_samples(training, weights, shifts, roles.growing, plan, sampling, seed)
        coverage, description = plan.true_coverage, text.plan_text(plan, sampling)
    else:
        table, samples, coverage = sample_by_plugin(table, weights, roles.growing, classes, sampling, seed)
        description = f"{text.sample_count_text(sampling, len(samples.ends))} Sampler={sampler_name(sampling.sampler)}"
    if training.weights is not None:
        total = samples.summed_weights(table.n_rows).sum()
        check_weight(total / len(samples.ends), len(samples.rows) / len(samples.ends), min_leaf)
    return Sampled(table, samples, float(coverage), description)


def check_weight(total: float, n_rows: float, min_leaf: int) -> None:
    """Of the rows that grow a tree. Weights that were scaled to add up to 1 leave C4.5 nothing to split."""
    advice = "A weight counts as so many rows; scale the weights to a mean of 1."
    if total < SMALL:
        raise DataError(f"The rows that would grow the tree weigh next to nothing. {advice}")
    if total + SMALL < 2 * min_leaf <= n_rows:
        warn(f"The rows weigh {total:.3g} in all, too little for two leaves of minNumObj={min_leaf}. {advice}")


def _seed(training: Training, settings: C45Settings) -> int:
    given = {seed for seed in (training.seed, settings.weka_seed) if isinstance(seed, int)}
    if len(given) > 1:
        raise OptionError(f"seed is {training.seed}, but Weka's -Q is {settings.weka_seed}; give only one of them.")
    return given.pop() if given else DEFAULT_SEED
