"""Page one, on which a lay member of the board can decide."""

import json
import math
from collections.abc import Iterator

from ... import limits
from ...evaluation.attacks.wording import best_success, most_exposed, worst_harm
from ...privacy.guarantee import best_guess_rate
from ...questions.checks import Check
from ...questions.options import Option, options
from ...questions.wording import NO_SAFER, check_label, precision
from ...text import counted
from ..ledger.cost import Cost, number
from ..ledger.history import History
from ..ledger.rules import reserve_left
from ..pdf.blocks import Block, ballot, bullets, facts, heading, notice, paragraph, scale, shortened, table
from ..summary import elsewhere_sentence
from .dossier import NOT_STATED, Dossier

_AROUND = 22  # words of the banner, the title and the footer
# Tried in turn until the page fits: most characters of the purpose, of other typed texts, and most rows of questions.
_SIZES = (
    (400, 200, 8),
    (400, 120, 6),
    (400, 70, 4),
    (400, 40, 3),
    (400, 40, 1),
    (200, 24, 1),
    (70, 24, 1),
    (12, 12, 1),
)


def front_page(history: History, dossier: Dossier) -> list[Block]:
    """Shortens typed texts and the list of questions until the page fits. Later pages have them in full."""
    for purpose, most, rows in _SIZES:
        blocks = [
            *_above_the_limit(history, dossier),
            *_request(history, dossier, purpose, most),
            *_questions(dossier, most, rows),
            *_risk(history, dossier),
            *_epsilon(history, dossier),
            *_options(history, dossier, most),
            *_limits(history, dossier),
            *_decision(dossier, most),
        ]
        if sum(_words(block) for block in json.loads(json.dumps(blocks))) + _AROUND <= limits.FRONT_PAGE_WORDS:
            break
    return blocks


def _words(part: object) -> int:
    if isinstance(part, dict):
        return _words([value for key, value in part.items() if key != "kind"])
    return sum(map(_words, part)) if isinstance(part, list) else len(part.split()) if isinstance(part, str) else 0


def total_cost(history: History, dossier: Dossier) -> Cost:
    """The most that any one person has spent or may spend from reserves, once this is carried out."""
    spent = history.study.budget - history.least_left(dossier.people)
    in_study = spent if dossier.has_gone_out else spent + dossier.setting.cost
    before = dossier.evidence.spent.epsilon if dossier.evidence else 0
    approved = Cost.of(before) + dossier.setting.cost + Cost.of(dossier.terms.reserve)
    others = [each for each in history.proposals if each.allows_questions and each is not dossier.proposal]
    reserved = sum(reserve_left(history, each) for each in others if history.study.needs_approval)
    reserved = min(reserved, max(history.study.budget.epsilon - in_study.epsilon, 0))
    return Cost(max(in_study.epsilon, approved.epsilon) + reserved, in_study.delta)


def _above_the_limit(history: History, dossier: Dossier) -> Iterator[Block]:
    if not dossier.setting.unit.covers_person:
        return
    usual, limit = limits.PERSON_EPSILON, dossier.terms.criteria.person_limit
    total = total_cost(history, dossier).epsilon
    if limit > usual:
        yield notice(f"The steward raised the limit on a person's privacy cost from {usual:g} to {limit:g}.")
    if total > limit + 1e-9:
        yield notice(f"A person's privacy cost reaches {number(total)}, above the limit of {limit:g}.")
    if dossier.evidence and dossier.evidence.spent.in_smaller_units:
        yield notice("Some of these people are in another release that does not protect a whole person.")


def _request(history: History, dossier: Dossier, purpose: int, most: int) -> Iterator[Block]:
    terms, people = dossier.terms, counted(dossier.facts.included, "person", "people")
    shared = f"An artificial day of heart rates for each of {people}."
    if dossier.setting.unit.covers_person:
        shared = f"Blurred figures on {people}, and invented people who match."
    if dossier.without_file:
        shared = f"Blurred figures on {people}. No file."
    if dossier.facts.simulated:
        yield notice("The source data is simulated.")
    typed = {
        "Study": shortened(history.study.name, most),
        "Recipients": shortened(terms.recipients, most),
        "Purpose": shortened(terms.purpose, purpose),
        "Officer": shortened(terms.officer, most),
    }
    if terms.purpose.startswith(history.study.name):  # a study is named after its purpose, unless told otherwise
        del typed["Study"]
    yield facts([*((name, text or NOT_STATED) for name, text in typed.items()), ("They get", shared)])


