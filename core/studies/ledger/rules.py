"""What a study refuses. Each rule runs early, to spare a wait, and again inside the transaction that charges."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from ...errors import BudgetError, InputError
from ...generators.registry import GENERATORS
from ...generators.setting import Setting
from ...privacy.units import Unit
from ...questions.groups import Groups
from ...questions.request import Request
from ...text import counted, listed, remedy
from ..identity.fingerprints import without_activity
from ..identity.id_warnings import IdWarnings
from ..identity.spelling import ById, id_key
from ..identity.spending import Spending
from .contents import StoredSetting, Terms
from .cost import Cost
from .history import History
from .records import Proposal, Ruling, Study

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
        what_to_do = change if study.unit in generator.units else f"Use: {others}."
        raise BudgetError(
            f"The budget of the study '{study.name}' is per {study.unit}, and this release's ε is per "
            f"{setting.unit}. Amounts in different units cannot be added. {what_to_do}"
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
    """Say why these people could not pay this cost, without naming them. None if they can."""
    if not (short := [left for left in map(history.remaining, people) if cost.beyond(left)]):
        return None
    unit, least = history.study.unit, history.least_left(people)
    who = "Everyone has" if len(short) == len(people) else f"{len(short):,} of the {len(people):,} people have"
    return f"{who} too little budget left for {cost.text(unit)}. The most that all can pay is {least.text(unit)}."


def check_ids(warnings: IdWarnings, *, confirmed: bool) -> None:
    confirm = remedy(command="add --confirm-ids", page="tick the box that says so")
    if warnings.duplicates or (warnings.matches and not confirmed):
        raise InputError(warnings.match_refusal(confirm))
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
    """The study's recipients, or none if approval is needed and the last approved proposal named none."""
    approved = [each.terms.recipients for each in history.proposals if each.allows_questions]
    return "" if history.study.needs_approval and approved[-1:] == [""] else history.study.terms.recipients


def matching_proposal(
    history: History, setting: Setting, digests: Mapping[str, str], recipients: str, number: int | None = None
) -> Proposal | None:
    """The proposal that a release carries out. Where approval is needed or a number is given, there must be one."""
    study = history.study
    named = history.proposals[::-1] if number is None else [history.proposal(number)]
    alike = [each for each in history.proposals[::-1] if not _differences(each, setting, digests, recipients)]
    # The board's refusal covers the same thing under any number, until a later proposal of it is approved.
    refused = next((each for each in alike if each.decision and not each.approval), None)
    barred = refused or next((each for each in alike if each in named and each.bars_file), None)
    allowed = [
        each
        for each in alike
        if each in named
        and not each.bars_file
        and (each.approval or not (study.needs_approval or barred))
        and each.number > (refused.number if refused else 0)
    ]
    same = [each for each in allowed if not each.setting.outdated]
    unused = max((each for each in same if not each.released_as), key=lambda each: bool(each.approval), default=None)
    if barred and all(each.released_as for each in allowed):
        raise InputError(_why_barred(barred))
    if unused:
        return unused
    if old := next((each for each in allowed if not each.released_as), None):
        check_current(old)
    candidates = [each for each in named if each.approval or not study.needs_approval]
    if not study.needs_approval and number is None:
        return None
    if same:
        raise InputError(
            f"Proposal {same[0].number} went out as release {same[0].released_as}, and a proposal covers one "
            "release. Fetch that release again for free, or make a new proposal."
        )
    if not candidates:
        what_to_do = remedy(
            command="Make one with 'pulseveil study propose', and record the board's approval with "
            "'pulseveil study approve'.",
            page="Record the board's decision on the Board page.",
        )
        raise InputError(f"The study '{study.name}' needs approval, and has no approved proposal. {what_to_do}")
    check_same(candidates[0], setting, digests, recipients)
    raise InputError(_why_barred(candidates[0]))


def check_same(proposal: Proposal, setting: Setting, digests: Mapping[str, str], recipients: str) -> None:
    if found := _differences(proposal, setting, digests, recipients):
        raise InputError(
            f"This differs from {'the approved ' if proposal.allows_questions else ''}proposal {proposal.number}: "
            f"{'; '.join(found)}. Release what was approved, or make a new proposal."
        )


def _why_barred(proposal: Proposal) -> str:
    if proposal.status == Ruling.REJECTED:
        return f"The board rejected proposal {proposal.number}, so it cannot go out. Change it, and propose again."
    how = remedy(command=f"with 'pulseveil ask --proposal {proposal.number}'", page="with Answer the questions")
    return f"Proposal {proposal.number} covers questions alone, and no file. Give the recipients its estimates {how}."


def check_current(proposal: Proposal) -> None:
    if proposal.setting.outdated:
        how = remedy(
            command=f"Run 'pulseveil study renew' with --proposal {proposal.number}", page="Click Propose anew"
        )
        raise InputError(
            f"Proposal {proposal.number} is for version {proposal.setting.version} of {proposal.setting.generator}"
            f", which has changed or gone since, so the board's evidence no longer speaks for it. Nothing was "
            f"charged. {how}: that puts the same data, setting and terms before the board again."
        )


