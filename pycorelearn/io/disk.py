"""Reading a file within a size limit, and replacing one without ever leaving it half written."""

import bz2
import contextlib
import errno
import gzip
import io
import lzma
import os
import re
import secrets
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from pycorelearn.errors import CoreLearnError, CoreLearnWarning, DataError, OptionError, errors_prefixed, warn

FilePath = str | os.PathLike[str]

MAX_FILE_BYTES = 2 * 2**30
MAX_PACKING_RATIO = 500
_ALWAYS_ALLOWED = 2**28
_CHUNK = 2**20
_DESCRIPTOR, _MAX_LINKS = re.compile(r"/(dev|proc/[0-9]+(/task/[0-9]+)?)/fd/[0-9]+"), 40
_USUAL = ("utf-8", "windows-1252", "latin-1")
_UNPACKERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ\0": lzma.open}
_UNPACKERS |= {b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)}


class MissingFileError(DataError, FileNotFoundError):
    """There is no file at the given path."""


def as_path(path: object) -> Path:
    text = os.fspath(path) if isinstance(path, str | os.PathLike) else None
    if not isinstance(text, str) or not text or "\0" in text:
        shown = repr(text) if isinstance(text, str) else f"a {type(path).__name__}"
        raise OptionError(f"A file must be given by its path, but this is {shown}.")
    return Path(os.path.expanduser(text))


@contextlib.contextmanager
def opened(path: FilePath) -> Iterator[IO[bytes]]:
    """The open file. Every DataError that arises meanwhile gets the file's name in front."""
    source = as_path(path)
    if not source.exists():
        raise MissingFileError(f"There is no file {str(source)!r}.")
    if source.is_dir():
        raise DataError(f"{str(source)!r} is a folder, not a file.")
    with errors_prefixed(str(source), DataError), source.open("rb") as file:
        yield file


@contextlib.contextmanager
def damage_reported(message: str) -> Iterator[None]:
    """Any failure in the block becomes a DataError. Libraries in Rust raise some that are not an Exception."""
    try:
        yield
    except (CoreLearnError, CoreLearnWarning, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        reason = " ".join(str(error).split())[:200] or type(error).__name__
        raise DataError(f"{message} ({reason}).") from error


def content_of(file: IO[bytes]) -> bytes:
    """All the bytes, unpacked if they are compressed with gzip, bzip2 or xz."""
    _check_size(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES)
    content = b"".join(_chunks(file, lambda: MAX_FILE_BYTES))
    return _unpacked(_unpacked(content))  # twice, since an .rds.gz was packed by R already


def unpacking_limit(packed_bytes: int, most: int) -> int:
    """No real table or model is both large and this repetitive, so such a file can be refused early."""
    return min(most, max(_ALWAYS_ALLOWED, MAX_PACKING_RATIO * packed_bytes))


def _unpacked(content: bytes) -> bytes:
    unpack = next((opener for start, opener in _UNPACKERS.items() if content.startswith(start)), None)
    if unpack is None:
        return content
    try:
        # A first pass keeps nothing, so that a file over the limit is refused without filling the memory.
        packed = io.BytesIO(content)
        size = sum(map(len, _chunks(unpack(packed), lambda: unpacking_limit(packed.tell(), MAX_FILE_BYTES))))
        return unpack(io.BytesIO(content)).read(size)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise DataError(f"The compressed file is cut short or damaged ({error}).") from error


def _chunks(file: IO[bytes], limit: Callable[[], int]) -> Iterator[bytes]:
    size = 0
    while chunk := file.read(_CHUNK):
        size += len(chunk)
        _check_size(size, limit())
        yield chunk


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise DataError(f"The file holds more than its limit of {limit:,} bytes, counted after decompression.")


def as_text(content: bytes, encoding: str | None = None) -> str:
    """Text with plain line ends. Unless told the encoding: by the byte-order mark, else UTF-8, else Windows-1252."""
    try:
        text = content.decode(encoding or "utf-8") if encoding or not content else _decode(content)
    except LookupError as error:
        raise OptionError(f"There is no text encoding {encoding!r}.") from error
    except UnicodeError as error:
        raise DataError(f"The file is not {encoding} text: {error}") from error
    if "\0" in text:
        raise DataError("The file holds NUL characters: it is not text, or it needs an encoding such as utf-16-le.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _decode(content: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(content, user_encodings=_USUAL)
    text = decoded.unicode_markup or ""
    if decoded.original_encoding in _USUAL[1:] and "\0" not in text:
        example = re.search(r"[A-Za-z]{0,20}[^\0-\x7f]\w{0,20}", text)
        warn(
            f"The file is not UTF-8, so it is read as Windows-1252. "
            f"If {example and example[0]!r} looks wrong, set the option encoding."
        )
    return text


@contextlib.contextmanager
def replacing(path: FilePath) -> Iterator[IO[bytes]]:
    """A file to write, which takes the place of `path` only once the block has ended and all is on the disk.

    A pipe, a device or an open descriptor such as /dev/stdout is not replaced, and gets the content at the end.
    """
    given = as_path(path)
    descriptor = _descriptor_behind(given)
    if descriptor is not None or (given.exists() and not given.is_file()):
        with _appending(given, descriptor) as content:
            yield content
        return
    target = given.resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            _take_over_permissions(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.errno is None or error.filename not in (None, str(draft)):
            raise
        raise OSError(error.errno, error.strerror, str(given)) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _descriptor_behind(path: Path) -> Path | None:
    """The entry such as /dev/fd/1 to which the path leads. To follow it further would reach the shell's own file."""
    for _ in range(_MAX_LINKS):
        path = path.parent.resolve() / path.name
        if _DESCRIPTOR.fullmatch(str(path)):
            return path
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


@contextlib.contextmanager
def _appending(path: Path, descriptor: Path | None) -> Iterator[IO[bytes]]:
    # Our own descriptor is not opened again, so that it keeps its place among what else is written there.
    own = descriptor is not None and descriptor.exists() and descriptor.parent == Path("/dev/fd").resolve()
    with open(int(descriptor.name) if descriptor and own else path, "ab", closefd=not own) as stream:
        content = io.BytesIO()  # writers of archives seek, which a stream that appends would ignore
        yield content
        if sys.stdout is not None:
            sys.stdout.flush()
        stream.write(content.getbuffer())


def _take_over_permissions(target: Path, draft: Path) -> None:
    if target.exists():
        if not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        shutil.copymode(target, draft)
