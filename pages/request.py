"""Request: who gets the data, and what they need to learn."""

from ui.study.frame import study_page
from ui.study.request import show_request

with study_page("request") as current:
    show_request(current)
