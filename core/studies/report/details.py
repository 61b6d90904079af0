"""The evidence behind page one."""

import re
from collections.abc import Iterator

from ...charts.attack_results import attack_bars
from ...charts.report import average_days, trial_usefulness
from ...evaluation.attacks.results import AttackReport
from ...evaluation.attacks.wording import ATTACKERS, CAVEAT, finding, headline, interval_text, summary
from ...privacy.guarantee import odds_sentence, value_sentence
from ...privacy.units import Unit
from ...signals.registry import DAILY_MEASURES, SIGNAL_OF
from ...text import counted
from ..ledger.history import History
from ..pdf.blocks import Block, bullets, chart, facts, heading, key_point, notice, paragraph, table
from ..summary import BY_ID_ONLY, charge_rows, cost_sentences, elsewhere_sentence, outcome_sentence
from .dossier import Dossier
from .terms import terms_in_full

# The three risks of the Article 29 Working Party, each with the attacks that bear on it.
_RISKS = (
    (
        "Singling out",
        "Can one person's record be picked out by a distinctive figure?",
        ("count", "level", "wear", "singling_out"),
    ),
    (
        "Linkability",
        "Can it be tied to other data on the person?",
        ("routine", "habits", "combined", "membership", "informed"),
    ),
    ("Inference", "Can something new about a person be read off it?", ("inference", "attribute")),
)


def details(history: History, dossier: Dossier) -> list[Block]:
    return [
        *terms_in_full(history, dossier),
        *_people(history, dossier),
        *_usefulness(dossier),
        *_risks(history.study.unit, dossier),
        heading("What is not protected"),
        bullets(dossier.description["unprotected"]),
        paragraph(f"What the guarantee compares: {dossier.description['neighbours']}"),
        heading("What recipients are told the data is not for"),
        bullets([*dossier.description["not_for"], *dossier.description["cautions"]]),
        *_budget(history, dossier),
        *_choice(history, dossier),
    ]


def _people(history: History, dossier: Dossier) -> Iterator[Block]:
    counts = [dossier.facts.withdrawn, dossier.facts.left_out, dossier.facts.included]
    days, valid = "every valid day", f" A valid day has {dossier.facts.min_minutes} minutes of readings."
    if dossier.facts.daily:
        valid = (
            f" A day of heart rates, or of a table that gives minutes worn, is valid from {dossier.facts.min_minutes} "
            f"minutes. {_daily_rules(dossier)}"
        )
    if dossier.facts.study_day:
        days = f"valid day number {dossier.facts.study_day}"
    elif dossier.facts.day is not None or not history.study.unit.covers_person:
        days, valid = "one calendar day", ""
    said = [
        f"The input is {days} of each person included. People "
        f"are left out where they were not chosen or have no such day.{valid}"
    ]
    if alone := dossier.facts.known_by_id_alone:
        said.append(
            f"The data of {counted(alone, 'person', 'people')} is too little or too plain for a fingerprint. They are "
            "known by id alone: under another id they would not be recognised, as charged or as withdrawn."
        )
    if dossier.evidence and dossier.evidence.people != dossier.facts.included:
        said.append(f"Trials and attacks were measured on {dossier.evidence.people} people, and not repeated since.")
    rows = dict(zip(("Enrolled", "Withdrawn", "Left out", "Included"), map(str, [sum(counts), *counts]), strict=True))
    if later := sum(person in history.withdrawals for person in dossier.people):
        rows["Withdrawn"] = f"{counts[0] + later}, of whom {later} after it went out, which cannot be recalled"
    yield heading("People")
    yield facts(rows.items())
    yield paragraph(*said)
    if stated := dossier.facts.reading_choices:
        yield paragraph("How the files were read, which is part of what is proposed:", *stated)


def _daily_rules(dossier: Dossier) -> str:
    asked = re.findall(r"\w+", " ".join(map(str, dossier.setting.options.values())))
    rules = {SIGNAL_OF[name].label.lower(): SIGNAL_OF[name].valid_day for name in DAILY_MEASURES if name in asked}
    return " ".join(f"A day counts for {label} where {rule}." for label, rule in rules.items())


def _usefulness(dossier: Dossier) -> Iterator[Block]:
    yield heading("How close the synthetic data comes")
    if dossier.shows_figures:
        yield from _figures(dossier)
    else:
        yield paragraph(
            "This report gives verdicts, and no average or score of the raw data: from two reports that differ by one "
            "person, such as before and after a withdrawal, that person's own figures could be worked out."
        )
        if dossier.shows_file and dossier.scores and (day := dossier.scores.synthetic_day):
            yield chart(average_days(None, day), "The average day in the released file.")
    if dossier.evidence:
        sides = {"raw": "Raw", "synthetic": "Trials"} if dossier.shows_figures else {}
        yield table(
            ["Analysis", *sides.values(), "Verdict", "Why"],
            (
                [
                    f"{each.label} ({each.unit})".removesuffix(" ()"),
                    *("–" if getattr(each, side) is None else f"{getattr(each, side):.1f}" for side in sides),
                    "Kept" if each.kept else "Not kept",
                    each.reason,
                ]
                for each in dossier.evidence.analyses
            ),
            wide={0: 2, 2 + len(sides): 3},
        )


