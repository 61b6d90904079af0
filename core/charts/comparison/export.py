"""Panels as one SVG and one PNG, drawn on this machine."""

import textwrap
from collections.abc import Sequence

import vl_convert

from ..figure import Spec
from ..still import datasets, svg_of
from .view import Panel

WIDTH = 1080


def render(title: str, caption: str, panels: Sequence[Panel], columns: int) -> tuple[str, bytes]:
    tables: Spec = {}
    views = []
    for number, panel in enumerate(panels):
        tables |= datasets(panel.figure, f"-{number}")
        # An id may hold control characters, which XML forbids.
        heading = "".join(character if character.isprintable() else "?" for character in panel.title)
        size = {"width": WIDTH // max(columns, 1.5) - 60, "title": {"text": heading, "anchor": "start", "limit": 400}}
        views.append(_still(panel.figure.layout, number) | size)
    # A file has no pointer, so a variable that follows it keeps its first value.
    parameters = [parameter for panel in panels for parameter in panel.figure.layout.get("params", ())]
    variables = {each["name"]: each.get("value") for each in parameters if "select" not in each}
    spec = {
        "params": [{"name": name, "value": value} for name, value in variables.items()],
        "title": {"text": title, "subtitle": textwrap.wrap(caption, 120), "anchor": "start", "fontSize": 17},
        "concat": views,
        "columns": columns,
        "datasets": tables,
        "resolve": {"scale": dict.fromkeys(("color", "strokeWidth", "xOffset"), "independent")},
        "padding": 16,
    }
    svg = svg_of(spec)
    return svg, vl_convert.svg_to_png(svg, scale=1.5)


def _still(view: Spec, number: int) -> Spec:
    """A panel's spec for a file: with its own tables, and without the names that would clash between panels."""
    still = {key: value for key, value in view.items() if key not in ("params", "name", "$schema")}
    if "name" in still.get("data", {}):
        still["data"] = {"name": f"{still['data']['name']}-{number}"}
    if "layer" in still:
        still["layer"] = [_still(layer, number) for layer in still["layer"]]
    return still
