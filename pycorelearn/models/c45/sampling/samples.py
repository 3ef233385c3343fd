"""Samples as row numbers."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.errors import OptionError
from pycorelearn.models.c45.settings import MAX_SAMPLES

MAX_SAMPLED_ROWS = 500_000_000  # in all samples together
MAX_PROPOSALS = 50_000_000  # samples times columns, and samples times classes


class Samples(NamedTuple):
    rows: Ints  # one sample after the other; a row may repeat within a sample
    ends: Ints  # [sample]
    weights: Floats | None = None  # [row of the table]: what each occurrence weighs; None for 1

    @classmethod
    def of(cls, samples: Sequence[Ints], weights: Floats | None = None) -> Self:
        return cls(np.concatenate(samples, dtype=np.int32), np.cumsum([len(sample) for sample in samples]), weights)

    def only(self, number: int) -> "Samples":
        return Samples.of([self.rows[self.ends[number - 1] if number else 0 : self.ends[number]]], self.weights)

    def summed_weights(self, n_rows: int) -> Floats:
        """What each row weighs, over all samples."""
        return self.multiplicity(n_rows) * (1.0 if self.weights is None else self.weights)

    def multiplicity(self, n_rows: int) -> Ints:
        """How often each row occurs, over all samples."""
        if len(self.ends) == 1:
            return np.bincount(self.rows, minlength=n_rows)
        counts = np.zeros(n_rows, dtype=np.int64)
        for block in np.array_split(self.rows, 1 + len(self.rows) // max(n_rows, 2**16)):  # bincount widens its input
            counts += np.bincount(block, minlength=n_rows)
        return counts


def require_within_limits(n_samples: int, sample_size: int, width: int = 1) -> None:
    """`width` is the larger of the numbers of attributes and of classes."""
    most = min(MAX_SAMPLES, MAX_SAMPLED_ROWS // max(sample_size, 1), MAX_PROPOSALS // width)
    if n_samples > most:
        raise OptionError(
            f"{n_samples:,} samples of {sample_size:,} rows are too many; the limit for these data is {most:,}. "
            f"Set noSamples, or lower the coverage."
        )
