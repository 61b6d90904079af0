"""FHIR Observations with the LOINC code for heart rate: alone, in a Bundle, or as NDJSON."""

import unicodedata
from collections.abc import Iterator
from typing import Any

from ... import limits
from ...errors import InputError
from ..files.source import Source
from ..options import ReadOptions
from ..parsing.cells import as_text
from ..parsing.json_documents import at, is_json, items, records
from ..problems import OtherDataError
from ..reader import OTHER_MEASUREMENT, Entry, Part, Reader, part_from_entries

_HEART_RATE = "8867-4"


def _read(source: Source, options: ReadOptions) -> list[Part]:
    entries = (entry for resource in records(source) for entry in _entries(resource))
    part = part_from_entries("FHIR", source, entries, options)
    if not len(part.rate):
        raise OtherDataError(f"It holds no usable FHIR Observation with the code for heart rate, LOINC {_HEART_RATE}.")
    part.times = part.times.zero_offset_as_utc(part.person)
    return [part]


def _entries(resource: Any, depth: int = 0) -> Iterator[Entry]:
    if depth > limits.DOCUMENT_DEPTH:
        raise InputError(f"Its bundles are nested over {limits.DOCUMENT_DEPTH} deep. Export it again.")
    for entry in items(resource, "entry"):
        yield from _entries(at(entry, "resource"), depth + 1)
    if _code(at(resource, "resourceType")) != "observation":
        return
    measured = [holder for holder in (resource, *items(resource, "component")) if _is_heart_rate(holder)]
    if not measured:
        yield OTHER_MEASUREMENT
    elif _code(at(resource, "status")) in ("entered-in-error", "cancelled"):
        yield "marked as cancelled or entered in error"
    else:
        time = at(resource, "effectiveDateTime") or at(resource, "effectiveInstant")
        values = [at(holder, "valueQuantity", "value") or at(holder, "valueInteger") for holder in measured]
        yield _subject(resource), time or at(resource, "effectivePeriod", "start"), next(filter(None, values), None)


def _code(value: Any) -> str:
    return unicodedata.normalize("NFKC", as_text(value)).strip(" .").lower()


def _is_heart_rate(holder: Any) -> bool:
    codes = {_code(at(coding, "code")) for coding in items(holder, "code", "coding")}
    return _HEART_RATE in codes and "40443-4" not in codes  # a resting rate carries both codes


def _subject(observation: Any) -> str:
    """The reference's own id. Never `display`, which is a name."""
    reference = as_text(at(observation, "subject", "reference") or at(observation, "subject", "identifier", "value"))
    return reference.partition("/_history")[0].rpartition("/")[2].removeprefix("urn:uuid:")


READER = Reader(lambda source: is_json(source, "resourceType"), _read)
