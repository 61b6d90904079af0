"""The files that the steward gave: paths, the files under folders, and uploads."""

import io
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from ...errors import InputError
from ..meter import check_files
from .source import Opener


@dataclass(frozen=True)
class Upload:
    """A file that is only in memory. Its name may include folders."""

    name: str
    content: bytes


@dataclass(frozen=True)
class Given:
    path: tuple[str, ...]
    above: tuple[str, ...]  # the folders that hold `path`, which may name the person
    size: int
    open: Opener


def given_files(inputs: Sequence[Path | Upload]) -> list[Given]:
    files: list[Given] = []
    namesakes: dict[str, list[bytes]] = {}
    for item in inputs:
        if isinstance(item, Upload):
            path = path_parts(item.name)
            if len(path) == 1:  # three uploads called HR.csv are three people, unless they are one file
                earlier = namesakes.setdefault(path[0], [])
                if item.content not in earlier:
                    earlier.append(item.content)
                if copy := earlier.index(item.content):
                    stem, dot, extension = path[0].partition(".")
                    path = (f"{stem} ({copy + 1}){dot}{extension}",)
            if not is_clutter(path):
                files.append(Given(path, (), len(item.content), partial(io.BytesIO, item.content)))
            continue
        root = Path(os.path.abspath(item))  # noqa: PTH100 - resolve() would swap a link's name for its target's
        try:
            if not root.is_file() and not root.is_dir():
                cause = "is neither a file nor a folder" if root.exists() else "does not exist"
                raise InputError(f"{item} {cause}. Check the path.")
        except (OSError, ValueError):
            raise InputError(f"{item} cannot be opened. Check the path and its permissions.") from None
        for file in _files_under(root, set()) if root.is_dir() else [root]:
            size = file.stat().st_size if os.path.isfile(file) else 0  # noqa: PTH113 - false, not an error, if forbidden
            path = path_parts(file.relative_to(root.parent).as_posix())
            files.append(Given(path, root.parent.parts[1:], size, partial(_open, file)))
            check_files(len(files))
    return files


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


def _files_under(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Links are followed, each folder once. What cannot be opened is passed on, to be named in the report."""
    seen.add(folder.resolve())
    try:
        entries = [entry for entry in sorted(folder.iterdir()) if not is_clutter((entry.name,))]
        kinds = [(entry.is_dir(), entry.is_file() or not entry.exists()) for entry in entries]
    except OSError:
        yield folder
        return
    for entry, (is_folder, is_file) in zip(entries, kinds, strict=True):
        if is_folder and entry.resolve() not in seen:
            yield from _files_under(entry, seen)
        elif is_file:
            yield entry


def path_parts(name: str) -> tuple[str, ...]:
    printable = "".join(character if character.isprintable() else "_" for character in name.replace("\\", "/"))
    return tuple(part for part in printable.split("/") if part not in ("", ".", "..")) or ("unnamed",)


def is_clutter(path: tuple[str, ...]) -> bool:
    return any(part.startswith((".", "~$")) or part in ("__MACOSX", "Thumbs.db", "desktop.ini") for part in path)
