"""The CSV files beside the synthetic readings."""

import csv
import io
from collections.abc import Iterable, Sequence

from ...data.readings import Readings
from ...data.storage import spreadsheet_text
from ...questions.groups import Groups
from ..ledger.contents import EstimateRow


def estimates_csv(estimates: Sequence[EstimateRow]) -> bytes:
    """The column `clipped` is there only where the steward gave bounds."""
    columns = [name for name in EstimateRow.__annotations__ if any(name in each for each in estimates)]
    return csv_bytes([columns, *([each.get(name) for name in columns] for each in estimates)])


def people_csv(readings: Readings, groups: Groups) -> bytes:
    rows = ([name, *(each.category(readings.about.get(name, {})) for each in groups.columns)] for name in readings.ids)
    return csv_bytes([["Id", *(each.name for each in groups.columns)], *rows])


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    cells = ([spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(cells)
    return text.getvalue().encode()
