"""Which jobs Explore asks for: the one on screen, and guesses at the next."""

import time
from dataclasses import replace

from core.runs.jobs import Priority, State
from core.runs.spec import RunSpec

from ..shell.session import Session
from ..widgets.setting_controls import EPSILON_STOPS

SLOW_SECONDS = 45  # a longer run starts only on a click, and goes on while the controls move
QUICK_SECONDS = 0.4  # a shorter run is waited for, which spares a flicker of the progress bar


def is_slow(session: Session, spec: RunSpec) -> bool:
    return spec.setting.generator.reference or spec.expected_seconds(session.dataset) > SLOW_SECONDS


def request_run(session: Session, spec: RunSpec) -> None:
    """Each request replaces this tab's last one, so dragging ε leaves no jobs behind."""
    runs = session.runs
    automatic = not is_slow(session, spec)
    runs.want(session.owner("explore"), [spec.task] if automatic else [], Priority.NOW)
    if spec.expected_seconds(session.dataset) < QUICK_SECONDS:
        deadline = time.monotonic() + QUICK_SECONDS
        while runs.job(spec.task).active and time.monotonic() < deadline:
            time.sleep(0.02)
    idle = automatic and runs.job(spec.task).state is State.DONE
    runs.want(session.owner("ahead"), [other.task for other in neighbours(spec)] if idle else [], Priority.IDLE)


def start_run(session: Session, spec: RunSpec) -> None:
    """For a click on Start or Retry."""
    if is_slow(session, spec):
        session.runs.start(spec.task, spec.title, Priority.SLOW_RUN)
    else:
        session.runs.want(session.owner("explore"), [spec.task], Priority.NOW, retry=True)


def neighbours(spec: RunSpec) -> list[RunSpec]:
    """The same run at the next stop of ε, up and down."""
    epsilon = spec.setting.epsilon
    stops = [stop for stop in EPSILON_STOPS if stop > epsilon][:1] + [s for s in EPSILON_STOPS if s < epsilon][-1:]
    return [replace(spec, setting=replace(spec.setting, epsilon=stop)) for stop in stops]
