"""Garmin's Health API: daily summaries that map seconds from their start to rates, and the samples of activities."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...data.numbers import number
from ..files.source import Source
from ..options import ReadOptions
from ..parsing.cells import as_text
from ..parsing.json_documents import at, is_json, items, one_account, records
from ..problems import OtherDataError
from ..reader import Entry, Part, Reader, part_from_entries

_DAILY = "timeoffsetheartratesamples"


def _summaries(source: Source) -> Iterator[dict[str, Any]]:
    """Alone, or listed under a key such as `dailies`. Keys are in lower case, since platforms capitalise them."""
    for record in records(source):
        inner = [item for key in record for item in items(record, key)] if isinstance(record, dict) else []
        for found in (record, *inner):
            summary = {key.lower(): value for key, value in found.items()} if isinstance(found, dict) else {}
            if _DAILY in summary or "samples" in summary:
                summary["person"] = summary.get("participantidentifier") or summary.get("userid")
                # A token is a secret, and no id. It only shows that a file without ids holds several people.
                yield summary | {"account": None if summary["person"] else summary.get("useraccesstoken")}


def _entries(source: Source, offsets: list[float]) -> Iterator[Entry]:
    for summary in one_account(_summaries(source), "account"):
        start, daily = number(as_text(summary.get("starttimeinseconds"))), summary.get(_DAILY)
        samples = [(start + number(key), rate) for key, rate in daily.items()] if isinstance(daily, dict) else []
        samples += [(at(each, "startTimeInSeconds"), at(each, "heartRate")) for each in items(summary, "samples")]
        offset = summary.get("starttimeoffsetinseconds", at(summary, "summary", "startTimeOffsetInSeconds"))
        offsets += [number(as_text(offset))] * len(samples)
        yield from ((summary["person"], time, rate) for time, rate in samples)


def _read(source: Source, options: ReadOptions) -> list[Part]:
    offsets: list[float] = []
    part = part_from_entries("Garmin Health API", source, _entries(source, offsets), options)
    if np.isnan(part.rate).all():
        raise OtherDataError("Its Garmin summaries have no heart-rate samples. Request the dailies.")
    part.times = part.times.ahead_of_utc(np.array(offsets))
    return [part]


def _recognises(source: Source) -> bool:
    return is_json(source, "[tT]imeOffsetHeartRateSamples") or is_json(source, "samples", "startTimeInSeconds")


READER = Reader(_recognises, _read)
