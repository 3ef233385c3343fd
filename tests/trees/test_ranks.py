import numpy as np
import pytest

from pycorelearn.data.table import Table
from pycorelearn.splitting.compiled.ranks import bucket_of, code_shift, rank_columns


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("n_rows", [255, 256, 511, 3000])
def test_ranks_are_places_among_the_distinct_values(n_rows):
    rng = np.random.default_rng(0)
    signs, steps = rng.choice([-1.0, 1.0], n_rows), rng.permutation(n_rows)
    plain = [rng.normal(size=n_rows), signs * (steps % 3), 1e9 + steps * 1e-5]
    awkward = [signs * (1 + steps * 2.0**-52), signs * (1e308 + steps * 1e300), np.where(steps % 5, steps, np.nan)]
    values = np.array(plain + awkward)
    columns = rank_columns(Table(values, np.zeros(len(values), dtype=np.int64), steps % 2, 2, values[:, :0]), 1)
    assert columns.ranks_suffice.tolist() == [True] * len(plain) + [False] * len(awkward)
    for own, ranks, codes, top_rank in zip(values, columns.ranks, columns.codes, columns.top_rank, strict=True):
        distinct = np.unique(own[~np.isnan(own)])
        np.testing.assert_array_equal(ranks, np.where(np.isnan(own), 0, distinct.searchsorted(own) + 1))
        np.testing.assert_array_equal(codes, bucket_of(ranks, code_shift(top_rank)))
        assert top_rank == len(distinct)
