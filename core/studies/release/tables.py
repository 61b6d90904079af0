"""The CSV files beside the synthetic readings."""

import csv
import io
import math
from collections.abc import Iterable, Sequence

from ...data.person_days import PersonDays
from ...data.storage import spreadsheet_text
from ...questions.columns import Column
from ...questions.request import Request
from ..ledger.contents import EstimateRow


def estimates_csv(estimates: Sequence[EstimateRow]) -> bytes:
    """The column `clipped` is there only where the steward gave bounds."""
    columns = [name for name in EstimateRow.__annotations__ if any(name in each for each in estimates)]
    return csv_bytes([columns, *([each.get(name) for name in columns] for each in estimates)])


def category_header(column: Column, request: Request) -> str:
    """In people.csv, where the same column may also stand as a number."""
    return f"{column.name} group" if column.name in request.names else column.name


def people_csv(days: PersonDays, request: Request) -> bytes:
    """New people's groups, facts and measures. Their event is a `Day` of days.csv."""
    columns: dict[str, Sequence[object]] = {"Id": days.ids}
    for column in request.columns:
        columns[category_header(column, request)] = [column.category(own) for own in days.about]
    if request.event:
        columns[request.event] = [own[request.event] for own in days.about]
    for measure in request.measures:
        columns[measure.name] = ["" if math.isnan(each) else round(each, 6) for each in measure.of(days).tolist()]
    return csv_bytes([list(columns), *zip(*columns.values(), strict=True)])


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    cells = ([spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(cells)
    return text.getvalue().encode()
