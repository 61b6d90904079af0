"""The request and its terms in full, and how the criteria fared."""

import math
from collections.abc import Iterator

from ...evaluation.criteria import SHARE_OF_TRIALS, Tested
from ...evaluation.outcomes import TrialScores
from ...questions.wording import amount, check_label, check_unit, shortfalls
from ..ledger.contents import TEXTS
from ..ledger.history import History
from ..pdf.blocks import Block, bullets, facts, heading, paragraph, table
from ..summary import standing
from .dossier import NOT_STATED, Dossier
from .front_page import checks_of, questions_table, total_cost


def terms_in_full(history: History, dossier: Dossier) -> Iterator[Block]:
    rows = [(label, getattr(dossier.terms, name) or NOT_STATED) for name, (label, _) in TEXTS.items()]
    rows.append(("Made from", dossier.facts.label(named=not dossier.facts.name_may_identify)))
    status = [f"Released on {dossier.release.created[:10]} by {dossier.release.created_by}."] if dossier.release else []
    if proposal := dossier.proposal:
        status.append(f"Proposal {proposal.number}, of {proposal.created[:10]}: {standing(proposal)}.")
        status.append(proposal.decision.conditions if proposal.decision else "")
    yield heading("The request and its terms")
    yield facts([*rows, ("Status", " ".join(status))])
    if checks := checks_of(dossier):
        needed = {
            f"{check_label(each)}, {amount(each['needed'], check_unit(each))}": None
            for each in checks
            if each["needed"]
        }
        yield from questions_table(checks)
        if missed := shortfalls(checks):
            yield bullets(missed)
        yield paragraph(
            "A figure is answered if half its 95% interval is within the smallest difference that matters, and a "
            f"comparison if it would find that difference four times in five. They are: {'; '.join(needed) or 'none'}.",
            None if dossier.release else f"{SHARE_OF_TRIALS:.0%} of trials did as well as shown, which is rounded up.",
        )
    yield from _criteria(history, dossier)


def _tested(history: History, dossier: Dossier) -> Tested:
    """What the criteria judge. For a release without a proposal, other spending counts as it does on page one."""
    if dossier.proposal:
        return dossier.proposal.tested
    setting, beside = dossier.setting, 0.0
    if dossier.evidence and dossier.evidence.spent.in_smaller_units:
        beside = math.inf
    elif setting.unit.covers_person:
        beside = float((total_cost(history, dossier) - setting.cost).epsilon)
    attack = dossier.attacks.ceiling if dossier.attacks else None
    return Tested(setting.unit, setting.epsilon, dossier.trials, attack, beside)


def _criteria(history: History, dossier: Dossier) -> Iterator[Block]:
    criteria, unit, epsilon = dossier.terms.criteria, dossier.setting.unit, dossier.setting.epsilon
    tested, columns = _tested(history, dossier), {}
    if dossier.trials:
        columns["Trials"] = [
            each.word if each.met is None else f"{each.word}\n{each.detail}" for each in criteria.judge(tested)
        ]
    if dossier.release:
        verdicts = criteria.judge(Tested(unit, epsilon, [dossier.scores or TrialScores()], None, tested.beside))
        columns["Released file"] = [each.word for each in verdicts]
    yield heading("Acceptance criteria")
    rows = list(zip(criteria.sentences(unit).values(), *columns.values(), strict=True))
    yield table(["Criterion", *columns], rows, wide={0: 1}) if rows else paragraph("The study sets none.")
    if rows and dossier.trials:
        yield paragraph(
            f"The criteria all held in {criteria.trials_meeting_all(tested)} of {len(dossier.trials)} trials. One "
            f"counts as met if it held in {SHARE_OF_TRIALS:.0%} of them. A release is one more trial, with new noise; "
            "attacks need many, so they are measured on trials alone."
        )
