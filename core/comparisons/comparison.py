"""A design on one dataset: its jobs, in the order that shows the whole picture soonest."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from ..data.datasets import Dataset
from ..data.selection import DayChoice, Selection, select
from ..errors import InputError
from ..evaluation.outcomes import describe, threshold_of
from ..generators.setting import Setting
from ..runs.attacks import AttackSpec
from ..runs.jobs import Job, Priority, State
from ..runs.service import Runs
from ..runs.spec import SYNTHESIS, RunSpec
from ..runs.task import Task
from .design import Design

FINE_SEEDS_FROM = 1000  # each point has its own seed: shared noise would make the scatter look smoother than it is
CHEAP_ATTACK_SECONDS = 8
_ATTACKS_AT = 0.7  # of the way through the repeats
_START_SECONDS = 4  # for a worker to load its libraries
_JOB_SECONDS = 0.03  # reading the data and storing the result


@dataclass(frozen=True)
class Step:
    task: Task
    title: str
    seconds: float  # as expected on one core


@dataclass(frozen=True, eq=False)
class Comparison:
    dataset: Dataset
    design: Design
    day_choice: DayChoice  # for generators that keep each person, which take one day
    group_day_choice: DayChoice  # for those that make new people; naming no day means all valid days
    attacked: frozenset[Setting] = frozenset()

    @cached_property
    def key(self) -> str:
        """Identifies the comparison. It leaves out the attacks, so that they can be added later."""
        identity = json.dumps([self.dataset.hash, self.to_json() | {"attacked": None}], sort_keys=True)
        return hashlib.sha256(identity.encode()).hexdigest()[:12]

    @property
    def owner(self) -> str:
        """The owner of its jobs. It is not a tab, so the jobs go on when the tab is closed."""
        return f"comparison-{self.key}"

    @cached_property
    def selections(self) -> dict[bool, Selection]:
        """The chosen person-days, keyed by whether the generator makes new people."""
        kinds = {setting.generator.makes_new_people for setting in self.design.settings}
        return {
            group: select(self.dataset.days, self.group_day_choice if group else self.day_choice, all_days=group)
            for group in sorted(kinds)
        }

    @cached_property
    def repeats(self) -> dict[Setting, list[RunSpec]]:
        """Run n has seed n, as in Explore, so the two share their cached runs."""
        return {each: [self.spec(each, seed) for seed in range(self.design.runs)] for each in self.design.settings}

    @cached_property
    def fine_runs(self) -> list[RunSpec]:
        return [
            self.spec(replace(setting, epsilon=epsilon), FINE_SEEDS_FROM + number)
            for number, epsilon in enumerate(self.design.fine_epsilons)
            for setting in self.design.generators
        ]

    def spec(self, setting: Setting, seed: int) -> RunSpec:
        return RunSpec(self.dataset.hash, self.selections[setting.generator.makes_new_people], setting, seed)

    @cached_property
    def attacks(self) -> dict[Setting, AttackSpec | str]:
        """Each setting's attack, asked for or not, or why the data allows none."""
        attacks: dict[Setting, AttackSpec | str] = {}
        for first in self.design.generators:
            own = [setting for setting in self.design.settings if setting.generator is first.generator]
            people, least, threshold = self.day_choice.people, self.day_choice.min_minutes, threshold_of(first)
            try:
                attack = AttackSpec.of(self.dataset, first, people=people, min_minutes=least, threshold=threshold)
                attacks |= {setting: replace(attack, setting=setting) for setting in own}
            except InputError as error:
                attacks |= dict.fromkeys(own, error.message)
        return attacks

    def possible_attacks(self, settings: Iterable[Setting]) -> dict[Setting, AttackSpec]:
        return {each: attack for each in settings if isinstance(attack := self.attacks[each], AttackSpec)}

    def attacking(self, settings: Iterable[Setting]) -> "Comparison":
        return replace(self, attacked=self.attacked | set(self.possible_attacks(settings)))

    def with_cheap_attacks(self) -> "Comparison":
        possible = self.possible_attacks(self.design.settings)
        return self.attacking(each for each in possible if possible[each].expected_seconds < CHEAP_ATTACK_SECONDS)

    @cached_property
    def steps(self) -> list[Step]:
        """Every setting once, quickest first, before any is repeated. Fine sweep and attacks fill in between."""
        placed = []
        for specs in self.repeats.values():
            first = self._step(specs[0])
            placed += [((spec.seed / len(specs), first.seconds), self._step(spec, first.seconds)) for spec in specs]
        for spec in self.fine_runs:
            placed.append(((_spread_out(spec.seed - FINE_SEEDS_FROM), float("inf")), self._step(spec)))
        for attack in self.possible_attacks(each for each in self.design.settings if each in self.attacked).values():
            title = f"Attack on {describe(attack.setting)}"
            a_round = attack.expected_seconds / max(len(attack.trials), 1)
            steps = [Step(task, title, a_round + _JOB_SECONDS) for task in attack.task.needs]
            placed += [
                ((_ATTACKS_AT, a_round), step)
                for step in (*steps, Step(attack.task, title, _JOB_SECONDS if steps else a_round))
            ]
        return list({step.task.key: step for _, step in sorted(placed, key=lambda pair: pair[0])}.values())

    def _step(self, spec: RunSpec, seconds: float | None = None) -> Step:
        return Step(spec.task, spec.title, seconds or spec.expected_seconds(self.dataset) + _JOB_SECONDS)

    @property
    def tasks(self) -> list[Task]:
        return [step.task for step in self.steps]

    @property
    def syntheses(self) -> list[Task]:
        """What a cluster can run. An attack reads many cached results, so it stays on this machine."""
        return [task for task in self.tasks if task.kind == SYNTHESIS]

    def seconds_left(self, jobs: Sequence[Job], workers: int) -> float:
        """Estimate the wait. `jobs` are those of `tasks`, in that order."""
        left = [job.seconds_left(s.seconds) for s, job in zip(self.steps, jobs, strict=True) if job.state != State.DONE]
        starting = 0 if any(job.state is State.RUNNING for job in jobs) else _START_SECONDS
        return starting + max(sum(left) / workers, max(left, default=0.0))

    def promised(self, jobs: Sequence[Job]) -> list[Job]:
        """Pick the design's own runs from the jobs of `tasks`, leaving out the attacks' rounds."""
        by_key = {task.key: job for task, job in zip(self.tasks, jobs, strict=True)}
        return [by_key[spec.task.key] for specs in (*self.repeats.values(), self.fine_runs) for spec in specs]

    def failures(self, jobs: Sequence[Job]) -> list[tuple[str, str]]:
        """What failed, and why."""
        failed = ((s.title, job.message) for s, job in zip(self.steps, jobs, strict=True) if job.state is State.FAILED)
        return list(dict.fromkeys(failed))

    def start(self, runs: Runs) -> None:
        """Start, resume or retry. Finished runs are in the cache, and are not made again."""
        runs.want(self.owner, self.tasks, Priority.STUDY, retry=True, title=f"Comparison of {self.design.title}")

    def cancel(self, runs: Runs) -> None:
        """A run that someone else also wants goes on."""
        runs.queue.drop_owner(self.owner)

    def to_json(self) -> dict[str, Any]:
        return {
            "design": self.design.to_json(),
            "request": asdict(self.day_choice),
            "group_request": asdict(self.group_day_choice),
            "attacked": [place for place, setting in enumerate(self.design.settings) if setting in self.attacked],
        }

    @classmethod
    def from_json(cls, dataset: Dataset, value: Mapping[str, Any]) -> "Comparison":
        design = Design.from_json(value["design"])
        choice, group_choice = (
            DayChoice(**value[name] | {"people": tuple(value[name]["people"])}) for name in ("request", "group_request")
        )
        return cls(dataset, design, choice, group_choice, frozenset(design.settings[n] for n in value["attacked"]))


def _spread_out(number: int) -> float:
    """0, 1/2, 1/4, 3/4, ...: taken in the order of these values, points cover the whole range from the start."""
    return int(f"{number:016b}"[::-1], 2) / 2**16
