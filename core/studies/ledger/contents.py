"""The records inside a proposal or a charge, which the ledger stores as JSON. A new field needs a default."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NotRequired

from typing_extensions import TypedDict

from ...data.selection import DayChoice
from ...evaluation.analyses import Finding
from ...evaluation.attacks.results import AttackReport
from ...evaluation.criteria import Criteria
from ...evaluation.outcomes import TrialScores
from ...generators.options import BOUNDS, OptionValue
from ...generators.registry import GENERATORS, SUCCESSORS, find_generator
from ...generators.setting import Setting
from ...privacy.units import Unit
from ...questions.checks import Check
from ...questions.planner import Plan, plan
from ...questions.request import OPTIONS as REQUEST_OPTIONS
from ...questions.request import Request
from ..identity.spending import Spending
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
    not_given: str = ""
    request: Request | None = None
    reserve: float = 0.0  # ε for later questions, without δ. Where a board must approve, only this pays for them
    criteria: Criteria = field(default_factory=Criteria)

    def with_request(self, request: Request) -> "Terms":
        """Set the request, and demand that all its questions are answered. The limits on risk stay as they are."""
        risk = self.criteria
        criteria = Criteria(min_answered=1.0, max_attack=risk.max_attack, max_epsilon=risk.person_limit)
        return replace(self, request=request, criteria=criteria)

    def judging(self, setting: Setting) -> "Terms":
        """The terms by which this setting is judged."""
        return self if setting.needs_readings else self.without_heart_rates()

    def without_heart_rates(self) -> "Terms":
        """Daily figures have no tachycardia minutes, so a demand on those becomes one to answer every question."""
        if self.criteria.min_tu is None and self.criteria.min_worst_tu is None:
            return self
        answered = 1.0 if self.criteria.min_answered is None else self.criteria.min_answered
        criteria = replace(self.criteria, min_answered=answered, min_tu=None, min_worst_tu=None, within_minutes=None)
        return replace(self, criteria=criteria)

    def plan(self, budget: float = math.inf) -> Plan:
        """Plan from the terms and the budget. Past spending is left out, since the published ε would reveal it."""
        assert self.request
        return plan(self.request, round(min(self.criteria.person_limit, budget) - self.reserve, 9))


TEXTS = {  # each text of the terms: its label, and a hint
    "purpose": ("Purpose", "why the data is shared"),
    "recipients": ("Recipients", "who gets it"),
    "legal_basis": ("Legal basis", "such as the participants' explicit consent"),
    "analyses": ("Intended analyses", "what the recipients will do with it"),
    "consent": ("Consent", "what the participants agreed to"),
    "retention": ("Retention", "how long the recipients may keep it"),
    "onward_sharing": ("Onward sharing", "whether they may pass it on, and to whom"),
    "officer": ("Responsible officer", "who answers for the release"),
    "not_given": ("Asked for and not given", "recipients read this too"),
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
        """The setting for today's version of the generator, or its successor. Options that are gone are left out."""
        generator = find_generator(SUCCESSORS.get(self.generator, self.generator))
        known = [*REQUEST_OPTIONS, *(each.name for each in (*generator.options, *BOUNDS))]
        options = {name: value for name, value in self.options.items() if name in known}
        if self.outdated and options.get("days") == 7:  # the default then, which nobody chose
            del options["days"]
        return Setting.from_json(vars(self) | {"generator": generator.name, "options": options})

    @property
    def outdated(self) -> bool:
        changed = self.generator in GENERATORS and GENERATORS[self.generator].version != self.version
        return changed or self.generator in SUCCESSORS

    @property
    def cost(self) -> Cost:
        """The ε and δ that were asked for. A generator of ours spends at most that."""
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
    daily: bool = False  # figures that were loaded by the day were chosen too
    known_by_id_alone: int = 0  # people whose data is too little or too plain for a fingerprint

    def day_choice(self, people: tuple[str, ...] = ()) -> DayChoice:
        return DayChoice(day=self.day, study_day=self.study_day, people=people, min_minutes=self.min_minutes)

    def label(self, *, named: bool = True) -> str:
        label = f"{'simulated ' if self.simulated else ''}dataset {self.dataset[:HASH_SHOWN]}"
        return f"'{self.dataset_name}' ({label})" if named and self.dataset_name else label


@dataclass(frozen=True, kw_only=True)
class TrialEvidence:
    """What trials and attacks say about a setting. It comes from raw data, and holds no ids."""

    people: int
    threshold: float
    trials: Sequence[TrialScores] = field(metadata={"validation_alias": "draws"})
    analyses: Sequence[Finding]
    attacks: AttackReport | None
    attacks_untested: str  # why there are no attacks
    versions: Mapping[str, str]
    checks: Sequence[Check] = ()  # each question over all trials, with its typical margin, coarsely rounded
    least_epsilon: float | None = None  # the ε that the planner picks for the request
    spent: Spending = field(default_factory=Spending)  # what these people had spent before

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
    not_given: NotRequired[str]  # what was asked for and cannot be given, in the steward's words
    questions: NotRequired[list[Check]]
    size_note: NotRequired[str]  # where the file has fewer people than the noisy count
    sha256: NotRequired[str]  # of the table, once there is one


class NoisyValue(TypedDict):
    label: str
    value: float | None
    low: float  # with `high`, a 95% interval
    high: float


class EstimateRow(TypedDict):
    """An `Estimate`, as it is published."""

    measure: str
    statistic: str
    group: str
    value: float | None
    low: float
    high: float
    clipped: NotRequired[str]


class StoredQuery(TypedDict):
    question: str
    epsilon: float
    unit: str
    threshold: NotRequired[float]
    pairs: NotRequired[str]
    bounds: NotRequired[str]
    groups: NotRequired[str]
    options: NotRequired[dict[str, str]]  # the rest of a request, where any is given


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
