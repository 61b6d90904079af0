"""The request and its terms in full, and how the criteria fared."""

from collections.abc import Iterator

from ...evaluation.criteria import SHARE_OF_TRIALS, Tested
from ...evaluation.outcomes import TrialScores
from ...evaluation.request import margin, measure_label
from ...privacy.units import Unit
from ..ledger.contents import TEXTS
from ..pdf.blocks import Block, facts, heading, paragraph, table
from ..summary import standing
from .front import checks_of, questions_table
from .subject import NOT_STATED, Subject


def terms_in_full(subject: Subject) -> Iterator[Block]:
    rows = [(label, getattr(subject.terms, name) or NOT_STATED) for name, (label, _) in TEXTS.items()]
    rows.append(("Made from", subject.facts.label(named=not subject.facts.name_may_identify)))
    status = [f"Released on {subject.release.created[:10]} by {subject.release.created_by}."] if subject.release else []
    if proposal := subject.proposal:
        status.append(f"Proposal {proposal.number}, of {proposal.created[:10]}: {standing(proposal)}.")
        status.append(proposal.decision.conditions if proposal.decision else "")
    yield heading("The request and its terms")
    yield facts([*rows, ("Status", " ".join(status))])
    if checks := checks_of(subject):
        needed = {f"{measure_label(each).lower()} {margin(each, each['needed'])}": None for each in checks}
        yield from questions_table(checks)
        yield paragraph(
            f"A margin is half a 95% interval, in the worst-served group. Needed: {'; '.join(needed)}.",
            None if subject.release else f"{SHARE_OF_TRIALS:.0%} of trials did as well as shown, which is rounded up.",
        )
    yield from _criteria(subject.setting.unit, subject)


def _criteria(unit: Unit, subject: Subject) -> Iterator[Block]:
    criteria, epsilon = subject.terms.criteria, subject.setting.epsilon
    tested, columns = Tested(unit, epsilon, subject.trials, subject.attacks.ceiling if subject.attacks else None), {}
    if subject.trials:
        columns["Trials"] = [each.word + f"\n{each.detail}" * (each.met is not None) for each in criteria.judge(tested)]
    if subject.release:
        verdicts = criteria.judge(Tested(unit, epsilon, [subject.scores or TrialScores()]))
        columns["Released file"] = [each.word for each in verdicts]
    yield heading("Acceptance criteria")
    rows = list(zip(criteria.sentences(unit).values(), *columns.values(), strict=True))
    yield table(["Criterion", *columns], rows, wide={0: 1}) if rows else paragraph("The study sets none.")
    if rows and subject.trials:
        yield paragraph(
            f"The criteria all held in {criteria.trials_meeting_all(tested)} of {len(subject.trials)} trials. One "
            f"counts as met if it held in {SHARE_OF_TRIALS:.0%} of them. A release is one more trial, with new noise; "
            "attacks need many, so they are measured on trials alone."
        )
