"""Asking in place of releasing: a noisy answer, charged to the same ledger and stored with its charge."""

import gzip
import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from sqlite3 import Connection

import numpy as np

from ...arrays import Ints
from ...data.selection import DayChoice
from ...errors import InputError
from ...generators.setting import Setting
from ...privacy.guarantee import odds_sentence
from ...privacy.randomness import Randomness, SecureRandomness
from ...privacy.units import Unit
from ...questions.answerable import checked_without_noise
from ...questions.checks import check
from ...questions.groups import EVERYONE
from ...questions.planner import answer
from ...questions.request import Request
from ...questions.respondents import Respondents
from ...questions.wording import answered_sentence
from ...text import remedy
from ..chosen_data import ChosenData, SeenData
from ..identity.fingerprints import without_activity
from ..identity.spelling import id_key
from ..ledger import rules
from ..ledger.charging import Order, write_charge
from ..ledger.contents import PublishedAnswer, StoredQuery
from ..ledger.cost import Cost
from ..ledger.database import Ledger, as_json, insert, parsed
from ..ledger.history import History, history_of, read_history
from ..ledger.records import Answer, Proposal, Ruling, Study
from ..release.bundle import ANSWER_FILE, SIMULATED, describe, documents, with_checks
from ..release.documents import Results
from .tallies import HISTOGRAM, MEAN_RATE, Tally

FORMAT_VERSION = 1

Asked = Setting | Tally  # the estimates that a release with this setting would come with, or a tally
_Drawn = tuple[dict[str, object], dict[str, bytes]]  # what an answer says, and the files that come with it
_MEASURES = {"tachycardia-minutes": "minutes", MEAN_RATE: "mean_rate"}


def question_of(name: str, epsilon: float, unit: Unit, options: Mapping[str, object]) -> Asked:
    """`name` is a tally, or measures separated by commas. `options` are the rest of a request, and the threshold."""
    plain = not any(value for option, value in options.items() if option != "threshold")
    if plain and (name == HISTOGRAM or (name == MEAN_RATE and not unit.covers_person)):
        return Tally(name, epsilon, unit)
    if not unit.covers_person or name == HISTOGRAM:
        raise InputError(
            f"Under the unit {unit}, ask for {HISTOGRAM if unit.covers_person else f'{MEAN_RATE} or {HISTOGRAM}'} "
            "alone, without groups. Tachycardia minutes, which count time whatever a device's cadence, and all other "
            "measures are of whole people: ask for them by name in a study whose unit is person."
        )
    keep = ",".join(_MEASURES.get(each.strip(), each) for each in name.split(","))
    return Setting.of("patients", epsilon, options={**options, "keep": keep})


def proposed_question(proposal: Proposal) -> Setting:
    setting = proposal.setting.today()
    if not setting.request:
        raise InputError(f"{setting.generator.name} takes no questions, so it has no estimates. Propose patients.")
    return setting


def as_payable(asked: Asked, study: Study, proposal: int | None) -> Asked:
    """Set δ to 0 where there is none to spend: in a board's reserve, which holds ε alone, or in a budget without δ.

    A proposal's own questions keep the δ that was proposed.
    """
    has_delta = study.budget.delta and not study.needs_approval
    return asked if has_delta or proposal is not None else replace(asked, delta=0.0)


def stored_query(asked: Asked) -> StoredQuery:
    stored = StoredQuery(question="", epsilon=float(asked.epsilon), unit=asked.unit.value)
    if isinstance(asked, Tally):
        return {**stored, "question": asked.name}
    request = asked.request
    assert request
    rest = dict(request.options)
    keep, pairs, bounds, groups = (rest.pop(name) for name in ("keep", "pairs", "bounds", "groups"))
    stored |= {"question": keep, "threshold": float(request.threshold), "pairs": pairs, "bounds": bounds}
    more = {name: text for name, text in rest.items() if text}
    return {**stored, "groups": groups, "options": more} if more else {**stored, "groups": groups}


def published_query(asked: Asked) -> StoredQuery:
    """The query as recipients see it. The declared size and shares are left out, since they may be the true ones."""
    query = stored_query(asked)
    options = {name: text for name, text in query.pop("options", {}).items() if name not in ("count", "split")}
    return {**query, "options": options} if options else query


def request_of(asked: Asked) -> Request | None:
    return asked.request if isinstance(asked, Setting) else None


