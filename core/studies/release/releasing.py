"""A release: one draw with cryptographic noise, committed to the ledger together with its charge.

Until that commit the draw exists only in this process's memory. So a kill at any moment leaves either nothing, or the
charge and the files; and nobody can look at a draw and then decline to pay for it.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from ...data.curves import day_curves
from ...data.readings import Readings
from ...generators.setting import Setting
from ...generators.synthesis import synthesise
from ...privacy.randomness import SecureRandomness
from ..chosen_data import Intake
from ..ledger import rules
from ..ledger.charging import write_charge
from ..ledger.cost import Cost
from ..ledger.database import Ledger, insert
from ..ledger.history import History, history_of, read_history
from ..ledger.records import RELEASE, Charge, Proposal, Study
from ..proposal.trial_scores import score_in_full
from .bundle import check_analyses, describe, pack, with_fresh_ids


@dataclass(frozen=True, eq=False, kw_only=True)
class Order:
    study: Study
    intake: Intake
    setting: Setting
    recipients: str | None = None  # the study's, unless given
    not_for: Collection[str] = ()
    ids_confirmed: bool = False
    charges_seen: int | None = None
    proposal: int | None = None  # its number; by default, whichever one matches

    @property
    def cost(self) -> Cost:
        """What was asked. A generator of ours spends at most that."""
        return Cost.of(self.setting.epsilon, self.setting.delta)

    @property
    def named_recipients(self) -> str:
        return self.study.recipients(self.recipients)


def check_order(history: History, order: Order) -> Proposal | None:
    """Refuse, or return the proposal that the order carries out, if there is one."""
    rules.check_setting(order.study, order.setting)
    check_analyses(order.not_for)
    rules.check_charge(history, order.intake.people, order.cost, charges_seen=order.charges_seen)
    proposal = rules.matching_proposal(
        history, order.setting, order.intake.digests, order.named_recipients, order.proposal
    )
    rules.check_ids(order.intake.doubts, confirmed=order.ids_confirmed)
    return proposal


def release(
    ledger: Ledger, order: Order, *, device: str | None = None, progress: Callable[[float], None] = lambda share: None
) -> Charge:
    study, intake, setting = order.study, order.intake, order.setting
    with ledger.writing() as db:
        ledger.check_whole(db)
        check_order(read_history(db, study), order)
        insert(db, "attempts", study=study.id, **ledger.stamp())  # so the board can see runs that were abandoned

    description = describe(setting, len(intake.people), order.not_for, simulated=intake.dataset.simulated)
    randomness = SecureRandomness()
    made = synthesise(intake.readings, setting, randomness, observer=lambda share, _: progress(share), device=device)
    readings, stands_for = with_fresh_ids(made.readings, randomness)
    bundle = pack(readings, description)
    scores = _scores(intake, readings, stands_for, setting)

    with ledger.writing() as db:
        history = read_history(db, study)
        proposal = check_order(history, order)  # others may have spent, or withdrawn, meanwhile
        charge = write_charge(
            db,
            ledger,
            history,
            intake,
            kind=RELEASE,
            noise=randomness,
            cost=order.cost,
            terms=proposal.terms if proposal else study.terms,
            recipients=order.named_recipients,
            setting=setting.to_json(),
            published=bundle.guarantee,
            scores=scores,
            evidence=proposal.evidence if proposal else None,
            proposal=proposal.id if proposal else None,
            facts={"earlier_trials": proposal.source["earlier_trials"]} if proposal else None,
        )
        for name, packed in bundle.packed.items():
            insert(db, "files", charge=charge, name=name, gzip=packed)
    return next(each for each in history_of(ledger, study).charges if each.id == charge)


def _scores(
    intake: Intake, released: Readings, stands_for: Mapping[str, str], setting: Setting
) -> dict[str, Any] | None:
    """None if scoring fails. It compares the draw with raw data, so it must have no say in whether the draw counts."""
    try:
        made = {stands_for[fresh]: days for fresh, days in day_curves(released).items()}
        return score_in_full(day_curves(intake.readings), made, setting, simulated=intake.dataset.simulated)
    except Exception:
        return None
