"""Finished results on disk, at cache/DATASET/KEY. A result is there whole or not at all."""

import json
import os
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from .. import limits
from ..data.readings import Readings
from ..data.storage import read_parquet
from ..errors import InputError
from ..generators.synthesis import Synthesis
from ..privacy.guarantee import Guarantee
from ..questions.estimates import Estimate
from ..system import patiently
from ..workspace import Workspace, erase, write_json
from .spec import RunSpec
from .task import Task

RESULT_FILE = "result.json"
SYNTHETIC_FILE = "synthetic.parquet"
PREVIEW_FILE = "preview.parquet"

T = TypeVar("T")


class Cache:
    def __init__(self, workspace: Workspace) -> None:
        self._root = workspace.folder("cache")
        self._workers = workspace.folder("workers")

    def folder(self, task: Task) -> Path:
        return self._root / task.dataset / task.key

    def has(self, task: Task) -> bool:
        return (self.folder(task) / RESULT_FILE).exists()

    def result(self, task: Task, decode: Callable[[dict[str, Any]], T]) -> T | None:
        """What the task returned, as `decode` reads it. Reading counts as use, so it is evicted last."""
        if not self.has(task):
            return None
        try:
            os.utime(self.folder(task))
            return decode(json.loads((self.folder(task) / RESULT_FILE).read_bytes()))
        except (OSError, ValueError, LookupError, TypeError):
            _discard(self.folder(task))  # a power cut can cut a file short; the run is simply made again
            return None

    def synthesis(self, spec: RunSpec) -> Synthesis | None:
        return self.result(
            spec.task,
            lambda result: Synthesis(
                readings=read_parquet(self.folder(spec.task) / SYNTHETIC_FILE),
                guarantee=Guarantee.from_json(result["guarantee"]),
                device=result["device"],
                seconds=result["seconds"],
                notes=tuple(result["notes"]),
                estimates=tuple(Estimate(**each) for each in result.get("estimates", ())),
            ),
        )

    def preview(self, task: Task, worker: str) -> Readings | None:
        try:
            return read_parquet(self.draft(task, worker) / PREVIEW_FILE)
        except (OSError, ValueError):
            return None

    def draft(self, task: Task, worker: str) -> Path:
        """Where a worker builds a result."""
        return self._root / task.dataset / f"{task.key}.{worker}"

    def publish(self, task: Task, worker: str, result: dict[str, Any], files: Mapping[str, bytes]) -> None:
        draft = self.draft(task, worker)
        draft.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (draft / name).write_bytes(content)
        write_json(draft / RESULT_FILE, result)
        _discard(self.folder(task))
        patiently(lambda: draft.rename(self.folder(task)))

    def remove_draft(self, task: Task, worker: str) -> None:
        _discard(self.draft(task, worker))

    def remove_drafts(self, worker: str) -> None:
        for draft in self._root.glob(f"*/*.{worker}"):
            _discard(draft)

    def remove_dataset(self, dataset: str) -> None:
        erase(self._root / dataset)

    def clear(self) -> None:
        """Erase all but what living workers are building. Returns only once it is seen to be gone."""
        for folder in list(self._root.glob("*/*")):
            if not (self._workers / f"{folder.suffix[1:]}.lock").exists():
                erase(_set_aside(folder))

    def usage(self) -> tuple[int, int]:
        """The number of results, and their bytes."""
        entries = self._entries()
        return len(entries), sum(size for _, size, _ in entries)

    def trim(self, most_bytes: int = limits.CACHE_BYTES) -> None:
        """Remove the least recently used results until the rest fit. Running jobs are left alone."""
        total = 0
        for _, size, folder in sorted(self._entries(), reverse=True):
            total += size
            if total > most_bytes:
                _discard(folder)

    def _entries(self) -> list[tuple[float, int, Path]]:
        entries = []
        with suppress(FileNotFoundError):  # another process may remove anything meanwhile
            for folder in self._root.glob("*/" + "?" * 32):
                with suppress(FileNotFoundError), os.scandir(folder) as files:
                    entries.append((folder.stat().st_mtime, sum(file.stat().st_size for file in files), folder))
        return entries


def _set_aside(folder: Path) -> Path:
    """Rename before deleting, so that no reader finds part of a result."""
    try:
        return folder.rename(folder.with_name(uuid.uuid4().hex))
    except OSError:
        return folder


def _discard(folder: Path) -> None:
    """Delete a folder, and ignore a failure. `clear` and `remove_dataset` will find whatever is left."""
    with suppress(InputError):
        erase(_set_aside(folder))
