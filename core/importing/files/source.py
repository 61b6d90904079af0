"""One file to read, wherever it lies: on disk, in an upload, or inside archives."""

import codecs
import io
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import IO

from ... import limits
from ...errors import InputError
from ...workspace import TEMPORARY_FOLDER, Workspace

HEAD_BYTES = 128 * 1024
CHUNK = 4 * limits.MEGABYTE
_IN_MEMORY = 128 * limits.MEGABYTE
Opener = Callable[[], AbstractContextManager[IO[bytes]]]


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    raw = error.object[error.start : error.end]
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in raw), error.end


# Decided byte by byte, since a file's first accent may come long after its head.
codecs.register_error("pulseveil-windows-1252", _as_windows_1252)


@dataclass(frozen=True)
class Source:
    path: tuple[str, ...]  # the folders and archives from what the steward named, then the file's own name
    open: Opener
    count_rows: Callable[[int], None]  # readers call it as they go; it refuses past the limit
    packed: bool = False

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def label(self) -> str:
        return "/".join(self.path)

    @cached_property
    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    @cached_property
    def head_text(self) -> str:
        """The beginning as `text` gives it, or nothing for a binary file."""
        with self._decoded(io.BytesIO(self.head)) as stream:
            text = stream.read()
        start = text[:2000]
        unprintable = sum(character < " " and character not in "\t\n" for character in start)
        return "" if unprintable > 2 + len(start) // 20 else text

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """Decoded, with every kind of line end as a newline."""
        with self.open() as stream, self._decoded(stream) as decoded:
            yield decoded

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """For formats that jump about. A large packed file goes through a nameless file in the workspace."""
        with self.open() as stream:
            if not self.packed:
                yield stream
                return
            start = stream.read(_IN_MEMORY)
            if len(start) < _IN_MEMORY:
                yield io.BytesIO(start)
                return
            with tempfile.TemporaryFile(dir=Workspace.open().folder(TEMPORARY_FOLDER)) as copy:
                copy.write(start)
                del start
                shutil.copyfileobj(stream, copy, CHUNK)
                copy.seek(0)
                yield copy

    def _decoded(self, stream: IO[bytes]) -> IO[str]:
        encoding = _encoding(self.head)
        errors = "pulseveil-windows-1252" if encoding == "utf-8-sig" else "replace"
        return io.TextIOWrapper(stream, encoding, errors)


def _encoding(head: bytes) -> str:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = head[0:400:2], head[1:400:2]
    for encoding, high, low in (("utf-16-le", odd, even), ("utf-16-be", even, odd)):
        if high.count(0) > len(high) / 2 and low.count(0) < len(low) / 10:
            return encoding
    return "utf-8-sig"


def whole_pieces(stream: IO[str], cut: Callable[[str], int]) -> Iterator[str]:
    """Large pieces of text. `cut` says where the last complete line or record of a piece ends."""
    rest = ""
    while more := stream.read(CHUNK):
        text = rest + more
        end = cut(text)
        rest = text[end:]
        if len(rest) > limits.LINE_LENGTH:
            raise InputError(
                f"A line is longer than {limits.LINE_LENGTH // limits.MEGABYTE} MB, the most that is read. "
                "The file is probably damaged: export it again."
            )
        if end:
            yield text[:end]
    if rest:
        yield rest