def _key(query: StoredQuery, choice: DayChoice, spelled: Callable[[str], str] = id_key) -> str:
    """Identifies a question by public choices alone. Otherwise, whether an answer is reused would reveal the data."""
    return _hash([query, vars(choice) | {"people": sorted(map(spelled, choice.people))}])


def _asks_the_same(earlier: StoredQuery, asked: Asked) -> bool:
    """Whether two queries are the same. Older answers name measures with a hyphen, as in `mean-rate`."""
    if isinstance(asked, Setting) and earlier["question"] in _MEASURES:
        threshold = {"threshold": earlier["threshold"]} if "threshold" in earlier else {}
        return question_of(earlier["question"], earlier["epsilon"], asked.unit, threshold) == asked
    return earlier == stored_query(asked)


def _spellings(answer: Answer) -> tuple[Callable[[str], str], ...]:
    """How ids can be spelled in an answer's hashes: as today or, by version 0.1.0, as they were charged."""
    return id_key, answer.charged.spelling


def _digest(digests: Mapping[str, str], spelled: Callable[[str], str] = id_key) -> str:
    return _hash({spelled(person): digest for person, digest in digests.items()})


def _hash(value: object) -> str:
    return hashlib.sha256(as_json(value).encode()).hexdigest()


def _earlier_answer(history: History, asked: Asked, choice: DayChoice, recipients: str) -> Answer | None:
    """The newest answer to this that these recipients have or, failing that, the newest that anyone has."""
    answers = [
        charge
        for charge in history.answers
        if _asks_the_same(charge.setting, asked)
        and any(charge.key == _key(charge.setting, choice, spelled) for spelled in _spellings(charge))
    ]
    return max(answers, key=lambda charge: (charge.recipients == recipients, charge.number), default=None)


def standing_answer(history: History, order: Order[SeenData], asked: Asked) -> Answer | None:
    """The stored answer that is free, if any. Other recipients are refused: the ledger would not list them."""
    earlier = _earlier_answer(history, asked, order.data.day_choice, order.named_recipients)
    if earlier and earlier.recipients != order.named_recipients:
        how = remedy(command="Name those, or add --again to pay for a new answer", page="Turn on Pay for a new answer")
        raise InputError(
            f"This was asked before, as answer {earlier.number}, for other recipients "
            f"({earlier.recipients or 'none were recorded'}). {how}."
        )
    return earlier


def is_about(answer: Answer, digests: Mapping[str, str]) -> bool:
    """Whether a stored answer came from these readings. For the steward alone."""
    both = digests, without_activity(digests)
    return any(answer.readings == _digest(each, spelled) for each in both for spelled in _spellings(answer))


def check_question(
    db: Connection, history: History, order: Order[SeenData], asked: Asked, number: int | None, *, held_to_limit: bool
) -> tuple[Proposal | None, Proposal | None]:
    """Raise if a new question is not allowed. Else return its own proposal and the one whose reserve pays, if any."""
    if asked.unit is not order.study.unit:
        raise ValueError("a question takes its study's unit")
    data, cost, own = order.data, Cost.of(asked.epsilon, asked.delta), None
    rules.check_charge(history, data.people, cost, charges_seen=order.charges_seen)
    if isinstance(asked, Setting):
        data.check_suits(asked)
        rules.check_not_rejected(history, asked, data.digests, order.named_recipients)
    rules.check_ids(data.id_warnings, confirmed=order.ids_confirmed)
    if number is not None:
        own = history.proposal(number)
        if own.status == Ruling.REJECTED or (order.study.needs_approval and not own.allows_questions):
            raise InputError(f"Proposal {number} is {own.status}, so its questions cannot be answered.")
        rules.check_current(own)
        assert isinstance(asked, Setting)
        rules.check_same(own, asked, data.digests, order.named_recipients)
    reserve = None
    if not own or (order.study.needs_approval and (own.released_as or own.answered_as)):  # an approval pays once
        reserve = rules.check_question_approved(history, data.digests, order.named_recipients, request_of(asked), cost)
    paying = reserve or own
    if held_to_limit or (paying and paying.held_to_limit):
        spent, proposals = data.spending(db, order.study), [paying] if paying else history.proposals
        rules.check_limit((paying or order.study).terms, asked.unit, asked.epsilon, spent, proposals)
    return own, reserve


