"""Release: exactly what was approved goes out, once."""

from ui.study.frame import study_page
from ui.study.release import show_release

with study_page("release") as current:
    show_release(current)
