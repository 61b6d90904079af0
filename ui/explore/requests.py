"""Which jobs Explore asks for: the one on screen, and those likely to be wanted next."""

import time
from dataclasses import replace
from itertools import zip_longest

from core.runs.jobs import Priority, State
from core.runs.spec import RunSpec

from ..shell.session import Session
from ..widgets.setting_controls import EPSILON_STOPS

SLOW_SECONDS = 45  # a longer run starts only on a click, and goes on while the controls move
AHEAD_SECONDS = 10  # idle workers prepare other stops of ε for this long, and always the nearest two
QUICK_SECONDS = 0.4  # a shorter run is waited for, which spares a flicker of the progress bar


def is_slow(session: Session, spec: RunSpec) -> bool:
    return spec.setting.generator.reference or spec.expected_seconds(session.dataset) > SLOW_SECONDS


def request_run(session: Session, spec: RunSpec) -> None:
    """Queue the run, then its neighbours in ε, in place of this tab's last ones, so no jobs are left behind."""
    runs = session.runs
    automatic = not is_slow(session, spec)
    runs.want(session.owner("explore"), [spec.task] if automatic else [], Priority.NOW)
    if spec.expected_seconds(session.dataset) < QUICK_SECONDS:
        deadline = time.monotonic() + QUICK_SECONDS
        while runs.job(spec.task).active and time.monotonic() < deadline:
            time.sleep(0.02)
    idle = automatic and runs.job(spec.task).state is State.DONE
    ahead = max(2, int(AHEAD_SECONDS / max(spec.expected_seconds(session.dataset), QUICK_SECONDS)))
    runs.want(session.owner("ahead"), [each.task for each in other_stops(spec)[:ahead]] if idle else [], Priority.IDLE)


def start_run(session: Session, spec: RunSpec) -> None:
    """Start the run after a click on Start or Retry."""
    if is_slow(session, spec):
        session.runs.start(spec.task, spec.title, Priority.SLOW_RUN)
    else:
        session.runs.want(session.owner("explore"), [spec.task], Priority.NOW, retry=True)


def other_stops(spec: RunSpec) -> list[RunSpec]:
    """The same run at the slider's other stops of ε, nearest first."""
    epsilon = spec.setting.epsilon
    above, below = [s for s in EPSILON_STOPS if s > epsilon], [s for s in EPSILON_STOPS[::-1] if s < epsilon]
    stops = [stop for pair in zip_longest(above, below) for stop in pair if stop]
    return [replace(spec, setting=replace(spec.setting, epsilon=stop)) for stop in stops]
