"""`study`, which measures how a forest's AUC depends on W, S and the numbers of rows in the two classes."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Hashable, Mapping
from typing import Any, Unpack

import numpy as np
import pandas as pd

from pycorelearn._jobs import Cancellation, progress, run_jobs
from pycorelearn.checks import SEED, choose, integer
from pycorelearn.errors import DataError, OptionError, listing, warn
from pycorelearn.imbalance.data_sets import DataSet, encode_sets
from pycorelearn.imbalance.design import DEFAULT_SMOOTHING, DEFAULT_WEIGHT, SIZES, SOURCES, Design, checked_sizes
from pycorelearn.imbalance.findings import Study, adequacy_table
from pycorelearn.imbalance.generator import RowGenerator
from pycorelearn.imbalance.grid import SMOOTHING_VALUES, WEIGHTS, Grid
from pycorelearn.imbalance.journal import Journal, JournalEntry
from pycorelearn.imbalance.populations import Population
from pycorelearn.imbalance.runs import Run, RunKey
from pycorelearn.imbalance.search import threads_per_job
from pycorelearn.io.disk import FilePath
from pycorelearn.options.keywords import TuningOptions

_USUAL_SUBSETS = 10


def study(
    formula: Hashable,
    data: Any,
    *,
    out: FilePath | None = None,
    sizes: Any = SIZES,
    repeats: int = 1,
    seed: int = 1,
    source: str = "generate",
    components: int | None = None,
    columns: int | str | None = None,
    subsets: int | None = None,
    test_rows: int = 5000,
    minority: Hashable | None = None,
    minNodeWeight: Any = WEIGHTS,
    smoothingValue: Any = SMOOTHING_VALUES,
    selectionEstimator: Any = "UniformInf",
    on_progress: Callable[[str], object] | None = None,
    **options: Unpack[TuningOptions],
) -> Study:
    """Measure how a forest's AUC depends on the sizes of the two classes, its node weight (W) and smoothing (S).

    This is the experiment of Robnik-Sikonja and Savicky (2012). To get one good model, use `tune`.

    Parameters
    ----------
    formula : str or column label
        A formula, or the label of the target column, for every data set.
    data : DataFrame, path or dict
        A table, a file, a folder of files, or a dict from names to tables or files.
    out : str or path, optional
        A folder that gets each run as it ends, and then the tables. The same call resumes from it, and may add data
        sets, sizes and repeats.
    sizes : sequence of str
        Training sizes; `"d25"` has 10^2 minority and 10^5 majority rows.
    repeats : int
        Fresh samples of each size.
    seed : int
        Fixes every draw. The shared stream is not used, since a study must be able to resume.
    source : {"generate", "subsample"}
        Draw rows from a `PRBF` model of the data, or take the data's own.
    components : int, optional
        Of the PRBF model; by default they double until it is adequate.
    columns : int or "auto", optional
        Use random subsets of this many columns, or with `"auto"` as many as give an AUC near 0.8.
    subsets : int, optional
        How many such subsets; 10 by default.
    test_rows : int
        Of each class. Subsampling sets aside at most a third of a class.
    minority : label, optional
        The class to set against all others. By default the one called "minority", or else the rarest.
    minNodeWeight, smoothingValue, selectionEstimator
        The grid, as for `tune`. It must hold W = 1 and S = 0.
    on_progress : callable, optional
        Called with a line of text after each step.
    **options
        Other options of the forest, such as `rfNoTrees` and `maxThreads`.

    Returns
    -------
    Study
        The `results` of every run, and the tables `summary`, `wins`, `ranks` and `adequacy`.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> small = dict(sizes=["d22"], source="subsample", minNodeWeight=[1, 5], smoothingValue=[0, 1])
    >>> found = cl.imbalance.study("outcome ~ .", {"wilms": cl.example_data()}, rfNoTrees=5, **small)
    >>> found.summary.index.tolist()
    [('UniformInf', 'd22', 'wilms')]
    """
    grid = Grid.checked(selectionEstimator, minNodeWeight, smoothingValue, options)
    design = _checked_design(grid, seed, source, test_rows, components, columns, subsets)
    sizes, repeats = checked_sizes(sizes), integer(1)("repeats", repeats)
    data_sets = encode_sets(formula, data, minority)
    keys = {each.name: _run_keys(each, design, sizes, repeats) for each in data_sets}
    journal, report = Journal(out, design.record()), on_progress or (lambda line: None)
    for data_set in data_sets:
        _require_same_data(data_set, journal)

    pending: list[Run] = []
    for data_set in progress(data_sets, total=len(data_sets), unit="data sets"):
        missing = [key for key in keys[data_set.name] if journal.get(key) is None]
        if missing or journal.get((data_set.name,)) is None:
            population, column_subsets = prepare(data_set, design, journal)
            pending += [Run(key, design, population, column_subsets[key.subset - 1]) for key in missing]
            report(f"prepared {data_set.name}")
    _perform(pending, grid, journal, report)

    found = _collect(keys, journal)
    if journal.folder:
        found.save(journal.folder)
    return found


def _checked_design(
    grid: Grid, seed: Any, source: Any, test_rows: Any, components: Any, columns: Any, subsets: Any
) -> Design:
    source = choose("source", source, SOURCES)
    if DEFAULT_WEIGHT not in grid.weights or DEFAULT_SMOOTHING not in grid.smoothing_values:
        raise OptionError("The study's grid must hold the default: minNodeWeight 1 and smoothingValue 0.")
    if components is not None and source != "generate":
        raise OptionError("components belongs to the generator, which source='subsample' does not use.")
    if subsets is not None and columns is None:
        raise OptionError("subsets needs columns, the number of columns in each subset or 'auto'.")
    if columns is not None:
        columns = choose("columns", columns, ["auto"]) if isinstance(columns, str) else integer(1)("columns", columns)
    return Design(
        SEED("seed", seed),
        grid,
        source,
        integer(1, 10**7)("test_rows", test_rows),
        integer(2).optional("components", components),
        columns,
        1 if columns is None else integer(1)("subsets", _USUAL_SUBSETS if subsets is None else subsets),
    )


def _run_keys(data_set: DataSet, design: Design, sizes: list[str], repeats: int) -> list[RunKey]:
    name, table = data_set.name, data_set.table
    if isinstance(design.columns, int) and design.columns > table.n_attributes:
        raise OptionError(f"columns is {design.columns}, but {name!r} has only {table.n_attributes} predictors.")
    if too_large := [size for size in sizes if not data_set.can_supply(design, size)]:
        n_minority, n_majority = table.class_counts()
        shortage = (
            f"{name!r} has {n_minority:,} minority and {n_majority:,} majority rows, "
            f"too few to subsample {listing(too_large, most=7)} and test rows."
        )
        if too_large == sizes:
            raise DataError(f"{shortage} Try source='generate'.")
        warn(f"{shortage} Those sizes are left out.")
    fitting = [size for size in sizes if size not in too_large]
    runs = itertools.product(range(1, design.subsets + 1), fitting, range(1, repeats + 1))
    return [RunKey(name, *run) for run in runs]


def _require_same_data(data_set: DataSet, journal: Journal) -> None:
    earlier = journal.get((data_set.name,))
    if earlier is not None and earlier["fingerprint"] != data_set.fingerprint():
        raise DataError(
            f"{str(journal.folder)!r} holds a study of other data under the name {data_set.name!r}. "
            f"Resume it with the same rows, formula and minority, or give another folder."
        )


def prepare(data_set: DataSet, design: Design, journal: Journal) -> tuple[Population, list[list[int]]]:
    """The set's source of rows, and its subsets of columns. What had to be searched for is noted, and not redone."""
    name, threads = data_set.name, design.grid.threads
    notes: JournalEntry = journal.get((name,)) or {}
    generator = None
    if design.source == "generate":
        components, seed = notes.get("components", design.components), design.seed_for(name, "generator")
        generator = RowGenerator.fit(data_set.schema, data_set.table, components, seed, threads)
    population = Population(data_set, generator)
    if not notes:
        notes = {"fingerprint": data_set.fingerprint(), "columns": population.column_subsets(design)}
        notes["names"] = [str(attribute.name) for attribute in data_set.schema.attributes]
        if generator is not None:
            # On fresh rows, since those that chose the number of components would flatter it.
            errors = generator.errors(np.random.default_rng(design.seed_for(name, "adequacy")), threads)
            notes |= {"components": generator.n_components, "errors": errors.ravel().tolist()}
        journal[name,] = notes
    return population, notes["columns"]


