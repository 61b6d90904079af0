"""The figures of a comparison: the paper's seven, the frontiers, and TP against PIF."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np

from ...evaluation.outcomes import CurveOutcome, GroupOutcome, Outcome
from ..figure import Figure
from ..overlay import overlay
from .by_epsilon import Score, boxes, means, scatter
from .trade_offs import frontier, tp_by_pif
from .view import EVERYONE, GROUP, Panel, Part, View, with_tp

_NO_TP = "New people have no TP, since they match no real person. Compare another generator, or look at the attacks."
_BOXES = "A dot is one run. A box holds the middle half of the runs, and its line is their median."
_INTERVALS = "Means over runs, with 95% intervals."


@dataclass(frozen=True)
class Kind:
    label: str
    caption: str
    panels: Callable[[View], list[Panel]]
    when_empty: str = "No run has finished yet."
    people: str = "median"  # whom it shows by default: "median" or "each"; "none" if there is no choice


def _synthetic(outcomes: Sequence[Outcome]) -> Sequence[Outcome]:
    """Leave out plain noise, which has a figure of its own as in the paper, unless it is all there is."""
    return [outcome for outcome in outcomes if not outcome.setting.generator.replaces_values] or outcomes


def _scored(draw: Callable[[Part, Score, str, int], Figure], name: str) -> Callable[[View], list[Panel]]:
    """The panels of one score. Only a scatter shows the fine sweep's single runs; new people have no TP."""

    def panels(view: View) -> list[Panel]:
        outcomes = view.results.outcomes if draw is scatter else view.results.repeated
        parts = view.parts(_synthetic(outcomes if name == "TU" else with_tp(outcomes)))
        return [part.panel(draw(part, attrgetter(name.lower()), name, view.height)) for part in parts]

    return panels


def _raw_day(view: View) -> list[Panel]:
    days, threshold = list(view.results.raw.values()), view.results.scoring.threshold
    return [
        Panel(label, overlay({"Raw": days[n]}, threshold, height=view.height)) for n, label in view.individuals.items()
    ]


def _plain(view: View) -> list[Panel]:
    parts = view.parts(outcome for outcome in view.results.repeated if outcome.setting.generator.replaces_values)
    return [part.panel(boxes(part, attrgetter(y.lower()), y, view.height)) for part in parts for y in ("TP", "TU")]


def _runtime(view: View) -> list[Panel]:
    def seconds(outcome: Outcome) -> np.ndarray:
        return np.array([[trial.seconds] for trial in outcome.trials])

    parts = replace(view, individuals={}).parts(view.results.repeated)
    return [Panel("", means(part, seconds, "Seconds a run", view.height, is_share=False)) for part in parts]


def _frontiers(view: View, outcomes: Sequence[Outcome], *, by_attack: bool) -> list[Panel]:
    """A panel for curves and one for new people, since the attacks on the two ask different questions."""
    person = "Worst-served person" if view.for_worst else EVERYONE
    parts = [
        Part(outcomes=[outcome for outcome in outcomes if isinstance(outcome, kind)], title=title, column=None)
        for kind, title in ((CurveOutcome, person), (GroupOutcome, GROUP))
    ]
    return [part.panel(frontier(view, part, by_attack=by_attack)) for part in parts if part.outcomes]


def _pif(view: View) -> list[Panel]:
    parts = view.parts(with_tp(view.results.repeated))
    return [part.panel(tp_by_pif(part, view.results.scoring, view.height)) for part in parts]


# The keys name the files that `compare` writes.
FIGURES = {
    "frontier-tp": Kind(
        "Frontier: TP against TU",
        f"{_INTERVALS} The grey line joins the settings that none beats in both. TP rewards jitter, so a high TP "
        "does not show that a routine is hidden.",
        lambda view: _frontiers(view, with_tp(view.results.repeated), by_attack=False),
        _NO_TP,
        "none",
    ),
    "frontier-attack": Kind(
        "Frontier: attack success against TU",
        f"{_INTERVALS} Top left is best. Only attacked settings are shown, and an attack that fails proves nothing.",
        lambda view: _frontiers(view, [each for each in view.results.repeated if each.attack], by_attack=True),
        "No setting has been attacked yet.",
        "none",
    ),
    "raw-day": Kind("A raw day", "Marks along the top are tachycardia minutes.", _raw_day, people="each"),
    "plain-dp": Kind("Plain noise: TP and TU", _BOXES, _plain, "There is no finished run of plain noise (laplace)."),
    "tp-boxes": Kind("TP by individual, generator and ε", _BOXES, _scored(boxes, "TP"), _NO_TP, "each"),
    "tu-boxes": Kind("TU by individual, generator and ε", _BOXES, _scored(boxes, "TU"), people="each"),
    "tu-scatter": Kind(
        "TU against continuous ε", "A dot is one run. A fine sweep fills the gaps.", _scored(scatter, "TU")
    ),
    "ratio": Kind(
        "Ratio against ε",
        f"{_INTERVALS} A red ring marks each generator's optimum; where intervals overlap, it may be luck.",
        _scored(means, "Ratio"),
        _NO_TP,
    ),
    "runtime": Kind("Runtime against ε", f"Fitting and sampling alone. {_INTERVALS}", _runtime, people="none"),
    "tp-pif": Kind(
        "TP against PIF", "Means over runs. PIF changes the score, not the data or its protection.", _pif, _NO_TP
    ),
}


def columns_for(panels: list[Panel]) -> int:
    return len(panels) if len(panels) in (1, 3) else 2
