"""How often rows share a leaf, and what follows from it: proximities, outliers and a map of the rows."""

import contextlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, read_only
from pycorelearn._jobs import run_jobs
from pycorelearn.errors import DataError
from pycorelearn.models.forest.ensemble import Ensemble
from pycorelearn.models.forest.model import Forest
from pycorelearn.trees.flat import read_only_trees
from pycorelearn.trees.members import Members
from pycorelearn.trees.routing import find_leaves

LONE_ROW_SCORE = 10.0

# Rows times trees in one job, were every row in one leaf: a tenth of a second at worst.
_MEETINGS_PER_JOB = 100_000_000
# Makes the median absolute deviation of normal data equal to their standard deviation, as R's `mad` does.
_MAD_TO_DEVIATION = 1.4826
_CONTAINER_MEMORY_LIMIT = Path("/sys/fs/cgroup/memory.max")


def leaves_by_row(forest: Ensemble, values: Floats) -> Ints:
    """[row, tree]: the leaf that each row of `values`, [attribute, row], reaches."""
    trees, values, rows = read_only_trees(forest.trees), read_only(values), np.arange(values.shape[1])
    leaves = np.empty((len(rows), forest.n_trees), dtype=np.int32)
    for tree in range(forest.n_trees):
        leaves[:, tree] = find_leaves(trees, tree, values, rows)
    return leaves


def members_of(forest: Ensemble, leaves: Ints, copies: Ints | None = None) -> Members:
    """From `leaves` [row, tree]. A row is listed once in its leaf, or as often as `copies` [row, tree] says."""
    copies = np.ones(leaves.shape, dtype=np.int32) if copies is None else copies
    starts, rows = _list_members(read_only(leaves), read_only(copies), len(forest.leaf_counts))
    return Members(read_only(rows), read_only(starts))


@kernel
def _list_members(leaves: Ints, copies: Ints, n_leaves: int) -> tuple[Ints, Ints]:
    starts = np.zeros(n_leaves + 1, dtype=np.int64)
    for row in range(len(leaves)):
        for tree in range(leaves.shape[1]):
            starts[leaves[row, tree]] += copies[row, tree]
    for leaf in range(n_leaves):
        starts[leaf + 1] += starts[leaf]
    rows = np.empty(starts[n_leaves], dtype=np.int32)
    # Each leaf fills from its end, which leaves its start behind.
    for row in range(len(leaves) - 1, -1, -1):
        for tree in range(leaves.shape[1]):
            for _ in range(copies[row, tree]):
                starts[leaves[row, tree]] -= 1
                rows[starts[leaves[row, tree]]] = row
    return starts, rows


@inlined
def count_meetings(members: Members, own_leaves: Ints, meetings: Floats) -> None:
    """Put in `meetings` [training row] how often each is listed in these leaves."""
    for row in range(len(meetings)):
        meetings[row] = 0.0
    for leaf in own_leaves:
        for row in members.rows[members.starts[leaf] : members.starts[leaf + 1]]:
            meetings[row & 0x7FFFFFFF] += 1.0


