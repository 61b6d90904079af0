"""The states of a job, as pages and commands see them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum


class Priority(IntEnum):
    """Lower goes first."""

    NOW = 0  # the one result on someone's screen; never waits for a core
    SOON = 1  # a batch that someone is waiting for
    SLOW_RUN = 2  # one long run that was started with a click
    SLOW_BATCH = 3  # a long attack or an audit that was started with a click
    STUDY = 4
    IDLE = 5  # a guess at the next request; runs only while nothing else does


# One job of each may run although all slots are taken, so that hours of one kind never hold up another.
OWN_LANE = frozenset({Priority.SOON, Priority.SLOW_RUN, Priority.SLOW_BATCH})


class State(StrEnum):
    ABSENT = "absent"  # never asked for, no longer wanted, or gone from the cache
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Job:
    state: State
    progress: float = 0.0
    message: str = ""  # why it failed
    started: float = 0.0
    worker: str = ""

    @property
    def active(self) -> bool:
        return self.state in (State.QUEUED, State.RUNNING)

    def seconds_left(self, expected: float) -> float:
        """Estimate the wait: from `expected` at first, and from the job's own pace once a tenth is done."""
        if self.state is not State.RUNNING or self.progress <= 0:
            return expected
        measured = (time.time() - self.started) / self.progress
        trust = min(1.0, self.progress * 10)
        return (trust * measured + (1 - trust) * expected) * (1 - self.progress)


@dataclass(frozen=True)
class Work:
    """What someone started on purpose, until it is done or cancelled. It belongs to the workspace, not to a tab."""

    state: State  # RUNNING, QUEUED, or FAILED once nothing of it is left to run
    progress: float
    message: str  # why it failed
    owner: str
    title: str
    dataset: str


def share_ended(jobs: Sequence[Job]) -> float:
    """How far a batch has come, from 0 to 1."""
    shares = [job.progress if job.active or job.state is State.ABSENT else 1.0 for job in jobs]
    return sum(shares) / len(shares) if shares else 1.0
