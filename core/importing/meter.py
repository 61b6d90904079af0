"""Counts what an import has read, for its progress and for its limits."""

import io
from collections.abc import Callable
from time import monotonic
from typing import IO, Any

from .. import limits
from ..errors import InputError
from .problems import RefusalError

FileProgress = Callable[[float, str], None]  # the share done, and the file in hand
_READING_SHARE = 0.8  # of the progress; joining the files takes the rest


class Meter:
    def __init__(self, total_bytes: int, progress: FileProgress | None) -> None:
        self._total = max(1, total_bytes)
        self._progress = progress
        self._last_report = -1.0
        self._done = self._rows = self._files = self._unpacked = 0
        self._interruption: BaseException | None = None
        self.label = ""

    def advance(self, size: int) -> None:
        self._done += size
        self._report(_READING_SHARE * min(1.0, self._done / self._total))

    def joining(self, share: float) -> None:
        """Report the progress of joining, which follows the reading of all files."""
        self.label = ""
        self._report(_READING_SHARE + (1 - _READING_SHARE) * share)

    def _report(self, share: float) -> None:
        """A caller cancels by raising from `progress`. A library may swallow that, so it is raised again."""
        if self._interruption:
            raise self._interruption
        if self._progress and monotonic() - self._last_report > 0.1:
            self._last_report = monotonic()
            try:
                self._progress(share, self.label)
            except BaseException as interruption:
                self._interruption = interruption
                raise

    def count_rows(self, count: int) -> None:
        self._rows += count
        if self._rows > limits.ROWS:
            raise past_limit(
                f"There are over {limits.ROWS:,} rows", "Load a shorter period, or one mean rate a minute."
            )

    def count_files(self, count: int) -> None:
        self._files += count
        check_files(self._files)

    def count_unpacked(self, size: int) -> None:
        self._unpacked += size
        if self._unpacked > limits.UNPACKED_BYTES:
            raise past_limit(f"The archives unpack to over {limits.UNPACKED_BYTES // limits.GIGABYTE} GB")


def check_files(count: int) -> None:
    if count > limits.FILES:
        raise past_limit(f"There are over {limits.FILES:,} files", "Choose a smaller folder.")


def check_person_rows(count: int) -> None:
    if count > limits.ROWS_AT_ONCE:
        what_to_do = "If they are several people's, name the column of ids. If not, load a shorter period."
        raise past_limit(f"One person has over {limits.ROWS_AT_ONCE:,} rows", what_to_do)


def check_records(count: int) -> None:
    if count > limits.ROWS_AT_ONCE:
        what_to_do = "Split it into several files, or save it as CSV or Parquet."
        raise past_limit(f"One file has over {limits.ROWS_AT_ONCE:,} records", what_to_do)


def past_limit(cause: str, what_to_do: str = "Load fewer at a time.") -> RefusalError:
    return RefusalError(f"{cause}, the most that one import takes. {what_to_do}")


def check_ratio(unpacked: int, packed: int) -> None:
    if unpacked > max(limits.PACKING_RATIO_FROM_BYTES, packed * limits.PACKING_RATIO):
        raise InputError(
            f"It unpacks to over {limits.PACKING_RATIO} times its size, which no real export does. "
            "If you trust it, unpack it yourself and load the files."
        )


class Watched(io.RawIOBase):
    """A stream that tells how many bytes each read gave. Closing it leaves the inner stream open."""

    def __init__(self, stream: IO[bytes] | io.BufferedIOBase, on_read: Callable[[int], None]) -> None:
        self._stream, self._on_read = stream, on_read

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._on_read(len(data))
        return len(data)
