"""Asking in place of releasing: a noisy answer, charged to the same ledger and stored with its charge."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...data.selection import Request
from ...errors import InputError
from ...generators.registry import GENERATORS
from ...generators.setting import Setting
from ...privacy.guarantee import odds_sentence
from ...privacy.randomness import SecureRandomness, SeededRandomness
from ...runs.service import Runs
from ...text import remedy
from ..chosen_data import Intake
from ..identity.spelling import id_key
from ..ledger import rules
from ..ledger.charging import write_charge
from ..ledger.cost import Cost
from ..ledger.database import Ledger, as_json
from ..ledger.history import History, history_of, read_history
from ..ledger.records import ANSWER, Charge, Study, Terms
from ..proposal.evidence import TRIALS, Progress, run_trials
from ..release.bundle import SIMULATED
from .questions import MINUTES, MINUTES_CAP, QUESTIONS, Question, answer, exact_values, totals

FORMAT_VERSION = 1
_SIMULATED_ANSWERS = 200


@dataclass(frozen=True, eq=False, kw_only=True)
class Inquiry:
    study: Study
    intake: Intake
    question: Question
    recipients: str | None = None  # the study's, unless given
    again: bool = False  # pay for a new answer, although there is a stored one
    ids_confirmed: bool = False
    charges_seen: int | None = None

    @property
    def cost(self) -> Cost:
        return Cost.of(self.question.epsilon)

    @property
    def named_recipients(self) -> str:
        return self.study.recipients(self.recipients)


def _key(question: Question, request: Request, spelled: Callable[[str], str] = id_key) -> str:
    """From the request alone. Were the readings part of it, "the same answer or a new one" would be an unpaid bit."""
    return _hash([question.to_json(), vars(request) | {"people": sorted(map(spelled, request.people))}])


def _spellings(answer: Charge) -> tuple[Callable[[str], str], ...]:
    """How ids can be spelled in an answer's hashes: as today or, by version 0.1.0, as they were charged."""
    return id_key, answer.charged.spelling


def _digest(digests: Mapping[str, str], spelled: Callable[[str], str] = id_key) -> str:
    return _hash({spelled(person): digest for person, digest in digests.items()})


def _hash(value: object) -> str:
    return hashlib.sha256(as_json(value).encode()).hexdigest()


def earlier_answer(history: History, question: Question, request: Request, recipients: str) -> Charge | None:
    """The newest answer to this that these recipients have or, failing that, the newest that anyone has."""
    answers = [
        charge
        for charge in history.answers
        if any(charge.source["key"] == _key(question, request, spelled) for spelled in _spellings(charge))
    ]
    return max(answers, key=lambda charge: (charge.recipients == recipients, charge.number), default=None)


def standing_answer(history: History, inquiry: Inquiry) -> Charge | None:
    """The stored answer that an inquiry gets for free. The ledger must know everyone who has it."""
    if inquiry.again:
        return None
    earlier = earlier_answer(history, inquiry.question, inquiry.intake.request, inquiry.named_recipients)
    if earlier and earlier.recipients != inquiry.named_recipients:
        way_on = remedy(
            command="Name those, or add --again to pay for a new answer", page="Turn on Pay for a new answer"
        )
        raise InputError(
            f"This was asked before, as answer {earlier.number}, for other recipients "
            f"({earlier.recipients or 'none were recorded'}). {way_on}."
        )
    return earlier


def is_about(answer: Charge, digests: Mapping[str, str]) -> bool:
    """Whether a stored answer came from these readings. For the steward alone."""
    return any(answer.source["readings"] == _digest(digests, spelled) for spelled in _spellings(answer))


def check_inquiry(history: History, inquiry: Inquiry) -> Terms:
    """Refuse a new question, or return the terms that it is asked under."""
    if inquiry.question.unit is not inquiry.study.unit:
        raise ValueError("a question takes its study's unit")
    rules.check_charge(history, inquiry.intake.people, inquiry.cost, charges_seen=inquiry.charges_seen)
    proposal = rules.check_question_approved(history, inquiry.intake.digests, inquiry.named_recipients)
    rules.check_ids(inquiry.intake.doubts, confirmed=inquiry.ids_confirmed)
    return proposal.terms if proposal else inquiry.study.terms


