"""The records inside a proposal or a charge, which the ledger stores as JSON. A new field needs a default."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NotRequired

from typing_extensions import TypedDict

from ...data.selection import DayChoice
from ...evaluation.analyses import Finding
from ...evaluation.attacks.results import AttackReport
from ...evaluation.criteria import Criteria
from ...evaluation.outcomes import TrialScores
from ...evaluation.request import Check, StudyRequest
from ...generators.options import BOUNDS, QUESTION_OPTIONS, OptionValue
from ...generators.registry import GENERATORS, find_generator
from ...generators.setting import Setting
from ...privacy.units import Unit
from .cost import Cost
from .database import parsed

HASH_SHOWN = 12  # characters


@dataclass(frozen=True, kw_only=True)
class Terms:
    """The part of a study that can be edited. Each proposal keeps the terms that it was made under."""

    purpose: str = ""
    recipients: str = ""
    legal_basis: str = ""
    analyses: str = ""
    consent: str = ""
    retention: str = ""
    onward_sharing: str = ""
    officer: str = ""
    request: StudyRequest | None = None
    criteria: Criteria = field(default_factory=Criteria)


TEXTS = {  # each text of the terms: its label, and a hint
    "purpose": ("Purpose", "why the data is shared"),
    "recipients": ("Recipients", "who gets it"),
    "legal_basis": ("Legal basis", "such as the participants' explicit consent"),
    "analyses": ("Intended analyses", "what the recipients will do with it"),
    "consent": ("Consent", "what the participants agreed to"),
    "retention": ("Retention", "how long the recipients may keep it"),
    "onward_sharing": ("Onward sharing", "whether they may pass it on, and to whom"),
    "officer": ("Responsible officer", "who answers for the release"),
}


@dataclass(frozen=True, kw_only=True)
class StoredSetting:
    """A `Setting` that can be read whatever becomes of its generator."""

    generator: str
    version: int
    epsilon: float
    delta: float
    unit: Unit
    options: Mapping[str, OptionValue | str]

    @classmethod
    def of(cls, setting: Setting) -> "StoredSetting":
        return parsed(cls, setting.to_json())

    def today(self) -> Setting:
        """With the generator as it is now, which may have dropped an option."""
        known = [*QUESTION_OPTIONS, *(each.name for each in (*find_generator(self.generator).options, *BOUNDS))]
        return Setting.from_json(vars(self) | {"options": {k: v for k, v in self.options.items() if k in known}})

    @property
    def outdated(self) -> bool:
        return self.generator in GENERATORS and GENERATORS[self.generator].version != self.version

    @property
    def cost(self) -> Cost:
        """What was asked. A generator of ours spends at most that."""
        return Cost.of(self.epsilon, self.delta)


@dataclass(frozen=True, kw_only=True)
class DataFacts:
    """What a proposal or a charge was made from, for the board: no ids, unless in the dataset's name."""

    dataset: str
    dataset_name: str | None = None  # version 0.1.0 stored none
    name_may_identify: bool = False
    reading_choices: Sequence[str] = ()
    simulated: bool
    withdrawn: int
    left_out: int
    included: int
    person_days: int
    day: int | None
    study_day: int | None
    min_minutes: int
    matching_ids: int
    earlier_trials: int

    def request(self, people: tuple[str, ...] = ()) -> DayChoice:
        return DayChoice(day=self.day, study_day=self.study_day, people=people, min_minutes=self.min_minutes)

    def label(self, *, named: bool = True) -> str:
        label = f"{'simulated ' * self.simulated}dataset {self.dataset[:HASH_SHOWN]}"
        return f"'{self.dataset_name}' ({label})" if named and self.dataset_name else label


@dataclass(frozen=True, kw_only=True)
class TrialEvidence:
    """What trials and attacks say about a setting. It comes from raw data, and holds no ids."""

    people: int
    threshold: float
    trials: Sequence[TrialScores] = field(metadata={"validation_alias": "draws"})
    analyses: Sequence[Finding]
    attacks: AttackReport | None
    attacks_untested: str  # why not
    versions: Mapping[str, str]
    checks: Sequence[Check] = ()  # each question over all trials, with its typical margin, coarsely rounded
    least_epsilon: float | None = None  # that the planner picks for the request

    def to_json(self) -> dict[str, object]:
        return {"draws" if name == "trials" else name: value for name, value in vars(self).items()}


class Description(TypedDict):
    """guarantee.json: all that recipients are told of a release."""

    format: int
    simulated: NotRequired[bool]
    note: str
    generator: str
    version: int
    pulseveil_version: str
    epsilon: float
    delta: float
    unit: str
    neighbours: str
    unprotected: list[str]
    not_for: list[str]
    cautions: list[str]
    questions: NotRequired[list[Check]]
    sha256: NotRequired[str]  # of the table, once there is one


class NoisyValue(TypedDict):
    label: str
    value: float
    low: float  # with `high`, a 95% interval
    high: float


class EstimateRow(TypedDict):
    """An `Estimate`, as it is published."""

    measure: str
    statistic: str
    group: str
    value: float
    low: float
    high: float


class StoredQuery(TypedDict):
    question: str
    epsilon: float
    unit: str
    threshold: NotRequired[float]
    pairs: NotRequired[str]
    bounds: NotRequired[str]
    groups: NotRequired[str]


class PublishedAnswer(StoredQuery):
    """All that recipients get of an answer."""

    format: int
    delta: float
    measured_in: str
    simulated: NotRequired[bool]
    note: str
    answers: list[NoisyValue]
    estimates: NotRequired[list[EstimateRow]]  # where measures were asked for
    questions: NotRequired[list[Check]]