def check_question_approved(
    history: History, digests: Mapping[str, str], recipients: str, request: Request | None, cost: Cost
) -> Proposal | None:
    """Where a board must approve, return the approved proposal whose reserve pays for this question, or raise."""
    if not history.study.needs_approval:
        return None
    columns = set(request.grouping.columns if request else ())
    approved = [
        each
        for each in reversed(history.proposals)
        if each.allows_questions
        and _keyed(each.digests) == _keyed(_as_proposed(each, digests, request))
        and recipients == each.terms.recipients
        and columns <= set(Groups.parse(str(each.setting.options.get("groups", ""))).columns)
    ]
    if not approved:
        raise InputError(
            f"The study '{history.study.name}' needs approval, so a question must use the data, people, days, groups "
            "and recipients of an approved proposal. Choose those, or have a proposal approved first."
        )
    if cost.delta:
        raise BudgetError(
            "Refused, and nothing was charged: the board approved this δ once, and a reserve holds ε alone. "
            "Ask the questions by name, which spends no δ, or make a new proposal."
        )
    if paying := next((each for each in approved if cost.epsilon <= reserve_left(history, each)), None):
        return paying
    left = Cost(max(reserve_left(history, each) for each in approved))
    how = remedy(command="with 'pulseveil study edit --reserve'", page="on the Request page")
    raise BudgetError(
        f"Refused, and nothing was charged: the board has not approved this. Its reserve for later questions has "
        f"{left.text(history.study.unit)} left. Ask for a reserve {how}, or put the question itself in a new proposal."
    )


def reserve_left(history: History, proposal: Proposal) -> Fraction:
    """The ε left for later questions.

    A proposal of curves has no estimates. If it is approved for questions alone, its own ε joins the reserve.
    """
    reserve = Cost.of(proposal.terms.reserve)
    if (
        proposal.status == Ruling.QUESTIONS_ALONE
        and "keep" not in proposal.setting.options
        and not proposal.released_as
    ):
        reserve += proposal.setting.cost
    return reserve.epsilon - sum(each.cost.epsilon for each in history.answers if each.from_reserve_of == proposal.id)


def check_not_rejected(history: History, setting: Setting, digests: Mapping[str, str], recipients: str) -> None:
    """Refuse questions that the board rejected, with or without δ, unless it has approved them since."""
    for proposal in reversed(history.proposals):
        asked = replace(setting.held_to(proposal.terms.request), delta=proposal.setting.delta)
        if proposal.decision and not _differences(proposal, asked, digests, recipients):
            if proposal.status == Ruling.REJECTED:
                raise InputError(_why_barred(proposal))
            return


def check_limit(terms: Terms, unit: Unit, epsilon: float, spent: Spending, proposals: Iterable[Proposal]) -> None:
    """Refuse what would take anyone above the limit on ε. Lowering ε instead would reveal that someone had spent.

    After a release under a smaller unit a person's cost has no bound, so raising the limit cannot help. Only a board
    can accept that, by approving one of `proposals` whose report said so.
    """
    accepted = any(each.allows_questions and each.evidence.spent.in_smaller_units for each in proposals)
    if spent.in_smaller_units and not accepted:
        raise BudgetError(
            "Refused, and nothing was charged. Some of these people are in another study's release or answer whose ε "
            "does not protect a whole person, so no limit holds for them. Leave them out, or record a board's approval "
            "of a proposal whose report says so."
        )
    limit, total = terms.criteria.person_limit, spent.epsilon + epsilon
    if unit.covers_person and total > limit + 1e-9:
        how = remedy(command="with 'pulseveil study edit --max-epsilon'", page="under Criteria on the Request page")
        raise BudgetError(
            f"Refused, and nothing was charged. With what they have spent in this workspace, someone would reach "
            f"ε = {total:g} per person, and the limit is {limit:g}. Leave out those who have spent, or raise the limit "
            f"{how}, and propose again."
        )


def _as_proposed(proposal: Proposal, digests: Mapping[str, str], request: Request | None) -> Mapping[str, str]:
    """The digests to compare with the proposal's. Activity that it lacked is ignored, unless the request reads it."""
    unseen = without_activity(proposal.digests) == proposal.digests
    return without_activity(digests) if unseen and not (request and request.needs_activity) else digests


def _keyed(digests: Mapping[str, str]) -> list[tuple[str, str]]:
    return sorted((id_key(person), digest) for person, digest in digests.items())


def _differences(proposal: Proposal, setting: Setting, digests: Mapping[str, str], recipients: str) -> list[str]:
    was, now = (
        {name: value for name, value in vars(each).items() if name not in ("options", "version")} | dict(each.options)
        for each in (_as_today(proposal.setting), StoredSetting.of(setting))
    )
    changed = ["generator"] if was["generator"] != now["generator"] else [*(was | now)]
    found = [f"{name} is {now.get(name)}, not {was.get(name)}" for name in changed if now.get(name) != was.get(name)]
    given, proposed = ById(_as_proposed(proposal, digests, setting.request).items()), ById(proposal.digests.items())
    if added := [person for person in given if person not in proposed]:
        found.append(f"it adds {listed(added)}")
    if missing := [person for person in proposed if person not in given]:
        found.append(f"it lacks {listed(missing)}")
    if other := [person for person, digest in proposal.digests.items() if given.get(person, digest) != digest]:
        found.append(f"it has other days or readings, or other facts, of {listed(other)}")
    if recipients != proposal.terms.recipients:
        found.append("it goes to other recipients")
    return found


def _as_today(setting: StoredSetting) -> StoredSetting:
    """Bring a setting up to date, so that options which its generator has changed do not count as differences."""
    return StoredSetting.of(setting.today()) if setting.outdated else setting
