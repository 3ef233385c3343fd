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

    Args:
        like: A fitted model, to read the file as its training file was read. Or `"R"` for the table of
            `read.csv(stringsAsFactors = TRUE)`, or `"Weka"` for that of its CSVLoader.
        sep: The character between cells.
        decimal: The decimal mark, `"."` or `","`.
        encoding: Such as `"cp1250"`, for a file that is not in UTF-8, UTF-16 or Windows-1252.
        header: Whether the first row names the columns. If not, they are V1, V2, ...
        skip: The number of lines above the header.
        na: The cells that mean missing, besides empty ones. The usual ones are `NA` and `?`.
        text: Columns that hold labels, even if these look like numbers or dates.
        date_format: Such as `"%d/%m/%Y"`.
        table: The name of the sheet or the data frame, if a workbook or an R file holds several.
    """
    model = like if isinstance(like, CoreModel) else None
    program: Any = like if model is None else None
    missing = None if na is None else _as_tuple(na)
    hints = Hints(sep, decimal, encoding, header, skip, missing, _as_tuple(text), date_format, table, program)
    return read_conforming(path, hints if model is None else hints.for_model(model.schema))


def load(path: FilePath, *, data: Any = None) -> CoreModel:
    """The model that `model.save` wrote. Nothing in the file is run, and it is checked before it is used.

    Args:
        data: A forest's training table, to give it back the rows that `rfAttrEval` and the proximities need.
    """
    model = CoreModel.from_trained(load_model(path))
    if data is not None and not isinstance(model.fitted, Ensemble):
        warn(f"data has no effect on a {model.fitted.title}, whose file holds all that it needs.")
        return model
    return model if data is None else model.with_training_rows(data)


def saveRF(model: CoreModel, fileName: FilePath) -> None:
    """Write a forest's trees to `fileName`, and its names to `fileName.Rda`, for R's loadRF or ours.

    The training rows are not written. To keep a model for use in Python, prefer `model.save`.
    """
    write_r_forest(require_model(model, "saveRF").trained, fileName)


def loadRF(fileName: FilePath, *, data: Any = None, formula: Hashable = None) -> CoreModel:
    """The forest that saveRF wrote, in R or here. It has no training rows, so it has no out-of-bag figures.

    Args:
        data: A table like the training data. It supplies what R does not save: which predictors are ordered, logical
            or dates, the levels of the ordered ones, and whether labels are text or numbers.
        formula: Take the names from this formula or target and from `data`, which must then be the training data,
            instead of from `fileName.Rda`.
    """
    return CoreModel.from_trained(read_r_forest(fileName, data, formula))


def paramCoreIO(model: CoreModel | str, fileName: FilePath, io: str = "read") -> dict[str, Any]:
    """Read or write an option file. Returns the file's options that the model takes and that are not at their defaults.

    Reading makes the file's prediction options those of `model`, as in R. To fit with the file's options, give the
    name of a model, such as `"rf"`, and pass the result on to CoreModel.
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
