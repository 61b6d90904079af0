"""Tour: five minutes for a board, on simulated people."""

from ui.shell.guard import page
from ui.tour.guide import show_tour

with page("Tour", uses_data=False) as session:
    show_tour(session)
