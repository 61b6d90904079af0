"""Bringing a setting from another page to the path."""

from core.generators.setting import Setting

from ..shell import choices
from ..shell.navigation import go_to
from ..shell.session import Session
from ..widgets.setting_controls import choose_setting
from .current import NEW, choose_study, current_study
from .setting.planned import choose_epsilon


def take_to_study(session: Session, setting: Setting, *, keep_epsilon: bool = False) -> None:
    """Open the study's next step with this setting. For a request the planner picks ε, unless `keep_epsilon`."""
    current = current_study(session)
    if (own := current.dataset()) and own.hash != session.dataset.hash and not current.had(session.dataset):
        choose_study(NEW)  # the open study is about other data
        current = current_study(session)
    request = setting.request if current.key == NEW else current.terms.request
    choose_setting(setting)
    if request and Setting.answering(request, setting.epsilon) == setting.held_to(request):
        choose_epsilon(request, setting.epsilon if keep_epsilon else None)
    elif setting.unit is current.unit:  # a smaller unit is picked on Setting, and never inherited
        choices.put(own_setting=True)
    go_to("request" if current.key == NEW else "setting")
