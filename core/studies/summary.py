"""A study as commands and pages show it. It names people, so it is for the steward alone."""

import json
from collections.abc import Callable, Collection, Iterator
from dataclasses import asdict
from typing import Any

from ..evaluation.outcomes import TrialScores
from ..questions.estimates import Estimate
from ..questions.wording import answered_sentence, check_unit, estimate_text
from ..text import counted
from .ledger.contents import DataFacts, PublishedAnswer
from .ledger.cost import Cost, number
from .ledger.database import as_json
from .ledger.history import History
from .ledger.records import Answer, Proposal, Release, Ruling

BY_ID_ONLY = (
    "The ledger knows people only by id. Someone under two ids has two budgets, and the same id in another study "
    "may or may not be the same person."
)


def study_json(history: History) -> dict[str, object]:
    study = history.study
    return {
        "name": study.name,
        "unit": study.unit.value,
        "budget": float(study.budget.epsilon),
        "delta_budget": float(study.budget.delta),
        "needs_approval": study.needs_approval,
        **json.loads(as_json(study.terms)),
        "created": study.created,
        "created_by": study.created_by,
        "people": [_person_json(history, person) for person in history.people],
        "releases": [charge_json(charge) for charge in history.releases],
        "answers": [charge_json(charge) for charge in history.answers],
        "proposals": [proposal_json(proposal) for proposal in history.proposals],
        "withdrawals": [asdict(withdrawal) for withdrawal in history.withdrawals.values()],
        "spent_in_all_studies": float(history.spent_everywhere(history.people)),
        "unfinished_releases": history.unfinished_attempts,
        "notes": [BY_ID_ONLY],
    }


def charge_json(charge: Release | Answer) -> dict[str, object]:
    if isinstance(charge, Release):
        scores = charge.scores and asdict(charge.scores)
        own = {**asdict(charge.setting), "scores": scores, "sha256": charge.published["sha256"]}
    else:
        own = {**charge.setting, "scores": None, "answers": charge.published["answers"]}
    named = ("number", "created", "created_by", "recipients", "proposal", "people")
    return (
        {name: getattr(charge, name) for name in named}
        | own
        | {"questions": charge.published.get("questions", [])}
        | charge.cost.to_json()
        | _data_json(charge.facts)
    )


def proposal_json(proposal: Proposal) -> dict[str, object]:
    return {
        **{name: getattr(proposal, name) for name in ("number", "hash", "created", "created_by", "released_as")},
        **asdict(proposal.setting),
        "people": list(proposal.days),
        **_data_json(proposal.facts),
        "trials": len(proposal.evidence.trials),
        "share_met": proposal.trials_meeting_all / len(proposal.evidence.trials),
        "criteria": [asdict(verdict) for verdict in proposal.verdicts],
        "attack_ceiling": proposal.tested.attack,
        "amendments": list(proposal.amendments),
        "status": proposal.status,
        "outdated": proposal.setting.outdated,
        "questions": list(proposal.evidence.checks),
        "answered_as": proposal.answered_as,
        "decision": asdict(proposal.decision) if proposal.decision else None,
        "approval": asdict(proposal.approval) if proposal.approval else None,
        "corrected_approvals": [asdict(approval) for approval in proposal.corrected],
    }


def _data_json(facts: DataFacts) -> dict[str, object]:
    return {name: getattr(facts, name) for name in ("dataset", "dataset_name", "simulated")}


def charge_rows(history: History, data_label: Callable[[DataFacts], str]) -> list[dict[str, object]]:
    return [
        {
            "Charge": f"{each.kind.capitalize()} {each.number}",
            "What": each.setting.generator if isinstance(each, Release) else each.setting["question"],
            "Cost": each.cost.text(history.study.unit),
            "People": len(each.people),
            "Data": data_label(each.facts),
            "Date": each.created[:10],
            "By": each.created_by,
            "To": each.recipients,
        }
        for each in history.charges
    ]


def people_rows(history: History) -> list[dict[str, object]]:
    return [
        {
            "Id": person,
            f"Spent (ε per {history.study.unit})": number(history.spent.get(person, Cost()).epsilon),
            "Remaining": number(history.remaining(person).epsilon),
            "δ remaining": number(history.remaining(person).delta),
            "Withdrawn": "Yes" if person in history.withdrawals else "",
            "In other studies": "; ".join(cost.text(unit) for unit, cost in history.elsewhere.get(person, {}).items()),
        }
        for person in history.people
    ]


