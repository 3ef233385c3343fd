"""The container of a saved model: a zip file with one JSON document, and the bytes of each array that it mentions."""

import json
import math
import os
import re
import zipfile
import zlib
from collections.abc import Sequence
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from pycorelearn.errors import DataError
from pycorelearn.io.disk import unpacking_limit
from pycorelearn.io.model_file.upgrades import VERSION, upgraded

FORMAT = "pycorelearn model"
MAX_MODEL_BYTES = 8 * 2**30
MAX_DOCUMENT_BYTES = 2**28

_DOCUMENT = "model.json"
_DTYPE = re.compile(r"\|[biu]1|<[iuf][248]")
_ZIP_FAILURES = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, OverflowError, RuntimeError, ValueError)
_CHUNK = 2**24


def write_archive(file: IO[bytes], content: dict[str, Any], arrays: Sequence[NDArray[Any]]) -> None:
    """The same content gives the same bytes: the file notes no time, path or user."""
    stored = [np.asarray(array, dtype=array.dtype.newbyteorder("<"), order="C") for array in arrays]
    listed = [{"dtype": array.dtype.str, "shape": array.shape} for array in stored]
    document = {"format": FORMAT, "version": VERSION, **content, "arrays": listed}
    text = json.dumps(document, allow_nan=False).encode()
    _check_sizes(len(text), len(text) + sum(array.nbytes for array in stored), MAX_MODEL_BYTES)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(_DOCUMENT, "w") as member:
            member.write(text)
        for number, array in enumerate(stored):
            content_bytes = array.reshape(-1).view(np.uint8)
            with archive.open(f"arrays/{number}", "w", force_zip64=array.nbytes > 2**30) as member:
                for start in range(0, array.nbytes, _CHUNK):  # in parts, so that Ctrl-C is heard
                    member.write(content_bytes[start : start + _CHUNK].data)


def read_archive(file: IO[bytes]) -> tuple[dict[str, Any], list[NDArray[Any]]]:
    if file.read(4) != b"PK\3\4":
        raise DataError("This is not a model that pycorelearn saved. For a forest that R's saveRF wrote, use loadRF.")
    try:
        limit = unpacking_limit(file.seek(0, os.SEEK_END), MAX_MODEL_BYTES)
        with zipfile.ZipFile(file) as archive:
            if _DOCUMENT not in archive.namelist():
                raise DataError("This zip file is not a model that pycorelearn saved.")
            all_bytes = sum(member.file_size for member in archive.infolist())
            _check_sizes(archive.getinfo(_DOCUMENT).file_size, all_bytes, limit)
            document = current_document(json.loads(_member(archive, _DOCUMENT)))
            return document, [_array(archive, i, each) for i, each in enumerate(_as_list(document.get("arrays")))]
    except DataError:
        raise
    except _ZIP_FAILURES as error:
        raise DataError(f"The file is cut short or damaged ({error}).") from error


def current_document(document: Any) -> dict[str, Any]:
    """The document in today's format, from any that a release has written."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise DataError("This is not a model that pycorelearn saved.")
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise DataError("The model is damaged: it has no format version.")
    if version > VERSION:
        raise DataError(
            f"A newer pycorelearn saved this model, in format version {version}; "
            f"this one reads up to version {VERSION}. Upgrade pycorelearn."
        )
    return upgraded(document)


def _check_sizes(document_bytes: int, all_bytes: int, most: int) -> None:
    for part, size, limit in (("description", document_bytes, MAX_DOCUMENT_BYTES), ("data", all_bytes, most)):
        if size > limit:
            raise DataError(f"The model has {size:,} bytes of {part} after decompression; the limit is {limit:,}.")


def _as_list(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise ValueError("a list is missing")
    return value


def _member(archive: zipfile.ZipFile, name: str) -> bytearray:
    entry, content = archive.getinfo(name), bytearray()
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} has an unknown compression")
    with archive.open(entry) as member:
        while chunk := member.read(_CHUNK):
            content += chunk
    return content


def _array(archive: zipfile.ZipFile, number: int, description: Any) -> NDArray[Any]:
    name = f"arrays/{number}"
    match description:
        case {"dtype": str(code), "shape": list(shape)} if _DTYPE.fullmatch(code) and len(shape) <= 32:
            dtype = np.dtype(code)
        case _:
            raise ValueError(f"{name} has no type")
    counted = all(type(size) is int and size >= 0 for size in shape)
    if not counted or math.prod(shape) * dtype.itemsize != archive.getinfo(name).file_size:
        raise ValueError(f"{name} does not have its stated size")
    array = np.frombuffer(_member(archive, name), dtype).reshape(shape)
    if dtype.kind == "b" and (array.view(np.uint8) > 1).any():
        raise ValueError(f"{name} holds more than true and false")
    array = array.astype(dtype.newbyteorder("="), copy=False)
    array.flags.writeable = False
    return array
