"""Asking in place of releasing: a noisy answer, charged to the same ledger and stored with its charge."""

import hashlib
from collections.abc import Callable, Mapping

import numpy as np

from ...data.selection import DayChoice
from ...errors import InputError
from ...evaluation.request import StudyRequest, answered_sentence
from ...privacy.guarantee import odds_sentence
from ...privacy.randomness import SecureRandomness
from ...questions import estimates
from ...questions.answerable import checked_without_noise
from ...questions.groups import EVERYONE
from ...questions.questions import Questions
from ...questions.wording import estimate_label
from ...text import remedy
from ..identity.fingerprints import without_activity
from ..identity.spelling import id_key
from ..ledger import rules
from ..ledger.charging import Order, write_charge
from ..ledger.contents import NoisyValue, PublishedAnswer, Terms
from ..ledger.cost import Cost
from ..ledger.database import Ledger, as_json, parsed
from ..ledger.history import History, history_of, read_history
from ..ledger.records import Answer, Ruling
from ..release.bundle import SIMULATED
from .queries import MINUTES, MINUTES_CAP, QUESTIONS, Query, answer, totals

FORMAT_VERSION = 1


def _key(query: Query, request: DayChoice, spelled: Callable[[str], str] = id_key) -> str:
    """From the request alone. Were the readings part of it, "the same answer or a new one" would be an unpaid bit."""
    return _hash([query.to_json(), vars(request) | {"people": sorted(map(spelled, request.people))}])


def _spellings(answer: Answer) -> tuple[Callable[[str], str], ...]:
    """How ids can be spelled in an answer's hashes: as today or, by version 0.1.0, as they were charged."""
    return id_key, answer.charged.spelling


def _digest(digests: Mapping[str, str], spelled: Callable[[str], str] = id_key) -> str:
    return _hash({spelled(person): digest for person, digest in digests.items()})


def _hash(value: object) -> str:
    return hashlib.sha256(as_json(value).encode()).hexdigest()


def earlier_answer(history: History, query: Query, request: DayChoice, recipients: str) -> Answer | None:
    """The newest answer to this that these recipients have or, failing that, the newest that anyone has."""
    answers = [
        charge
        for charge in history.answers
        if any(charge.key == _key(query, request, spelled) for spelled in _spellings(charge))
    ]
    return max(answers, key=lambda charge: (charge.recipients == recipients, charge.number), default=None)


def standing_answer(history: History, order: Order, query: Query) -> Answer | None:
    """The stored answer that a query gets for free. The ledger must know everyone who has it."""
    earlier = earlier_answer(history, query, order.data.request, order.named_recipients)
    if earlier and earlier.recipients != order.named_recipients:
        way_on = remedy(
            command="Name those, or add --again to pay for a new answer", page="Turn on Pay for a new answer"
        )
        raise InputError(
            f"This was asked before, as answer {earlier.number}, for other recipients "
            f"({earlier.recipients or 'none were recorded'}). {way_on}."
        )
    return earlier


def is_about(answer: Answer, digests: Mapping[str, str]) -> bool:
    """Whether a stored answer came from these readings. For the steward alone."""
    both = digests, without_activity(digests)
    return any(answer.readings == _digest(each, spelled) for each in both for spelled in _spellings(answer))


def check_query(history: History, order: Order, query: Query, number: int | None = None) -> Terms:
    """Refuse a new question, or return the terms that it is asked under."""
    if query.unit is not order.study.unit:
        raise ValueError("a question takes its study's unit")
    rules.check_charge(history, order.data.people, Cost.of(query.epsilon), charges_seen=order.charges_seen)
    proposal = rules.check_question_approved(history, order.data.digests, order.named_recipients, query.questions)
    if query.questions:
        query.setting.check_data(order.data.readings)
    rules.check_ids(order.data.id_warnings, confirmed=order.ids_confirmed)
    if number is not None:
        proposal = history.proposal(number)
        if proposal.status == Ruling.REJECTED or (order.study.needs_approval and not proposal.allows_questions):
            raise InputError(f"Proposal {number} is {proposal.status}, so its questions cannot be answered.")
        rules.check_same(proposal, proposal.setting.today(), order.data.digests, order.named_recipients)
    return proposal.terms if proposal else order.study.terms


