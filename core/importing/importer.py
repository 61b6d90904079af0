"""From the files that a steward has to `Readings`, with an account of what was read and dropped."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..data.datasets import SIMULATED_HASHES, Dataset, Datasets
from ..data.readings import Readings, id_order
from ..errors import InputError
from .cleaning import cleaned, nothing_usable
from .files.archives import visit_files
from .files.given import Given, Upload, given_files
from .files.naming import Nameless, name_people
from .files.source import Source
from .formats.registry import read_source
from .merging import merge
from .meter import Meter, Progress
from .options import EACH_COLUMN, NO_COLUMN, ReadOptions
from .parsing.cells import clean_id
from .parsing.zones import find_zone
from .problems import AmbiguityError, NoReadingsError, quoted
from .reader import Part
from .report import Failure, FileReport, import_notes, nothing_read, reading_choices
from .tables.columns import same_name

__all__ = ["AmbiguityError", "Imported", "NoReadingsError", "ReadOptions", "Upload", "read_files"]

_DEFAULTS = ReadOptions()


@dataclass(frozen=True)
class Imported:
    readings: Readings
    notes: tuple[str, ...]  # they name files and people
    ids_from_file_names: tuple[str, ...]
    files: tuple[FileReport, ...] = ()
    reading_choices: tuple[str, ...] = ()  # what was decided for everyone at once; they name nobody

    @property
    def simulated(self) -> bool:
        return self.readings.content_hash in SIMULATED_HASHES

    def store(self, datasets: Datasets, name: str) -> Dataset:
        return datasets.add(
            self.readings,
            name,
            notes=self.notes,
            ids_from_file_names=self.ids_from_file_names,
            reading_choices=self.reading_choices,
        )


def read_files(
    paths: Sequence[Path | Upload], options: ReadOptions = _DEFAULTS, progress: Progress | None = None
) -> Imported:
    """Read files, folders and archives. A bad file is named in the notes and the rest load.

    Raises `AmbiguityError` where a file can be read in two ways, `NoReadingsError` for tables with
    no rows, and `InputError` where nothing can be read or a limit is passed.
    """
    files = given_files(paths)
    meter = Meter(sum(file.size for file in files), progress)
    meter.count_files(len(files))
    findings = _Findings(options)
    for findings.given in files:
        visit_files(findings.given, meter, findings.read, findings.fail)
    if not findings.found:
        raise nothing_read(findings.failures)
    return findings.imported()


@dataclass
class _Findings:
    """What has been read so far."""

    options: ReadOptions
    given: Given = field(init=False)
    found: list[tuple[Part, Nameless, str]] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)

    def read(self, source: Source) -> None:
        parts = [cleaned(part) for part in read_source(source, self.options)]
        if not any(len(part.rate) for part in parts):
            raise nothing_usable(parts)
        for part in parts:
            path = (*source.path, part.sheet) if part.sheet else source.path
            self.found.append((part, Nameless(self.given.above, path, part.named_by_device), source.label))

    def fail(self, label: str, error: InputError) -> None:
        error.__cause__ = error.__context__ = None
        self.failures.append((label, error.with_traceback(None)))  # its frames would keep the file's rows alive

    def imported(self) -> Imported:
        parts = [part for part, _, _ in self.found]
        _check_stated_columns(parts, self.options)
        reports = [FileReport.of(label, part) for part, _, label in self.found]
        nameless = [index for index, part in enumerate(parts) if not part.ids]
        proposed = name_people([self.found[index][1] for index in nameless], self.options)
        corrected = dict(self.options.file_people)
        for index, name in zip(nameless, proposed, strict=True):
            parts[index].ids = (clean_id(corrected.get(reports[index].place, "")) or name,)
            reports[index] = replace(reports[index], person=parts[index].ids[0])
        names = [parts[index].ids[0] for index in nameless]
        if zone := find_zone(self.options.timezone or ""):
            for part in parts:
                part.times = part.times.in_zone(zone)
        readings, repeats = merge(parts)
        files = tuple(report.without(lost) for report, lost in zip(reports, repeats, strict=True))
        named = () if self.options.person_id else tuple(sorted(set(names) & set(readings.ids), key=id_order))
        notes = import_notes(readings, files, self.failures, named, str(zone) if zone else None)
        return Imported(readings, tuple(notes), named, files, reading_choices(files, self.failures, self.options))


def _check_stated_columns(parts: Sequence[Part], options: ReadOptions) -> None:
    """A mistyped column name must not fall back, unnoticed, on a column of our own choice."""
    known = {name for part in parts for name in part.columns}
    for stated in (*options.person_column, *options.time_column, *options.rate_column):
        spellings = ([stated], stated.split("+"))
        found = any(all(any(same_name(name, own) for own in known) for name in names) for names in spellings)
        if not found and stated not in (NO_COLUMN, EACH_COLUMN):
            raise InputError(f"No table that was read has a column {quoted(stated)}. Check the spelling.")
