"""Carrying a comparison's setting, people and day over to another page."""

from core.comparisons.comparison import Comparison
from core.data.clock import day_text
from core.data.days import VALID_DAY_MINUTES
from core.generators.setting import Setting

from ..shell import choices
from ..shell.navigation import go_to
from ..shell.session import Session
from ..study.entry import take_to_study
from ..widgets.setting_controls import choose_setting


def open_page(
    page: str,
    session: Session,
    comparison: Comparison,
    setting: Setting,
    *,
    seed: int | None = None,
    person: str | None = None,
) -> None:
    group = setting.generator.makes_new_people
    choice = comparison.group_day_choice if group else comparison.day_choice
    choose_setting(setting, seed=seed)
    choices.put(
        people=",".join(session.codes[name] for name in choice.people) or None,
        min_minutes=None if choice.min_minutes == VALID_DAY_MINUTES else choice.min_minutes,
    )
    automatic = choice.study_day == 1 and comparison.group_day_choice.study_day is None and not group
    choices.put(day=None if automatic else choice.study_day if choice.day is None else day_text(choice.day))
    if person is not None:
        choices.put(person=session.codes[person])
    if page == "setting":
        take_to_study(session, setting, keep_epsilon=True)
    go_to(page)
