"""What recipients get. It is built from the generator's output and from public settings, and from nothing else."""

import csv
import gzip
import hashlib
import io
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ...data.readings import Readings
from ...data.selection import DayChoice
from ...data.storage import write_csv, write_days_csv
from ...errors import InputError
from ...evaluation.analyses import ANALYSES, RANKING, invented
from ...generators.setting import Setting
from ...generators.synthesis import NEW_ID_PREFIX, person_days_of, respondents_of
from ...privacy.guarantee import odds_sentence
from ...privacy.randomness import Randomness
from ...questions.checks import Check
from ...questions.estimates import Estimate
from ...questions.wording import answered_sentence, shortfalls
from ...text import listed
from ...version import VERSION
from ..ledger.contents import Description, EstimateRow
from ..ledger.database import parsed
from .codebook import codebook
from .documents import Results
from .results_page import results_page
from .scripts import SCRIPTS, scripts
from .tables import estimates_csv, people_csv

FORMAT_VERSION = 1
DATA_FILE, DAYS_FILE, GUARANTEE_FILE = "synthetic.csv", "days.csv", "guarantee.json"
ESTIMATES_FILE, PEOPLE_FILE, CARD_FILE = "estimates.csv", "people.csv", "data-card.pdf"
PAGE_FILE, CODEBOOK_FILE, ANSWER_FILE = "results.html", "datapackage.json", "answer.json"
_TABLES = (DATA_FILE, DAYS_FILE, ESTIMATES_FILE, PEOPLE_FILE)
_RELEASE_FILES = (*_TABLES, PAGE_FILE, CARD_FILE, CODEBOOK_FILE, *SCRIPTS, GUARANTEE_FILE)
ANSWER_FILES = (ESTIMATES_FILE, PAGE_FILE, CODEBOOK_FILE, ANSWER_FILE)
ALL_FILES = (*_RELEASE_FILES, ANSWER_FILE)
SIMULATED = "The source data is simulated: it comes from no real person, and says nothing about any."
NEVER_FOR = (
    "Diagnosis, or any decision about a person.",
    "Joining to other tables: the ids are new, and equal ids in two releases are unrelated.",
)
_MINUTE_COLUMNS = "2000-01-01. Rate is in beats a minute; Unix_Min counts minutes since 1970."
NO_ACTIVITY = "Telling exercise from tachycardia at rest: the data holds no activity."


def with_fresh_ids(readings: Readings, randomness: Randomness) -> tuple[Readings, dict[str, str]]:
    """Give people new ids in a secret order. The map from new to old ids is for scoring, and is never stored.

    `Readings` sorts by id, time and rate. So the order of the rows follows from their content, and tells nothing more.
    """
    fresh = [f"{NEW_ID_PREFIX}{number + 1}" for number in randomness.permutation(len(readings.ids)).tolist()]
    about = {new: readings.about.get(old, {}) for new, old in zip(fresh, readings.ids, strict=True)}
    renamed = Readings.of(fresh, readings.person, readings.second, readings.rate, readings.activity, about)
    daily = readings.daily and replace(readings.daily, ids=tuple(fresh))
    return renamed.with_daily(daily), dict(zip(fresh, readings.ids, strict=True))


def never_kept(setting: Setting) -> set[str]:
    """The analyses that a generator is known not to keep, whatever the data."""
    return invented(setting) | ({RANKING} if setting.generator.makes_new_people else set())


def check_analyses(names: Collection[str]) -> None:
    if unknown := [name for name in names if name not in ANALYSES]:
        raise InputError(f"There is no analysis '{unknown[0]}'. Choose from: {listed(ANALYSES)}.")


