"""Streamlit's own command line, after the slow preparations, so that the first visitor does not wait for them."""

from importlib import import_module

from streamlit.web.cli import main

from core.data.sample import sample_readings
from core.runs.pool import Pool
from core.runs.service import TAB_OWNER, Runs
from core.workspace import Workspace

from .standby import POOLS

# Nothing that uses Streamlit: that would read its settings before it knows where app.py and its .streamlit are.
_SLOW_MODULES = ("core.charts.overlay", "core.charts.groups", "core.runs.attacks")

if __name__ == "__main__":
    workspace = Workspace.open()
    # No tab outlives the server, and what they showed must not hold up new ones.
    Runs(workspace).queue.drop_owner(TAB_OWNER)
    POOLS[workspace] = Pool(workspace)
    for module in _SLOW_MODULES:
        import_module(module)
    sample_readings()
    main(prog_name="streamlit")
