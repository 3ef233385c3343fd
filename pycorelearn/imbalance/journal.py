"""A study's finished steps, each in a file of its own, so that an interrupted study loses only those under way."""

import contextlib
import hashlib
import json
import re
from pathlib import Path
from typing import Any

from pycorelearn.errors import DataError, OptionError
from pycorelearn.io.disk import FilePath, as_path, replacing

JournalEntry = dict[str, Any]

_FORMAT = 1
_SETTINGS, _STEPS = "study.json", "steps"


class Journal:
    """Records by key. With no folder they last as long as this object."""

    def __init__(self, folder: FilePath | None, settings: JournalEntry) -> None:
        self.folder = None if folder is None else as_path(folder)
        self._records: dict[tuple[Any, ...], JournalEntry] = {}
        if self.folder is not None:
            _open_folder(self.folder, {"format": _FORMAT, **settings})

    def get(self, key: tuple[Any, ...]) -> JournalEntry | None:
        if key not in self._records and self.folder and (path := _step_path(self.folder, key)).exists():
            self._records[key] = _read(path)
        return self._records.get(key)

    def __getitem__(self, key: tuple[Any, ...]) -> JournalEntry:
        return self.get(key) or self._records[key]

    def __setitem__(self, key: tuple[Any, ...], record: JournalEntry) -> None:
        if self.folder:
            _write(_step_path(self.folder, key), record)
        self._records[key] = record


def file_name(*parts: Any) -> str:
    """A name that any file system takes, and that no other parts share even where case does not count."""
    text = "-".join(map(str, parts))
    if len(text) <= 80 and all(re.fullmatch("[a-z0-9_]+", str(part)) for part in parts):
        return text
    return f"{re.sub('[^A-Za-z0-9_-]', '_', text)[:80]}.{_digest(parts)[:12]}"


def _open_folder(folder: Path, settings: JournalEntry) -> None:
    if (folder / _SETTINGS).exists():
        earlier = _read(folder / _SETTINGS)
        if changed := [name for name in settings | earlier if settings.get(name) != earlier.get(name)]:
            raise OptionError(
                f"{str(folder)!r} holds a study with {changed[0]} = {earlier.get(changed[0])!r}, "
                f"not {settings.get(changed[0])!r}. Resume it with the same settings, or give another folder."
            )
    elif folder.exists() and (not folder.is_dir() or any(not each.name.startswith(".") for each in folder.iterdir())):
        raise OptionError(f"{str(folder)!r} is neither a study nor an empty folder, and its files could be replaced.")
    else:
        folder.mkdir(parents=True, exist_ok=True)
        _write(folder / _SETTINGS, settings)
    (folder / _STEPS).mkdir(exist_ok=True)


def _step_path(folder: Path, key: tuple[Any, ...]) -> Path:
    return folder / _STEPS / f"{file_name(*key)}.json"


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def _write(path: Path, record: JournalEntry) -> None:
    with replacing(path) as file:
        file.write(json.dumps({"record": record, "sha256": _digest(record)}).encode())


def _read(path: Path) -> JournalEntry:
    with contextlib.suppress(ValueError, KeyError, TypeError):
        content = json.loads(path.read_bytes())
        if content["sha256"] == _digest(content["record"]):
            return dict(content["record"])
    advice = "Start again in another folder" if path.name == _SETTINGS else "Delete it to have that step made again"
    raise DataError(f"{str(path)!r} is damaged. {advice}.")
