"""Drawing a chart on a page, legible on a projector."""

from copy import deepcopy
from typing import Any

import streamlit as st
from altair.utils import schemapi

from core.charts.figure import Figure

from ..shell import choices
from ..shell.presenter import TYPE_SCALE

_FONT_SIZE = 13

# Altair checks every part of a chart as it is built, which is slow, and then the whole again when it is drawn.
schemapi.disable_debug_mode()


def draw(chart: Figure, *, alt: str, **options: Any) -> Any:
    """`alt` says what the chart shows, for screen readers. Other options are those of `st.vega_lite_chart`."""
    size = round(_FONT_SIZE * (TYPE_SCALE if choices.chosen_flag("present") else 1))
    fonts = {"labelFontSize": size, "titleFontSize": size, "labelColor": "currentColor", "titleColor": "currentColor"}
    config = {"axis": fonts, "legend": fonts, "header": fonts, "mark": {"aria": False}}  # `alt` speaks for them
    spec = deepcopy(chart.layout) | {"config": config, "datasets": dict(chart.tables)}
    options.setdefault("width", "stretch")
    return st.vega_lite_chart(spec=spec, alt=alt, **options)
