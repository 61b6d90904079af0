"""Writing files outside the workspace, where nothing half-written may stay behind."""

import io
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TextIO

from .system import keep_to_owner
from .workspace import TEMPORARY_NAMES, replacing

_ABANDONED_SECONDS = 60
_OPEN_FILES = Path("/proc/self/fd")


@contextmanager
def writing_out(path: Path, *, private: bool = False) -> Iterator[IO[bytes]]:
    """A file that appears whole or not at all. A `private` one is for its owner alone.

    On Linux it has no name until it is complete, so even a kill leaves nothing. Elsewhere the next write clears up.
    """
    for left in path.parent.glob(TEMPORARY_NAMES):
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > _ABANDONED_SECONDS:
                left.unlink()
    with replacing(path) as temporary:
        nameless = _open_nameless(path.parent, 0o600 if private else 0o666)
        with temporary.open("wb") if nameless is None else os.fdopen(nameless, "wb") as file:
            if private and nameless is None:
                keep_to_owner(temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())  # a full network drive says so only now
            if nameless is not None:
                # The path is absolute, so the descriptor is unused. It makes Python call linkat, which follows links.
                os.link(_OPEN_FILES / str(nameless), temporary, src_dir_fd=nameless)


@contextmanager
def writing_text_out(path: Path) -> Iterator[TextIO]:
    with writing_out(path) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        yield text
        text.detach()  # flushes it, and leaves the file open


def _open_nameless(folder: Path, mode: int) -> int | None:
    if hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir():
        with suppress(OSError):  # not every file system can
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, mode)
    return None