def checks_of(dossier: Dossier) -> list[Check]:
    """The verdict on each question: the release's if there is one, else the trials'."""
    if dossier.release:
        return dossier.release.published.get("questions", [])
    return list(dossier.evidence.checks if dossier.evidence else ())


def questions_table(checks: list[Check], most: int = 300, rows: int | None = None) -> Iterator[Block]:
    """What is not answered comes first, so that it is never cut."""
    columns, by_measure = list(dict.fromkeys(each["column"] for each in checks)), dict[str, dict[str, str]]()
    for each in sorted(checks, key=lambda each: each["answered"]):
        within = f"\n{precision(each)}" if each["within"] else ""
        by_measure.setdefault(check_label(each), {})[each["column"]] = _verdict(each) + within
    header = ["Question", *(f"By {shortened(each, min(most, 30))}" if each else "Everyone" for each in columns)]
    shown = [[label, *(cells.get(each, "") for each in columns)] for label, cells in by_measure.items()][:rows]
    yield table(header, shown, wide={0: 3, **dict.fromkeys(range(1, len(header)), 2)})
    if len(shown) < len(by_measure):
        yield paragraph(f"Page 2 has {len(by_measure) - len(shown)} more.")


def _verdict(check: Check) -> str:
    if not check["answered"]:
        return {"noise": "No: noise", "people": "No: too few people"}.get(check.get("obstacle", ""), "No")
    return "Yes" if check["needed"] else "No verdict"


def _questions(dossier: Dossier, most: int, rows: int) -> Iterator[Block]:
    if checks := checks_of(dossier):
        answered = sum(each["answered"] for each in checks)
        count = "Every question is" if answered == len(checks) else f"Only {answered} of {len(checks)} questions are"
        count = count if answered else "No question is"
        yield heading(f"{count} answered" if dossier.release else f"{count} answered in trials")
        yield from questions_table(checks, most, rows)
    else:
        kept = [each.label.lower() for each in (dossier.evidence.analyses if dossier.evidence else ()) if each.kept]
        yield heading("What it answers")
        found = f"Kept in trials, without error bars: {'; '.join(kept[:rows]) or 'nothing that we checked'}."
        yield paragraph(found if dossier.evidence else "Not tested.")
    if _missed(dossier) - {"min_answered", "max_attack", "max_epsilon"}:
        yield notice("The trials miss the study's own criteria: see page 2.")


def _missed(dossier: Dossier) -> set[str]:
    return {each.name for each in (dossier.proposal.verdicts if dossier.proposal else ()) if each.met is False}


def _risk(history: History, dossier: Dossier) -> Iterator[Block]:
    """The risk, in one sentence and on one scale. The worst case counts all spending, since costs add up."""
    setting, report = dossier.setting, dossier.attacks
    best = round(100 * best_success(report)) if report else None
    guess = round(100 * report.lead.chance) if report else None
    tried = [] if best is None else [(best, f"Our best attack: {best}")]
    yield heading("The risk")
    if setting.unit.covers_person:
        total = total_cost(history, dossier)
        limit = math.ceil(100 * best_guess_rate(float(total.epsilon), float(total.delta)) - 1e-9)
        source = "this" if total == setting.cost else "this and all else that is spent or reserved"
        if dossier.evidence and dossier.evidence.spent.in_smaller_units:
            source += ", leaving that other release aside,"
        bound = f"at most {limit}" if limit < 100 else "more than 99"
        yield paragraph(
            f"Someone who knows everyone else's data could guess from {source} whether a person took part, "
            f"and be right {bound} times in 100."
        )
        yield scale(50, [(50, "A coin: 50"), *tried, (limit, f"Worst case: {bound}")])
    else:
        yield paragraph(
            f"This protects {setting.unit.phrase}, not a whole person: "
            "nothing limits how often in 100 tries a participant can be picked out."
        )
        yield scale(
            0, [(guess or 0, f"Guessing: {guess}" if guess else "Never"), *tried, (100, "Worst case: up to 100")]
        )
    if report and (exposed := most_exposed(report)):
        yield paragraph(exposed)
    if report and (harm := worst_harm(report)):
        yield notice(harm)
    if "max_attack" in _missed(dossier):
        yield notice(
            f"Attacks may exceed the study's own limit of {100 * (dossier.terms.criteria.max_attack or 0):.0f}."
        )