def ask(ledger: Ledger, inquiry: Inquiry) -> tuple[Charge, bool]:
    """The answer, and whether it is a new one. The noise is drawn inside the transaction that pays for it."""
    study, intake, question = inquiry.study, inquiry.intake, inquiry.question
    private, randomness = totals(intake.readings, question), SecureRandomness()
    with ledger.writing() as db:
        history = read_history(db, study)
        if earlier := standing_answer(history, inquiry):
            return earlier, False
        terms = check_inquiry(history, inquiry)
        estimates = answer(private, question, len(intake.people), randomness)
        charge = write_charge(
            db,
            ledger,
            history,
            intake,
            kind=ANSWER,
            noise=randomness,
            cost=inquiry.cost,
            terms=terms,
            recipients=inquiry.named_recipients,
            setting=question.to_json(),
            published=_description(question, simulated=intake.dataset.simulated)
            | {"answers": [estimate.to_json() for estimate in estimates]},
            facts={"key": _key(question, intake.request), "readings": _digest(intake.digests)},
        )
    return next(each for each in history_of(ledger, study).charges if each.id == charge), True


def compare_errors(
    runs: Runs, intake: Intake, question: Question, progress: Progress = lambda _: None
) -> dict[str, Any]:
    """The mean error of an answer, and of the same figure read off synthetic data at equal ε and unit.

    Both come from seeded trials and raw data: they are for the steward, and cost nothing because they stay inside.
    """
    generator = GENERATORS[rules.releasable_generators(question.unit)[0] if question.unit.row_is_minute else "mwem"]
    options = {"threshold": question.threshold} if question.name == MINUTES else {}
    setting = Setting.of(generator, question.epsilon, unit=question.unit, options=options)
    roster, private, randomness = len(intake.people), totals(intake.readings, question), SeededRandomness(0)
    truth = exact_values(intake.readings, question, roster)
    asked = [[each.value for each in answer(private, question, roster, randomness)] for _ in range(_SIMULATED_ANSWERS)]
    made = [exact_values(each, question, roster) for each in run_trials(runs, intake, setting, TRIALS, progress)]
    return {
        **question.to_json(),
        "generator": generator.name,
        "answer_error": float(np.abs(np.array(asked) - truth).mean()),
        "synthetic_error": float(np.abs(np.array(made) - truth).mean()),
    }


def comparison_sentence(comparison: dict[str, Any]) -> str:
    measured_in = QUESTIONS[comparison["question"]][1].replace("%", "points a bin")
    asked, made = (
        f"{error:.1f}" if error >= 1 else f"{error:.2g}"
        for error in (comparison["answer_error"], comparison["synthetic_error"])
    )
    return (
        f"At ε = {comparison['epsilon']:g} per {comparison['unit']}, an answer is off by "
        f"{asked} {measured_in} on average. The same figure from synthetic data "
        f"({comparison['generator']}, {TRIALS} trials) is off by {made}. "
        "An answer serves one question, and synthetic data many. This comes from raw data: do not pass it on."
    )


def _description(question: Question, *, simulated: bool) -> dict[str, Any]:
    """The allow-list for an answer: public settings alone."""
    unit = question.unit
    note = [
        SIMULATED * simulated,
        f"A noisy answer about the group, with differential privacy: ε = {question.epsilon:g} for {unit.phrase}.",
        odds_sentence(question.epsilon, unit),
        unit.warning,
        "Low and high bound the noise 95 times in 100; they do not allow for sampling error.",
    ]
    if not unit.covers_person:
        note.append("Who has data on the day is not protected, nor which day was chosen or whether it is long enough.")
        note += ["It counts readings, so times with more readings weigh more."] * (
            not unit.row_is_minute and question.name != MINUTES
        )
        note += ["It counts minutes that have a reading, so it is too low for a device that records less often."] * (
            question.is_count
        )
    elif question.name == MINUTES:
        note.append(f"A person's daily average above {MINUTES_CAP} minutes counts as {MINUTES_CAP}.")
    return {
        "format": FORMAT_VERSION,
        **question.to_json(),
        "delta": 0.0,
        "measured_in": QUESTIONS[question.name][1],
        **({"simulated": True} if simulated else {}),
        "note": " ".join(filter(None, note)),
    }
