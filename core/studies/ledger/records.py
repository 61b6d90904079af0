"""What the ledger holds, as values."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from ... import limits
from ...data.selection import Selection
from ...errors import InputError
from ...privacy.units import Unit
from ..identity.spelling import ById, roster
from .cost import Cost

RELEASE, ANSWER = "release", "answer"


def checked_text(text: str, what: str, *, most: int = limits.STUDY_TEXT_LENGTH, required: bool = False) -> str:
    """Typed text on one line, without the control characters that a terminal or a PDF would obey."""
    text = " ".join("".join(sign if sign.isprintable() else " " for sign in text).split())
    if required and not text:
        raise InputError(f"{what} is missing. Please give it.")
    if len(text) > most:
        raise InputError(f"{what} has {len(text):,} characters. Shorten it to {most:,}.")
    return text


@dataclass(frozen=True, kw_only=True)
class Terms:
    """The part of a study that can be edited. Each proposal keeps the terms that it was made under."""

    purpose: str = ""
    recipients: str = ""
    legal_basis: str = ""
    analyses: str = ""
    criteria: Mapping[str, float] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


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

    def recipients(self, given: str | None) -> str:
        """The study's own, unless others are given. An empty text is given too: a proposal may name none."""
        return self.terms.recipients if given is None else checked_text(given, "The list of recipients")


@dataclass(frozen=True, kw_only=True)
class Approval:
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
    setting: Mapping[str, Any]  # as JSON, so that it can be read whatever becomes of its generator
    source: Mapping[str, Any]  # `Intake.facts`
    evidence: Mapping[str, Any]
    days: Mapping[str, list[int]]  # the people who are still in it, and their chosen days
    digests: Mapping[str, str]  # of each one's chosen readings
    amendments: tuple[str, ...]  # when each withdrawal took someone out
    approval: Approval | None
    corrected: tuple[Approval, ...]  # earlier records of the approval, which were wrong
    released_as: int | None

    @property
    def included(self) -> int:
        """Someone who withdraws after the release leaves `days`, but was included."""
        return self.source["included"] - len(self.amendments)

    @property
    def selection(self) -> Selection:
        return Selection(tuple((person, day) for person, days in self.days.items() for day in days))


@dataclass(frozen=True, kw_only=True)
class Charge:
    """A release or an answer, and what it cost everyone in its input."""

    id: int
    kind: str
    number: int  # releases and answers are each counted from 1
    cost: Cost
    created: str
    created_by: str
    recipients: str
    people: tuple[str, ...]
    proposal: int | None  # its number
    setting: Mapping[str, Any]  # the generator's setting, or the question
    source: Mapping[str, Any]
    published: Mapping[str, Any]  # guarantee.json, or the answer: all that may leave
    scores: Mapping[str, Any] | None  # from raw data, as is the evidence
    evidence: Mapping[str, Any] | None

    @cached_property
    def charged(self) -> ById[None]:
        """`people`, to be looked up under any spelling."""
        return roster(self.people)


@dataclass(frozen=True, kw_only=True)
class Withdrawal:
    person: str
    created: str
    created_by: str
    erased: bool  # False where the erasure failed or was interrupted