def _perform(runs: list[Run], grid: Grid, journal: Journal, report: Callable[[str], object]) -> None:
    if not runs:
        return
    # A study that is cut short then has whole sizes to show, and its first repeat.
    runs, cancellation = sorted(runs, key=lambda run: (run.key.repeat, run.key.size)), Cancellation()
    task = functools.partial(Run.perform, threads=threads_per_job(grid, len(runs)), cancellation=cancellation)
    with contextlib.closing(run_jobs(task, runs, threads=grid.threads, unit="runs", cancellation=cancellation)) as ends:
        for number, (record, run) in enumerate(zip(ends, runs, strict=True), start=1):
            journal[run.key] = record
            report(f"run {number} of {len(runs)}: {run.key}")


def _collect(keys: Mapping[str, list[RunKey]], journal: Journal) -> Study:
    frames = [pd.DataFrame(key._asdict() | journal[key]) for key in itertools.chain(*keys.values())]
    notes = {name: journal[name,] for name in keys}
    adequacy = adequacy_table({name: each for name, each in notes.items() if "errors" in each})
    if inadequate := adequacy.index[~adequacy["adequate"]].tolist():
        warn(f"The generator fails the adequacy check on {listing(inadequate)}: its rows may be unlike real ones.")
    subsets = {name: [[each["names"][i] for i in subset] for subset in each["columns"]] for name, each in notes.items()}
    return Study(pd.concat(frames, ignore_index=True), adequacy, subsets)
