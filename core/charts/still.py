"""Charts as SVG, drawn on this machine."""

import json

import vl_convert

from .figure import Figure, Spec

_FONTS = {"labelFontSize": 12, "titleFontSize": 12, "titleFontWeight": "normal"}


def datasets(figure: Figure, suffix: str = "") -> Spec:
    return {name + suffix: json.loads(rows.to_json(orient="records")) for name, rows in figure.tables.items()}


def svg_of(spec: Spec, **config: str) -> str:
    spec = spec | {"config": {**config, "axis": _FONTS, "legend": _FONTS, "view": {"stroke": None}}}
    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])  # no address is allowed, so nothing can be fetched
