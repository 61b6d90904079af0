"""Auditing a generator: its real code, on a tiny day and with few steps."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count

import numpy as np

from ...data.readings import Readings
from ...errors import InputError, SynthesisError
from ...generators.setting import Setting
from ...generators.synthesis import synthesise
from ...privacy.randomness import Randomness, SeededRandomness
from .canaries import TINY_DOMAIN, describe, neighbours
from .game import DEFAULT_TRIALS, Audit, audit, checked_trials
from .transcript import GAUSSIAN, EnoughSeenError, Expected, Rehearsal, Transcript, evidence, expected_answers

_FAILURES_BEFORE_GIVING_UP = 20
_REHEARSALS = 40  # on each table


class AuditRandomness(SeededRandomness):
    """New noise in every trial, but always the same public draws, such as initial weights.

    Privacy must hold whatever those draws are. Fixing them takes away a blur that could hide a leak.
    """

    def public(self, purpose: str) -> np.random.Generator:
        return SeededRandomness(0).public(purpose)


def shortened(setting: Setting) -> Setting:
    """The setting as it is audited: the generator's quick options replace those that make a run long."""
    options = setting.all_options | dict(setting.generator.quick_options)
    return Setting.of(setting.generator, setting.epsilon, delta=setting.delta, unit=setting.unit, options=options)


def audit_generator(
    setting: Setting,
    *,
    trials: int = DEFAULT_TRIALS,
    randomness: Callable[[int], Randomness] = AuditRandomness,
    progress: Callable[[float], None] = lambda share: None,
) -> Audit:
    quick = shortened(setting)
    runs = failures = 0

    def run(dataset: Readings, transcript: Transcript) -> Readings | None:
        nonlocal runs, failures
        runs += 1
        try:
            return synthesise(dataset, quick, transcript, domain=TINY_DOMAIN, device="cpu").readings
        except (SynthesisError, InputError) as error:
            failures += 1
            # A generator that never runs would pass, so that must not be reported as a pass.
            if failures == runs == _FAILURES_BEFORE_GIVING_UP:
                raise SynthesisError(
                    f"{setting.generator.name} cannot be audited: it does not run on the audit's tiny tables. {error}"
                ) from error
            return None

    spare_seeds = count(checked_trials(trials))

    def rehearse(dataset: Readings) -> Expected:
        rehearsals = [Rehearsal(randomness(next(spare_seeds))) for _ in range(min(_REHEARSALS, trials // 20))]
        for rehearsal in rehearsals:
            run(dataset, rehearsal)
            progress(0.0)
        return expected_answers(rehearsals)

    pairs = neighbours(setting)
    expected: dict[int, tuple[Expected, Expected]] = {}  # the same for both tables of a pair, so it gives neither away
    for pair in pairs:
        expected[id(pair.without)] = expected[id(pair.with_canary)] = rehearse(pair.without), rehearse(pair.with_canary)

    def observe(dataset: Readings, seed: int) -> Mapping[str, float]:
        transcript = Transcript(randomness(seed))
        return describe(run(dataset, transcript)) | evidence(transcript.answers, *expected[id(dataset)])

    step = setting.generator.first_step(quick.parameters(people=2))
    whole_share = 0.8 if step else 1.0
    whole = audit(
        observe,
        pairs,
        epsilon=setting.epsilon,
        delta=setting.delta,
        trials=trials,
        gaussian=GAUSSIAN.statistic,
        progress=lambda share: progress(whole_share * share),
    )
    if not step:
        return whole
    answers, epsilon = step

    # Too little noise in a step with a small share would hide in the slack of the whole.
    def observe_step(dataset: Readings, seed: int) -> Mapping[str, float]:
        transcript = Transcript(randomness(seed), answers)
        with suppress(EnoughSeenError):
            run(dataset, transcript)
        return evidence(transcript.answers, *expected[id(dataset)])

    first = audit(observe_step, pairs, epsilon=epsilon, trials=trials, progress=lambda done: progress(0.8 + 0.2 * done))
    return replace(whole, first_step=first)