def ask(
    ledger: Ledger,
    order: Order[ChosenData],
    asked: Asked,
    *,
    again: bool = False,
    proposal: int | None = None,
    held_to_limit: bool = False,
) -> tuple[Answer, bool]:
    """The answer, and whether it is a new one. The noise is drawn inside the transaction that pays for it.

    `proposal` is the number of the one whose questions these are. A page's question is `held_to_limit`, and so is
    any that such a proposal pays for.
    """
    data, randomness = order.data, SecureRandomness()
    asked = as_payable(asked, order.study, proposal)
    if isinstance(asked, Setting):
        draw = partial(_estimates, asked, data.respondents(asked), order)
    elif not data.selection.person_days:
        raise InputError("This needs heart-rate readings, and the data has none. Ask for a daily measure.")
    else:
        draw = partial(_tallied, asked, np.sum([asked.totals(batch) for batch in data.taken.batches()], axis=0))
    with ledger.writing() as db:
        history = read_history(db, order.study)
        if not again and (earlier := standing_answer(history, order, asked)):
            return earlier, False
        own, reserve = check_question(db, history, order, asked, proposal, held_to_limit=held_to_limit)
        said, files = draw(randomness)
        published = _published(asked, said, simulated=data.facts.simulated)
        files[ANSWER_FILE] = (json.dumps(published, indent=2, ensure_ascii=False) + "\n").encode()
        charge = write_charge(
            db,
            ledger,
            history,
            order,
            kind="answer",
            noise=randomness,
            cost=Cost.of(asked.epsilon, asked.delta),
            terms=(own or reserve or order.study).terms,
            source={
                "key": _key(stored_query(asked), data.day_choice),
                "readings": _digest(data.digests),
                "answers_proposal": own and own.id,
                "from_reserve_of": reserve and reserve.id,
            },
            setting=stored_query(asked),
            published=published,
        )
        for name, content in files.items():
            insert(db, "files", charge=charge, name=name, gzip=gzip.compress(content))
    return next(each for each in history_of(ledger, order.study).answers if each.id == charge), True


def _estimates(setting: Setting, people: Respondents, order: Order[ChosenData], randomness: Randomness) -> _Drawn:
    assert setting.request
    found = answer(setting.request, people, setting.epsilon, randomness, setting.delta)
    checks = check(setting.request, found)
    note = [
        "Low and high hold the population's value 95 times in 100, allowing for the noise and for who took part.",
        *(["A clipped figure is of the clipped values, not the true ones."] if setting.request.bounds else []),
        answered_sentence(checks),
        *(f"Not protected: {fact}" for fact in checked_without_noise(setting.request)),
    ]
    told = with_checks(describe(setting, 0, simulated=order.data.facts.simulated), checks)
    told["not_given"] = order.study.terms.not_given
    results = Results(setting=setting, description=told, estimates=found, days=order.data.day_choice, has_file=False)
    return {
        "note": " ".join(note),
        "measured_in": ", ".join(dict.fromkeys(each.unit for each in setting.request.measures if each.unit)),
        "answers": [
            each.row() | {"label": each.label if each.group == EVERYONE else f"{each.label} ({each.group})"}
            for each in found
        ],
        "estimates": [each.row() for each in found],
        "questions": checks,
    }, documents(results, {})


def _tallied(tally: Tally, private: Ints, randomness: Randomness) -> _Drawn:
    note = ["Low and high bound the noise 95 times in 100; they do not allow for sampling error."]
    if not tally.unit.covers_person:
        note.append("Who has data on the day is not protected, nor which day was chosen or whether it is long enough.")
        note.append(f"Nor is this: {tally.unit.import_caveat}")
        note.append(f"Each {tally.unit} counts once, so people and times with more of them weigh more.")
    return {"note": " ".join(note), "measured_in": tally.measured_in, "answers": tally.answer(private, randomness)}, {}


def _published(asked: Asked, said: dict[str, object], *, simulated: bool) -> PublishedAnswer:
    """Build answer.json from public settings and noisy figures. Parsing drops any key that the record lacks."""
    cost = f"ε = {asked.epsilon:g}, δ = {asked.delta:g}" if asked.delta else f"ε = {asked.epsilon:g}"
    note = [
        SIMULATED if simulated else None,
        f"A noisy answer about the group, with differential privacy: {cost} for {asked.unit.phrase}.",
        odds_sentence(asked.epsilon, asked.unit, asked.delta),
        asked.unit.warning,
        str(said["note"]),
    ]
    more = {"format": FORMAT_VERSION, "delta": asked.delta, "note": " ".join(filter(None, note))}
    return parsed(
        PublishedAnswer, {**published_query(asked), **said, **more, **({"simulated": True} if simulated else {})}
    )
