"""Asking in place of releasing: a noisy answer, charged to the same ledger and stored with its charge."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ...data.selection import Request
from ...errors import InputError
from ...generators.registry import GENERATORS
from ...generators.setting import Setting
from ...privacy.guarantee import odds_sentence
from ...privacy.randomness import SecureRandomness, SeededRandomness
from ...runs.service import Runs
from ...text import remedy
from ..chosen_data import ChosenData
from ..identity.spelling import id_key
from ..ledger import rules
from ..ledger.charging import Order, write_charge
from ..ledger.contents import NoisyValue, PublishedAnswer, Terms
from ..ledger.cost import Cost
from ..ledger.database import Ledger, as_json, parsed
from ..ledger.history import History, history_of, read_history
from ..ledger.records import Answer
from ..proposal.evidence import TRIALS, Progress, run_trials
from ..release.bundle import SIMULATED
from .queries import MINUTES, MINUTES_CAP, QUESTIONS, Query, answer, exact_values, totals

FORMAT_VERSION = 1
_REPEATS = 200  # of a seeded answer, to find its mean error


def _key(query: Query, request: Request, spelled: Callable[[str], str] = id_key) -> str:
    """From the request alone. Were the readings part of it, "the same answer or a new one" would be an unpaid bit."""
    return _hash([query.to_json(), vars(request) | {"people": sorted(map(spelled, request.people))}])


def _spellings(answer: Answer) -> tuple[Callable[[str], str], ...]:
    """How ids can be spelled in an answer's hashes: as today or, by version 0.1.0, as they were charged."""
    return id_key, answer.charged.spelling


def _digest(digests: Mapping[str, str], spelled: Callable[[str], str] = id_key) -> str:
    return _hash({spelled(person): digest for person, digest in digests.items()})


def _hash(value: object) -> str:
    return hashlib.sha256(as_json(value).encode()).hexdigest()


def earlier_answer(history: History, query: Query, request: Request, recipients: str) -> Answer | None:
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
    return any(answer.readings == _digest(digests, spelled) for spelled in _spellings(answer))


def check_query(history: History, order: Order, query: Query) -> Terms:
    """Refuse a new question, or return the terms that it is asked under."""
    if query.unit is not order.study.unit:
        raise ValueError("a question takes its study's unit")
    rules.check_charge(history, order.data.people, Cost.of(query.epsilon), charges_seen=order.charges_seen)
    proposal = rules.check_question_approved(history, order.data.digests, order.named_recipients)
    rules.check_ids(order.data.id_warnings, confirmed=order.ids_confirmed)
    return proposal.terms if proposal else order.study.terms


def ask(ledger: Ledger, order: Order, query: Query, *, again: bool = False) -> tuple[Answer, bool]:
    """The answer, and whether it is a new one. The noise is drawn inside the transaction that pays for it."""
    data = order.data
    private, randomness = totals(data.readings, query), SecureRandomness()
    with ledger.writing() as db:
        history = read_history(db, order.study)
        if not again and (earlier := standing_answer(history, order, query)):
            return earlier, False
        terms = check_query(history, order, query)
        values = answer(private, query, len(data.people), randomness)
        charge = write_charge(
            db,
            ledger,
            history,
            order,
            kind="answer",
            noise=randomness,
            cost=Cost.of(query.epsilon),
            terms=terms,
            source={"key": _key(query, data.request), "readings": _digest(data.digests)},
            setting=query.to_json(),
            published=_published(query, values, simulated=data.facts.simulated),
        )
    return next(each for each in history_of(ledger, order.study).answers if each.id == charge), True


@dataclass(frozen=True)
class MeanErrors:
    """Of an answer, and of the same figure read off synthetic data at equal ε and unit."""

    query: Query
    generator: str
    asked: float
    synthetic: float

    @property
    def sentence(self) -> str:
        query = self.query
        asked, made = (f"{error:.1f}" if error >= 1 else f"{error:.2g}" for error in (self.asked, self.synthetic))
        return (
            f"{QUESTIONS[query.name][0]}: at ε = {query.epsilon:g} per {query.unit}, an answer is "
            f"off by {asked} {QUESTIONS[query.name][1].replace('%', 'points a bin')} on average. The same figure "
            f"from synthetic data ({self.generator}, {TRIALS} trials) is off by {made}. An answer serves one "
            "question, and synthetic data many. This comes from raw data: do not pass it on."
        )


def compare_errors(runs: Runs, data: ChosenData, query: Query, progress: Progress = lambda _: None) -> MeanErrors:
    """From seeded trials and raw data: for the steward, and free because it stays inside."""
    generator = GENERATORS[
        "cohort" if query.unit.covers_person else "timeblind" if query.unit.row_is_minute else "mwem"
    ]
    options = {"threshold": query.threshold} if query.name == MINUTES else {}
    setting = Setting.of(generator, query.epsilon, unit=query.unit, options=options)
    roster, private, randomness = len(data.people), totals(data.readings, query), SeededRandomness(0)
    truth = exact_values(data.readings, query, roster)
    asked = [[each["value"] for each in answer(private, query, roster, randomness)] for _ in range(_REPEATS)]
    made = [exact_values(each, query, roster) for each in run_trials(runs, data, setting, TRIALS, progress)]
    return MeanErrors(query, generator.name, *(float(np.abs(each - truth).mean()) for each in (asked, made)))


def _published(query: Query, values: list[NoisyValue], *, simulated: bool) -> PublishedAnswer:
    """The allow-list for an answer: public settings alone."""
    unit = query.unit
    note = [
        SIMULATED * simulated,
        f"A noisy answer about the group, with differential privacy: ε = {query.epsilon:g} for {unit.phrase}.",
        odds_sentence(query.epsilon, unit),
        unit.warning,
        "Low and high bound the noise 95 times in 100; they do not allow for sampling error.",
    ]
    if not unit.covers_person:
        note.append("Who has data on the day is not protected, nor which day was chosen or whether it is long enough.")
        note += ["It counts readings, so times with more readings weigh more."] * (
            not unit.row_is_minute and query.name != MINUTES
        )
        note += ["It counts minutes that have a reading, so it is too low for a device that records less often."] * (
            query.is_count
        )
    elif query.name == MINUTES:
        note.append(f"A person's daily average above {MINUTES_CAP} minutes counts as {MINUTES_CAP}.")
    said, measured_in = " ".join(filter(None, note)), QUESTIONS[query.name][1]
    more = {"format": FORMAT_VERSION, "delta": 0.0, "measured_in": measured_in, "note": said, "answers": values}
    return parsed(PublishedAnswer, {**query.to_json(), **more, **({"simulated": True} if simulated else {})})
