"""A trial: seeded synthesis, with previews while someone watches."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from ...data.datasets import Datasets
from ...data.readings import Readings
from ...data.storage import write_parquet
from ...generators.synthesis import Synthesis, seeds_together, synthesise, synthesise_together
from ...privacy.randomness import SeededRandomness
from ...system import patiently
from ..cache import PREVIEW_FILE, SYNTHETIC_FILE
from ..spec import RunSpec
from ..task import Context

PREVIEW_SECONDS = 0.8


def run(payload: Mapping[str, Any], context: Context) -> dict[str, Any]:
    spec = RunSpec.from_json(payload)
    return run_on(_readings(spec, context), spec, context)


def run_on(readings: Readings, spec: RunSpec, context: Context) -> dict[str, Any]:
    """`readings` are the spec's selection."""
    preview_due = time.monotonic() + PREVIEW_SECONDS / 4

    def observe(share: float, preview: Callable[[], Readings] | None) -> None:
        nonlocal preview_due
        context.report(share)
        if preview and time.monotonic() >= preview_due and context.watched():
            write_parquet(preview(), context.folder / PREVIEW_FILE)
            preview_due = time.monotonic() + PREVIEW_SECONDS

    return _stored(synthesise(readings, spec.setting, SeededRandomness(spec.seed), observer=observe), context)


def numbers_together(payload: Mapping[str, Any]) -> range:
    """The numbers of such trials that are worth giving to `run_together`."""
    spec = RunSpec.from_json(payload)
    return seeds_together(spec.setting, len(spec.selection.people))


def run_together(work: Sequence[tuple[Mapping[str, Any], Context]]) -> list[dict[str, Any]]:
    """Trials that differ in their seed alone."""
    specs, contexts = [RunSpec.from_json(payload) for payload, _ in work], [context for _, context in work]
    setting, readings = specs[0].setting, _readings(specs[0], contexts[0])
    sources = [SeededRandomness(spec.seed) for spec in specs]
    made = synthesise_together(readings, setting, sources, observer=lambda share, _: contexts[0].report(share))
    return list(map(_stored, made, contexts))


def _readings(spec: RunSpec, context: Context) -> Readings:
    dataset = Datasets(context.workspace).get(spec.dataset)
    readings = dataset.readings(spec.selection)
    spec.setting.check_data(readings, clock_unknown=dataset.clock_unknown)
    return readings


def _stored(synthesis: Synthesis, context: Context) -> dict[str, Any]:
    write_parquet(synthesis.readings, context.folder / SYNTHETIC_FILE)
    patiently(lambda: (context.folder / PREVIEW_FILE).unlink(missing_ok=True))
    return {
        "guarantee": synthesis.guarantee.to_json(),
        "device": synthesis.device,
        "seconds": synthesis.seconds,
        "notes": list(synthesis.notes),
        "estimates": list(map(asdict, synthesis.estimates)),
    }