def trials_sentence(proposal: Proposal) -> str:
    return f"The criteria all held in {proposal.trials_meeting_all} of {len(proposal.evidence.trials)} trials."


def is_success(charge: Release | Answer) -> bool:
    """Whether it answered every question that it was held to."""
    return all(each["answered"] for each in charge.published.get("questions", ()))


def outcome_sentence(release: Release) -> str:
    """How a release turned out. Without questions to go by, it rests on raw data and is for the steward alone."""
    checks = release.published.get("questions")
    return answered_sentence(checks) if checks else scores_sentence(release.scores)


def scores_sentence(scores: TrialScores | None) -> str:
    """How a released file turned out. For the steward alone: it holds a mean of the raw data."""
    if not scores:
        return "The released file could not be scored."
    if scores.raw_minutes is None:
        return "Its scores were erased when someone in it withdrew."
    whom = "group" if scores.worst_tu is None else f"typical person, and {scores.worst_tu:.2f} for the worst served"
    return (
        f"The released file has {scores.synthetic_minutes:.0f} tachycardia minutes a person a day, where the raw "
        f"data has {scores.raw_minutes:.0f}. TU is {scores.tu:.2f} for the {whom}; 1 is an exact match."
    )


def _person_json(history: History, person: str) -> dict[str, object]:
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
    unit, least = history.study.unit, history.shown(history.least_left(people) - cost, cost)
    at_least = "at least " if len(set(map(history.remaining, people))) > 1 else ""
    price = (
        f"This costs each of {counted(len(people), 'person', 'people')} {cost.text(unit)}, for good. "
        f"Afterwards each has {at_least}{least.text(unit)} left."
    )
    return [price, elsewhere_sentence(history, people, cost)]


def elsewhere_sentence(history: History, people: Collection[str], pending: Cost | None = None) -> str:
    """What the same people have spent in all studies of the workspace, as one figure."""
    unit, total = history.study.unit, history.spent_everywhere(people) + (pending or Cost()).epsilon
    units = {other for person in people for other in history.elsewhere.get(person, {}) if other is not unit}
    more = f", and more per {' and '.join(sorted(units))}, which cannot be added" if units else ""
    spent = f"{'will ' if pending else ''}have spent up to {Cost(total).text(unit)}"
    return f"Across all studies, going by ids, these people {spent}{more}."


def fetch_warnings(history: History, charge: Release | Answer) -> list[str]:
    """Why a release or an answer should go to nobody new. They name no one."""
    reasons, proposal = [], history.proposal_behind(charge)
    if any(person in history.withdrawals for person in charge.people):
        reasons.append(f"Someone in this {charge.kind} has since withdrawn.")
    if proposal and (proposal.bars_file if isinstance(charge, Release) else proposal.status == Ruling.REJECTED):
        reasons.append(f"The board's decision has since been corrected to: {proposal.status}.")
    return [f"{reason} Do not pass it on to anyone new." for reason in reasons]


def standing(proposal: Proposal) -> str:
    """Where a proposal stands, in a few words."""
    parts = [proposal.status]
    if decision := proposal.decision:
        parts[0] += f" by {decision.board} ({decision.reference}) on {decision.date}"
    elif proposal.released_as or proposal.answered_as:
        parts = ["no decision recorded"]
    if proposal.corrected:
        parts.append(f"a record that was corrected {counted(len(proposal.corrected), 'time')}")
    if proposal.amendments:
        parts.append(f"amended by {counted(len(proposal.amendments), 'withdrawal')}")
    if proposal.released_as:
        parts.append(f"went out as release {proposal.released_as}")
    if proposal.answered_as:
        parts.append(f"its questions went out as answer {proposal.answered_as}")
    return ", ".join(parts)


def answer_figures(published: PublishedAnswer) -> Iterator[tuple[str, str]]:
    """Each estimate of an answer: its label, and its value in its own unit with its interval."""
    units = {each["measure"]: check_unit(each) for each in published.get("questions", ())}
    for said, row in zip(published["answers"], published["estimates"], strict=True):
        figures: dict[str, Any] = dict(row)
        unit = "" if row["statistic"] in ("count", "correlation") else units.get(row["measure"], "")
        yield said["label"], estimate_text(Estimate(**figures, label=said["label"], unit=unit))
