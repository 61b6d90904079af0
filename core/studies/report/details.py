"""The evidence behind page one."""

from collections.abc import Iterator

from ...charts.attack_results import attack_bars
from ...charts.figure import Figure
from ...charts.report import average_days, still_svg, trial_usefulness
from ...evaluation.attacks.results import AttackReport
from ...evaluation.attacks.wording import ATTACKERS, finding
from ...privacy.guarantee import Unit, odds_sentence
from ...text import counted
from ..ledger.cost import Cost
from ..ledger.history import History
from ..proposal.trial_scores import FEWEST_TO_AVERAGE
from ..summary import BY_ID_ONLY, cost_sentences, elsewhere_sentence, scores_sentence
from .blocks import Block, bullets, chart, facts, heading, key_point, notice, paragraph, table
from .subject import Subject

# The three risks of the Article 29 Working Party, each with the attacks that bear on it.
_RISKS = (
    ("Singling out", "Can one person's record be picked out by a distinctive figure?", ("count", "level", "wear")),
    ("Linkability", "Can it be tied to other data on the person?", ("routine", "habits", "combined", "membership")),
    ("Inference", "Can something new about a person be read off it?", ("inference",)),
)


def details(history: History, subject: Subject) -> list[Block]:
    return [
        *_people(history, subject),
        *_usefulness(subject),
        *_risks(history.study.unit, subject),
        heading("What is not protected"),
        bullets(subject.description["unprotected"]),
        paragraph(f"What the guarantee compares: {subject.description['neighbours']}"),
        heading("What recipients are told the data is not for"),
        bullets([*subject.description["not_for"], *subject.description["cautions"]]),
        *_budget(history, subject),
        *_choice(history, subject),
    ]


def _svg(figure: Figure, *, width: int = 560, height: int | None = None) -> str:
    return still_svg(figure, width=width, height=height, font="Libertinus Serif")


def _people(history: History, subject: Subject) -> Iterator[Block]:
    counts = [subject.facts[name] for name in ("withdrawn", "left_out", "included")]
    days, valid = "every valid day", f" A valid day has {subject.facts['min_minutes']} minutes of readings."
    if subject.facts["study_day"]:
        days = f"valid day number {subject.facts['study_day']}"
    elif subject.facts["day"] is not None or history.study.unit is not Unit.PERSON:
        days, valid = "one calendar day", ""
    said = [
        f"The input is {days} of each person included: {counted(subject.facts['person_days'], 'day')} in all. People "
        f"are left out where they were not chosen or have no such day.{valid}"
    ]
    if subject.evidence and subject.evidence["people"] != subject.facts["included"]:
        said.append(f"Trials and attacks were measured on {subject.evidence['people']} people, and not repeated since.")
    if later := sum(person in history.withdrawals for person in subject.people):
        said.append(f"{counted(later, 'person', 'people')} withdrew after the release, which cannot be recalled.")
    yield heading("People")
    yield facts(zip(("Enrolled", "Withdrawn", "Left out", "Included"), map(str, [sum(counts), *counts]), strict=True))
    yield paragraph(*said)


def _usefulness(subject: Subject) -> Iterator[Block]:
    yield heading("How close the synthetic data comes")
    if subject.release:
        yield paragraph(scores_sentence(subject.scores), "A poor draw stays charged, and another would cost as much.")
    if not (shown := subject.scores or next(iter(subject.draws), None)):
        return
    trials, released = [draw["tu"] for draw in subject.draws], subject.scores["tu"] if subject.scores else None
    figure = trial_usefulness(trials, released, subject.terms.criteria.get("min_tu"))
    yield chart(_svg(figure), "Each dot is one synthetic file.")
    if any(rate is not None for rate in shown.get("raw_day", ())):
        blurred = (
            f"Each point rests on at least {FEWEST_TO_AVERAGE} people, and raw rates are rounded to "
            f"{shown['raw_day_step']:g} bpm, to blur what two reports would show of one person. "
        )
        yield chart(
            _svg(average_days(shown["raw_day"], shown["synthetic_day"])),
            f"The group's average day, and that of {'the released file' if subject.scores else 'the first trial'}. "
            f"{'' if subject.facts['simulated'] else blurred}Verdict on its realism: {shown['realism']}",
        )
    elif "raw_day" in shown:
        yield paragraph(
            f"No average day is shown: with under {FEWEST_TO_AVERAGE} people it is too close to a raw curve."
        )
    if any("raw_minutes" not in each for each in (shown, *subject.draws)):
        yield paragraph("Averages that included someone who has since withdrawn were erased. The verdicts stand.")
    if subject.evidence:
        yield table(
            ["Analysis", "Raw", "Trials", "Verdict", "Why"],
            (
                [
                    f"{each['label']} ({each['unit']})",
                    *("–" if each[side] is None else f"{each[side]:.1f}" for side in ("raw", "synthetic")),
                    "Kept" if each["kept"] else "Not kept",
                    each["reason"],
                ]
                for each in subject.evidence["analyses"]
            ),
            wide={0: 2, 4: 3},
        )


