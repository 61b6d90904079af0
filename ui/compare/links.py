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
    request = comparison.group_request if group else comparison.request
    choose_setting(setting, seed=seed)
    choices.put(
        people=",".join(session.codes[name] for name in request.people) or None,
        min_minutes=None if request.min_minutes == VALID_DAY_MINUTES else request.min_minutes,
    )
    automatic = request.study_day == 1 and comparison.group_request.study_day is None and not group
    choices.put(day=None if automatic else request.study_day if request.day is None else day_text(request.day))
    if person is not None:
        choices.put(person=session.codes[person])
    if page == "setting":
        take_to_study(session, setting, keep_epsilon=True)
    go_to(page)
