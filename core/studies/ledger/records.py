"""What the ledger holds, as values."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from ... import limits
from ...data.selection import Selection
from ...errors import InputError
from ...evaluation.criteria import Tested, Verdict
from ...evaluation.outcomes import TrialScores
from ...privacy.units import Unit
from ..identity.spelling import ById, roster
from .contents import DataFacts, Description, PublishedAnswer, StoredQuery, StoredSetting, Terms, TrialEvidence
from .cost import Cost


def checked_text(text: str, what: str, *, most: int = limits.STUDY_TEXT_LENGTH, required: bool = False) -> str:
    """Typed text on one line, without the control characters that a terminal or a PDF would obey."""
    text = " ".join("".join(sign if sign.isprintable() else " " for sign in text).split())
    if required and not text:
        raise InputError(f"{what} is missing. Please give it.")
    if len(text) > most:
        raise InputError(f"{what} has {len(text):,} characters. Shorten it to {most:,}.")
    return text


@dataclass(frozen=True, kw_only=True)
class Study:
    id: int
    name: str
    unit: Unit
    budget: Cost  # for each person id, for ever
    needs_approval: bool
    terms: Terms
    created: str  # every time in the ledger is ISO 8601, in UTC
    created_by: str


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A request that has no study yet, and so no budget."""

    name: str
    terms: Terms
    dataset: str | None


class Ruling(StrEnum):
    APPROVED = "approved"
    WITH_CONDITIONS = "approved with conditions"
    QUESTIONS_ALONE = "approved for questions alone"  # estimates, and no file
    REJECTED = "rejected"


@dataclass(frozen=True, kw_only=True)
class Decision:
    ruling: Ruling
    conditions: str  # or the reasons for a rejection
    board: str
    reference: str
    date: str
    recorded: str
    recorded_by: str


@dataclass(frozen=True, kw_only=True)
class Proposal:
    id: int
    number: int
    hash: str  # of all that was frozen; a withdrawal amends the proposal and keeps its hash
    created: str
    created_by: str
    terms: Terms
    setting: StoredSetting
    description: Description
    facts: DataFacts
    evidence: TrialEvidence
    days: Mapping[str, list[int]]  # the people who are still in it, and their chosen days
    digests: Mapping[str, str]  # of each one's chosen readings
    amendments: tuple[str, ...]  # when each withdrawal took someone out
    decision: Decision | None
    corrected: tuple[Decision, ...]  # earlier records of the decision, which were wrong
    released_as: int | None
    answered_as: int | None  # the answer that gave its estimates, with no file
    held_to_limit: bool = False  # it cannot go out if that takes anyone above the limit on ε

    @property
    def status(self) -> str:
        return self.decision.ruling.value if self.decision else "waiting"

    @property
    def approval(self) -> Decision | None:
        """The decision, if it lets a file go out."""
        return self.decision if self.status in (Ruling.APPROVED, Ruling.WITH_CONDITIONS) else None

    @property
    def allows_questions(self) -> bool:
        return self.decision is not None and self.decision.ruling is not Ruling.REJECTED

    @property
    def bars_file(self) -> bool:
        return bool(self.decision and not self.approval) or bool(self.terms.request and self.terms.request.no_file)

    @property
    def included(self) -> int:
        """Someone who withdraws after the release leaves `days`, but was included."""
        return self.facts.included - len(self.amendments)

    @property
    def tested(self) -> Tested:
        setting, evidence = self.setting, self.evidence
        attack = evidence.attacks.ceiling if evidence.attacks else None
        beside = math.inf if evidence.spent.in_smaller_units else evidence.spent.epsilon + self.terms.reserve
        return Tested(setting.unit, setting.epsilon, evidence.trials, attack, beside)

    @property
    def verdicts(self) -> list[Verdict]:
        return self.terms.criteria.judge(self.tested)

    @property
    def trials_meeting_all(self) -> int:
        return self.terms.criteria.trials_meeting_all(self.tested)

    @property
    def selection(self) -> Selection:
        daily = self.facts.day_choice(tuple(self.days)) if self.facts.daily and self.days else None
        return Selection(tuple((person, day) for person, days in self.days.items() for day in days), daily=daily)


@dataclass(frozen=True, kw_only=True)
class Charge:
    """A release or an answer, and what it cost everyone in its input."""

    id: int
    kind: str  # release or answer
    number: int  # releases and answers are each counted from 1
    cost: Cost
    created: str
    created_by: str
    recipients: str
    people: tuple[str, ...]
    proposal: int | None  # its number
    terms: Terms
    facts: DataFacts

    @cached_property
    def charged(self) -> ById[None]:
        """`people`, to be looked up under any spelling."""
        return roster(self.people)


@dataclass(frozen=True, kw_only=True)
class Release(Charge):
    setting: StoredSetting
    published: Description
    scores: TrialScores | None  # from raw data, as is the evidence
    evidence: TrialEvidence | None


@dataclass(frozen=True, kw_only=True)
class Answer(Charge):
    setting: StoredQuery
    published: PublishedAnswer
    key: str  # a hash of what was asked
    readings: str  # and one of the readings that it was asked of
    answers_proposal: int | None = None  # the id of the proposal whose questions these are
    from_reserve_of: int | None = None  # the id of the proposal whose reserve paid


@dataclass(frozen=True, kw_only=True)
class Withdrawal:
    person: str
    created: str
    created_by: str
    erased: bool  # False where the erasure failed or was interrupted
