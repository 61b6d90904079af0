"""From the files that a steward has to `Readings`, with an account of what was read and dropped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ..data.batched import Batched
from ..data.datasets import SIMULATED_HASHES, Dataset, Datasets
from ..data.readings import Readings
from ..errors import InputError
from ..questions.columns import Column
from ..questions.groups import declared_text
from ..text import remedy
from .activity import FoundActivity
from .cleaning import nothing_usable
from .daily.adding import with_daily
from .daily.parts import DailyPart, NothingChosenError, Offer
from .files.archives import visit_files
from .files.given import Given, Upload, given_files
from .files.naming import Nameless, name_activity, name_people
from .files.source import Source
from .formats.registry import read_source
from .kept import Kept, join
from .meter import FileProgress, Meter
from .options import EACH_COLUMN, NO_COLUMN, ReadOptions
from .parsing.cells import clean_id
from .parsing.zones import find_zone
from .people.match import PEOPLE_TABLE, Match, column_named, id_column, match_people
from .people.table import PeopleTable, read_people
from .problems import AmbiguityError, NoReadingsError, quoted
from .reader import Part, Signal
from .report import Failure, FileReport, failure_notes, import_notes, nothing_read, reading_choices
from .spill import Spill
from .tables.columns import same_name

__all__ = ["AmbiguityError", "Imported", "NoReadingsError", "ReadOptions", "Upload", "read_files"]

GUARANTEE_FILE = "guarantee.json"  # every release has one
_DEFAULTS = ReadOptions()


@dataclass(frozen=True, kw_only=True)
class Imported:
    batched: Batched
    notes: tuple[str, ...]  # they name files and people
    ids_from_file_names: tuple[str, ...]
    files: tuple[FileReport, ...] = ()
    reading_choices: tuple[str, ...] = ()  # what was decided for everyone at once; they name nobody
    needs_zone: bool = False  # some times give no wearer's clock by themselves
    clock_unknown: bool = False  # see `Dataset`
    activity: FoundActivity | None = None
    groups: str = ""  # all declared columns of the table of people
    people_match: Match | None = None
    facts: PeopleTable | None = None  # the wanted columns of daily tables, which can serve as the table of people
    offers: tuple[Offer, ...] = ()  # the columns that each daily table could give

    @property
    def first_days(self) -> dict[str, int]:
        """The first day of each person who has heart-rate readings."""
        return {summary.id: summary.day for summary in reversed(self.batched.days)}

    @cached_property
    def readings(self) -> Readings:
        """All the readings in memory. Use `batched` where the data may be large."""
        return self.batched.whole()

    @property
    def simulated(self) -> bool:
        return self.batched.content_hash in SIMULATED_HASHES

    def with_people(self, match: Match, columns: Sequence[Column]) -> "Imported":
        """A copy with this table of people in place of any earlier one."""
        notes, choices = (
            [line for line in lines if PEOPLE_TABLE not in line.lower()] for lines in (self.notes, self.reading_choices)
        )
        return replace(
            self,
            batched=self.batched.with_outline(replace(self.batched.outline, about=match.about)),
            notes=(*notes, *match.notes(columns)),
            reading_choices=(*choices, *match.choices),
            groups=declared_text(column.text for column in columns),
            people_match=match,
        )

    def store(self, datasets: Datasets, name: str, *, simulated: bool = False) -> Dataset:
        return datasets.add(
            self.batched,
            name,
            simulated=simulated,
            groups=self.groups,
            notes=self.notes,
            ids_from_file_names=self.ids_from_file_names,
            reading_choices=self.reading_choices,
            clock_unknown=self.clock_unknown,
        )


def read_files(
    paths: Sequence[Path | Upload], options: ReadOptions = _DEFAULTS, progress: FileProgress | None = None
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
    findings.leave_out_releases()
    if not findings.found and not findings.daily:
        raise nothing_read(findings.failures + findings.without_rates)
    return findings.with_daily(meter.joining)


def add_people(
    imported: Imported,
    file: Path | None,
    columns: Sequence[Column],
    ids_from: str | None,
    decimal_mark: str | None = None,
    *,
    date_order: str | None = None,
    keep_all: bool = False,
    only_looking: bool = False,
) -> Imported:
    """Add the declared columns of a table of people, or with `keep_all` all of them.

    With no file, the table is made of the facts that repeat on the rows of daily tables.

    Likely codes for no answer are refused until their column has a range; when `only_looking`, they are a note.
    """
    table, people = read_people(file) if file else imported.facts, imported.batched.ids
    if table is None:
        how = remedy(command="with --about", page="on the Data page")
        raise InputError(f"There is no table of people to take those columns from. Give one {how}.")
    ids = id_column(table, people, ids_from) if file else table.columns[0]
    kept = list(dict.fromkeys(column_named(table, column.name) for column in columns))
    kept = [name for name in table.columns if name != ids] if keep_all else kept
    match = match_people(table, people, ids, kept).settled(columns, decimal_mark, date_order)
    if not only_looking and (codes := " ".join(filter(None, map(match.codes, columns)))):
        raise InputError(codes)
    return imported.with_people(match, columns)


@dataclass(frozen=True)
class _Found:
    part: Part
    path: Nameless
    label: str


@dataclass(frozen=True)
class _FoundReadings(_Found):
    """A file of heart rates or activity. It may be large, so its rows are not in its part."""

    kept: Kept

    @property
    def report(self) -> FileReport:
        kept = self.kept
        return FileReport(self.label, self.part, len(kept), self.part.dropped, kept.in_utc, kept.with_offsets)


@dataclass
class _Findings:
    """What has been read so far."""

    options: ReadOptions
    given: Given = field(init=False)
    found: list[_FoundReadings] = field(default_factory=list)
    activity: list[_FoundReadings] = field(default_factory=list)
    daily: list[_Found] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    without_rates: list[Failure] = field(default_factory=list)  # files of activity alone
    releases: set[tuple[str, ...]] = field(default_factory=set)  # the folders that hold one
    spill: Spill = field(default_factory=Spill)

    def read(self, source: Source) -> None:
        if source.name == GUARANTEE_FILE:
            self.releases.add((*self.given.above, *source.path[:-1]))
        parts = read_source(source, self.options)
        self.daily += [self._located(part, source) for part in parts if part.signal is Signal.DAILY]
        if parts and not (parts := [part for part in parts if part.signal is not Signal.DAILY]):
            return
        activity = [part for part in parts if part.signal is not Signal.HEART_RATE]
        rates = [self._kept(part, source) for part in parts if part.signal is Signal.HEART_RATE]
        # Before the check, since someone's activity must be read whether or not others have rates in this file.
        self.activity += [self._kept(part, source) for part in activity]
        if activity and not rates:
            self.without_rates += [(source.label, part.lacks_rates) for part in activity if part.lacks_rates]
        elif not any(len(each.kept) for each in rates):
            raise nothing_usable([each.part for each in rates])
        self.found += rates

    def leave_out_releases(self) -> None:
        """Skip a release's synthetic files, lest their people pass for real ones. One given by itself is read."""

        def released(each: _Found) -> bool:
            *folder, name = (*each.path.above, *each.path.path)
            return tuple(folder) in self.releases and name.startswith(("synthetic", "days.csv"))

        error = InputError("It is the synthetic data of a release. To read it, give this file by itself.")
        self.failures += [(each.label, error) for each in (*self.found, *self.daily) if released(each)]
        self.daily = [each for each in self.daily if not released(each)]
        self.found, self.activity = ([each for each in of if not released(each)] for of in (self.found, self.activity))

    def _located(self, part: Part, source: Source) -> _Found:
        path = (*source.path, part.sheet) if part.sheet else source.path
        return _Found(part, Nameless(self.given.above, path, part.named_by_device), source.label)

    def _kept(self, part: Part, source: Source) -> _FoundReadings:
        kept = Kept(part, find_zone(self.options.timezone or ""), self.spill)
        return _FoundReadings(**vars(self._located(kept.part, source)), kept=kept)

    def fail(self, label: str, error: InputError) -> None:
        error.__cause__ = error.__context__ = None
        self.failures.append((label, error.with_traceback(None)))  # its frames would keep the file's rows alive

    def with_daily(self, progress: Callable[[float], None]) -> Imported:
        _check_stated_columns([each.part for each in (*self.found, *self.activity, *self.daily)], self.options)
        nameless = [each for each in self.found if not each.part.ids]
        if self.found:
            imported = self.imported(progress)
        else:
            notes = tuple(failure_notes(self.failures + self.without_rates))
            choices = reading_choices((), self.failures, self.options)
            imported = Imported(
                batched=Batched.of(Readings.concat([])), notes=notes, ids_from_file_names=(), reading_choices=choices
            )
        offers = tuple(error.offer for _, error in self.failures if isinstance(error, NothingChosenError))
        daily = [(each.label, each.path, each.part) for each in self.daily if isinstance(each.part, DailyPart)]
        rates = [(each.path, each.part.ids[0]) for each in nameless]
        return with_daily(replace(imported, offers=offers), daily, rates, self.options)

    def imported(self, progress: Callable[[float], None]) -> Imported:
        reports = self._named_reports()
        activity_files = [each.report for each in self.activity]
        zone = find_zone(self.options.timezone or "")
        joined = join([each.kept for each in self.found], [each.kept for each in self.activity], progress)
        readings, activity = joined.readings, joined.activity
        files = tuple(report.without(lost) for report, lost in zip(reports, joined.lost, strict=True))
        from_paths = set() if self.options.person_id else {file.person for file in files}
        named = tuple(name for name in readings.ids if name in from_paths)
        notes = [*import_notes(readings, files, self.failures, named, str(zone) if zone else None, activity_files)]
        if activity:
            notes += activity.notes
        used = [*files, *(activity_files if readings.has_activity else [])]
        return Imported(
            batched=readings,
            notes=tuple(notes),
            ids_from_file_names=named,
            files=files,
            reading_choices=reading_choices(used, self.failures, self.options),
            needs_zone=any(file.needs_zone for file in (*files, *activity_files)),
            clock_unknown=zone is None and any(file.in_utc for file in used),
            activity=activity,
        )

    def _named_reports(self) -> list[FileReport]:
        """Gives a person to each part that names nobody."""
        reports = [each.report for each in self.found]
        nameless = {index: each for index, each in enumerate(self.found) if not each.part.ids}
        proposed = name_people([each.path for each in nameless.values()], self.options)
        corrected = dict(self.options.file_people)
        for (index, each), name in zip(nameless.items(), proposed, strict=True):
            each.part.ids = (clean_id(corrected.get(reports[index].place, "")) or name,)
            reports[index] = replace(reports[index], person=each.part.ids[0])
        rates = [(each.path, each.part.ids[0]) for each in nameless.values()]
        activity = [each for each in self.activity if not each.part.ids]
        for each, name in zip(
            activity, name_activity([each.path for each in activity], rates, self.options), strict=True
        ):
            each.part.ids = (name,)
        return reports


def _check_stated_columns(parts: Sequence[Part], options: ReadOptions) -> None:
    """A mistyped column name must not fall back, unnoticed, on a column of our own choice."""
    known = {name for part in parts for name in part.columns}
    for stated in (*options.person_column, *options.time_column, *options.rate_column):
        spellings = ([stated], stated.split("+"))
        found = any(all(any(same_name(name, own) for own in known) for name in names) for names in spellings)
        if not found and stated not in (NO_COLUMN, EACH_COLUMN):
            raise InputError(f"No table that was read has a column {quoted(stated)}. Check the spelling.")
