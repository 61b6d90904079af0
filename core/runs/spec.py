"""What one trial is made from."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..data.datasets import Dataset
from ..data.selection import Selection
from ..generators.setting import Setting
from ..json_values import Json
from ..privacy.randomness import checked_seed
from .task import Task

SYNTHESIS = "synthesis"


@dataclass(frozen=True)
class RunSpec:
    """All that a trial depends on. Scoring options are left out, so changing them never makes a new trial."""

    dataset: str  # the content hash
    selection: Selection
    setting: Setting
    seed: int = 0

    def __post_init__(self) -> None:
        checked_seed(self.seed)

    @cached_property
    def task(self) -> Task:
        # Whole-person generators are given filled minutes, so trials that were cached without them no longer hold.
        filled = {"filled": True} if self.setting.unit.covers_person else {}
        return Task(SYNTHESIS, self.to_json() | filled, self.dataset)

    @property
    def title(self) -> str:
        return f"{self.setting.title}, seed {self.seed}"

    def expected_seconds(self, dataset: Dataset) -> float:
        chosen = set(self.selection.person_days)
        days = [summary for summary in dataset.days if (summary.id, summary.day) in chosen]
        rows = sum(day.minutes if self.setting.unit.row_is_minute else day.readings for day in days)
        return self.setting.expected_seconds(people=len(self.selection.people), rows=rows)

    def to_json(self) -> Json:
        return {
            "dataset": self.dataset,
            "selection": self.selection.to_json(),
            "setting": self.setting.to_json(),
            "seed": self.seed,
        }

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> "RunSpec":
        selection, setting = Selection.from_json(value["selection"]), Setting.from_json(value["setting"])
        return cls(value["dataset"], selection, setting, value["seed"])
