"""A table as JSON: a list of flat objects, alone or under a key, as Oura's API gives it."""

import re
from functools import partial

from ..files.source import Source
from ..options import ReadOptions
from ..parsing.cells import as_text
from ..parsing.json_documents import is_json, items, records
from ..problems import OtherDataError
from ..reader import Part, Reader
from ..tables import column_names as named
from ..tables.activity_columns import activity_named
from ..tables.header import Header
from ..tables.table import cells_of, read_table

_KEY = re.compile(r'"([^"\\]{1,80})"\s*:')
_KEYS_OF_STEPS = 6  # with more, they are summaries of a day or a workout
_NONE = "The JSON holds no heart-rate readings. docs/reference/importing.md lists the formats that can be read."


def _read(source: Source, options: ReadOptions) -> list[Part]:
    # An account export has thousands of JSON files about other things, which need not be parsed.
    keys = set(_KEY.findall(source.head_text))
    wanted = {key for key in keys if named.names_rate(key) or key in options.rate_column}
    if not wanted and any(map(named.names_time, keys)):
        if any(map(named.names_measure, keys)):
            wanted = set(filter(named.might_name_rate, keys))
        if options.activity and len(keys) <= _KEYS_OF_STEPS:
            wanted |= set(filter(activity_named, keys))
    if not wanted:
        raise OtherDataError(_NONE)

    def holds_value(item: object) -> bool:
        return isinstance(item, dict) and any(key in wanted or named.names_rate(key) for key in item)

    objects = []
    for record in records(source):
        inner = [item for key in record for item in items(record, key)] if isinstance(record, dict) else []
        found = [item for item in (record, *inner) if holds_value(item)]
        source.count_rows(len(found))
        objects += [{key: as_text(value) for key, value in item.items()} for item in found]
    source.count_rows(-len(objects))  # the table counts them again
    names = list(dict.fromkeys(key for item in objects for key in item))
    if not names:
        raise OtherDataError(_NONE)
    Header.of(names, [])  # refuses too many columns before the rows are made
    rows = [[item.get(name, "") for name in names] for item in objects]
    return read_table("JSON table", Header.of(names, rows), partial(cells_of, rows), source, options)


READER = Reader(is_json, _read)
