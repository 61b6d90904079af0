"""From the files that a steward has to `Readings`, with an account of what was read and dropped."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..data.datasets import SIMULATED_HASHES, Dataset, Datasets
from ..data.readings import Readings, run_starts
from ..errors import InputError
from ..questions.groups import Groups
from ..text import remedy
from .activity import FoundActivity, with_activity
from .cleaning import cleaned, nothing_usable
from .daily.adding import with_daily
from .daily.parts import DailyPart, NothingChosenError, Offer
from .files.archives import visit_files
from .files.given import Given, Upload, given_files
from .files.naming import Nameless, name_activity, name_people
from .files.source import Source
from .formats.registry import read_source
from .merging import merge
from .meter import Meter, Progress
from .options import EACH_COLUMN, NO_COLUMN, ReadOptions
from .parsing.cells import clean_id
from .parsing.zones import find_zone
from .people.match import PEOPLE_TABLE, Match, column_named, id_column, match_people
from .people.table import PeopleTable, read_people
from .problems import AmbiguityError, NoReadingsError, quoted
from .reader import Part, Signal
from .report import Failure, FileReport, failure_notes, import_notes, nothing_read, reading_choices
from .tables.columns import same_name

__all__ = ["AmbiguityError", "Imported", "NoReadingsError", "ReadOptions", "Upload", "read_files"]

GUARANTEE_FILE = "guarantee.json"  # every release has one
_DEFAULTS = ReadOptions()


@dataclass(frozen=True, kw_only=True)
class Imported:
    readings: Readings
    notes: tuple[str, ...]  # they name files and people
    ids_from_file_names: tuple[str, ...]
    files: tuple[FileReport, ...] = ()
    reading_choices: tuple[str, ...] = ()  # what was decided for everyone at once; they name nobody
    needs_zone: bool = False  # some times give no wearer's clock by themselves
    clock_unknown: bool = False  # see `Dataset`
    activity: FoundActivity | None = None
    groups: str = ""  # as declared for the table of people
    people_match: Match | None = None
    facts: PeopleTable | None = None  # the wanted columns of daily tables, which can serve as the table of people
    offers: tuple[Offer, ...] = ()  # of each daily table

    @property
    def first_days(self) -> dict[str, int]:
        """Of those who have heart-rate readings."""
        firsts = self.readings.where(run_starts(self.readings.person))
        return {firsts.ids[person]: day for person, day in zip(firsts.person, firsts.day.tolist(), strict=True)}

    @property
    def simulated(self) -> bool:
        return self.readings.content_hash in SIMULATED_HASHES

    def with_people(self, match: Match, groups: Groups) -> "Imported":
        """In place of any earlier table of people."""
        notes, choices = (
            [line for line in lines if PEOPLE_TABLE not in line.lower()] for lines in (self.notes, self.reading_choices)
        )
        return replace(
            self,
            readings=replace(self.readings, about=match.about),
            notes=(*notes, *match.notes(groups)),
            reading_choices=(*choices, *match.choices),
            groups=groups.text,
            people_match=match,
        )

    def store(self, datasets: Datasets, name: str, *, simulated: bool = False) -> Dataset:
        return datasets.add(
            self.readings,
            name,
            simulated=simulated,
            groups=self.groups,
            notes=self.notes,
            ids_from_file_names=self.ids_from_file_names,
            reading_choices=self.reading_choices,
            clock_unknown=self.clock_unknown,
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
    findings.leave_out_releases()
    if not findings.found and not findings.daily:
        raise nothing_read(findings.failures + findings.without_rates)
    return findings.with_daily()


def add_people(
    imported: Imported,
    file: Path | None,
    groups: Groups,
    ids_from: str | None,
    decimal_mark: str | None = None,
    *,
    keep_all: bool = False,
    only_looking: bool = False,
) -> Imported:
    """With the columns of a table of people that the groups name. `keep_all` is for data that is not stored.

    With no file, the facts that repeat on the rows of daily tables serve.

    Likely codes for no answer are refused until their column has a range; when `only_looking`, they are a note.
    """
    table, people = read_people(file) if file else imported.facts, imported.readings.ids
    if table is None:
        how = remedy(command="with --about", page="on the Data page")
        raise InputError(f"There is no table of people to make groups from. Give one {how}.")
    ids = id_column(table, people, ids_from) if file else table.columns[0]
    kept = [column_named(table, column.name) for column in groups.columns]
    kept = [name for name in table.columns if name != ids] if keep_all else kept
    match = match_people(table, people, ids, kept).settled(groups.columns, decimal_mark)
    if not only_looking and (codes := " ".join(filter(None, map(match.codes, groups.columns)))):
        raise InputError(codes)
    return imported.with_people(match, groups)


@dataclass(frozen=True)
class _Found:
    part: Part
    path: Nameless
    label: str


@dataclass
class _Findings:
    """What has been read so far."""

    options: ReadOptions
    given: Given = field(init=False)
    found: list[_Found] = field(default_factory=list)
    activity: list[_Found] = field(default_factory=list)
    daily: list[_Found] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    without_rates: list[Failure] = field(default_factory=list)  # files of activity alone
    releases: set[tuple[str, ...]] = field(default_factory=set)  # the folders that hold one

    def read(self, source: Source) -> None:
        if source.name == GUARANTEE_FILE:
            self.releases.add((*self.given.above, *source.path[:-1]))
        parts = read_source(source, self.options)
        self.daily += [self._located(part, source) for part in parts if part.signal is Signal.DAILY]
        if parts and not (parts := [part for part in parts if part.signal is not Signal.DAILY]):
            return
        activity = [part for part in parts if part.signal is not Signal.HEART_RATE]
        parts = [cleaned(part) for part in parts if part.signal is Signal.HEART_RATE]
        # Before the check: whether someone's activity is read must not hang on others having a rate in this file.
        self.activity += [self._located(part, source) for part in activity]
        if activity and not parts:
            self.without_rates += [(source.label, part.lacks_rates) for part in activity if part.lacks_rates]
        elif not any(len(part.rate) for part in parts):
            raise nothing_usable(parts)
        self.found += [self._located(part, source) for part in parts]

    def leave_out_releases(self) -> None:
        """Synthetic people must not pass for real ones. To read them, the steward gives that file by itself."""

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

    def fail(self, label: str, error: InputError) -> None:
        error.__cause__ = error.__context__ = None
        self.failures.append((label, error.with_traceback(None)))  # its frames would keep the file's rows alive

    def with_daily(self) -> Imported:
        _check_stated_columns([each.part for each in (*self.found, *self.activity, *self.daily)], self.options)
        nameless = [each for each in self.found if not each.part.ids]
        if self.found:
            imported = self.imported()
        else:
            notes = tuple(failure_notes(self.failures + self.without_rates))
            choices = reading_choices((), self.failures, self.options)
            imported = Imported(
                readings=Readings.concat([]), notes=notes, ids_from_file_names=(), reading_choices=choices
            )
        offers = tuple(error.offer for _, error in self.failures if isinstance(error, NothingChosenError))
        daily = [(each.label, each.path, each.part) for each in self.daily if isinstance(each.part, DailyPart)]
        rates = [(each.path, each.part.ids[0]) for each in nameless]
        return with_daily(replace(imported, offers=offers), daily, rates, self.options)

    def imported(self) -> Imported:
        everything = [each.part for each in (*self.found, *self.activity)]
        reports = self._named_reports()
        activity_files = [FileReport.of(each.label, each.part) for each in self.activity]
        if zone := find_zone(self.options.timezone or ""):
            for part in everything:
                part.times = part.times.in_zone(zone)
        readings, repeats = merge([each.part for each in self.found])
        files = tuple(report.without(lost) for report, lost in zip(reports, repeats, strict=True))
        from_paths = set() if self.options.person_id else {file.person for file in files}
        named = tuple(name for name in readings.ids if name in from_paths)
        notes = [*import_notes(readings, files, self.failures, named, str(zone) if zone else None, activity_files)]
        activity = None
        if self.activity:
            readings, activity = with_activity(readings, [each.part for each in self.activity])
            notes += activity.notes
        used = [*files, *(activity_files if readings.has_activity else [])]
        return Imported(
            readings=readings,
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
        reports = [FileReport.of(each.label, each.part) for each in self.found]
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
