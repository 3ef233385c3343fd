"""From an encoded table to the scores of each attribute and value."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn._jobs import run_jobs
from pycorelearn.data.ordinal import OrdinalTable
from pycorelearn.errors import listing, warn
from pycorelearn.estimators.ordinal.chance import EXPECTED, P_VALUE, expected_scores, summarise
from pycorelearn.estimators.ordinal.settings import ALL_NEAR, ATTRIBUTE_STEP, CLASS_STEP, OrdinalSettings
from pycorelearn.estimators.ordinal.tallies import MISSING, Pairs, Tallies, add_pairs, draw_versions, draws_per_version
from pycorelearn.estimators.relief.recipes import Weighing
from pycorelearn.estimators.relief.terms import neighbour_weights
from pycorelearn.estimators.sampling import evaluation_sample, relief_sample_size, sample_or_all
from pycorelearn.neighbours.differences import ordinal_columns_of
from pycorelearn.neighbours.index import Among, NeighbourIndex
from pycorelearn.random.r_stream import Stream, skip

# These bound the memory, and the time between two looks for Ctrl-C. The results do not depend on them.
_PAIRS_AT_ONCE, _CODES_PER_JOB, _VERSIONS_PER_JOB = 4_000_000, 8_000_000, 256


@dataclass(frozen=True, eq=False)
class ValueProfile:
    """One attribute's results. The first line of each array is for all its values together."""

    name: Hashable
    values: list[Hashable]
    counts: Ints  # [line]
    scores: Floats  # [line, HIGHER or LOWER or SAME]
    chance: Floats  # [line, score, statistic]

    @property
    def has_normalizers(self) -> bool:
        """Without them the p-values are missing, or 0 in a file from CORElearn."""
        return bool((self.chance[..., P_VALUE] > 0).any())


class _VersionBlock(NamedTuple):
    """Some versions of an attribute. Its very first is the real one, and the others are random."""

    attribute: int
    n_real: int
    stream: Stream  # as it stands before their draws
    tallies: Tallies


def profiles_of(
    table: OrdinalTable, variant: str, settings: OrdinalSettings, weights: Floats, stream: Stream
) -> list[ValueProfile]:
    rows = evaluation_sample(stream, len(table.target), settings.most_rows)
    values, target = table.values[:, rows], table.target[rows]
    codes, n_rows = np.nan_to_num(values, nan=MISSING).astype(np.int16, order="C"), len(target)
    blocks = list(_version_blocks(table.n_values, n_rows, settings, stream))
    queries = sample_or_all(stream, n_rows, relief_sample_size(settings.relief_iterations, n_rows))
    reach = 1 if variant == ATTRIBUTE_STEP else int(table.n_values.max())

    def tally(job: tuple[_VersionBlock, Pairs]) -> None:
        block, pairs = job
        versions = np.empty((n_rows, len(block.tallies.by_value)), dtype=np.int16)
        draw_versions(block.stream.copy(), codes[block.attribute], settings.bootstrap, block.n_real, versions)
        add_pairs(pairs, target, versions, reach, block.tallies)

    threads = settings.threads if settings.n_normalizers else 1
    for pairs in _pairs(values, target, table.n_values, weights, queries, variant, settings):
        list(run_jobs(tally, [(block, pairs) for block in blocks], threads=threads, unit="blocks", local=True))

    if alike := [table.names[b.attribute] for b in blocks if b.n_real and not b.tallies.met_other_values()]:
        warn(
            f"No similar rows differ in {listing(alike)}, so scores of 0 there do not mean that there is no effect. "
            f"Give such a predictor a small weight in attrWeights, such as 0.1, or take more neighbours."
        )
    profiles = []
    for i, (name, labels) in enumerate(zip(table.names, table.labels, strict=True)):
        scores = np.concatenate([block.tallies.scores() for block in blocks if block.attribute == i], axis=-1)
        chance = summarise(scores[..., 0], scores[..., 1:], settings.percentile)
        chance[1:, :, EXPECTED] = expected_scores(codes[i], len(labels), target)
        known = table.values[i][~np.isnan(table.values[i])]
        counts = np.append(len(known), np.bincount(known.astype(np.int64), minlength=len(labels)))
        profiles.append(ValueProfile(name, labels, counts, scores[..., 0], chance))
    return profiles


def _version_blocks(n_values: Ints, n_rows: int, settings: OrdinalSettings, stream: Stream) -> Iterator[_VersionBlock]:
    """Each block keeps its place in the stream, which is moved past it, so that threads cannot matter."""
    n_versions, width = 1 + settings.n_normalizers, min(max(_CODES_PER_JOB // n_rows, 1), _VERSIONS_PER_JOB)
    for attribute, size in enumerate(n_values):
        for start in range(0, n_versions, width):
            count, n_real = min(width, n_versions - start), int(start == 0)
            yield _VersionBlock(attribute, n_real, stream.copy(), Tallies.empty(count, size))
            skip(stream, (count - n_real) * draws_per_version(n_rows, settings.bootstrap))


def _pairs(
    values: Floats,
    target: Ints,
    n_values: Ints,
    weights: Floats,
    queries: Ints,
    variant: str,
    settings: OrdinalSettings,
) -> Iterator[Pairs]:
    columns, n_rows = ordinal_columns_of(values, n_values, weights, target), len(target)
    weighing = Weighing.EQUAL if variant == ALL_NEAR else Weighing.RANK
    k = min((settings.n_equal_neighbours if variant == ALL_NEAR else settings.n_ranked_neighbours) or n_rows, n_rows)
    # A row's neighbours come from its own band and the two beside it.
    bands = target if variant == CLASS_STEP else np.zeros_like(target)
    for start in range(0, len(queries), size := max(_PAIRS_AT_ONCE // k, 1)):
        part = queries[start : start + size]
        rows, distances = np.zeros((len(part), k), np.int64), np.zeros((len(part), k))
        counts = np.zeros(len(part), np.int64)
        for band in np.unique(bands[part]):
            index = NeighbourIndex(columns, pool=np.flatnonzero(np.abs(bands - band) <= 1))
            waiting = np.flatnonzero(bands[part] == band)
            for found in index.search(part[waiting], k, Among.DISTINCT, settings.threads):
                places, waiting = np.split(waiting, [len(found.queries)])
                slots = slice(found.first_slot[-1])
                rows[places, slots], distances[places, slots] = found.rows, found.distances
                counts[places] = found.counts[:, 0]
        yield Pairs(part, rows, neighbour_weights(distances, np.array([0, k]), weighing, settings.rank_width), counts)