def _figures(dossier: Dossier) -> Iterator[Block]:
    if dossier.release:
        yield paragraph(
            outcome_sentence(dossier.release), "A poor release stays charged, and another would cost as much."
        )
    if not (shown := dossier.scores or next(iter(dossier.trials), None)) or not shown.synthetic_day:
        return
    trials, released = [each.tu or 0 for each in dossier.trials], dossier.scores.tu if dossier.scores else None
    figure = trial_usefulness(trials, released, dossier.terms.criteria.min_tu)
    yield chart(figure, "Each dot is one synthetic file.")
    yield chart(
        average_days(shown.raw_day, shown.synthetic_day),
        f"The simulated group's average day, and that of {'the released file' if dossier.scores else 'the first trial'}"
        f". Verdict on its realism: {shown.realism}",
    )


def _risks(unit: Unit, dossier: Dossier) -> Iterator[Block]:
    report = dossier.attacks
    epsilon, delta = dossier.setting.epsilon, dossier.setting.delta
    yield heading("What the guarantee allows")
    yield paragraph(
        f"Differential privacy at {dossier.setting.cost.text(unit)}. From even odds, knowing all the other data:",
        odds_sentence(epsilon, unit, delta),
        value_sentence(epsilon, unit, delta),
        unit.warning,
    )
    yield heading("Singling out, linkability and inference")
    if report:
        yield paragraph(summary(report), CAVEAT)
        yield chart(
            attack_bars(report),
            f"{report.rounds} rounds on {report.people} people, with the same setting. "
            + (
                "Each round holds half of them out, so its group is smaller than the release's."
                if report.is_membership
                else "Each round takes another of their days, and the attacker knows the rest."
            ),
            width=440,
            height=30 * len(report.attacks),
        )
    no_record = (
        " No synthetic person stands for a real one. ε bounds what taking part adds to this risk, but not what "
        "follows from facts about the group."
        if unit.covers_person
        else ""
    )
    untested = f"Not tested.{no_record}" if report else f"Not tested. {dossier.why_no_attacks}"
    for risk, question, names in _RISKS:
        yield key_point(f"{risk}. {question}")
        yield bullets(_evidence(report, names) or [untested])


def _evidence(report: AttackReport | None, names: tuple[str, ...]) -> list[str]:
    return [
        f"{ATTACKERS[each.name].label}: right {each.success:.0%} of the time "
        f"({interval_text(each.low, each.high)}); guessing {each.chance:.0%}, on raw data {each.raw:.0%}. "
        f"{finding(each)}."
        if not each.as_guess
        else f"{headline(each)} {finding(each)}."
        for each in (report.attacks if report else ())
        if each.name in names
    ]


def _budget(history: History, dossier: Dossier) -> Iterator[Block]:
    study, unit = history.study, history.study.unit
    budget = history.shown(study.budget, dossier.setting.cost)
    yield heading("The budget")
    yield paragraph(
        f"Each person may be charged {budget.text(unit)} in all, which never refreshes. If it is all spent:",
        odds_sentence(float(study.budget.epsilon), unit, float(budget.delta)),
        "Releases draw on it, and so do noisy answers to questions about the group.",
    )
    if rows := charge_rows(history, lambda facts: facts.label(named=not facts.name_may_identify)):
        header = ["Charge", "Date", "Cost", "People", "Data", "To"]
        yield table(header, ([row[name] for name in header] for row in rows), wide={4: 1, 5: 1})
    waiting = dossier.is_pending and dossier.people
    if waiting and dossier.setting.cost.beyond(history.least_left(dossier.people)):
        yield notice("Too little of the budget is left: this proposal cannot be released.")
    elif waiting:
        yield paragraph(*cost_sentences(history, dossier.people, dossier.setting.cost), BY_ID_ONLY)
    else:
        left = f"Everyone included has at least {history.shown(history.least_left(dossier.people)).text(unit)} left."
        yield paragraph(left, elsewhere_sentence(history, dossier.people), BY_ID_ONLY)


def _choice(history: History, dossier: Dossier) -> Iterator[Block]:
    yield heading("How the setting was chosen")
    trials = counted(dossier.facts.earlier_trials, "trial")
    yield paragraph(
        f"The steward looked at {trials} on this data before this setting was chosen."
        if dossier.facts.dataset_name
        else f"The steward looked at up to {trials} on this data: the count includes runs that nobody saw.",
        "Trials stay inside and are not charged. But choosing a setting by "
        "looking at raw data, or at results computed from it, is outside the guarantee: the choice itself can reveal a "
        "little, and so can the decision to release at all.",
        f"{counted(history.unfinished_attempts, 'release was', 'releases were')} started in this study and not "
        "finished; no output of such a run is kept or shown."
        if history.unfinished_attempts
        else None,
    )
