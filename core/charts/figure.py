"""A chart split into its layout and its tables.

Altair takes a tenth of a second to build and check a layered chart. A layout over named tables is built once, and
the browser then swaps the data without losing its zoom.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import ParamSpec

import altair as alt
import pandas as pd

from ..json_values import Json

Arguments = ParamSpec("Arguments")
Spec = Json  # Vega-Lite, or a part of it


@dataclass(frozen=True)
class Figure:
    layout: Spec  # shared between calls: never change it
    tables: Mapping[str, pd.DataFrame]


def table(name: str) -> alt.Chart:
    """A chart over one of a figure's tables."""
    return alt.Chart(alt.NamedData(name=name))


def layout(build: Callable[Arguments, alt.TopLevelMixin]) -> Callable[Arguments, Spec]:
    """Turns a function that builds a chart from hashable arguments into one that gives its cached spec."""

    @lru_cache(maxsize=32)
    @wraps(build)
    def spec(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Spec:
        built = build(*args, **kwargs).to_dict(validate=False)
        built.pop("config", None)  # Altair's default size, which would override the container's
        return built

    return spec  # type: ignore[return-value]
