"""Datasets kept in the workspace, one folder each, named by the hash of their content."""

import json
import re
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate, chain, count
from pathlib import Path

import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from ..errors import InputError
from ..limits import DATASET_NAME_LENGTH
from ..workspace import Workspace, erase, stored_file, write_json
from .batched import Batched, Columns, Span
from .days import DaySummary, summarise_days
from .person_days import PersonDays
from .readings import About, Readings
from .selection import Selection
from .storage import ROW_GROUP, daily_path, read_daily, read_parquet, read_span, write_parquet

# The simulated data that comes with the product is known by its content, under whatever name it is loaded.
SAMPLE_HASH = "6e0aab96241401e64af2c6523ab11d912ba183b7e062e7f21c67ead359f29d84"
SIMULATED_HASHES = (
    SAMPLE_HASH,
    "69157209c7fc6e569ae386a9c7d6af325aa8baf9d968278903f3ef85d3822b73",
    "dfeff4c9f570c35a340b8a9c0b035c8064f7f1dcab04171b03a3158418b85892",  # the cohort of 0.1.0
    "90fb6d0218b3aa4741dd184a534d2a372d60979178af51149559e0d414917ac1",  # and the one without ages
)

_DESCRIPTION, _DAYS, _READINGS = _FILES = "dataset.json", "days-worn.json", "readings.parquet"
_HASH = re.compile(r"[0-9a-f]{64}")
_GONE = "That dataset is no longer in the workspace. Load it again on the Data page."
_LEFT_IN_UTC = "Times are in UTC and were left so"  # before 0.2.0, only this note recorded it
_SAVING = "saving-dataset.lock"


