"""Putting a table's times on the wearer's clock, as far as the header and each person's own rows allow."""

from collections.abc import Sequence

from ...arrays import Ints
from ..parsing.times import Times
from ..parsing.zones import find_zone
from . import column_names as named
from .columns import Columns
from .header import Header
from .midnight import with_midnights


def on_own_clocks(
    times: Times, person: Ints, header: Header, columns: Columns, zones: Sequence[str], zone_of_row: Ints
) -> Times:
    """`zone_of_row` indexes `zones`. An empty or unknown zone, or plain UTC, is left to the steward's choice."""
    times = with_midnights(times, person)
    times = (times.known_as_utc() if _in_utc(header, columns) else times).zero_offset_as_utc(person)
    for index, name in enumerate(zones):
        if (zone := find_zone(name)) and name.upper() not in ("UTC", "GMT"):
            times = times.in_zone(zone, zone_of_row == index)
    return times


def from_takeout(header: Header, column: str) -> bool:
    return set(map(named.compact, header.names)) == {"timestamp", column, "datasource"}


def _in_utc(header: Header, columns: Columns) -> bool:
    """Whether the times are in UTC: the column's name says so, or the table is Samsung's or Fitbit's Takeout."""
    names = [header.names[index] for index in columns.time.indexes]
    compact = {named.compact(name) for name in header.names}
    return (
        any({"utc", "gmt"} & set(named.words(name)) or named.from_samsung(name) for name in names)
        or {"starttime", "timeoffset"} <= compact
        or compact - {"datasource"} == {"timestamp", "beatsperminute"}
        or from_takeout(header, "steps")
    ) and not any("local" in named.words(name) for name in names)