def _risks(unit: Unit, subject: Subject) -> Iterator[Block]:
    report = subject.attacks
    yield heading("Singling out, linkability and inference")
    if report:
        yield chart(
            _svg(attack_bars(report), width=440, height=30 * len(report.attacks)),
            f"{report.rounds} rounds on {report.people} people, with the same setting. "
            + (
                "Each round holds half of them out, so its group is smaller than the release's."
                if report.is_membership
                else "Each round takes another of their days, and the attacker knows the rest."
            ),
        )
    no_record = (
        " No synthetic person stands for a real one. ε bounds what taking part adds to this risk, but not what "
        "follows from facts about the group."
    ) * (unit is Unit.PERSON)
    untested = f"Not tested.{no_record}" if report else f"Not tested. {subject.why_no_attacks}"
    for risk, question, names in _RISKS:
        yield key_point(f"{risk}. {question}")
        yield bullets(_evidence(report, names) or [untested])


def _evidence(report: AttackReport | None, names: tuple[str, ...]) -> list[str]:
    return [
        f"{ATTACKERS[each.name].label}: right {each.success:.0%} of the time ({each.low:.0%} to {each.high:.0%}); "
        f"guessing {each.chance:.0%}, on raw data {each.raw:.0%}. {finding(each)}."
        for each in (report.attacks if report else ())
        if each.name in names
    ]


def _budget(history: History, subject: Subject) -> Iterator[Block]:
    study, unit = history.study, history.study.unit
    yield heading("The budget")
    yield paragraph(
        f"Each person may be charged {study.budget.text(unit)} in all, which never refreshes. If it is all spent:",
        odds_sentence(float(study.budget.epsilon), unit, float(study.budget.delta)),
        "Releases draw on it, and so do noisy answers to three fixed questions about the group: tachycardia minutes, "
        "mean rate, and a histogram of rates.",
    )
    if history.charges:
        yield table(
            ["Charged so far", "Date", "Cost", "People", "Recipients"],
            (
                [
                    f"{each.kind.capitalize()} {each.number}",
                    each.created[:10],
                    each.cost.text(unit),
                    len(each.people),
                    each.recipients,
                ]
                for each in history.charges
            ),
            wide={4: 1},
        )
    waiting = subject.proposal and not subject.proposal.released_as and subject.people
    if waiting and any(subject.cost.beyond(history.remaining(each)) for each in subject.people):
        yield notice("Too little of the budget is left: this proposal cannot be released.")
    elif waiting:
        yield paragraph(*cost_sentences(history, subject.people, subject.cost), BY_ID_ONLY)
    else:
        least = min(map(history.remaining, subject.people), key=lambda left: left.epsilon, default=Cost())
        yield paragraph(
            f"Everyone included has at least {least.text(unit)} left.",
            elsewhere_sentence(history, subject.people),
            BY_ID_ONLY,
        )


def _choice(history: History, subject: Subject) -> Iterator[Block]:
    yield heading("How the setting was chosen")
    yield paragraph(
        f"{counted(subject.facts['earlier_trials'], 'trial was', 'trials were')} run on this data before this setting "
        "was chosen, counting the rounds of attacks. Trials stay inside and are not charged. But choosing a setting by "
        "looking at raw data, or at results computed from it, is outside the guarantee: the choice itself can reveal a "
        "little, and so can the decision to release at all.",
        f"{counted(history.unfinished_attempts, 'release was', 'releases were')} started in this study and not "
        "finished; no output of such a run is kept or shown."
        if history.unfinished_attempts
        else None,
    )
