"""The account of an import: what was read, what was dropped and why, and on which clock the times are."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..data.batched import Batched
from ..errors import InputError
from ..text import counted, listed, remedy
from .cleaning import reasons
from .daily.parts import NothingChosenError
from .options import ReadOptions
from .parsing.times import LOCAL, UTC
from .parsing.zones import find_zone
from .problems import AmbiguityError, NoReadingsError, OtherDataError
from .reader import Part

NOT_READ = "Not read"
PEOPLE_TABLE_HINT = "A table with one row a person " + remedy(
    command="goes in --about.", page="has its own box on the Data page, once the readings are loaded."
)
_LOAD_WITH_ZONE = "load the files again with the wearers' zone " + remedy(
    command="(--timezone).", page="(under Time zone and ids)."
)
_MOST_NAMED = 50
_TO_CHECK = ("Dropped", NOT_READ, "Also not read", "Skipped", "Check ", "Files that name nobody", "Times are in UTC")


@dataclass(frozen=True)
class FileReport:
    """One file that was read, or one sheet of it."""

    file: str
    part: Part
    readings: int
    dropped: Counter[str]
    in_utc: bool
    with_offsets: bool
    person: str | None = None  # whose it was taken to be, if it names nobody

    @property
    def place(self) -> str:
        return f"{self.file}/{self.part.sheet}" if self.part.sheet else self.file

    @property
    def needs_zone(self) -> bool:
        return self.in_utc or self.part.stamped_at_export

    @classmethod
    def of(cls, file: str, part: Part) -> "FileReport":
        in_utc, with_offsets = bool((part.times.offset == UTC).any()), bool((part.times.offset < LOCAL).any())
        return cls(file, part, len(part.rate), part.dropped, in_utc, with_offsets)

    def without(self, lost: Counter[str]) -> "FileReport":
        return replace(self, readings=self.readings - lost.total(), dropped=self.dropped + lost)


Failure = tuple[str, InputError]


def import_notes(
    readings: Batched,
    files: Sequence[FileReport],
    failures: Sequence[Failure],
    named_ids: Sequence[str],
    timezone: str | None,
    activity_files: Sequence[FileReport],
) -> Iterator[str]:
    people = counted(len(readings.ids), "person", "people")
    yield f"Read {counted(len(readings), 'reading')} of {people} from {_count(files)}."
    for format_name in list(dict.fromkeys(file.part.format for file in files))[:_MOST_NAMED]:
        yield f"{format_name}: {_names([file for file in files if file.part.format == format_name])}."
    if dropped := sum((file.dropped for file in files), Counter[str]()):
        place = f" In {_names([file for file in files if file.dropped])}." if len(files) > 1 else ""
        total = counted(len(readings) + dropped.total(), "entry", "entries")
        yield f"Dropped {dropped.total():,} of {total}: {reasons(dropped)}.{place}"
    else:
        yield "No entry was dropped." if failures else "Nothing was dropped."
    if activity_files:
        yield f"Activity was read from {_names(activity_files)}."
    yield from _clock_notes([*files, *activity_files], timezone)
    yield from naming_notes(named_ids)
    yield from [f"Check {file.file}. {warning}" for file in files for warning in file.part.warnings][:_MOST_NAMED]
    yield from failure_notes(failures)


def naming_notes(named_ids: Sequence[str]) -> Iterator[str]:
    if named_ids:
        yield (
            f"Files that name nobody gave {counted(len(named_ids), 'person', 'people')}, named after the file or "
            f"folder: {listed(named_ids)}. Check that each is one person"
            f"{remedy(command=' (inspect lists their files; --id-from folder:N or --person-id fixes it)', page='')}."
        )


def failure_notes(failures: Sequence[Failure]) -> Iterator[str]:
    broken = [(name, error) for name, error in failures if not isinstance(error, OtherDataError)]
    yield from (f"{NOT_READ}: {name}. {error.message}" for name, error in broken[:_MOST_NAMED])
    if broken[_MOST_NAMED:]:
        yield f"Also not read: {listed(name for name, _ in broken[_MOST_NAMED:])}."
    if others := [name for name, error in failures if isinstance(error, OtherDataError)]:
        yield (
            f"Skipped {counted(len(others), 'file')} in which no heart-rate readings were found: "
            f"{listed(others)}. Load one by itself to see why. {PEOPLE_TABLE_HINT}"
        )


def reading_choices(files: Sequence[FileReport], failures: Sequence[Failure], options: ReadOptions) -> tuple[str, ...]:
    """The choices that applied to several people at once. A board reads these, so they name no person or file."""
    choices = [choice for file in files for choice in file.part.choices]
    if options.timezone and any(file.needs_zone for file in files):
        choices.append(f"Times were put on the clock of {find_zone(options.timezone)}, as stated.")
    if any(file.person for file in files):
        if options.person_id:
            choices.append("Files that name nobody were read as one person, as stated.")
        elif options.file_people:
            choices.append("Files that name nobody were assigned to people by the steward.")
        elif options.id_from == "folder":
            choices.append(
                "Files that name nobody were assigned to people by folder, at a level proposed from all paths."
            )
        elif options.id_from:
            source = (
                "file name" if options.id_from == "file" else f"folder at level {options.id_from.partition(':')[2]}"
            )
            choices.append(f"Files that name nobody were assigned to people by {source}, as stated.")
        else:
            choices.append("Files that name nobody were assigned to people as proposed from the layout of all paths.")
    if any(not isinstance(error, OtherDataError) for _, error in failures):
        choices.append("Files that could not be read were left out.")
    return tuple(dict.fromkeys(choices))[:_MOST_NAMED]


def needs_attention(note: str) -> bool:
    """Whether a note tells of something lost or assumed, which the steward should check."""
    return note.startswith(_TO_CHECK)


def _clock_notes(files: Sequence[FileReport], timezone: str | None) -> Iterator[str]:
    if in_utc := [file for file in files if file.in_utc]:
        if timezone:
            yield f"Times in UTC were put on the clock of {timezone}, in {_count(in_utc)}."
        else:
            yield (
                f"Times are in UTC and were left so, in {_count(in_utc)}. If the wearers lived in another time zone, "
                f"their days are shifted: {_LOAD_WITH_ZONE}"
            )
    if stamped := [file for file in files if file.part.stamped_at_export]:
        if timezone:
            yield f"Apple's times were put on the clock of {timezone}, in {_count(stamped)}."
        else:
            yield (
                f"Check the clock of {_count(stamped)}. Apple writes every time with the offset of the export's day, "
                f"so where clocks change, the other season is an hour off: {_LOAD_WITH_ZONE}"
            )
    if with_offsets := [file for file in files if file.with_offsets and not file.part.stamped_at_export]:
        yield f"Times are on the wearer's clock by the file's own offset from UTC, in {_count(with_offsets)}."
    if plain := [file for file in files if not file.in_utc and not file.with_offsets]:
        unused = f" {timezone} was not applied to them." if timezone else ""
        yield f"Times have no time zone and were taken as the wearer's clock, in {_count(plain)}.{unused}"


def _count(files: Sequence[FileReport]) -> str:
    return counted(len({file.file for file in files}), "file")


def _names(files: Sequence[FileReport]) -> str:
    return listed(dict.fromkeys(file.file for file in files), most=4)


def nothing_read(failures: Sequence[Failure]) -> InputError:
    """The one error for an import in which no file gave a reading."""
    if not failures:
        return InputError("There are no files to read: the folder is empty. Choose the folder that holds the exports.")
    telling = [failure for failure in failures if not isinstance(failure[1], OtherDataError)]
    for name, error in () if telling else failures:
        if isinstance(error, OtherDataError) and error.ambiguity:
            return AmbiguityError(error.ambiguity, name)
    if unchosen := [(name, error) for name, error in failures if isinstance(error, NothingChosenError)]:
        return NothingChosenError(f"{unchosen[0][0]}: {unchosen[0][1].message}", unchosen[0][1].offer)
    causes = [f"{name}: {error.message}" for name, error in (telling or failures)[:5]]
    if "heart-rate column is missing" in causes[-1]:
        causes[-1] += f" {PEOPLE_TABLE_HINT}"
    kind = NoReadingsError if all(isinstance(error, NoReadingsError) for _, error in failures) else InputError
    if len(failures) == 1:
        return kind(causes[0])
    return kind("\n".join([f"None of the {len(failures):,} files gave a heart-rate reading.", *causes]))
