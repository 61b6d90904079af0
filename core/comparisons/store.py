"""Comparisons on disk. They name people, so they lie in their dataset's folder and are deleted with it."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from ..data.datasets import Dataset
from ..errors import InputError
from ..evaluation.criteria import Criteria
from ..privacy.units import Unit
from ..runs.service import Runs
from ..workspace import write_json
from .comparison import Comparison
from .needs import Needs, usual_criteria

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Stored:
    comparison: Comparison
    needs: Needs
    saved: float


def save(comparison: Comparison, needs: Needs | None = None) -> Comparison:
    """Store a comparison, and return it with any attacks asked for earlier, whose jobs would otherwise end.

    Without `needs`, it keeps those that it has.
    """
    path = _path(comparison)
    if earlier := _read(comparison.dataset, path):
        comparison = replace(comparison, attacked=comparison.attacked | earlier.comparison.attacked)
    needs = needs or (earlier.needs if earlier else _usual_needs(comparison))
    try:
        path.parent.mkdir(exist_ok=True)
    except FileNotFoundError:
        raise InputError("That dataset has just been deleted. Load it again on the Data page.") from None
    stated = {"unit": needs.unit.value, "criteria": needs.criteria.to_json()}
    write_json(path, {"format": FORMAT_VERSION, "needs": stated, **comparison.to_json()})
    return comparison


def stored(dataset: Dataset) -> list[Stored]:
    """The dataset's comparisons, newest first."""
    found = (_read(dataset, path) for path in _folder(dataset).glob("*.json"))
    return sorted((each for each in found if each), key=lambda each: -each.saved)


def damaged(dataset: Dataset) -> list[Path]:
    """The files that `stored` passes over."""
    return [path for path in sorted(_folder(dataset).glob("*.json")) if not _read(dataset, path) and path.exists()]


def remove(comparison: Comparison, runs: Runs) -> None:
    """Its finished runs stay in the cache."""
    comparison.cancel(runs)
    for path in _folder(comparison.dataset).glob("*.json"):
        # By content, not by name: a new version of a generator changes the key.
        if (found := _read(comparison.dataset, path)) and found.comparison.key == comparison.key:
            path.unlink(missing_ok=True)


def _usual_needs(comparison: Comparison) -> Needs:
    """The needs of a comparison that states none: its largest unit, and the usual criteria."""
    return Needs(
        max((each.unit for each in comparison.design.settings), key=list(Unit).index), usual_criteria(comparison.design)
    )


def _folder(dataset: Dataset) -> Path:
    return dataset.folder / "comparisons"


def _path(comparison: Comparison) -> Path:
    return _folder(comparison.dataset) / f"{comparison.key}.json"


def _read(dataset: Dataset, path: Path) -> Stored | None:
    """None for one that is gone, damaged or from a newer version. Its runs are still in the cache."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, InputError):
        value = json.loads(path.read_bytes())
        stated = value.pop("needs", None)
        if comparison := _parsed(dataset, json.dumps(value)):
            needs = Needs(Unit(stated["unit"]), Criteria(**stated["criteria"])) if stated else _usual_needs(comparison)
            return Stored(comparison, needs, path.stat().st_mtime)
    return None


@lru_cache(maxsize=32)
def _parsed(dataset: Dataset, text: str) -> Comparison | None:
    """Cached, so that the keys of a comparison's many jobs are worked out once and not at every redraw."""
    value = json.loads(text)
    return Comparison.from_json(dataset, value) if value["format"] <= FORMAT_VERSION else None