@dataclass(frozen=True, eq=False, kw_only=True)
class _Description:
    name: str
    simulated: bool
    added: float
    notes: tuple[str, ...]  # what the import read and dropped
    ids_from_file_names: tuple[str, ...]  # a ledger asks for these to be confirmed
    reading_choices: tuple[str, ...]  # what the import decided for everyone at once; they name nobody
    groups: str  # as declared for the table of people, in the text of `questions.groups`; or empty
    clock_unknown: bool  # somebody's times came in UTC with no zone stated, so their time of day is not known


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset(_Description):
    hash: str
    days: list[DaySummary]
    folder: Path

    @property
    def is_sample(self) -> bool:
        return self.hash == SAMPLE_HASH

    @cached_property
    def people(self) -> tuple[str, ...]:
        return self.daily.ids if self.daily else tuple(dict.fromkeys(summary.id for summary in self.days))

    @cached_property
    def daily(self) -> PersonDays | None:
        """Figures that were loaded by the day. `days` has only the days with heart-rate readings."""
        with _damage_reported(path := daily_path(self.folder / _READINGS)):
            return read_daily(path)

    @property
    def about(self) -> About:
        return self._outline.about

    @property
    def has_readings(self) -> bool:
        return bool(self.days)

    @property
    def days_with_readings(self) -> list[tuple[str, int]]:
        return [(summary.id, summary.day) for summary in self.days]

    @property
    def has_activity(self) -> bool:
        return self._outline.activity is not None

    @cached_property
    def _outline(self) -> Readings:
        """The dataset without its readings, none of which is read."""
        with _damage_reported(self.folder / _READINGS):
            return read_parquet(self.folder / _READINGS, [])

    @cached_property
    def batched(self) -> Batched:
        """All the readings. A person's rows are read only when they are asked for."""
        path, spans = self.folder / _READINGS, dict[str, Span]()
        for summary, end in zip(self.days, accumulate(summary.readings for summary in self.days), strict=True):
            spans[summary.id] = (spans[summary.id][0] if summary.id in spans else end - summary.readings, end)
        with self._reading():
            footer = pq.read_metadata(path)

        def read(span: Span, names: Sequence[str]) -> Columns:
            with self._reading():
                return read_span(path, footer, span, names)

        return Batched(replace(self._outline, daily=self.daily), spans, read, self.days)

    def checked(self) -> Batched:
        """As `batched`, after checking the content hash. That takes a pass over the file."""
        fresh = replace(self.batched)  # which has not hashed anything yet
        with self._reading():
            if fresh.content_hash != self.hash:
                raise ValueError("other readings than were stored")
        return fresh

    def readings(self, selection: Selection | None = None) -> Readings:
        """Everything, or only the parts of the file that hold the selection. It must fit in memory."""
        if selection is None:
            return self.checked().whole()
        with self._reading():
            readings = read_parquet(self.folder / _READINGS, self._row_groups(selection))
        return selection.take(replace(readings, daily=self.daily) if selection.daily else readings)

    def _reading(self) -> AbstractContextManager[None]:
        if not self.folder.exists():
            raise InputError(_GONE)
        return _damage_reported(self.folder / _READINGS)

    def _row_groups(self, selection: Selection) -> list[int]:
        wanted = set(selection.person_days)
        ends = accumulate(summary.readings for summary in self.days)
        groups: set[int] = set()
        for summary, end in zip(self.days, ends, strict=True):
            if (summary.id, summary.day) in wanted:
                groups.update(range((end - summary.readings) // ROW_GROUP, (end - 1) // ROW_GROUP + 1))
        return sorted(groups)


@dataclass(frozen=True)
class Damaged:
    """A dataset that cannot be opened. It may still hold anybody's readings."""

    hash: str
    message: str


class Datasets:
    """The store. To delete a dataset together with its cached runs, use `Runs.delete_dataset`."""

    def __init__(self, workspace: Workspace) -> None:
        self._root = workspace.folder("datasets")
        self._saving = FileLock(workspace.root / _SAVING)

    def add(
        self,
        readings: Readings | Batched,
        name: str,
        *,
        simulated: bool = False,
        notes: Sequence[str] = (),
        ids_from_file_names: Sequence[str] = (),
        reading_choices: Sequence[str] = (),
        groups: str = "",
        clock_unknown: bool = False,
    ) -> Dataset:
        """Store readings. The same content again is the same dataset: it keeps its name, and any damage is mended.

        Newly declared groups replace the earlier ones, and a clock that is now known stays known.
        """
        folder = self._root / readings.content_hash
        description = {
            "name": name.strip()[:DATASET_NAME_LENGTH] or "Unnamed",
            "simulated": simulated,
            "added": time.time(),
            "notes": list(notes),
            "ids_from_file_names": list(ids_from_file_names),
            "reading_choices": list(reading_choices),
            "groups": groups,
            "clock_unknown": clock_unknown,
        }
        with suppress(InputError):
            stored = asdict(_description(folder))
            news = {key: description[key] for key in ("notes", "reading_choices") if description[key]}
            description = dict(stored)
            if groups and groups != stored["groups"]:
                description |= {**news, "groups": groups}
            if stored["clock_unknown"] and not clock_unknown:
                description |= {**news, "clock_unknown": False}
            if description != stored:
                write_json(folder / _DESCRIPTION, description)
            existing = self.get(folder.name)
            existing.checked()
            return existing
        with self._saving:
            days, is_new = Batched.of(readings).days, not folder.exists()
            folder.mkdir(exist_ok=True)
            try:
                write_parquet(readings, folder / _READINGS)
            except BaseException:  # a large one can be cancelled half way
                if is_new:
                    erase(folder)
                raise
            _write_days(folder, days)
            write_json(folder / _DESCRIPTION, description)  # last: its presence marks the dataset complete
        return self.get(folder.name)

    def find(self, content_hash: str) -> Dataset | None:
        """None if there is no such dataset. A damaged one is an error that names the file."""
        folder = self._root / content_hash
        if not _HASH.fullmatch(content_hash) or not (folder / _DESCRIPTION).exists():
            return None
        return _opened(
            folder, tuple(map(_version, [*(folder / name for name in _FILES), daily_path(folder / _READINGS)]))
        )

    def get(self, content_hash: str) -> Dataset:
        if dataset := self.find(content_hash):
            return dataset
        raise InputError(_GONE)

    def all(self) -> list[Dataset]:
        """The datasets that can be opened, oldest first. `damaged` lists the others."""
        found = []
        for folder in self._root.iterdir():
            with suppress(InputError):
                found.append(self.get(folder.name))
        return sorted(found, key=lambda dataset: dataset.added)

    def damaged(self, *, wait: bool = False) -> list[Damaged]:
        """The datasets that cannot be opened. While a save is under way, an unfinished one counts only if we `wait`."""
        found = []
        for folder in sorted(folder for folder in self._root.iterdir() if _HASH.fullmatch(folder.name)):
            try:
                if not self.find(folder.name):
                    with suppress(Timeout), self._saving.acquire(blocking=wait):
                        if folder.exists():
                            _description(folder)
            except InputError as error:
                found.append(Damaged(folder.name, str(error)))
        return found

    def free_name(self, name: str) -> str:
        """The name, with a number if another dataset has it."""
        taken, stem = {each.name.casefold() for each in self.all()}, name.strip()[: DATASET_NAME_LENGTH - 6]
        names = chain([name.strip()[:DATASET_NAME_LENGTH]], (f"{stem} ({number})" for number in count(2)))
        return next(each for each in names if each.casefold() not in taken)

    def rename(self, content_hash: str, name: str) -> None:
        if not 0 < len(name.strip()) <= DATASET_NAME_LENGTH:
            raise InputError(f"A dataset's name needs 1 to {DATASET_NAME_LENGTH} characters.")
        if any(each.name.casefold() == name.strip().casefold() and each.hash != content_hash for each in self.all()):
            raise InputError(f"Another dataset is called '{name.strip()}'. Choose another name.")
        path = self.get(content_hash).folder / _DESCRIPTION
        write_json(path, json.loads(path.read_bytes()) | {"name": name.strip()})

    def remove(self, content_hash: str) -> None:
        """Erase it, damaged or not. After a failure it is still listed, by `all` or `damaged`, to be tried again."""
        folder = self._root / content_hash
        if not _HASH.fullmatch(content_hash) or not folder.exists():
            return
        for inner in filter(Path.is_dir, list(folder.iterdir())):  # first, so that a failure here leaves it whole
            erase(inner)
        try:
            erase(folder)
        except InputError:
            with suppress(OSError):
                (folder / _DESCRIPTION).touch()
            raise


def _description(folder: Path) -> _Description:
    with _damage_reported(folder / _DESCRIPTION):
        fields = json.loads((folder / _DESCRIPTION).read_bytes())
        return _Description(
            name=str(fields["name"]),
            simulated=fields["simulated"] is True or folder.name in SIMULATED_HASHES,
            added=float(fields["added"]),
            notes=tuple(fields["notes"]),
            ids_from_file_names=tuple(fields["ids_from_file_names"]),
            reading_choices=tuple(fields.get("reading_choices", ())),
            groups=str(fields.get("groups", "")),
            clock_unknown=fields.get("clock_unknown", any(_LEFT_IN_UTC in note for note in fields["notes"])),
        )


@lru_cache(maxsize=256)
def _opened(folder: Path, versions: tuple[object, ...]) -> Dataset:
    """Cached while no file changes, so that a dataset is parsed and checked once and not at every redraw."""
    description = _description(folder)
    with _damage_reported(folder / _READINGS):
        rows = pq.read_metadata(folder / _READINGS).num_rows
        if not (folder / _DAYS).exists():  # the days.json of 0.1.0 counts only the minutes that have a reading
            _write_days(folder, summarise_days(read_parquet(folder / _READINGS)))
    with _damage_reported(folder / _DAYS):
        days = [DaySummary(*row) for row in json.loads((folder / _DAYS).read_bytes())]
        if sum(day.readings for day in days) != rows:
            raise ValueError("the days of other readings")
    with _damage_reported(daily := daily_path(folder / _READINGS)):
        if daily.exists() or not rows:
            pq.read_metadata(daily)  # fails for a file that was cut short
    return Dataset(hash=folder.name, days=days, folder=folder, **vars(description))


def _write_days(folder: Path, days: list[DaySummary]) -> None:
    write_json(folder / _DAYS, [list(vars(summary).values()) for summary in days])


def _version(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns, status.st_size


def _damage_reported(path: Path) -> AbstractContextManager[None]:
    return stored_file(path, "Load the same files again to mend this dataset, or delete it on the Data page.")