def in_blocks_of_rows(task: Callable[[slice], None], n_rows: int, forest: Forest, threads: int) -> None:
    """Run a task that compares each of `n_rows` with the training rows, and writes its results in place."""
    per_job = max(1, _MEETINGS_PER_JOB // (forest.table.n_rows * (forest.n_trees + 10)))
    blocks = [slice(start, start + per_job) for start in range(0, n_rows, per_job)]
    list(run_jobs(task, blocks, threads=threads, unit="blocks", local=True))


def proximities(forest: Forest, threads: int, *, as_distances: bool) -> Floats:
    """[row, row]: the share of the trees in which two training rows meet, or the root of what that falls short of 1."""
    matrix = _square_matrix(forest.table.n_rows)
    leaves = read_only(leaves_by_row(forest, forest.table.values))
    members = members_of(forest, leaves)

    def fill(rows: slice) -> None:
        block = matrix[rows]
        _count_all_meetings(members, leaves[rows], block)
        block /= forest.n_trees
        if as_distances:
            np.sqrt(np.subtract(1.0, block, out=block), out=block)

    in_blocks_of_rows(fill, len(matrix), forest, threads)
    return matrix


@kernel
def _count_all_meetings(members: Members, leaves: Ints, meetings: Floats) -> None:
    for row in range(len(leaves)):
        count_meetings(members, leaves[row], meetings[row])


def _square_matrix(n_rows: int) -> Floats:
    """The system grants more memory than it has, and kills the process that then uses it, so ask first."""
    size = 8 * n_rows**2
    with contextlib.suppress(MemoryError):
        if size <= _free_memory():
            return np.empty((n_rows, n_rows))
    raise DataError(
        f"The proximities of {n_rows:,} by {n_rows:,} rows take {size / 1e9:,.1f} GB, more memory than is free. "
        f"Fit the forest on a sample of the rows."
    )


def _free_memory() -> int:
    import psutil

    free = int(psutil.virtual_memory().available)
    with contextlib.suppress(OSError, ValueError):  # no container, or one without a limit
        free = min(free, int(_CONTAINER_MEMORY_LIMIT.read_text()) - psutil.Process().memory_info().rss)
    return free


def outlier_scores(forest: Forest, classes: Ints, threads: int) -> Floats:
    """Breiman's measure: the reciprocal of a row's squared proximities to its class, standardised within the class."""
    leaves = read_only(leaves_by_row(forest, forest.table.values))
    members, classes, squares = members_of(forest, leaves), read_only(classes.astype(np.int64)), np.empty(len(leaves))

    def fill(rows: slice) -> None:
        _add_up_squares(members, leaves[rows], classes[rows], classes, squares[rows])

    in_blocks_of_rows(fill, len(leaves), forest, threads)
    scores = forest.n_trees**2 / squares
    for label in np.unique(classes):
        scores[classes == label] = _standardised(scores[classes == label])
    return scores


@kernel
def _add_up_squares(members: Members, leaves: Ints, own_classes: Ints, classes: Ints, squares: Floats) -> None:
    """Visits only the rows that a row meets, so the cost does not grow with the square of the table."""
    meetings = np.zeros(len(classes), dtype=np.int64)
    for i in range(len(leaves)):
        total = 0
        for leaf in leaves[i]:
            for row in members.rows[members.starts[leaf] : members.starts[leaf + 1]]:
                total += (2 * meetings[row] + 1) * (classes[row] == own_classes[i])
                meetings[row] += 1
        squares[i] = total
        for leaf in leaves[i]:
            for row in members.rows[members.starts[leaf] : members.starts[leaf + 1]]:
                meetings[row] = 0


def _standardised(scores: Floats) -> Floats:
    if len(scores) == 1:
        return np.array([LONE_ROW_SCORE])
    deviations = scores - np.median(scores)
    # Where most rows of a class always meet, the median deviation is 0, and the mean one stands in.
    spread = _MAD_TO_DEVIATION * np.median(abs(deviations)) or np.mean(abs(deviations)) or 1.0
    return deviations / spread


def scaling_coordinates(forest: Forest, n_axes: int = 2) -> Floats:
    """[row, axis]: classical scaling of the distances between the training rows.

    Rows that are marked by their leaves lie at just these distances, so their principal components are the answer, and
    subspace iteration finds those without the square matrix.
    """
    from scipy import sparse

    leaves = leaves_by_row(forest, forest.table.values)
    marks = sparse.csr_array((np.ones(leaves.size), leaves.ravel(), np.arange(len(leaves) + 1) * forest.n_trees))

    def times_inner_products(vectors: Floats) -> Floats:
        product = marks @ (marks.T @ (vectors - vectors.mean(axis=0)))
        return (product - product.mean(axis=0)) / (2 * forest.n_trees)

    basis = np.random.default_rng(0).normal(size=(len(leaves), n_axes + 14))
    for _ in range(25):
        basis = np.linalg.qr(times_inner_products(basis)).Q
    variances, directions = np.linalg.eigh(basis.T @ times_inner_products(basis))
    found = (basis @ directions * np.sqrt(variances.clip(min=0)))[:, : -n_axes - 1 : -1]
    found *= np.sign(found[abs(found).argmax(axis=0), np.arange(found.shape[1])])
    return np.pad(found, ((0, 0), (0, n_axes - found.shape[1])))
