"""Which of the user's files a script gets a copy of. confine.R leads it to the others."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

MOST_BYTES, MOST_FILES = 500_000_000, 10_000
_NEVER_COPIED = {".git", ".hg", ".svn", ".Rproj.user", ".venv", "__pycache__", "node_modules"}
_QUOTED = re.compile(r"""#.*|"([^"\n]*)"|'([^'\n]*)'""")


@dataclass(frozen=True)
class Scratch:
    folder: Path  # in which the script runs
    paths: list[Path]  # files and folders
    too_big: list[Path]  # folders of which only the files that the script names are among `paths`

    def copy_to(self, mirror: Path) -> None:
        for path in [self.folder, *self.paths]:
            copy = mirrored(path, mirror)
            (copy if path.is_dir() else copy.parent).mkdir(parents=True, exist_ok=True)
            if path.is_file():  # a link becomes a file, so nothing is written through it
                with contextlib.suppress(PermissionError):  # the script could not read it either
                    shutil.copy2(path, copy)


def mirrored(path: Path, mirror: Path) -> Path:
    return mirror.joinpath(path.drive.replace(":", "_"), *path.parts[1:])


def plan_scratch(script: Path, arguments: Sequence[str] = ()) -> Scratch:
    """The script's own folder, and the files and folders that it or its arguments name."""
    given = _possible_paths(part for word in arguments for part in (word, word.partition("=")[2]))
    folder = _working_folder(script, given)
    texts = _texts_in(script) | given
    waiting, paths, too_big = [script, folder], dict[Path, None](), []
    visited, bases = set(), [folder]
    while waiting:
        if (path := waiting.pop()) not in visited:
            visited.add(path)
            if path.is_dir():  # setwd may go there
                contents = _contents(path)
                too_big += [path] if contents is None else []
                paths |= dict.fromkeys([path, *(contents or [])])
                bases.append(path)
            else:
                paths[path] = None
                texts |= _texts_in(path) if path.suffix.lower() == ".r" else set()
        if not waiting:
            # Only the first folder is left by "..", or the search would climb to the root.
            down = {text for text in texts if not text.startswith("..")}
            named = {found for base in bases for found in _existing(base, texts if base == folder else down)}
            waiting = sorted(named - visited)
    return Scratch(folder, list(paths), too_big)


def _working_folder(script: Path, given: set[str]) -> Path:
    """The script's own, unless a relative path among its arguments, or more of its files, are found from here."""
    if any(_existing(Path.cwd(), {text for text in given if not os.path.isabs(os.path.expanduser(text))})):
        return Path.cwd()
    texts = _texts_in(script)
    return max(script.parent, Path.cwd(), key=lambda base: len(list(_existing(base, texts))))


def _texts_in(script: Path) -> set[str]:
    return _possible_paths(match[1] or match[2] or "" for match in _QUOTED.finditer(os.fsdecode(script.read_bytes())))


def _possible_paths(texts: Iterable[str]) -> set[str]:
    """Without the likes of "/" and ".", which are mostly separators, and would name whole trees of folders."""
    return {text for text in texts if text.strip("./\\~ ") or text in ("..", "../")}


def _existing(base: Path, texts: set[str]) -> Iterator[Path]:
    paths = (os.path.normpath(os.path.join(base, os.path.expanduser(text))) for text in texts)
    return (Path(path) for path in paths if os.path.isfile(path) or os.path.isdir(path))


def _contents(folder: Path) -> list[Path] | None:
    """None if the folder is too big to copy."""
    found, size = [], 0
    for parent, folders, names in os.walk(folder, followlinks=True):
        here = Path(parent)
        above = {each.resolve() for each in here.parents}
        if here != folder and here.resolve() in above:  # a link back to where we came from
            folders.clear()
            continue
        folders[:] = set(folders) - _NEVER_COPIED
        files = [here / name for name in names if os.path.isfile(here / name)]
        found += [here, *files]
        size += sum(file.stat().st_size for file in files)
        if size > MOST_BYTES or len(found) > MOST_FILES:
            return None
    return found
