"""A study as `study show --json` prints it. It names people, so it is for the steward alone."""

from collections.abc import Collection, Mapping
from dataclasses import asdict
from typing import Any

from ..privacy.guarantee import percent_up
from ..privacy.units import Unit
from ..text import counted
from .ledger.cost import Cost
from .ledger.history import History
from .ledger.records import Charge, Proposal, Study
from .proposal.evidence import attack_ceiling
from .proposal.proposing import trials_meeting_all, verdicts

BY_ID_ONLY = (
    "The ledger knows people only by id. Someone under two ids has two budgets, and the same id in another study "
    "may or may not be the same person."
)


def study_json(history: History) -> dict[str, Any]:
    study = history.study
    return {
        "name": study.name,
        "unit": study.unit.value,
        "budget": float(study.budget.epsilon),
        "delta_budget": float(study.budget.delta),
        "needs_approval": study.needs_approval,
        **study.terms.to_json(),
        "created": study.created,
        "created_by": study.created_by,
        "people": [_person_json(history, person) for person in history.people],
        "releases": [charge_json(charge) for charge in history.releases],
        "answers": [charge_json(charge) for charge in history.answers],
        "proposals": [proposal_json(study, proposal) for proposal in history.proposals],
        "withdrawals": [asdict(withdrawal) for withdrawal in history.withdrawals.values()],
        "unfinished_releases": history.unfinished_attempts,
        "notes": [BY_ID_ONLY],
    }


def charge_json(charge: Charge) -> dict[str, Any]:
    return {
        "number": charge.number,
        **charge.setting,
        **charge.cost.to_json(),
        **{name: getattr(charge, name) for name in ("created", "created_by", "recipients", "proposal", "scores")},
        "people": list(charge.people),
        **_data_json(charge.source),
        **{name: charge.published[name] for name in ("sha256", "answers") if name in charge.published},
    }


def proposal_json(study: Study, proposal: Proposal) -> dict[str, Any]:
    met, trials = trials_meeting_all(proposal)
    criteria, ceiling = [asdict(verdict) for verdict in verdicts(study, proposal)], attack_ceiling(proposal.evidence)
    if ceiling is not None and "dataset_name" not in proposal.source:
        for each in criteria:  # programs get a proposal of version 0.1.0 as that version worded it
            each["detail"] = each["detail"].replace(f"up to {percent_up(ceiling)}", f"up to {ceiling:.0%}")
    return {
        **{name: getattr(proposal, name) for name in ("number", "hash", "created", "created_by", "released_as")},
        **proposal.setting,
        "people": list(proposal.days),
        **_data_json(proposal.source),
        "trials": trials,
        "share_met": met / trials,
        "criteria": criteria,
        "attack_ceiling": ceiling,
        "amendments": list(proposal.amendments),
        "approval": asdict(proposal.approval) if proposal.approval else None,
        "corrected_approvals": [asdict(approval) for approval in proposal.corrected],
    }


def _data_json(facts: Mapping[str, Any]) -> dict[str, Any]:
    return {name: facts.get(name) for name in ("dataset", "dataset_name", "simulated")}


def spent_elsewhere(history: History, person: str) -> str:
    return "; ".join(cost.text(unit) for unit, cost in history.elsewhere.get(person, {}).items())


def scores_sentence(scores: Any) -> str:
    """How a released file turned out. For the steward alone: it holds a mean of the raw data."""
    if not scores:
        return "The released file could not be scored."
    if "raw_minutes" not in scores:
        return "Its scores were erased when someone in it withdrew."
    whom = "the typical person" if "worst_tu" in scores else "the group"
    worst = f", and {scores['worst_tu']:.2f} for the worst served" if "worst_tu" in scores else ""
    useful = f"TU is {scores['tu']:.2f} for {whom}{worst}; 1 is an exact match."
    return (
        f"The released file has {scores['synthetic_minutes']:.0f} tachycardia minutes a person a day, where the raw "
        f"data has {scores['raw_minutes']:.0f}. {useful}"
    )


def _person_json(history: History, person: str) -> dict[str, Any]:
    spent, remaining = history.spent.get(person, Cost()), history.remaining(person)
    return {
        "id": person,
        "spent": float(spent.epsilon),
        "remaining": float(remaining.epsilon),
        "delta_spent": float(spent.delta),
        "delta_remaining": float(remaining.delta),
        "withdrawn": person in history.withdrawals,
        "other_studies": {unit.value: cost.to_json() for unit, cost in history.elsewhere.get(person, {}).items()},
    }


def cost_sentences(history: History, people: Collection[str], cost: Cost) -> list[str]:
    """What a charge costs and leaves, before it is made."""
    unit = history.study.unit
    left = [history.remaining(person) - cost for person in people]
    least = Cost(min(each.epsilon for each in left), min(each.delta for each in left))
    price = (
        f"This costs each of {counted(len(people), 'person', 'people')} {cost.text(unit)}, for good. "
        f"Afterwards each has {'at least ' * (len(set(left)) > 1)}{least.text(unit)} left."
    )
    return [price, *filter(None, [elsewhere_sentence(history, people)])]


def elsewhere_sentence(history: History, people: Collection[str]) -> str | None:
    if not (others := [history.elsewhere[person] for person in people if person in history.elsewhere]):
        return None
    most = (
        max((spent[unit] for spent in others if unit in spent), key=lambda spent: spent.epsilon).text(unit)
        for unit in Unit
        if any(unit in spent for spent in others)
    )
    return (
        f"{counted(len(others), 'of these ids has', 'of these ids have')} also spent in other studies, up to "
        f"{' and '.join(most)}. If they are the same people, that adds to their risk."
    )


def standing(proposal: Proposal) -> str:
    """Where a proposal stands, in a few words."""
    approval = proposal.approval
    parts = [f"approved by {approval.board} ({approval.reference}) on {approval.date}" if approval else "not approved"]
    if proposal.corrected:
        parts.append(f"a record that was corrected {counted(len(proposal.corrected), 'time')}")
    if proposal.amendments:
        parts.append(f"amended by {counted(len(proposal.amendments), 'withdrawal')}")
    if proposal.released_as:
        parts.append(f"went out as release {proposal.released_as}")
    return ", ".join(parts)
