"""Parquet and Feather, through pyarrow."""

from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.data.frames import as_frame
from pycorelearn.io.tables.guards import damaged_file_reported, library, require_cells, require_room

_VALUE_BYTES = {"BOOLEAN": 1, "INT64": 8, "DOUBLE": 8, "INT96": 12}  # the others take 4, or a code of 4
_FRAME_MARKS = (0x184D2204, 0xFD2FB528)  # of LZ4 and Zstandard
_BEST_PACKING = 2**16  # neither of them does better


def parse_parquet(content: bytes) -> pd.DataFrame:
    arrow, parquet = library("pyarrow", "parquet"), library("pyarrow.parquet", "parquet")
    with damaged_file_reported("Parquet file"):
        file = parquet.ParquetFile(arrow.BufferReader(content))
        _require_parquet_fits(file.metadata, content)
        # A long text that many rows share is stored once. It is read that way, and measured before it is repeated.
        texts = [each.path for each in file.schema if each.physical_type == "BYTE_ARRAY" and each.path == each.name]
        coded = parquet.ParquetFile(arrow.BufferReader(content), read_dictionary=texts, page_checksum_verification=True)
        table = coded.read()
        require_room(sum(map(_text_bytes, table.columns, file.schema_arrow.types)), content)
        return _frame(table.cast(file.schema_arrow))


def parse_feather(content: bytes) -> pd.DataFrame:
    arrow, feather = library("pyarrow", "parquet"), library("pyarrow.feather", "parquet")
    require_room(_packed_buffer_bytes(content), content)
    with damaged_file_reported("Feather file"):
        source = arrow.BufferReader(content)
        if content.startswith(b"FEA1"):
            return _frame(feather.read_table(source))
        return _frame(
            (arrow.ipc.open_file if content.startswith(b"ARROW1") else arrow.ipc.open_stream)(source).read_all()
        )


def _require_parquet_fits(metadata: Any, content: bytes) -> None:
    require_cells(metadata.num_rows * metadata.num_columns)
    widths = [max(each.length, _VALUE_BYTES.get(each.physical_type, 4)) for each in metadata.schema]
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = ((group.column(i), width) for group in groups for i, width in enumerate(widths))
    require_room(sum(max(chunk.total_uncompressed_size, chunk.num_values * width) for chunk, width in chunks), content)


def _text_bytes(column: Any, wanted_type: Any) -> int:
    """The size of a column that was read as codes, once its texts are written out."""
    if column.type == wanted_type or not hasattr(column.type, "index_type"):
        return 0
    compute = library("pyarrow.compute", "parquet")
    return sum(compute.binary_length(part.dictionary).take(part.indices).sum().as_py() or 0 for part in column.chunks)


def _packed_buffer_bytes(content: bytes) -> int:
    """pyarrow does not tell this. Each packed buffer starts on a multiple of 8, with its size and then its mark."""
    words = np.frombuffer(content, "<u8", len(content) // 8)
    marks = words.view("<u4")[2::2]
    sizes = words[:-1][(marks == _FRAME_MARKS[0]) | (marks == _FRAME_MARKS[1])]
    return sum(sizes[sizes <= _BEST_PACKING * len(content)].tolist())


def _frame(table: Any) -> pd.DataFrame:
    require_cells(table.num_rows * table.num_columns)
    table.validate(full=True)
    frame = as_frame(table)
    for name in {each.name for each in table.schema if str(each.type).startswith("date")} & {*frame.columns}:
        frame[name] = frame[name].astype("datetime64[us]")
    # Parquet keeps a categorical of text, but only a note about one of numbers.
    noted = (table.schema.pandas_metadata or {}).get("columns", ())
    for name in {each["name"] for each in noted if each["pandas_type"] == "categorical"} & {*frame.columns}:
        frame[name] = frame[name].astype("category")
    # A named index of pandas is data, as it would be in a CSV file.
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(named)
    return frame.set_axis([str(name) for name in frame.columns], axis="columns")
