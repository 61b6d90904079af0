"""Page one, for a lay member of the board."""

from collections.abc import Iterator

from ...evaluation.attacks.results import AttackReport
from ...evaluation.attacks.wording import CAVEAT, headline, interval_text, stronger_attack, times_in
from ...privacy.guarantee import odds_sentence, strength, value_sentence
from ...privacy.units import Unit
from ...text import counted
from ..ledger.cost import number
from ..ledger.history import History
from ..proposal.criteria import MET_FROM, draws_meeting_all, judge
from ..proposal.evidence import attack_ceiling
from ..study_data import data_label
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
    people = counted(subject.facts["included"], "person", "people")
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
    if subject.facts["simulated"]:
        yield notice("The source data is simulated. This report says nothing about any real person.")
    yield facts(
        [
            ("What is shared", f"{shared} The file holds no real id and no real date."),
            ("Made from", data_label(subject.facts, for_steward=False)),
            ("With whom", _short(subject.recipients)),
            ("Why", _short(subject.terms.purpose)),
            ("Status", _short(" ".join(status))),
        ]
    )


def _protection(history: History, subject: Subject) -> Iterator[Block]:
    study, unit = history.study, history.study.unit
    epsilon, delta = subject.setting["epsilon"], subject.setting["delta"]
    yield heading("How people are protected")
    yield paragraph(
        f"Random noise limits what the file can reveal about {unit.phrase}. This is differential privacy, at "
        f"{subject.cost.text(unit)}, which counts as {strength(epsilon)} for that unit "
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
    if study.budget.epsilon > subject.cost.epsilon:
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
    if count := subject.facts["matching_ids"]:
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
    said, scores = [], subject.file_figures
    if "synthetic_minutes" in scores:
        threshold = subject.setting["options"].get("threshold", 100)
        said.append(
            f"In the released file, the heart is above {threshold:g} beats a minute (tachycardia) for "
            f"{scores['synthetic_minutes']:.0f} minutes a person a day."
        )
    for word, kept in (("Kept", True), ("Not kept", False)) if subject.evidence else ():
        labels = [each["label"].lower() for each in subject.analyses if each["kept"] is kept]
        trials = f", judged on {len(subject.draws)} trials" * kept
        said.append(f"{word}{trials}: {'; '.join(labels) or 'none of the analyses that we checked'}.")
    yield bullets(said or ["Not tested."])


def _criteria(unit: Unit, subject: Subject) -> Iterator[Block]:
    criteria, attack = subject.terms.criteria, attack_ceiling(subject.evidence)
    yield heading("Acceptance criteria")
    if not criteria:
        yield paragraph("The study sets none.")
        return
    columns = {"Trials": judge(criteria, unit, subject.draws, attack)} if subject.draws else {}
    if subject.release:
        columns["Released file"] = judge(criteria, unit, [subject.scores or {}], None)
    yield table(
        ["Criterion", *columns],
        (
            [
                row[0].sentence,
                *(each.word + f"\n{each.detail}" * (each.met is not None and each.detail != "") for each in row),
            ]
            for row in zip(*columns.values(), strict=True)
        ),
        wide={0: 1},
    )
    if subject.draws:
        yield paragraph(
            f"Every criterion was met in {draws_meeting_all(criteria, subject.draws, attack)} of {len(subject.draws)} "
            f"trials. One counts as met if it held in {MET_FROM:.0%} of them. A release is one more draw, with new "
            "noise; attacks need many draws, so they are measured on trials alone."
        )
