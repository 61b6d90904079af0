"""Streamlit's own command line, after the slow preparations, so that the first visitor does not wait for them."""

import inspect
from importlib import import_module

from streamlit.web.cli import main

from core.charts.gauge import gauge
from core.charts.overlay import overlay, tp_through_the_day
from core.data.curves import TACHYCARDIA_BPM
from core.data.sample import sample_readings
from core.evaluation.groups import first_curve
from core.workspace import Workspace

from .standby import POOLS, start_serving

# Nothing that uses Streamlit: that would read its settings before it knows where app.py and its .streamlit are.
_SLOW_MODULES = (
    "core.charts.groups",
    "core.runs.attacks",
    "core.importing.importer",
    "core.studies.withdrawal.returning",
)


def _prepare() -> None:
    for module in _SLOW_MODULES:
        import_module(module)
    day = first_curve(sample_readings())
    for names in (["Raw"], ["Raw", "Synthetic"]):
        overlay(dict.fromkeys(names, day), TACHYCARDIA_BPM)
    tp_through_the_day(day.minute, day.rate, 1)
    gauge(0)
    inspect.stack()  # Streamlit's first element does this, and the first call looks up every module's file


if __name__ == "__main__":
    workspace = Workspace.open()
    POOLS[workspace] = start_serving(workspace)
    _prepare()
    main(prog_name="streamlit")
