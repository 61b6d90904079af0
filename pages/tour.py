"""Tour: five minutes for a board, on the simulated sample."""

from ui.shell.guard import page
from ui.tour.guide import show_tour

with page("Tour", uses_data=False) as session:
    show_tour(session)
