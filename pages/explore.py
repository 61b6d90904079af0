"""Explore: one person, one setting, the two curves and their scores."""

from ui.explore.controls import explore_controls
from ui.explore.requests import request_run
from ui.explore.result import show_run
from ui.shell.guard import page

with page("Explore") as session:
    view = explore_controls(session)
    request_run(session, view.spec)
    show_run(session, view)
