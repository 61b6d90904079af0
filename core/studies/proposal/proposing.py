"""A proposal freezes data, selection, setting and terms."""

import hashlib
from collections.abc import Collection
from dataclasses import replace

from ...errors import InputError
from ...evaluation.request import shortfalls
from ...generators.setting import Setting
from ...runs.service import Runs
from ...text import remedy
from ..chosen_data import ChosenData, frozen_data
from ..ledger import rules
from ..ledger.cost import Cost
from ..ledger.database import Ledger, as_json, insert
from ..ledger.history import History, history_of, read_history
from ..ledger.records import Proposal, Study
from ..release.bundle import describe
from ..request.offers import offers
from ..request.planning import most_epsilon, plan_release
from ..study_data import remember_dataset
from .evidence import TRIALS, Progress, gather_evidence


def propose(
    ledger: Ledger,
    study: Study,
    data: ChosenData,
    setting: Setting,
    *,
    trials: int = TRIALS,
    progress: Progress = lambda share: None,
) -> Proposal:
    """Charges nothing, but refuses what could never be released."""
    cost = Cost.of(setting.epsilon, setting.delta)
    rules.check_setting(study, setting)
    setting.check_data(data.readings)
    rules.check_charge(history_of(ledger, study), data.people, cost)
    evidence = gather_evidence(Runs(ledger.workspace), data, setting, study.terms, trials, progress)
    days: dict[str, list[int]] = {}
    for person, day in data.selection.person_days:
        days.setdefault(person, []).append(day)
    description = describe(setting, len(data.people), simulated=data.dataset.simulated)
    columns = {
        "terms": as_json(study.terms),
        "setting": as_json(setting.to_json()),
        "source": as_json({**vars(data.facts), "description": description}),
        "evidence": as_json(evidence),
    }
    frozen = as_json([study.name, study.budget.text(study.unit), columns, days, data.digests])
    with ledger.writing() as db:
        history = read_history(db, study)
        rules.check_charge(history, data.people, cost)
        number, digest = len(history.proposals) + 1, hashlib.sha256(frozen.encode()).hexdigest()
        proposal = insert(db, "proposals", study=study.id, number=number, hash=digest, **columns, **ledger.stamp())
        remember_dataset(db, study, data.dataset)
        for person, own in days.items():
            insert(db, "proposed", proposal=proposal, person=person, days=as_json(own), digest=data.digests[person])
    return history_of(ledger, study).proposal(number)


def planned_setting(history: History, people: Collection[str]) -> Setting:
    """The one that the study's request picks, within what these people have left."""
    terms = history.study.terms
    if not terms.request:
        how = remedy(
            command="Give --generator and --epsilon, or store one with 'pulseveil study request'", page="Enter one"
        )
        raise InputError(f"The study '{history.study.name}' has no request to pick a setting by. {how}.")
    plan = plan_release(terms.request, len(people), most_epsilon(terms, float(history.least_left(people).epsilon)))
    if not plan.setting:
        ways = " ".join(offer.text for offer in offers(plan))
        raise InputError(
            f"No ε up to {plan.most_epsilon:g} can serve this request. {' '.join(shortfalls(plan.checks))} {ways}"
        )
    return plan.setting


def renew(ledger: Ledger, study: Study, number: int | None = None, progress: Progress = lambda share: None) -> Proposal:
    """Propose the same data, setting and terms again, with the generator as it is now."""
    old = history_of(ledger, study).proposal(number)
    data, trials = frozen_data(ledger, study, old), len(old.evidence.trials)
    return propose(ledger, replace(study, terms=old.terms), data, old.setting.today(), trials=trials, progress=progress)
