"""A release: one draw with cryptographic noise, committed to the ledger together with its charge.

Until that commit the draw exists only in this process's memory. So a kill at any moment leaves either nothing, or the
charge and the files; and nobody can look at a draw and then decline to pay for it.
"""

import statistics
from collections.abc import Collection
from contextlib import suppress
from sqlite3 import Connection

from ...data.curves import day_curves
from ...errors import BudgetError
from ...evaluation.outcomes import TrialScores, checks_of
from ...generators.setting import Setting
from ...generators.synthesis import synthesise
from ...privacy.randomness import SecureRandomness
from ..chosen_data import ChosenData, Progress, SeenData
from ..ledger import rules
from ..ledger.charging import Order, write_charge
from ..ledger.contents import StoredSetting
from ..ledger.database import Ledger, insert
from ..ledger.history import history_of, read_history
from ..ledger.records import Proposal, Release
from ..proposal.evidence import scored
from .bundle import check_analyses, describe, pack, with_checks, with_fresh_ids, with_size_note

_SUMMARISING = 0.3  # of the progress


def check_release(
    db: Connection, order: Order[SeenData], setting: Setting, not_for: Collection[str] = (), number: int | None = None
) -> Proposal | None:
    """Raise if the release is not allowed. Else return the proposal that it carries out, if there is one."""
    history = read_history(db, order.study)
    rules.check_setting(order.study, setting)
    check_analyses(not_for)
    order.data.check_suits(setting)
    rules.check_charge(history, order.data.people, StoredSetting.of(setting).cost, charges_seen=order.charges_seen)
    proposal = rules.matching_proposal(history, setting, order.data.digests, order.named_recipients, number)
    if proposal and proposal.answered_as and order.study.needs_approval:
        raise BudgetError(
            f"What the board approved in proposal {proposal.number} was spent on answer {proposal.answered_as}. "
            "A file costs as much again: make a new proposal."
        )
    rules.check_ids(order.data.id_warnings, confirmed=order.ids_confirmed)
    if proposal and proposal.held_to_limit:
        spent = order.data.spending(db, order.study)
        rules.check_limit(proposal.terms, setting.unit, setting.epsilon, spent, [proposal])
    return proposal


def release(
    ledger: Ledger,
    order: Order[ChosenData],
    setting: Setting,
    *,
    not_for: Collection[str] = (),
    proposal: int | None = None,
    device: str | None = None,
    progress: Progress = lambda share: None,
) -> Release:
    study, data, stored = order.study, order.data, StoredSetting.of(setting)
    with ledger.writing() as db:
        ledger.check_whole(db)
        carried = check_release(db, order, setting, not_for, proposal)
        insert(db, "attempts", study=study.id, **ledger.stamp())  # so the board can see runs that were abandoned

    description = describe(setting, len(data.people), not_for, simulated=data.facts.simulated)
    if study.terms.not_given:  # the study's own terms, since which proposal matches depends on the data
        description["not_given"] = study.terms.not_given
    source = data.input_of(setting, lambda share: progress(_SUMMARISING * share))
    randomness = SecureRandomness()
    made = synthesise(
        source,
        setting,
        randomness,
        observer=lambda share, _: progress(_SUMMARISING + (1 - _SUMMARISING) * share),
        device=device,
    )
    readings, stands_for = with_fresh_ids(made.readings, randomness)
    terms = (carried or study).terms.judging(setting)
    # Whether a proposal that nobody named happens to match depends on the data, so it has no say in what goes out.
    wished = (terms if proposal or study.needs_approval else study.terms).request
    if setting.request and made.notes:  # the only note of `patients` rests on the noisy count
        description = with_size_note(description, " ".join(made.notes))
    if checks := checks_of(setting, wished, made.estimates):
        description = with_checks(description, checks)
    published, files = pack(readings, description, setting, made.estimates, data.day_choice)
    scores = None
    with suppress(Exception):  # scoring looks at raw data, so it must have no say in whether the release counts
        if setting.needs_readings:
            people = {stands_for[fresh]: days for fresh, days in day_curves(readings).items()}
            (scores,) = scored(data, iter([people]), setting, terms, made.estimates)[1]
        else:
            scores = TrialScores(answered=statistics.fmean(each["answered"] for each in checks))

    with ledger.writing() as db:
        history = read_history(db, study)
        carried = check_release(db, order, setting, not_for, proposal)  # others may have spent or withdrawn
        charge = write_charge(
            db,
            ledger,
            history,
            order,
            kind="release",
            noise=randomness,
            cost=stored.cost,
            terms=(carried or study).terms.judging(setting),
            source={"earlier_trials": (carried or data).facts.earlier_trials},
            proposal=carried.id if carried else None,
            setting=stored,
            published=published,
            scores=scores,
            evidence=carried and carried.evidence,
        )
        for name, packed in files.items():
            insert(db, "files", charge=charge, name=name, gzip=packed)
    return next(each for each in history_of(ledger, study).releases if each.id == charge)
