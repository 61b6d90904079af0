"""Release: a lasting budget, a proposal for the board, and exactly that going out, once."""

from ui.release.steps import show_steps
from ui.release.study_form import choose_study
from ui.shell.guard import page

with page("Release") as session:
    if desk := choose_study(session):
        show_steps(desk)
