"""Running the trials and attacks that a board is shown."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from itertools import chain

import numpy as np

from ... import limits
from ...data.curves import People, day_curves
from ...data.readings import Readings
from ...errors import InputError, SynthesisError
from ...evaluation.attacks.results import AttackReport
from ...evaluation.criteria import SHARE_OF_TRIALS
from ...evaluation.groups import score_groups
from ...evaluation.outcomes import GroupOutcome, Outcome, Trial, TrialScores, outcome_type, threshold_of
from ...evaluation.scores import Scoring
from ...generators.setting import Setting
from ...privacy.randomness import SeededRandomness
from ...questions.checks import Check, resolved
from ...questions.estimates import Estimate
from ...questions.groups import EVERYONE
from ...questions.planner import answer
from ...questions.request import Request
from ...runs.attacks import AttackSpec
from ...runs.jobs import share_ended
from ...runs.service import Runs
from ...runs.spec import RunSpec
from ...runs.task import Task
from ...signals.people import Measured, measure_people
from ...version import VERSION
from ..chosen_data import ChosenData, LoadedData, Progress, choose_data, stored_dataset
from ..ledger.contents import StoredSetting, Terms, TrialEvidence
from ..ledger.database import Ledger, as_json
from ..ledger.history import History
from ..ledger.records import Release

TRIALS = limits.MIN_PROPOSAL_TRIALS  # unless more are asked for
_RUNNING_SHARE = 0.8  # of the progress bar; scoring takes the rest


def check_trials(trials: int) -> None:
    least, most = limits.MIN_PROPOSAL_TRIALS, limits.MAX_PROPOSAL_TRIALS
    if not least <= trials <= most:
        raise InputError(f"A proposal cannot rest on {trials:,} trials. Choose from {least} to {most}.")


def gather_evidence(
    runs: Runs, data: ChosenData, setting: Setting, terms: Terms, trials: int, progress: Progress
) -> TrialEvidence:
    check_trials(trials)
    threshold, least = threshold_of(setting), data.facts.min_minutes
    try:
        attack = AttackSpec.of(data.dataset, setting, people=data.people, min_minutes=least, threshold=threshold)
        untested = ""
    except InputError as error:  # too few people or days, or too many people
        attack, untested = None, str(error).partition(". ")[0].removesuffix(".") + "."
    attacks = [attack.task] if attack else []
    if setting.request:
        data.input_of(setting, lambda _: progress(0))  # summarises now, while it can be cancelled
        outcome = _on_estimates(data, setting, setting.request, trials)
        scores = outcome.scores(terms.criteria.within_minutes, terms.request)
        _complete(runs, attacks, progress)
    else:
        made = map(day_curves, run_trials(runs, data, setting, trials, progress, also=attacks))
        outcome, scores = scored(data, made, setting, terms)
    report = attack.report(runs) if attack else None
    if attack and report is None:
        raise SynthesisError("The attacks' result has left the cache. Try again; finished trials are kept.")
    return TrialEvidence(
        people=len(data.people),
        threshold=threshold,
        trials=scores,
        analyses=outcome.findings(),
        attacks=_without_ids(report) if report else None,
        attacks_untested=untested,
        checks=[_over_trials(own) for own in zip(*outcome.checks(terms.request), strict=True)],
        versions={"Pulseveil": VERSION, **{name: version(name) for name in ("opendp", *setting.generator.needs)}},
    )


def _on_estimates(data: ChosenData, setting: Setting, request: Request, count: int) -> Outcome:
    """People are measured once, and a trial is the generator's estimates for that seed. No file is made."""
    people, trials = data.respondents(setting), []
    for seed in range(count):
        estimates = answer(request, people, setting.epsilon, SeededRandomness(seed), setting.delta)
        means = [each for each in estimates if (each.statistic, each.group) == ("mean", EVERYONE)]
        measures = Measured((EVERYONE,), {each.measure: np.array([each.value], float) for each in means})
        trials.append(Trial(seed=seed, measures=measures, estimates=estimates))
    raw = Measured(data.people, people.values)
    return GroupOutcome(setting=setting, raw=raw, trials=tuple(trials), scoring=Scoring(threshold=request.threshold))


