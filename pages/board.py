"""Board: the report, and the decision."""

from ui.study.board import show_board
from ui.study.frame import study_page

with study_page("board") as current:
    show_board(current)
