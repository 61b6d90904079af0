"""The figures of docs/benchmarks.md: `python -m benchmarks.attacks PART...`."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

from core.data.curves import day_curves, single_day_curves
from core.data.days import summarise_days
from core.data.readings import Readings
from core.errors import SynthesisError
from core.evaluation.attacks.linkage import LINKING
from core.evaluation.attacks.results import AttackResult
from core.evaluation.attacks.rounds import DEFAULT_ROUNDS, linkage_rounds
from core.evaluation.attacks.suite import run_attacks
from core.evaluation.audit.generators import audit_generator
from core.evaluation.audit.wording import bound_text
from core.generators.registry import GENERATORS
from core.generators.setting import Setting
from core.generators.synthesis import synthesise
from core.importing.importer import read_files
from core.privacy.guarantee import guesses_text
from core.privacy.randomness import SeededRandomness
from core.runs.attacks import AttackSpec
from core.runs.service import Runs
from core.workspace import HOME_VARIABLE, Workspace

from .common import COHORT, FITABASE, ROOT, machine, print_table

OURS = [name for name, generator in GENERATORS.items() if not generator.reference]
ATTACKS = [*LINKING, "inference"]
# Each command, with the seconds that it must stay under.
TIMED = {
    "laplace": [(["attack", str(FITABASE)], 60), (["audit"], 60)],
    "mwem": [(["audit"], 60)],
    "dpctgan": [(["attack", str(FITABASE)], 300)],
}


@cache
def load(path: Path) -> Readings:
    return read_files([path]).readings


def trial(readings: Readings, setting: Setting | None, seed: int) -> Readings:
    return synthesise(readings, setting, SeededRandomness(seed)).readings if setting else readings


def cell(result: AttackResult) -> str:
    return f"{100 * result.success:.0f} ({100 * result.low:.0f}–{100 * result.high:.0f})"


def linking_rows(path: Path, label: str, setting: Setting | None, rounds: int) -> list[list[str]]:
    """With no setting, the raw days are attacked, and chance is added."""
    readings = load(path)
    plan = linkage_rounds(summarise_days(readings), rounds=rounds)
    made = [single_day_curves(trial(each.take(readings), setting, n)) for n, each in enumerate(plan.selections)]
    report = run_attacks(day_curves(readings), plan, made)
    rows = [[label, *map(cell, report.attacks), f"{report.tp:.2f}"]]
    if setting is None:
        rows.append(["Chance", *(f"{100 * attack.chance:.0f}" for attack in report.attacks), ""])
    print(*rows, file=sys.stderr, flush=True)
    return rows


def raw(options: argparse.Namespace) -> None:
    rows = linking_rows(FITABASE, "Fitabase, raw", None, options.rounds)
    print_table(["", *ATTACKS, "TP"], rows + linking_rows(COHORT, "CGMacros, raw", None, options.rounds))


def linking(options: argparse.Namespace) -> None:
    settings = {
        f"`{name}`, ε = {epsilon:g} per {GENERATORS[name].units[0]}": Setting.of(name, epsilon)
        for name in options.generators
        for epsilon in options.epsilons
        if not GENERATORS[name].makes_new_people
    }
    if "laplace" in options.generators:
        settings["`laplace`, ε = 1, sensitivity 1"] = Setting.of("laplace", 1, options={"sensitivity": 1})
    rows = [row for label, each in settings.items() for row in linking_rows(FITABASE, label, each, options.rounds)]
    print_table(["", *ATTACKS, "TP"], rows)


def membership(options: argparse.Namespace) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        runs = Runs(Workspace.open(Path(folder)))
        dataset = runs.datasets.add(load(COHORT), "The cohort")
        for epsilon in (1, 2.3, 3, 1000):
            spec = AttackSpec.of(dataset, Setting.of("patients", epsilon), rounds=options.rounds)
            runs.complete([spec.task])
            report = spec.report(runs)
            rows.append([epsilon, cell(report["membership"]), cell(report["informed"]), guesses_text(epsilon)])
    print_table(["`patients`, ε per person", "membership", "informed", "The guarantee"], rows)


def audits(options: argparse.Namespace) -> None:
    rows = []
    for name in options.generators:
        for unit in GENERATORS[name].units:
            try:
                audit = audit_generator(Setting.of(name, 1, unit=unit), trials=options.trials)
                bounds = [bound_text(audit.lower_bound), bound_text(audit.largest_possible_bound)]
                rows.append([f"`{name}`", unit, *bounds, "yes" if audit.violated else "no"])
            except SynthesisError as error:
                rows.append([f"`{name}`", unit, "", "", error])
    print_table(["Generator", "ε = 1 per", "Lower bound", "Largest possible", "Violated"], rows)


def timing(options: argparse.Namespace) -> None:
    """Whole commands, each in an empty workspace."""
    rows = []
    for name in options.generators:
        for command, target in TIMED.get(name, []):
            with tempfile.TemporaryDirectory() as home:
                started = time.perf_counter()
                subprocess.run(
                    [sys.executable, "-m", "core", *command, "--generator", name, "--epsilon", "1"],
                    cwd=ROOT,
                    env=os.environ | {HOME_VARIABLE: home},
                    capture_output=True,
                    check=True,
                )
                rows.append([f"`{command[0]}` of `{name}`", f"{time.perf_counter() - started:.0f} s", f"{target} s"])
    print_table(["Command", "Time", "Target"], rows)


PARTS = {part.__name__: part for part in (raw, linking, membership, audits, timing)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)")
    parser.add_argument("--generators", nargs="+", default=OURS, choices=list(GENERATORS))
    parser.add_argument("--epsilons", nargs="+", type=float, default=[1, 5])
    parser.add_argument("--rounds", type=int, default=DEFAULT_ROUNDS)
    parser.add_argument("--trials", type=int, default=4000)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    print(machine(), end="\n\n")
    for part in arguments.parts or PARTS:
        PARTS[part](arguments)