def _over_trials(checks: Sequence[Check]) -> Check:
    """Pick the check that SHARE_OF_TRIALS of the trials meet or beat, and round it up to hide the raw spread."""
    ranked = sorted(checks, key=lambda each: (not each["answered"], resolved(each) or math.inf))
    deciding = ranked[math.ceil(SHARE_OF_TRIALS * len(ranked) - 1e-9) - 1].copy()
    most = (deciding["answered"] and deciding["needed"]) or math.inf
    for name in ("within", "detectable", "raw", "sampling"):
        if isinstance(margin := deciding.get(name), float) and margin > 0:
            step = 10.0 ** math.floor(math.log10(margin)) / 2
            deciding[name] = min(math.ceil(margin / step) * step, most)
    return deciding


def scored(
    data: ChosenData, made: Iterator[People], setting: Setting, terms: Terms, estimates: Sequence[Estimate] = ()
) -> tuple[Outcome, list[TrialScores]]:
    """Score each synthetic table. The first also gets realism and average days: the raw one only if simulated."""
    raw, first = data.curves(setting), next(made)
    kind, scoring = outcome_type(setting), Scoring(threshold=threshold_of(setting))
    trials = tuple(replace(kind.trial(raw, each, scoring), estimates=estimates) for each in chain([first], made))
    if setting.request:
        measured = Measured(data.people, data.respondents(setting).values)
    else:
        measured = measure_people(raw, scoring.threshold)
    outcome = kind(setting=setting, raw=measured, trials=trials, scoring=scoring)
    scores, both = outcome.scores(terms.criteria.within_minutes, terms.request), score_groups(raw, first, scoring)
    real, synthetic = (
        [None if np.isnan(rate) else round(rate, 1) for rate in each.average_day.tolist()]
        for each in (both.raw, both.synthetic)
    )
    real = real if data.facts.simulated else [None] * len(real)
    scores[0] = replace(scores[0], realism=both.realism.verdict, raw_day=real, synthetic_day=synthetic)
    as_json(scores)  # fail here, and not in the transaction that stores them
    return outcome, scores


def add_missing_evidence(ledger: Ledger, history: History, release: Release, progress: Progress) -> None:
    """Run trials and attacks for a release that had no proposal. Raises InputError if data or generator is gone."""
    if StoredSetting.of(setting := release.setting.today()) != release.setting:
        raise InputError("The generator has changed since the release, so trials would not speak for it.")
    if not (people := tuple(person for person in release.people if person not in history.withdrawals)):
        raise InputError("Everyone in the release has withdrawn, so no trials can be run.")
    source = LoadedData.of(stored_dataset(ledger, release.facts, people))
    data = choose_data(ledger, history.study, source, release.facts.day_choice(people))
    evidence = gather_evidence(Runs(ledger.workspace), data, setting, release.terms, TRIALS, progress)
    with ledger.writing() as db:
        spent = data.spending(db, history.study)  # which by now includes this release
        evidence = replace(evidence, spent=replace(spent, epsilon=max(spent.epsilon - release.setting.epsilon, 0)))
        db.execute("UPDATE charges SET evidence = ? WHERE id = ?", (as_json(evidence), release.id))


def run_trials(
    runs: Runs, data: ChosenData, setting: Setting, trials: int, progress: Progress, *, also: Sequence[Task] = ()
) -> Iterator[Readings]:
    """Yield each trial's table, from the same cached jobs that the pages use."""
    specs = [RunSpec(data.dataset.hash, data.selection, setting, seed) for seed in range(trials)]
    _complete(runs, [*(spec.task for spec in specs), *also], progress)
    for done, spec in enumerate(specs):
        progress(_RUNNING_SHARE + (1 - _RUNNING_SHARE) * done / trials)
        if (synthesis := runs.cache.synthesis(spec)) is None:
            raise SynthesisError("A trial was cancelled, or its data was erased. Try again; finished trials are kept.")
        yield synthesis.readings


def _complete(runs: Runs, tasks: Sequence[Task], progress: Progress) -> None:
    jobs = runs.complete(tasks, progress=lambda jobs: progress(_RUNNING_SHARE * share_ended(jobs))) if tasks else []
    if failure := next((job.message for job in jobs if job.message), None):
        raise SynthesisError(failure)


def _without_ids(report: AttackReport) -> AttackReport:
    """Keeps the figures of the most exposed person alone. The notes can name people."""
    attacks = (replace(each, people=tuple(replace(one, id="") for one in each.people[:1])) for each in report.attacks)
    return replace(report, attacks=tuple(attacks), notes=())
