"""Scoring one table against another, as the JSON that `score` prints."""

from dataclasses import asdict
from typing import Any

from ..data.clock import ALIGNED_DAY, day_text
from ..data.curves import EMPTY_CURVE, Curve, day_curves, single_day_curves
from ..data.days import summarise_days
from ..data.readings import Readings
from ..data.selection import DayChoice, Selection, select
from ..generators.synthesis import NEW_ID_PREFIX
from ..text import listed
from .groups import score_groups
from .realism import measure_realism
from .scores import Scoring, score_people

_AS_GROUPS = "The synthetic people match no one in the raw data, so the two groups are compared."


def score_report(raw: Readings, synthetic: Readings, choice: DayChoice, scoring: Scoring) -> dict[str, Any]:
    """Person by person or, where the synthetic people are new ones, as groups under the key `cohort`."""
    new_people = bool(synthetic.ids) and all(
        name.startswith(NEW_ID_PREFIX) and name not in raw.ids for name in synthetic.ids
    )
    selection = select(summarise_days(raw), choice, all_days=new_people)
    chosen = selection.take(raw)
    if new_people:
        cohort = score_groups(day_curves(chosen), day_curves(synthetic), scoring)
        return {"people": [], "cohort": cohort.to_json(), "notes": [*selection.notes, _AS_GROUPS]}
    real = single_day_curves(chosen)
    made, date_notes = _matching_curves(synthetic, selection)
    scores, notes = score_people(real, made, scoring)
    people = [
        {"id": name, **asdict(score), "realism": measure_realism(real[name], made.get(name, EMPTY_CURVE)).to_json()}
        for name, score in scores.items()
    ]
    return {"people": people, "notes": [*selection.notes, *date_notes, *notes]}


def _matching_curves(synthetic: Readings, selection: Selection) -> tuple[dict[str, Curve], list[str]]:
    """Each person's synthetic curve on the chosen date or, failing that, on 2000-01-01, where study days lie."""
    curves = day_curves(synthetic)
    matched: dict[str, Curve] = {}
    other_dates: set[int] = set()
    for name, day in selection.person_days:
        days = curves.get(name, {})
        if (found := day if day in days else ALIGNED_DAY) in days:
            matched[name] = days[found]
        else:
            other_dates.update(days)
    if not other_dates:
        return matched, []
    dates = listed(map(day_text, sorted(other_dates)))
    return matched, [f"Synthetic readings on other dates than the chosen day were not scored: {dates}."]
