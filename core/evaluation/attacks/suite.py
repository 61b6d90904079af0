"""Every attack on a generator whose people stand for real ones."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...data.curves import EMPTY_CURVE, TACHYCARDIA_BPM, Curve, People
from .. import metrics
from ..scores import Scoring
from .inference import Inferred, infer
from .linkage import LINKING, RealDays, link
from .results import AttackReport, AttackResult
from .rounds import Rounds
from .traits import measure, take

_DAYS_FOR_TP = 200  # a spline each; this many pin the mean down to about 0.01


@dataclass(frozen=True, eq=False)
class Findings:
    """The report, and the single answers behind it that a page shows as evidence."""

    report: AttackReport
    picked_by_routine: Floats  # credit as (round, person)
    inferred: Inferred


def run_attacks(
    curves: People, rounds: Rounds, synthetic: Sequence[Mapping[str, Curve]], *, threshold: float = TACHYCARDIA_BPM
) -> AttackReport:
    """Attack the synthetic curves of each round, and the raw days in the same way.

    `curves` holds the real days by id and date; `synthetic` holds one curve an id for each of `rounds.selections`.
    """
    return investigate(curves, rounds, synthetic, threshold=threshold).report


def investigate(
    curves: People,
    rounds: Rounds,
    synthetic: Sequence[Mapping[str, Curve]],
    *,
    threshold: float = TACHYCARDIA_BPM,
    progress: Callable[[float], None] = lambda share: None,
) -> Findings:
    real = RealDays.of(curves, rounds, threshold)
    published = [[made.get(name, EMPTY_CURVE) for name in rounds.people] for made in synthetic]
    originals = [[real.curves[day] for day in days] for days in real.targets]
    linked = link(real, [measure(lineup, threshold) for lineup in published])
    progress(0.4)
    ceiling = link(real, [take(real.traits, days) for days in real.targets])
    progress(0.7)
    attacks = [
        AttackResult.of(
            name,
            rounds.people,
            synthetic=linked[name],
            raw=ceiling[name],
            chance=1 / len(rounds.people),
            trial=real.targets,
        )
        for name in LINKING
    ]
    inferred = infer(real, published)
    attacks.append(
        AttackResult.of(
            "inference",
            rounds.people,
            synthetic=inferred.credit(inferred.read),
            raw=inferred.credit(inferred.truth),  # the true times are, by definition, those read off the raw day
            chance=inferred.chance,
            trial=real.targets,
        )
    )
    progress(0.9)
    report = AttackReport(
        attacks=tuple(attacks),
        people=len(rounds.people),
        rounds=len(rounds.selections),
        tp=_mean_tp(originals, published),
        notes=rounds.notes,
    )
    return Findings(report, linked["routine"], inferred)


def _mean_tp(originals: list[list[Curve]], published: list[list[Curve]]) -> float:
    scoring = Scoring()
    first_rounds = -(-_DAYS_FOR_TP // len(originals[0]))
    scores = [
        metrics.tachycardia_privacy(metrics.slope_errors(raw, made, scoring.minutes)[1], scoring.pif)
        for raws, mades in zip(originals[:first_rounds], published[:first_rounds], strict=True)
        for raw, made in zip(raws, mades, strict=True)
    ]
    return float(np.mean(scores))