def _epsilon(history: History, dossier: Dossier) -> Iterator[Block]:
    unit, cost, least = history.study.unit, dossier.setting.cost, dossier.evidence and dossier.evidence.least_epsilon
    why = "the steward's choice" + (f"; the request takes {least:g}" if least else "")
    if least == dossier.setting.epsilon:
        declared = dossier.terms.request and dossier.terms.request.count
        why = "the least expected to answer every question" if declared else "the limit, as no size was declared"
    elif (
        dossier.terms.request
        and dossier.setting.epsilon == dossier.terms.plan(float(history.study.budget.epsilon)).limit
    ):
        why = "the most that the limit allows"
    pending = cost if dossier.is_pending else None
    left = (history.least_left(dossier.people) - (pending or Cost())).epsilon
    budget = f"{number(left)} of {number(history.study.budget.epsilon)} {'will be' if pending else 'is'} left"
    further = "It can be spent with no new approval, which adds to the risk."
    if history.study.needs_approval:
        reserve = dossier.terms.reserve
        further = (
            f"A reserve of {reserve:g} is for later questions." if reserve else "Spending it needs a new approval."
        )
    yield heading("The cost")
    yield paragraph(
        f"The privacy cost (lower protects more) is {cost.text(unit)}: {why}.",
        f"Of each person's lasting budget, {budget}." if left >= 0 else "Too little of the budget is left to pay it.",
        further if left > 0 else None,
        elsewhere_sentence(history, dossier.people, pending),
    )


def _options(history: History, dossier: Dossier, most: int) -> Iterator[Block]:
    """The Setting page's options, for a board that has yet to decide. The proposed one is marked as recommended."""
    request, epsilon = dossier.terms.request, dossier.setting.epsilon
    if not (request and request.count and dossier.is_pending and dossier.proposal and not dossier.proposal.decision):
        return
    offered = options(request, dossier.terms.plan(float(history.study.budget.epsilon)).limit)
    if not any((each.request, each.epsilon) == (request, epsilon) for each in offered):
        offered.insert(0, Option("As proposed", request, epsilon))
    rows = []
    for each in offered:
        title = shortened(each.title, max(most, 40))
        if (each.request, each.epsilon) == (request, epsilon):
            title += ": the officer's recommendation"
        elif each.above_limit:
            title += ", above the limit"
        rows.append([title, f"{each.epsilon:g}", each.learnt(request), each.risked])
    yield table(["Option", "Cost", "Expected", "Right guesses"], rows, wide={0: 1})


def _limits(history: History, dossier: Dossier) -> Iterator[Block]:
    hidden = "facts about the group" if dossier.setting.unit.covers_person else "who took part, and their level"
    untested = "attacks other than ours" if dossier.attacks else "any attack"
    yield heading("Limits")
    yield bullets([f"Not protected: {hidden}; how ε was chosen.", f"Not tested: {untested}."])
    if history.lost_entries:
        yield notice("The ledger lost entries: people may have spent more, or withdrawn.")
    if dossier.facts.matching_ids:
        yield notice("Some ids may be one person, who is then protected less.")


def _decision(dossier: Dossier, most: int) -> Iterator[Block]:
    proposal = dossier.proposal
    if proposal and not proposal.decision and dossier.is_pending:
        yield heading("Decision: waiting")
        choices = ["Approve", "Approve with conditions", "Questions alone, no file", "Reject"]
        yield ballot(choices, ["Conditions", "Name, date, signature"])
        if dossier.setting.unit.covers_person:
            yield paragraph(NO_SAFER)
        return
    yield heading(f"Decision: {proposal.status if proposal and proposal.decision else 'none recorded'}")
    if proposal and (decision := proposal.decision):
        yield paragraph(f"{shortened(decision.board, most)}, {decision.date}.", shortened(decision.conditions, most))
