"""The all-day heart rate of Polar's account export: a date, then seconds from its start on the wearer's clock."""

from collections.abc import Iterator

from ...data.clock import SECONDS_A_DAY, time_text
from ...data.numbers import number
from ..files.source import Source
from ..options import ReadOptions
from ..parsing.cells import as_text
from ..parsing.json_documents import at, is_json, items, one_account, records
from ..reader import Part, Reader, part_from_entries


def _entries(source: Source) -> Iterator[tuple[None, str, object]]:
    for day in one_account((day for record in records(source) for day in items(record, "deviceDays")), "userId"):
        for sample in items(day, "samples"):
            second, time = number(as_text(at(sample, "secondsFromDayStart"))), ""
            if 0 <= second < SECONDS_A_DAY:
                minute, within = divmod(int(second), 60)
                time = f"{as_text(at(day, 'date'))} {time_text(minute)}:{within:02d}"
            yield None, time, at(sample, "heartRate")


def _read(source: Source, options: ReadOptions) -> list[Part]:
    return [part_from_entries("Polar all-day heart rate", source, _entries(source), options)]


READER = Reader(lambda source: is_json(source, "deviceDays"), _read)
