"""Setting: what the request buys and risks, and then the budget."""

from ui.study.frame import study_page
from ui.study.setting.view import show_setting

with study_page("setting") as current:
    show_setting(current)
