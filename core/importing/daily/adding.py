"""Adding the daily figures of an import to its readings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...errors import InputError
from ...signals.own import NONE, stated_measures
from ..files.naming import Nameless, name_activity, name_people
from ..options import ReadOptions
from ..parsing.cells import clean_id
from ..problems import quoted
from ..report import FileReport, naming_notes, reading_choices
from ..tables.columns import same_name
from .joining import join_daily
from .parts import DailyPart

if TYPE_CHECKING:
    from ..importer import Imported

Found = tuple[str, Nameless, DailyPart]  # with the file's label and path


def with_daily(
    imported: "Imported", found: Sequence[Found], rates: Sequence[tuple[Nameless, str]], options: ReadOptions
) -> "Imported":
    """Add the daily figures. `rates` lists the heart-rate files that name nobody, each with its assigned person."""
    _check_stated([part for _, _, part in found], options)
    if not found:
        return imported
    reports = _named_reports(found, rates, options)
    joined = join_daily([(label, part) for label, _, part in found], imported.first_days)
    if not joined.table and not imported.batched.ids:
        raise InputError(f"There is no usable daily figure. {' '.join(joined.notes[1:])} Check the columns and ranges.")
    from_paths = set() if options.person_id else {report.person for report in reports}
    named = [name for name in joined.table.ids if name in from_paths and name not in imported.ids_from_file_names]
    notes = (*imported.notes, *joined.notes) if imported.batched.ids else (*joined.notes, *imported.notes)
    choices = (*imported.reading_choices, *joined.choices, *reading_choices(reports, (), options))
    return replace(
        imported,
        batched=imported.batched.with_outline(imported.batched.outline.with_daily(joined.table)),
        notes=(*notes, *naming_notes(named)),
        ids_from_file_names=(*imported.ids_from_file_names, *named),
        files=(*imported.files, *reports),
        reading_choices=tuple(dict.fromkeys(choices)),
        needs_zone=imported.needs_zone or any(report.in_utc for report in reports),
        facts=joined.facts,
        offers=(*imported.offers, *(part.offer for _, _, part in found if part.offer)),
    )


def _named_reports(
    found: Sequence[Found], rates: Sequence[tuple[Nameless, str]], options: ReadOptions
) -> list[FileReport]:
    """Gives a person to each file that names nobody."""
    reports = {path: FileReport.of(label, part) for label, path, part in found if not part.ids}
    paths, corrected = list(reports), dict(options.file_people)
    for path, name in zip(
        paths, name_activity(paths, rates, options) if rates else name_people(paths, options), strict=True
    ):
        reports[path] = replace(reports[path], person=clean_id(corrected.get(reports[path].place, "")) or name)
    for _, path, part in found:
        part.ids = part.ids or (reports[path].person or "",)
    return list(reports.values())


def _check_stated(parts: Sequence[DailyPart], options: ReadOptions) -> None:
    """Refuse a stated column that no table has, since it is probably mistyped."""
    known = {name for part in parts for name in part.columns}
    for stated in (*(column for _, column in stated_measures(options.daily) if column != NONE), *options.wear_column):
        if not any(same_name(stated, own) for own in known):
            raise InputError(f"No daily table that was read has a column {quoted(stated)}. Check the spelling.")
