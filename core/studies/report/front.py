"""Page one, for a lay member of the board."""

from collections.abc import Iterator

from ...evaluation.attacks.results import AttackReport
from ...evaluation.attacks.wording import CAVEAT, headline, interval_text, stronger_attack, times_in
from ...evaluation.criteria import SHARE_OF_TRIALS, Tested
from ...evaluation.outcomes import TrialScores
from ...privacy.guarantee import odds_sentence, strength, value_sentence
from ...privacy.units import Unit
from ...text import counted
from ..ledger.cost import number
from ..ledger.history import History
from ..summary import standing
from .blocks import Block, bullets, facts, heading, key_point, notice, paragraph, table
from .subject import NOT_STATED, Subject

MOST_ON_FRONT = 200  # characters of a typed text; the impact assessment has it in full


def front_page(history: History, subject: Subject) -> list[Block]:
    return [
        *_what(history, subject),
        *_protection(history, subject),
        *_attacks(subject),
        *_usefulness(subject),
        *_criteria(history.study.unit, subject),
    ]


def _short(text: str) -> str:
    return text or NOT_STATED if len(text) <= MOST_ON_FRONT else f"{text[:MOST_ON_FRONT]}… (in full further on)"


def _what(history: History, subject: Subject) -> Iterator[Block]:
    people = counted(subject.facts.included, "person", "people")
    shared = (
        f"Heart rates of invented people, made from noisy statistics of a group of {people}."
        if history.study.unit.covers_person
        else f"One computer-made day of heart rates for each of {people}, made from noisy statistics of their own day."
    )
    status = [f"Released on {subject.release.created[:10]} by {subject.release.created_by}."] if subject.release else []
    if subject.proposal:
        status.append(
            f"Proposal {subject.proposal.number}, of {subject.proposal.created[:10]}: {standing(subject.proposal)}."
        )
    else:
        status.append("It had no proposal, and no approval is recorded.")
    if subject.facts.simulated:
        yield notice("The source data is simulated. This report says nothing about any real person.")
    yield facts(
        [
            ("What is shared", f"{shared} The file holds no real id and no real date."),
            ("Made from", subject.facts.label(named=not subject.facts.name_may_identify)),
            ("With whom", _short(subject.terms.recipients)),
            ("Why", _short(subject.terms.purpose)),
            ("Status", _short(" ".join(status))),
        ]
    )


def _protection(history: History, subject: Subject) -> Iterator[Block]:
    study, unit = history.study, history.study.unit
    epsilon, delta = subject.setting.epsilon, subject.setting.delta
    yield heading("How people are protected")
    yield paragraph(
        f"Random noise limits what the file can reveal about {unit.phrase}. This is differential privacy, at "
        f"{subject.setting.cost.text(unit)}, which counts as {strength(epsilon)} for that unit "
        "(by custom: up to 1 is very good, up to 10 okay, and more is weak).",
        "What is true of the group as a whole is not hidden." if unit.covers_person else None,
        "From this file alone, someone who knows all the other data can do no better than this, from even odds:",
    )
    yield key_point(odds_sentence(epsilon, unit, delta))
    yield paragraph(
        value_sentence(epsilon, unit, delta),
        "These odds do not cover who has data on the day, or which day is used: both are chosen without noise, and "
        f"one {unit} can tip that choice." * (not unit.covers_person),
    )
    if _charged_elsewhere(history, subject):
        yield notice("These people are also in other releases or answers. Together those reveal more; see the budget.")
    if study.budget.epsilon > subject.setting.cost.epsilon:
        more = "noisy answers about the group" if study.needs_approval else "further releases and noisy answers"
        yield paragraph(
            f"With no further approval, the study may add {more}, up to ε = {number(study.budget.epsilon)} per {unit} "
            "in all. That would weaken these odds; the section on the budget says by how much."
        )
    if warning := unit.warning:
        yield notice(f"{warning} Each synthetic day stands for one real person, and can say something about them.")
    if history.lost_entries:
        yield notice(
            "The ledger was restored from an older backup. People may have spent more than it shows, and someone who "
            "withdrew may be included."
        )
    if count := subject.facts.matching_ids:
        yield notice(
            f"{counted(count, 'id has', 'ids have')} the same readings as another id, or nearly the same spelling. "
            "Anyone who is in the study under two ids is protected less than stated."
        )


def _charged_elsewhere(history: History, subject: Subject) -> bool:
    went_out_as = subject.release.number if subject.release else subject.proposal and subject.proposal.released_as
    others = [*history.answers, *(each for each in history.releases if each.number != went_out_as)]
    return any(person in each.charged for each in others for person in subject.people)


def worst_off(report: AttackReport) -> str:
    identifying = [each for each in report.attacks if each.name != "inference" and each.people]
    worst = max((each.people[0] for each in identifying), key=lambda person: person.success)
    return (
        f"For the worst-off person, an attack was right {times_in(worst.success)} "
        f"(95% interval {interval_text(worst.low, worst.high)}). Luck alone raises the highest of "
        f"{report.people} such figures."
    )


def _attacks(subject: Subject) -> Iterator[Block]:
    yield heading("What our attacks achieved")
    if report := subject.attacks:
        average = " ".join(filter(None, ["On average:", headline(report.lead), stronger_attack(report)]))
        yield bullets([average, worst_off(report), CAVEAT])
    else:
        yield notice(f"Not tested. {subject.why_no_attacks}")


def _usefulness(subject: Subject) -> Iterator[Block]:
    yield heading("What stays useful")
    said, scores = [], subject.scores
    if subject.shows_file and scores and scores.synthetic_minutes is not None:
        said.append(
            f"In the released file, the heart is above {subject.setting.options.get('threshold', 100):g} beats a "
            f"minute (tachycardia) for {scores.synthetic_minutes:.0f} minutes a person a day."
        )
    if evidence := subject.evidence:
        for word, kept in ((f"Kept, judged on {len(evidence.trials)} trials", True), ("Not kept", False)):
            labels = [each.label.lower() for each in evidence.analyses if each.kept is kept]
            said.append(f"{word}: {'; '.join(labels) or 'none of the analyses that we checked'}.")
    yield bullets(said or ["Not tested."])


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
            f"Every criterion was met in {criteria.trials_meeting_all(tested)} of {len(subject.trials)} trials. One "
            f"counts as met if it held in {SHARE_OF_TRIALS:.0%} of them. A release is one more trial, with new noise; "
            "attacks need many, so they are measured on trials alone."
        )
