"""Compare: generators across ε and over many runs, ending in a recommendation."""

from ui.compare.chooser import chosen_comparison
from ui.compare.setup import nothing_to_compare, setup_form
from ui.compare.views import show_comparison
from ui.shell.guard import page

with page("Compare") as session:
    if not session.dataset.has_readings:
        nothing_to_compare()
    elif stored := chosen_comparison(session):
        show_comparison(session, stored)
    else:
        setup_form(session)
