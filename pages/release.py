"""Release: a lasting budget, a proposal for the board, and exactly that going out, once."""

from ui.release.data_choice import follow_study_data
from ui.release.steps import show_steps
from ui.release.study_form import choose_study
from ui.shell.guard import page

with page("Release") as session:
    if desk := choose_study(session):
        follow_study_data(desk)
        show_steps(desk)
