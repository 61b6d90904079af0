"""An attack as background work: one cached trial a round, then a cached job that attacks them all."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..data.curves import TACHYCARDIA_BPM
from ..data.daily import only_figures
from ..data.datasets import Dataset
from ..data.days import VALID_DAY_MINUTES
from ..data.selection import NO_HEART_RATE
from ..errors import InputError
from ..evaluation.attacks.results import AttackReport
from ..evaluation.attacks.rounds import DEFAULT_ROUNDS, Rounds, linkage_rounds, membership_rounds
from ..generators.setting import Setting
from .jobs import Priority, State, share_ended
from .service import Runs
from .spec import RunSpec
from .task import Task

VERSION = 4  # raise it whenever the same trials give another result: it is part of the cache key
_SECONDS_A_DAY_ATTACKED = 0.004


@dataclass(frozen=True)
class AttackStatus:
    state: State
    progress: float = 0.0  # over all rounds and the attack itself
    message: str = ""  # why it failed
    report: AttackReport | None = None  # set when the state is DONE

    @property
    def active(self) -> bool:
        return self.state in (State.QUEUED, State.RUNNING)


@dataclass(frozen=True, eq=False)
class AttackSpec:
    """Build one with `of`. Generators that make new people get attacks with a control; all others the linking ones."""

    dataset: Dataset
    setting: Setting
    rounds: Rounds
    people: tuple[str, ...]  # as chosen, including those whom the rounds leave out
    min_minutes: int
    threshold: float

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        setting: Setting,
        *,
        people: tuple[str, ...] = (),
        rounds: int = DEFAULT_ROUNDS,
        min_minutes: int = VALID_DAY_MINUTES,
        threshold: float = TACHYCARDIA_BPM,
    ) -> "AttackSpec":
        """No people named means everyone. Raises TooLittleDataError, with what is missing, or another InputError."""
        if setting.request:
            setting.check_data(dataset, clock_unknown=dataset.clock_unknown)
            summaries = dataset.days if setting.needs_readings else []
            daily = only_figures(dataset.daily, [each.name for each in setting.request.daily_measures])
            planned = membership_rounds(summaries, people=people, rounds=rounds, min_minutes=min_minutes, daily=daily)
        elif dataset.has_readings:
            planned = linkage_rounds(dataset.days, people=people, rounds=rounds, min_minutes=min_minutes)
        else:
            raise InputError(NO_HEART_RATE)
        chosen = tuple(name for name in dataset.people if not people or name in people)
        return cls(dataset, setting, planned, chosen, min_minutes, float(threshold))

    @classmethod
    def from_payload(cls, dataset: Dataset, payload: Mapping[str, Any]) -> "AttackSpec":
        return cls.of(
            dataset,
            Setting.from_json(payload["setting"]),
            people=tuple(payload["people"]),
            rounds=payload["rounds"],
            min_minutes=payload["min_minutes"],
            threshold=payload["threshold"],
        )

    @cached_property
    def trials(self) -> list[RunSpec]:
        """The rounds as jobs. A generator that takes questions needs none: its people are measured once for all."""
        if self.setting.request:
            return []
        return [
            RunSpec(self.dataset.hash, selection, self.setting, seed=number)
            for number, selection in enumerate(self.rounds.selections)
        ]

    @cached_property
    def task(self) -> Task:
        """Hand this to `Runs.want` or `Runs.complete`; the rounds come with it."""
        payload = {
            "version": VERSION,
            "dataset": self.dataset.hash,
            "setting": self.setting.to_json(),
            "people": list(self.people),
            "rounds": len(self.rounds.selections),
            "min_minutes": self.min_minutes,
            "threshold": self.threshold,
        }
        return Task("attack", payload, self.dataset.hash, needs=tuple(trial.task for trial in self.trials))

    @cached_property
    def expected_seconds(self) -> float:
        """A rough wait on one core, with nothing cached."""
        first = RunSpec(self.dataset.hash, self.rounds.selections[0], self.setting)
        # Where there are questions, people are measured once, and no day is attacked.
        attacking = 0 if self.setting.request else _SECONDS_A_DAY_ATTACKED * len(first.selection.person_days)
        return len(self.rounds.selections) * (first.expected_seconds(self.dataset) + attacking)

    def start(self, runs: Runs) -> None:
        """Start or retry the attack at the steward's request. Only `cancel` ends it early."""
        runs.start(self.task, f"Attack on {self.setting.title}", Priority.SLOW_BATCH)

    def cancel(self, runs: Runs) -> None:
        runs.queue.cancel([self.task, *self.task.needs])

    def report(self, runs: Runs) -> AttackReport | None:
        """The result, if it is in the cache. Starts nothing."""
        return runs.cache.result(self.task, lambda result: AttackReport.from_json(result["report"]))

    def status(self, runs: Runs) -> AttackStatus:
        own = runs.job(self.task)
        if own.state is State.DONE:
            report = self.report(runs)
            return AttackStatus(State.DONE, 1.0, report=report) if report else AttackStatus(State.ABSENT)
        if own.state is State.ABSENT:
            return AttackStatus(State.ABSENT)
        jobs = [*runs.jobs(self.task.needs), own]
        if own.active:
            running = any(job.state is State.RUNNING for job in jobs)
            return AttackStatus(State.RUNNING if running else State.QUEUED, share_ended(jobs))
        # A round's own failure says more than the attack's complaint that the round is missing.
        return AttackStatus(own.state, message=next((job.message for job in jobs if job.message), ""))
