"""datapackage.json: every column and measure, as a Frictionless data package."""

import json
from collections.abc import Mapping

from ...data.storage import spreadsheet_text
from ...questions.request import Request
from ...signals.measure import Measure
from .documents import Results
from .methods import citation, definition, deployment, methods_paragraph
from .tables import category_header

Field = dict[str, object]

_ID: Field = {"type": "string", "description": "An invented person. Equal ids in two releases are unrelated."}
_TABLES = {
    "synthetic.csv": "A row for each minute that an invented person wore the device.",
    "days.csv": "A row for each invented person and day.",
    "people.csv": "A row for each invented person.",
    "estimates.csv": "The figures of the real people, with noise. Report these.",
}
_FIXED: dict[str, dict[str, Field]] = {
    "synthetic.csv": {
        "Rate": {"type": "number", "description": "The minute's mean heart rate.", "unit": "bpm"},
        "Unix_Min": {
            "type": "integer",
            "description": "Minutes since 1970 on the wearer's clock. Day 1 is 2000-01-01.",
        },
        "Active": {"type": "integer", "description": "1 in a minute of movement, else 0."},
    },
    "days.csv": {
        "Day": {"type": "integer", "description": "Counted from 1. It is no real date."},
        "activity_known_minutes": {"type": "number", "description": "Minutes with known activity.", "unit": "min"},
    },
    "estimates.csv": {
        "measure": {
            "type": "string",
            "description": "One of `measures`, or `people`. A:B is a pair, A>5 or A=B a share, and Y~X a slope.",
        },
        "statistic": {
            "type": "string",
            "description": "count, mean, sd, q25, median, q75, share (from 0 to 1), correlation, slope or difference.",
        },
        "group": {"type": "string", "description": "all, a category, a cell (A & B) or a difference (A - B)."},
        "value": {"type": "number", "description": "In the measure's unit. Empty where its group is lost in noise."},
        "low": {"type": "number", "description": "The lower end of the 95% interval."},
        "high": {"type": "number", "description": "The upper end of the 95% interval."},
        "clipped": {"type": "string", "description": "The bounds that each person's value was cut to, if stated."},
    },
}


def codebook(results: Results, headers: Mapping[str, list[str]]) -> bytes:
    """`headers` has the first row of each table that goes out."""
    request = results.request
    resources = []
    for name, header in headers.items():
        known = {"Id": _ID} | _declared(name, request) | _FIXED.get(name, {})
        described = {spreadsheet_text(column): field for column, field in known.items()}
        resources.append(
            {
                "name": name.removesuffix(".csv"),
                "path": name,
                "format": "csv",
                "encoding": "utf-8",
                "description": _TABLES[name],
                "schema": {"fields": [{"name": column, **described[column]} for column in header]},
            }
        )
    package = {
        "name": "pulseveil-release",
        "title": f"Made with {citation(results.description)}",
        "description": methods_paragraph(results),
        "resources": resources,
        "measures": [{"name": each.name, **_field(each, request)} for each in request.measures],
        "deployment": deployment(results),
    }
    return (json.dumps(package, indent=2, ensure_ascii=False) + "\n").encode()


def _declared(table: str, request: Request) -> dict[str, Field]:
    if table == "days.csv":  # a daily figure is defined with the measure of its name
        return {name: _field(each, request) for name, each in request.variables.measures.items()}
    fields = {each.name: _field(each, request) for each in request.measures}
    for column in request.columns:
        fields[category_header(column, request)] = {
            "type": "string",
            "description": f"The category of {column.name}; `other` is whoever fits none.",
            "constraints": {"enum": list(map(spreadsheet_text, column.categories))},
        }
    return fields | {request.event: {"type": "integer", "description": "The `Day` of days.csv that is day 0."}}


def _field(measure: Measure, request: Request) -> Field:
    return {"type": "number", "title": measure.label, "description": definition(measure, request), "unit": measure.unit}
