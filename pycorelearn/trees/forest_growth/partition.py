"""Dividing a node's entries by its chosen split."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from pycorelearn._jit import Bools, Ints, inlined
from pycorelearn.splitting.compiled.entries import at, count_of, head_of, wide
from pycorelearn.splitting.compiled.ranks import MISSING_RANK, RankedColumns, bucket_of, code_shift

Test = TypeVar("Test")


@inlined
def partition(entries: Ints, goes_left: Callable[[int, Test], bool], test: Test, spare: Ints) -> int:
    """Move the left entries to the front, keeping their order. Returns their number."""
    n_left = 0
    for i in range(len(entries)):
        entry = entries[i]
        # Writing to both sides and advancing one spares a branch that could not be predicted.
        entries[at(n_left)] = spare[at(i - n_left)] = entry
        n_left += goes_left(head_of(entry), test)
    for i in range(len(entries) - n_left):
        entries[at(n_left + i)] = spare[i]
    return n_left


@inlined
def weighs_less(entries: Ints, limit: float) -> bool:
    weight = 0
    for i in range(len(entries) if len(entries) < limit else 0):  # each weighs at least 1
        weight += count_of(entries[i])
    return max(weight, len(entries)) < limit


@inlined
def by_level(row: int, test: tuple[Ints, Bools, bool]) -> bool:
    ranks, level_goes_left, missing_left = test
    return missing_left if ranks[row] == MISSING_RANK else level_goes_left[ranks[row] - 1]


class RankTest(NamedTuple):
    ranks: Ints
    codes: Ints
    last_rank: int  # that goes left
    first_code: int
    n_codes: int  # that go left, from the first
    doubtful_code: int  # which has ranks of both sides, or -1


@inlined
def rank_test(columns: RankedColumns, attribute: int, last_rank: int, missing_left: bool) -> RankTest:
    shift = code_shift(columns.top_rank[attribute])
    last_code, first_code = last_rank >> shift, MISSING_RANK + (not missing_left)
    doubtful_code = last_code + 1 if bucket_of(last_rank, shift) > last_code else -1
    n_codes = last_code + 1 - first_code
    return RankTest(columns.ranks[attribute], columns.codes[attribute], last_rank, first_code, n_codes, doubtful_code)


@inlined
def by_rank(row: int, test: RankTest) -> bool:
    code = test.codes[row]
    if code == test.doubtful_code:
        return test.ranks[row] <= test.last_rank
    return bool(at(wide(code) - test.first_code) < at(test.n_codes))
