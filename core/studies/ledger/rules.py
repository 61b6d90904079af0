"""What a study refuses. Each rule runs early, to spare a wait, and again inside the transaction that charges."""

from collections.abc import Collection, Mapping

from ...errors import BudgetError, InputError
from ...generators.registry import GENERATORS
from ...generators.setting import Setting
from ...privacy.units import Unit
from ...text import counted, listed, remedy
from ..identity.id_warnings import IdWarnings
from ..identity.spelling import ById, id_key
from .contents import StoredSetting
from .cost import Cost
from .history import History
from .records import Proposal, Study

_NAMED = 50  # people in one message


def releasable_generators(unit: Unit) -> list[str]:
    return [
        name for name, each in GENERATORS.items() if unit in each.units and not (each.release_refusal or each.reference)
    ]


def check_setting(study: Study, setting: Setting) -> None:
    generator, others = setting.generator, listed(releasable_generators(study.unit))
    if generator.release_refusal or generator.reference:
        reason = generator.release_refusal or "It is a reference, whose ε we do not vouch for."
        raise InputError(f"{generator.name} cannot be released. {reason} For this study, use: {others}.")
    if setting.unit is not study.unit:
        change = remedy(command=f"Add --unit {study.unit}.", page=f"Set the unit to {study.unit.phrase}.")
        way_on = change if study.unit in generator.units else f"Use: {others}."
        raise BudgetError(
            f"The budget of the study '{study.name}' is per {study.unit}, and this release's ε is per "
            f"{setting.unit}. Amounts in different units cannot be added. {way_on}"
        )


def check_charge(history: History, people: Collection[str], cost: Cost, *, charges_seen: int | None = None) -> None:
    """`charges_seen` is how many charges the study had when the steward confirmed, so a confirmation counts once."""
    if charges_seen is not None and charges_seen != len(history.charges):
        raise InputError("The ledger has changed since you confirmed, so nothing more was charged. Look at it again.")
    if withdrawn := [person for person in people if person in history.withdrawals]:
        raise InputError(f"{listed(withdrawn)} withdrew just now, so nothing was charged. Start again without them.")
    check_budget(history, people, cost)


def check_budget(history: History, people: Collection[str], cost: Cost) -> None:
    study = history.study
    overdrawn: dict[Cost, list[str]] = {}
    for person in people:
        if excess := (history.spent.get(person, Cost()) + cost).beyond(study.budget):
            overdrawn.setdefault(excess, []).append(person)
    if overdrawn:
        count = counted(sum(map(len, overdrawn.values())), "person", "people")
        who = "; ".join(f"{listed(names, _NAMED)} by {excess.text(study.unit)}" for excess, names in overdrawn.items())
        raise BudgetError(
            f"Refused, and nothing was charged. Spending {cost.text(study.unit)} would overdraw the budget of {count} "
            f"in the study '{study.name}': {who}. The budget of {study.budget.text(study.unit)} does not refresh. "
            "Spend less, or leave these people out."
        )


def shortfall(history: History, people: Collection[str], cost: Cost) -> str | None:
    """Why a charge that nobody has asked for yet could not be made. It names no one."""
    if not (short := [left for left in map(history.remaining, people) if cost.beyond(left)]):
        return None
    unit, least = history.study.unit, history.least_left(people)
    who = "Everyone has" if len(short) == len(people) else f"{len(short):,} of the {len(people):,} people have"
    return f"{who} too little budget left for {cost.text(unit)}. The most that all can pay is {least.text(unit)}."


def check_ids(warnings: IdWarnings, *, confirmed: bool) -> None:
    confirm = remedy(command="add --confirm-ids", page="tick the box that says so")
    if warnings.withdrawn_warning and not confirmed:
        how = remedy(command="with --new-id", page="under Withdraw a person")
        raise InputError(
            f"{warnings.withdrawn_warning} If it is the same person, withdraw that id too ({how}). If not, {confirm}."
        )
    if warnings.unconfirmed and not confirmed:
        raise InputError(
            f"These ids came from the names of files or folders: {listed(warnings.unconfirmed, _NAMED)}. The ledger "
            f"knows people only by id. Check that each is one person and that nobody has two, then {confirm}."
        )


def default_recipients(history: History) -> str:
    """The study's. But where the last approved proposal named none, it keeps its own terms."""
    approved = [each.terms.recipients for each in history.proposals if each.approval]
    return "" if history.study.needs_approval and approved[-1:] == [""] else history.study.terms.recipients


def matching_proposal(
    history: History, setting: Setting, digests: Mapping[str, str], recipients: str, number: int | None = None
) -> Proposal | None:
    """The proposal that a release carries out. Where approval is needed or a number is given, there must be one."""
    study = history.study
    named = reversed(history.proposals) if number is None else [history.proposal(number)]
    candidates = [each for each in named if each.approval or not study.needs_approval]
    same = [each for each in candidates if not _differences(each, setting, digests, recipients)]
    if unused := [each for each in same if each.released_as is None]:
        return max(unused, key=lambda each: each.approval is not None)
    if not study.needs_approval and number is None:
        return None
    if same:
        raise InputError(
            f"Proposal {same[0].number} went out as release {same[0].released_as}, and a proposal covers one "
            "release. Fetch that release again for free, or make a new proposal."
        )
    if not candidates:
        way_on = remedy(
            command="Make one with 'pulseveil study propose', and record the board's approval with "
            "'pulseveil study approve'.",
            page="Record the board's decision in step 2.",
        )
        raise InputError(f"The study '{study.name}' needs approval, and has no approved proposal. {way_on}")
    raise InputError(
        f"This release differs from {'the approved ' * study.needs_approval}proposal {candidates[0].number}: "
        f"{'; '.join(_differences(candidates[0], setting, digests, recipients))}. "
        "Release what was approved, or make a new proposal."
    )


def check_question_approved(history: History, digests: Mapping[str, str], recipients: str) -> Proposal | None:
    """The board's report says that what is left of the budget may go on questions: to these people, on this data."""
    if not history.study.needs_approval:
        return None
    for proposal in reversed(history.proposals):
        if (
            proposal.approval
            and _keyed(proposal.digests) == _keyed(digests)
            and recipients == proposal.terms.recipients
        ):
            return proposal
    raise InputError(
        f"The study '{history.study.name}' needs approval, so a question must use the data, people, days and "
        "recipients of an approved proposal. Choose those, or have a proposal approved first."
    )


def _keyed(digests: Mapping[str, str]) -> list[tuple[str, str]]:
    return sorted((id_key(person), digest) for person, digest in digests.items())


def _differences(proposal: Proposal, setting: Setting, digests: Mapping[str, str], recipients: str) -> list[str]:
    was, now = (
        {name: value for name, value in vars(each).items() if name != "options"} | dict(each.options)
        for each in (proposal.setting, StoredSetting.of(setting))
    )
    changed = ["generator"] if was["generator"] != now["generator"] else [*(was | now)]
    found = [f"{name} is {now.get(name)}, not {was.get(name)}" for name in changed if now.get(name) != was.get(name)]
    given, proposed = ById(digests.items()), ById(proposal.digests.items())
    if added := [person for person in given if person not in proposed]:
        found.append(f"it adds {listed(added)}")
    if missing := [person for person in proposed if person not in given]:
        found.append(f"it lacks {listed(missing)}")
    if other := [person for person, digest in proposal.digests.items() if given.get(person, digest) != digest]:
        found.append(f"it has other days or readings of {listed(other)}")
    if recipients != proposal.terms.recipients:
        found.append("it goes to other recipients")
    return found
