"""Attack the cached trials of an `AttackSpec`."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ...data.batched import Taken
from ...data.curves import minute_means, single_day_curves
from ...data.datasets import Datasets
from ...data.readings import Readings
from ...errors import SynthesisError
from ...evaluation.attacks.records import Published, RecordAttacks
from ...evaluation.attacks.results import AttackReport
from ...evaluation.attacks.suite import investigate
from ...generators.patients.people import make_people
from ...generators.synthesis import as_new_people, respondents_of
from ...privacy.randomness import SeededRandomness
from ...questions.estimating import find
from ...questions.measuring import Measuring
from ...questions.planner import parts_of
from ...questions.request import Request
from ..attack_evidence import keep_evidence
from ..attacks import AttackSpec
from ..cache import Cache
from ..pool import default_slots
from ..task import Context

_ROUNDS_AT_ONCE = 2  # each holds its new people in memory


def run(payload: Mapping[str, Any], context: Context) -> dict[str, Any]:
    spec = AttackSpec.from_payload(Datasets(context.workspace).get(payload["dataset"]), payload)
    known = Taken(spec.dataset.batched, spec.rounds.known)
    if spec.setting.request:
        return {"report": _on_answers(spec, spec.setting.request, known, context.report).to_json()}
    curves, trials = known.curves(), _trials(spec, Cache(context.workspace))
    means = [minute_means(trial) for trial in trials]
    synthetic = [single_day_curves(trial) for trial in means]
    findings = investigate(curves, spec.rounds, synthetic, threshold=spec.threshold, progress=context.report)
    keep_evidence(findings, means, context.folder)
    return {"report": findings.report.to_json()}


def _on_answers(spec: AttackSpec, request: Request, known: Taken, progress: Callable[[float], None]) -> AttackReport:
    """Attack `patients`. People are measured once, and each round runs the generator's steps on half of them."""
    real, rounds, params = respondents_of(known, spec.setting), spec.rounds, spec.setting.parameters(people=0)

    def publish(seed: int) -> Published:
        progress(seed / len(rounds.selections))
        randomness = SeededRandomness(seed)
        sums = Measuring(real.where(rounds.inside[seed]), params.epsilon, randomness, params.delta)
        found = find(request, parts_of(request), params.epsilon, params.delta, sums)
        made = make_people(request, found, params, randomness.public("new people"), lambda *_: None)
        return Published(respondents_of(as_new_people(made), spec.setting), sums.published)

    # Every round has a seed of its own, so the result is the same on any number of threads.
    with ThreadPoolExecutor(min(_ROUNDS_AT_ONCE, default_slots())) as threads:
        published = list(threads.map(publish, range(len(rounds.inside))))
    attacks = RecordAttacks(rounds.people, request, real, rounds.inside, published)
    found = filter(None, [attacks.membership(), attacks.informed(), attacks.singling_out(), attacks.attribute()])
    return AttackReport(attacks=tuple(found), people=len(rounds.people), rounds=len(published), notes=rounds.notes)


def _trials(spec: AttackSpec, cache: Cache) -> Iterator[Readings]:
    for number, trial in enumerate(spec.trials, start=1):
        if (synthesis := cache.synthesis(trial)) is None:
            raise SynthesisError(
                f"Round {number} of the attack failed, was cancelled or has left the cache. "
                "Try again; finished rounds are kept."
            )
        yield synthesis.readings
