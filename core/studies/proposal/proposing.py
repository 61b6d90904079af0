"""A proposal freezes data, selection, setting and terms."""

import hashlib
from dataclasses import replace

from ...errors import InputError
from ...generators.setting import Setting
from ...questions.offers import offers
from ...questions.wording import shortfalls
from ...runs.service import Runs
from ...text import remedy
from ..chosen_data import ChosenData, Progress, frozen_data
from ..ledger import rules
from ..ledger.cost import Cost
from ..ledger.database import Ledger, as_json, insert
from ..ledger.history import history_of, read_history
from ..ledger.records import Proposal, Study
from ..release.bundle import describe
from ..study_data import remember_dataset
from .evidence import TRIALS, gather_evidence


def propose(
    ledger: Ledger,
    study: Study,
    data: ChosenData,
    setting: Setting,
    *,
    trials: int = TRIALS,
    held_to_limit: bool = False,
    progress: Progress = lambda share: None,
) -> Proposal:
    """Run the trials and store the proposal. This charges nothing, but refuses what could never be released.

    `held_to_limit` lets the limit on ε stop its release. It is False only where a command names its own ε.
    """
    terms = replace(study.terms, criteria=study.terms.criteria.with_limit(study.unit)).judging(setting)
    setting = setting.held_to(terms.request)
    cost = Cost.of(setting.epsilon, setting.delta)
    rules.check_setting(study, setting)
    data.check_suits(setting)
    if data.id_warnings.duplicates:
        raise InputError(data.id_warnings.match_refusal())
    rules.check_charge(history_of(ledger, study), data.people, cost + Cost.of(terms.reserve))
    evidence = gather_evidence(Runs(ledger.workspace), data, setting, terms, trials, progress)
    with ledger.reading() as db:
        evidence = replace(evidence, spent=data.spending(db, study))
    if terms.request:
        evidence = replace(evidence, least_epsilon=terms.plan(float(study.budget.epsilon)).epsilon)
    days: dict[str, list[int]] = {person: [] for person in data.people}
    for person, day in data.selection.person_days:
        days[person].append(day)
    description = describe(setting, len(data.people), simulated=data.dataset.simulated)
    columns = {
        "terms": as_json(terms),
        "setting": as_json(setting.to_json()),
        "source": as_json({**vars(data.facts), "description": description, "held_to_limit": held_to_limit}),
        "evidence": as_json(evidence),
    }
    frozen = as_json([study.name, study.budget.text(study.unit), columns, days, data.digests])
    with ledger.writing() as db:
        history = read_history(db, study)
        rules.check_charge(history, data.people, cost + Cost.of(terms.reserve))
        number, digest = len(history.proposals) + 1, hashlib.sha256(frozen.encode()).hexdigest()
        proposal = insert(db, "proposals", study=study.id, number=number, hash=digest, **columns, **ledger.stamp())
        remember_dataset(db, study, data.dataset)
        for person, own in days.items():
            insert(db, "proposed", proposal=proposal, person=person, days=as_json(own), digest=data.digests[person])
    return history_of(ledger, study).proposal(number)


def planned_setting(study: Study) -> Setting:
    """The setting that the planner picks for the study's request, from the terms and the budget alone."""
    if not study.terms.request:
        how = remedy(
            command="Give --generator and --epsilon, or store one with 'pulseveil study request'", page="Enter one"
        )
        raise InputError(f"The study '{study.name}' has no request to pick a setting by. {how}.")
    plan = study.terms.plan(float(study.budget.epsilon)).to_propose
    if not plan.epsilon:
        ways = " ".join(offer.text for offer in offers(plan))
        raise InputError(
            f"No ε up to {plan.limit:g} can serve this request. {' '.join(shortfalls(plan.checks))} {ways}"
        )
    return Setting.answering(plan.request, plan.epsilon)


def renew(ledger: Ledger, study: Study, number: int | None = None, progress: Progress = lambda share: None) -> Proposal:
    """Propose the same data, setting and terms again, with the generator as it is now."""
    old = history_of(ledger, study).proposal(number)
    data, trials = frozen_data(ledger, study, old), len(old.evidence.trials)
    study, setting = replace(study, terms=old.terms), old.setting.today()
    return propose(ledger, study, data, setting, trials=trials, held_to_limit=old.held_to_limit, progress=progress)
