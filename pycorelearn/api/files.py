"""The functions that read and write files: tables, models, R's forests and option files."""

from collections.abc import Hashable, Iterable
from typing import Any

import pandas as pd

from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.checks import choose
from pycorelearn.errors import warn
from pycorelearn.io.disk import FilePath
from pycorelearn.io.model_file.saving import load_model
from pycorelearn.io.option_files import read_option_file, with_file_options, without_defaults, write_option_file
from pycorelearn.io.r.forests import read_r_forest, write_r_forest
from pycorelearn.io.tables.conform import read_conforming
from pycorelearn.io.tables.hints import Hints
from pycorelearn.models.forest.ensemble import Ensemble
from pycorelearn.trained.fitting import model_named


def read_table(
    path: FilePath,
    *,
    like: str | CoreModel | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    na: str | Iterable[str] | None = None,
    text: str | Iterable[str] = (),
    date_format: str | None = None,
    table: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, Excel, Parquet, Feather, R, ARFF, KEEL, SPSS or Stata file, which may be compressed.

    The options are needed only where a file is ambiguous, and an error then names the one to set.

    Parameters
    ----------
    path : str or path
        The file.
    like : CoreModel, "R" or "Weka", optional
        A fitted model, to read the file as its training file was read. Or `"R"` for the table of
        `read.csv(stringsAsFactors = TRUE)`, or `"Weka"` for that of its CSVLoader.
    sep : str, optional
        The character between cells.
    decimal : {".", ","}, optional
        The decimal mark.
    encoding : str, optional
        Such as `"cp1250"`, for a file that is not in UTF-8, UTF-16 or Windows-1252.
    header : bool, optional
        Whether the first row names the columns. If not, they are V1, V2, ...
    skip : int, optional
        The number of lines above the header.
    na : str or list of str, optional
        The cells that mean missing, besides empty ones. The usual ones are `NA` and `?`.
    text : str or list of str
        Columns that hold labels, even if these look like numbers or dates.
    date_format : str, optional
        Such as `"%d/%m/%Y"`.
    table : str, optional
        The name of the sheet or the data frame, if a workbook or an R file holds several.

    Returns
    -------
    DataFrame
        The table, ready for `CoreModel`.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.example_data().to_csv("wilms.csv", sep=";", index=False)
    >>> cl.read_table("wilms.csv").shape
    (4028, 6)
    """
    model = like if isinstance(like, CoreModel) else None
    program: Any = like if model is None else None
    missing = None if na is None else _as_tuple(na)
    hints = Hints(sep, decimal, encoding, header, skip, missing, _as_tuple(text), date_format, table, program)
    return read_conforming(path, hints if model is None else hints.for_model(model.schema))


def load(path: FilePath, *, data: Any = None) -> CoreModel:
    """Read a model that `model.save` wrote. Nothing in the file is run, and it is checked before it is used.

    Parameters
    ----------
    path : str or path
        The file.
    data : DataFrame, optional
        A forest's training table, to give it back the rows that `rfAttrEval` and the proximities need.

    Returns
    -------
    CoreModel
        The model, with its options, calibration and decision rule.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=10, seed=1)
    >>> forest.save("outcome.pcl")
    >>> cl.load("outcome.pcl").options
    {'rfNoTrees': 10}
    """
    model = CoreModel.from_trained(load_model(path))
    if data is not None and not isinstance(model.fitted, Ensemble):
        warn(f"data has no effect on a {model.fitted.title}, whose file holds all that it needs.")
        return model
    return model if data is None else model.with_training_rows(data)


def saveRF(model: CoreModel, fileName: FilePath) -> None:
    """Write a forest in the files that R's `loadRF` reads. To keep a model for use in Python, prefer `model.save`.

    Parameters
    ----------
    model : CoreModel
        A fitted forest.
    fileName : str or path
        It gets the trees, and `fileName.Rda` the names. The training rows are not written.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()
    >>> forest = cl.CoreModel("outcome ~ . - local_histology", data, rfNoTrees=10, seed=1)
    >>> cl.saveRF(forest, "forest.txt")
    """
    write_r_forest(require_model(model, "saveRF").trained, fileName)


def loadRF(fileName: FilePath, *, data: Any = None, formula: Hashable = None) -> CoreModel:
    """Read a forest that `saveRF` wrote, in R or here.

    Parameters
    ----------
    fileName : str or path
        The file of trees, with `fileName.Rda` beside it.
    data : DataFrame, optional
        A table like the training data. It supplies what R does not save: which predictors are ordered, logical or
        dates, the levels of the ordered ones, and whether labels are text or numbers.
    formula : str or column label, optional
        Take the names from this formula or target and from `data`, which must then be the training data, instead of
        from `fileName.Rda`.

    Returns
    -------
    CoreModel
        The forest. It has no training rows, so it has no out-of-bag figures.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()
    >>> forest = cl.CoreModel("outcome ~ . - local_histology", data, rfNoTrees=10, seed=1)
    >>> cl.saveRF(forest, "forest.txt")
    >>> cl.loadRF("forest.txt").classes
    ['relapse', 'remission']
    """
    return CoreModel.from_trained(read_r_forest(fileName, data, formula))


def paramCoreIO(model: CoreModel | str, fileName: FilePath, io: str = "read") -> dict[str, Any]:
    """Read or write one of CORElearn's option files.

    Parameters
    ----------
    model : CoreModel or str
        Reading makes the file's prediction options those of this model, as in R. To fit with the file's options, give
        the name of a model, such as `"rf"`, and pass the result on to `CoreModel`.
    fileName : str or path
        The file.
    io : {"read", "write"}
        The direction.

    Returns
    -------
    dict
        The file's options that the model takes and that are not at their defaults.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=10, seed=1)
    >>> written = cl.paramCoreIO(forest, "options.par", io="write")
    >>> cl.paramCoreIO("rf", "options.par")
    {'rfNoTrees': 10}
    """
    if choose("io", io, ("read", "write")) == "write":
        return write_option_file(require_model(model, "paramCoreIO(io='write')").trained, fileName)
    model_class = model_named(model)[1] if isinstance(model, str) else type(require_model(model, "paramCoreIO").fitted)
    found = read_option_file(fileName, model_class)
    if isinstance(model, CoreModel):
        model.trained = with_file_options(model.trained, found)
    return without_defaults(found, model_class)


def _as_tuple(words: Any) -> tuple[Any, ...]:
    return tuple(words) if isinstance(words, Iterable) and not isinstance(words, str) else (words,)
