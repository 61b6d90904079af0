"""What trials and attacks say about a setting. It is stored for the board, so it holds no ids."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from ... import limits
from ...data.curves import day_curves
from ...data.readings import Readings
from ...errors import InputError, SynthesisError
from ...evaluation.analyses import judge
from ...evaluation.attacks.results import AttackReport
from ...generators.setting import Setting
from ...measures.people import measure_people
from ...runs.attacks import AttackSpec
from ...runs.jobs import share_ended
from ...runs.service import Runs
from ...runs.spec import RunSpec
from ...runs.task import Task
from ...version import VERSION
from ..chosen_data import Intake, Source, request_of, stored_dataset, take_in
from ..ledger.charging import attach_evidence
from ..ledger.database import Ledger
from ..ledger.history import History
from ..ledger.records import Charge
from .trial_scores import score_draw, score_in_full, threshold_of

TRIALS = limits.MIN_PROPOSAL_TRIALS  # unless more are asked for
_RUNNING_SHARE = 0.8  # of the progress bar; scoring takes the rest

Progress = Callable[[float], None]


def check_trials(trials: int) -> None:
    least, most = limits.MIN_PROPOSAL_TRIALS, limits.MAX_PROPOSAL_TRIALS
    if not least <= trials <= most:
        raise InputError(f"A proposal cannot rest on {trials:,} trials. Choose from {least} to {most}.")


def gather_evidence(
    runs: Runs, intake: Intake, setting: Setting, *, trials: int = TRIALS, progress: Progress = lambda _: None
) -> dict[str, Any]:
    check_trials(trials)
    threshold = threshold_of(setting)
    try:
        attack, untested = _attack(intake, setting), ""
    except InputError as error:  # too few people or days, or too many people
        attack, untested = None, str(error).partition(". ")[0].removesuffix(".") + "."
    raw, measures = day_curves(intake.readings), []
    draws: list[dict[str, Any]] = []
    for readings in run_trials(runs, intake, setting, trials, progress, also=[attack.task] if attack else []):
        made = day_curves(readings)
        if draws:
            draws.append(score_draw(raw, made, setting))
        else:
            draws.append(score_in_full(raw, made, setting, simulated=intake.dataset.simulated))
        measures.append(measure_people(made, threshold))
    report = attack.report(runs) if attack else None
    if attack and report is None:
        raise SynthesisError("The attacks' result has left the cache. Try again; finished trials are kept.")
    return {
        "people": len(intake.people),
        "threshold": threshold,
        "draws": draws,
        "analyses": [finding.to_json() for finding in judge(measure_people(raw, threshold), measures, setting)],
        "attacks": _without_ids(report).to_json() if report else None,
        "attacks_untested": untested,
        "versions": {"Pulseveil": VERSION, **{name: version(name) for name in ("opendp", "dp-accounting", "torch")}},
    }


def add_missing_evidence(ledger: Ledger, history: History, release: Charge, progress: Progress) -> None:
    """For the record of a release that had no proposal. Raises InputError where the data or the generator is gone."""
    setting = Setting.from_json(release.setting)
    if setting.to_json() != release.setting:
        raise InputError("The generator has changed since the release, so trials would not speak for it.")
    if not (people := tuple(person for person in release.people if person not in history.withdrawals)):
        raise InputError("Everyone in the release has withdrawn, so no trials can be run.")
    source = Source.of(stored_dataset(ledger, release.source, people))
    intake = take_in(ledger, history.study, source, request_of(release.source, people))
    attach_evidence(ledger, release.id, gather_evidence(Runs(ledger.workspace), intake, setting, progress=progress))


def run_trials(
    runs: Runs, intake: Intake, setting: Setting, trials: int, progress: Progress, *, also: Sequence[Task] = ()
) -> Iterator[Readings]:
    """The same cached jobs as every page's."""
    specs = [RunSpec(intake.dataset.hash, intake.selection, setting, seed) for seed in range(trials)]
    tasks = [*(spec.task for spec in specs), *also]
    jobs = runs.complete(tasks, progress=lambda jobs: progress(_RUNNING_SHARE * share_ended(jobs)))
    if failure := next((job.message for job in jobs if job.message), None):
        raise SynthesisError(failure)
    for done, spec in enumerate(specs):
        progress(_RUNNING_SHARE + (1 - _RUNNING_SHARE) * done / trials)
        if (synthesis := runs.cache.synthesis(spec)) is None:
            raise SynthesisError("A trial was cancelled, or its data was erased. Try again; finished trials are kept.")
        yield synthesis.readings


def attacks_of(evidence: Mapping[str, Any] | None) -> AttackReport | None:
    return AttackReport.from_json(evidence["attacks"]) if evidence and evidence["attacks"] else None


def attack_ceiling(evidence: Mapping[str, Any] | None) -> float | None:
    """The highest top of an interval among the attacks that identify someone."""
    report = attacks_of(evidence)
    return max(each.high for each in report.attacks if each.name != "inference") if report else None


def _attack(intake: Intake, setting: Setting) -> AttackSpec:
    return AttackSpec.of(
        intake.dataset,
        setting,
        people=intake.people,
        min_minutes=intake.facts["min_minutes"],
        threshold=threshold_of(setting),
    )


def _without_ids(report: AttackReport) -> AttackReport:
    """Keeps the figures of the most exposed person alone. The notes can name people."""
    attacks = (replace(each, people=tuple(replace(one, id="") for one in each.people[:1])) for each in report.attacks)
    return replace(report, attacks=tuple(attacks), notes=())