def describe(setting: Setting, people: int, not_for: Collection[str] = (), *, simulated: bool = False) -> Description:
    """Build guarantee.json from public settings, before any noise is drawn.

    `people` is ignored under the unit `person`, where the number is private. `not_for` names further analyses that
    the steward marks as not kept.
    """
    guarantee = setting.guarantee(people)
    marked = (never_kept(setting) if setting.needs_readings else set()) | set(not_for)
    has_activity = setting.request and setting.request.needs_activity
    note = (
        SIMULATED if simulated else "",
        f"This {'heart-rate' if setting.needs_readings else 'daily'} data is synthetic, made by the generator "
        f"'{setting.generator.name}' with differential privacy: {guarantee.headline}.",
        odds_sentence(guarantee.epsilon, guarantee.unit, guarantee.delta),
        guarantee.unit.warning,
        f"Ids are new, and days count from {_MINUTE_COLUMNS if setting.needs_readings else '1.'}",
        "Before any analysis, read 'not_for' and 'cautions'. Do not try to identify anyone.",
    )
    description: Description = {
        "format": FORMAT_VERSION,
        "note": " ".join(filter(None, note)),
        "generator": setting.generator.name,
        "version": setting.generator.version,
        "pulseveil_version": VERSION,
        "epsilon": guarantee.epsilon,
        "delta": guarantee.delta,
        "unit": guarantee.unit.value,
        "neighbours": guarantee.neighbours,
        "unprotected": list(guarantee.unprotected),
        "not_for": [
            *NEVER_FOR,
            *([NO_ACTIVITY] if setting.needs_readings and not has_activity else []),
            *(f"{label}: not kept." for name, label in ANALYSES.items() if name in marked),
        ],
        "cautions": list(guarantee.cautions),
    }
    return {**description, "simulated": True} if simulated else description


def file_names(setting: Setting) -> list[str]:
    if not setting.request:
        return [DATA_FILE, GUARANTEE_FILE]
    return [name for name in _RELEASE_FILES if name != DATA_FILE or setting.needs_readings]


def with_checks(description: Description, checks: list[Check]) -> Description:
    """Add the verdict on each question. The note then starts with those that are not answered."""
    failed = f"{answered_sentence(checks)} " if shortfalls(checks) else ""
    return {
        **description,
        "note": description["note"].replace("This ", f"{failed}This ", 1),
        "questions": checks,
    }


def with_size_note(description: Description, note: str) -> Description:
    """Add the note that the file has fewer people than were counted."""
    return {**description, "note": f"{description['note']} {note}", "size_note": note}


def pack(
    readings: Readings, description: Description, setting: Setting, estimates: Sequence[Estimate], choice: DayChoice
) -> tuple[Description, dict[str, bytes]]:
    """Build the recipients' files, gzipped for the ledger. They stay in memory, since they are not yet paid for.

    The guarantee holds the hash of the first file: the heart rates or, where there are none, the days.
    """
    names, days = file_names(setting), person_days_of(readings, setting) if setting.request else None
    tables = {name: io.BytesIO() for name in names if name in (DATA_FILE, DAYS_FILE)}
    for name, table in tables.items():
        with gzip.open(table, "wt", compresslevel=3, encoding="utf-8", newline="") as file:
            if name == DAYS_FILE and days is not None:
                write_days_csv(days, file)
            else:
                write_csv(readings, file)
    with gzip.GzipFile(fileobj=io.BytesIO(tables[names[0]].getvalue())) as unpacked:
        guarantee: Description = {**description, "sha256": hashlib.file_digest(unpacked, "sha256").hexdigest()}
    files = {GUARANTEE_FILE: (json.dumps(guarantee, indent=2, ensure_ascii=False) + "\n").encode()}
    if setting.request and days is not None:
        from .card import data_card  # Typst loads only where there is a card

        tables[PEOPLE_FILE] = io.BytesIO(gzip.compress(people_csv(days, setting.request)))
        results = Results(setting=setting, description=guarantee, estimates=estimates, days=choice, has_file=True)
        files |= documents(results, {name: _header(table.getvalue()) for name, table in tables.items()})
        files |= scripts(setting.request)
        files[CARD_FILE] = data_card(setting, guarantee, estimates, respondents_of(days, setting))
    return guarantee, {
        name: tables[name].getvalue() if name in tables else gzip.compress(files[name]) for name in names
    }


def documents(results: Results, other_headers: Mapping[str, list[str]]) -> dict[str, bytes]:
    """Build the files that come with any estimates. `other_headers` has the first row of each further table."""
    estimates = estimates_csv(parsed(list[EstimateRow], [each.row() for each in results.estimates]))
    headers = {ESTIMATES_FILE: estimates.decode().partition("\n")[0].split(","), **other_headers}
    return {ESTIMATES_FILE: estimates, PAGE_FILE: results_page(results), CODEBOOK_FILE: codebook(results, headers)}


def _header(packed: bytes) -> list[str]:
    with gzip.open(io.BytesIO(packed), "rt", encoding="utf-8", newline="") as file:
        return next(csv.reader(file))
