"""`pulseveil attack`"""

from __future__ import annotations

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING

from ...errors import SynthesisError
from ...text import counted, duration
from ...workspace import Workspace
from ..arguments import (
    Subparsers,
    add_command,
    add_files,
    add_json,
    add_selection,
    add_setting,
    people_from,
    setting_from,
)
from ..inputs import keep_columns, read_inputs, store_inputs
from ..output import note, print_json, print_table, progress_bar

if TYPE_CHECKING:
    from ...evaluation.attacks.results import AttackReport


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "attack", "try to re-identify people in a generator's output", run)
    add_files(parser)
    add_selection(parser, days=False)
    add_setting(parser)
    parser.add_argument("--rounds", type=int, metavar="N", help="times to synthesise and attack (default: 20)")
    parser.add_argument("--threshold", type=float, metavar="BPM", help="tachycardia is above this (default: 100)")
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    from ...evaluation.attacks.rounds import DEFAULT_ROUNDS
    from ...evaluation.attacks.wording import CAVEAT
    from ...evaluation.scores import Scoring
    from ...runs.attacks import AttackSpec
    from ...runs.jobs import share_ended
    from ...runs.service import Runs

    setting = setting_from(arguments)
    scoring = Scoring() if arguments.threshold is None else Scoring(threshold=arguments.threshold)
    runs = Runs(Workspace.open())
    keep_columns(arguments, setting.request)
    imported = read_inputs(arguments.files, arguments)
    dataset = store_inputs(imported, arguments.files, runs.datasets)
    spec = AttackSpec.of(
        dataset,
        setting,
        people=people_from(arguments),
        rounds=DEFAULT_ROUNDS if arguments.rounds is None else arguments.rounds,
        min_minutes=arguments.min_minutes,
        threshold=scoring.threshold,
    )
    note(*spec.rounds.notes)
    if (report := spec.report(runs)) is None:
        note(f"{len(spec.rounds.selections)} rounds take about {duration(spec.expected_seconds)} on one core.")
        with progress_bar(f"Attacking {setting.generator.name}") as advance:
            (job,) = runs.complete([spec.task], progress=lambda jobs: advance(share_ended(jobs)))
        if (report := spec.report(runs)) is None:
            raise SynthesisError(job.message or "The attack was cancelled. Run the command again.")
    runs.trials.record(spec.task)
    guarantee = setting.guarantee(report.people)
    if arguments.json:
        note(CAVEAT)
        print_json(asdict(report) | {"epsilon": guarantee.epsilon, "unit": guarantee.unit.value})
        return
    crowd = counted(report.people, "person", "people")
    claim = "" if guarantee.holds else ", as its library claims"
    print(f"{setting.generator.name} at {guarantee.headline}{claim}; {crowd}, {report.rounds} rounds.")
    print(f"What ε compares: {guarantee.neighbours}\n")
    _print_results(report)
    print(f"\n{CAVEAT}")


def _print_results(report: AttackReport) -> None:
    from ...evaluation.attacks.wording import finding, headline, interval_text, stronger_attack, summary

    print(*filter(None, [summary(report), headline(report.lead), stronger_attack(report)]), sep="\n", end="\n\n")
    print_table(
        ["Attack", "Success", "95% interval", "Raw data", "Chance", "Most exposed", "Finding"],
        (
            [
                attack.name,
                f"{attack.success:.0%}",
                interval_text(attack.low, attack.high),
                f"{attack.raw:.0%}",
                f"{attack.chance:.0%}",
                next((f"{person.id} ({person.success:.0%})" for person in attack.people), None),
                finding(attack),
            ]
            for attack in report.attacks
        ),
    )