def ask(
    ledger: Ledger, order: Order, query: Query, *, again: bool = False, proposal: int | None = None
) -> tuple[Answer, bool]:
    """The answer, and whether it is a new one. The noise is drawn inside the transaction that pays for it.

    `proposal` is the number of the one whose questions these are.
    """
    data, questions, randomness = order.data, query.questions, SecureRandomness()
    private = data.respondents(query.setting) if questions else totals(data.readings, query)
    with ledger.writing() as db:
        history = read_history(db, order.study)
        if not again and (earlier := standing_answer(history, order, query)):
            return earlier, False
        terms = check_query(history, order, query, proposal)
        if isinstance(private, np.ndarray):
            said = _fixed_answer(query, answer(private, query, len(data.people), randomness))
        else:
            assert questions
            found = estimates.answer(questions, private, query.epsilon, randomness)
            said = _estimates(questions, found, terms.request if proposal else None)
        charge = write_charge(
            db,
            ledger,
            history,
            order,
            kind="answer",
            noise=randomness,
            cost=Cost.of(query.epsilon),
            terms=terms,
            source={
                "key": _key(query, data.request),
                "readings": _digest(data.digests),
                "answers_proposal": proposal and history.proposal(proposal).id,
            },
            setting=query.to_json(),
            published=_published(query, said, simulated=data.facts.simulated),
        )
    return next(each for each in history_of(ledger, order.study).answers if each.id == charge), True


def _estimates(
    questions: Questions, found: list[estimates.Estimate], request: StudyRequest | None
) -> dict[str, object]:
    checks = (request or StudyRequest.of(questions)).check(questions, found)
    labels = (estimate_label(each) + f" ({each.group})" * (each.group != EVERYONE) for each in found)
    note = (
        "Low and high hold the population's value 95 times in 100, allowing for the noise and for who took part. Each "
        f"person's value was first cut to its bounds. {answered_sentence(checks)}"
    )
    note += "".join(f" Not protected: {fact}" for fact in checked_without_noise(questions))
    answers = [vars(each) | {"label": label} for each, label in zip(found, labels, strict=True)]
    units = ", ".join(dict.fromkeys(each.unit for each in questions.measures))
    return {"note": note, "measured_in": units, "answers": answers, "estimates": answers, "questions": checks}


def _fixed_answer(query: Query, values: list[NoisyValue]) -> dict[str, object]:
    note, unit = ["Low and high bound the noise 95 times in 100; they do not allow for sampling error."], query.unit
    if not unit.covers_person:
        note.append("Who has data on the day is not protected, nor which day was chosen or whether it is long enough.")
        note.append(f"Nor is this: {unit.import_caveat}")
    if not unit.row_is_minute and query.name != MINUTES:
        note.append("It counts readings, so times with more readings weigh more.")
    if query.is_count:
        note.append("It counts minutes that have a reading, so it is too low for a device that records less often.")
    elif query.name == MINUTES:
        note.append(f"A person's daily average above {MINUTES_CAP} minutes counts as {MINUTES_CAP}.")
    return {"note": " ".join(note), "measured_in": QUESTIONS[query.name][1], "answers": values}


def _published(query: Query, said: dict[str, object], *, simulated: bool) -> PublishedAnswer:
    """The record is the allow-list: public settings, and what was drawn with noise."""
    note = [
        SIMULATED * simulated,
        f"A noisy answer about the group, with differential privacy: ε = {query.epsilon:g} for {query.unit.phrase}.",
        odds_sentence(query.epsilon, query.unit),
        query.unit.warning,
        str(said["note"]),
    ]
    more = {"format": FORMAT_VERSION, "delta": 0.0, "note": " ".join(filter(None, note))}
    return parsed(PublishedAnswer, {**query.to_json(), **said, **more, **({"simulated": True} if simulated else {})})
