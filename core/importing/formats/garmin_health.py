"""Garmin's Health API: daily summaries that map seconds from their start to rates, and the samples of activities."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...data.clock import SECONDS_A_DAY
from ...data.numbers import number
from ..files.source import Source
from ..options import ReadOptions
from ..parsing.cells import as_text
from ..parsing.json_documents import at, is_json, items, one_account, records
from ..parsing.time_cells import EPOCHS
from ..parsing.zones import MAX_OFFSET
from ..problems import OtherDataError, RefusalError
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
        after_start = [(number(key), rate) for key, rate in daily.items()] if isinstance(daily, dict) else []
        stated = summary.get("starttimeoffsetinseconds", at(summary, "summary", "startTimeOffsetInSeconds"))
        offset = number(as_text(stated))
        _check_seconds(start, offset, [seconds for seconds, _ in after_start])
        samples = [(start + seconds, rate) for seconds, rate in after_start]
        samples += [(at(each, "startTimeInSeconds"), at(each, "heartRate")) for each in items(summary, "samples")]
        offsets += [offset] * len(samples)
        yield from ((summary["person"], time, rate) for time, rate in samples)


def _check_seconds(start: float, offset: float, after_start: list[float]) -> None:
    """Milliseconds would squeeze a day's samples into a minute or two, or spread them over years."""
    if abs(offset) > MAX_OFFSET or any(start >= EPOCHS[1] or seconds > 2 * SECONDS_A_DAY for seconds in after_start):
        raise RefusalError(
            "Its times seem to be in milliseconds. Garmin writes startTimeInSeconds, startTimeOffsetInSeconds and the "
            "keys of timeOffsetHeartRateSamples in seconds. Load the file as Garmin sent it."
        )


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
