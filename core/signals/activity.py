"""Movement beside heart rate: its daily figures, and the measures of a person that rest on them."""

from typing import Any

import numpy as np

from ..arrays import Floats
from ..data.activity import ACTIVE, AT_REST, UNKNOWN
from ..data.person_days import PersonDays
from .heart import HEART_RATE
from .measure import Measure
from .minutes import count, known_mean
from .signal import MinuteSignal

_KNOWN, _WORN = "activity_known_minutes", "wear_minutes"


def _where_known(*, name: str, **described: Any) -> Measure:
    """A person's mean of a daily figure, over the days on which most of their activity is known."""

    def of(days: PersonDays) -> Floats:
        known, worn = days[_KNOWN], days[_WORN]
        valid = (2 * known > worn) & (2 * days.total(known) > days.total(worn))[days.person]
        return days.mean(np.where(valid, days[name], np.nan))

    figures = (name, _KNOWN, _WORN)
    return Measure(name=name, figures=figures, of=of, may_be_undefined=True, needs_activity=True, **described)


_MEASURES = (
    _where_known(
        name="rest_minutes",
        label="Tachycardia minutes at rest",
        question="For how many minutes a day is the heart rate above the threshold at rest?",
        definition="The minutes in a day above the threshold that were still, as were the 10 before them.",
        unit="min",
        range=(0, 1440),
        usual=(6, 10),
        skewed=True,
        matters=5,
        within=2,
        within_share=0.2,
    ),
    _where_known(
        name="active_minutes",
        label="Active minutes",
        question="For how many minutes a day do people move?",
        definition="The number of minutes in a day that were worn and had movement.",
        unit="min",
        range=(0, 1440),
        usual=(270, 110),
        matters=30,
        within=15,
        within_share=0.15,
    ),
    _where_known(
        name="still_rate",
        label="Resting rate while still",
        question="What is the average heart rate at rest?",
        definition="The mean heart rate over a day's minutes that were still, as were the 10 before them.",
        unit="bpm",
        range=HEART_RATE.range,
        usual=(69, 8),
        matters=5,
        within=3,
    ),
)

ACTIVITY = MinuteSignal(
    label="activity",
    unit="",
    range=(UNKNOWN, AT_REST),
    valid_day="activity is known for most of its minutes worn, and for most of that person's",
    measures=_MEASURES,
    figures={
        _KNOWN: lambda days: count(days.activity != UNKNOWN),
        "rest_minutes": lambda days: count(days.above & (days.activity == AT_REST)),
        "active_minutes": lambda days: count(days.activity == ACTIVE),
        "still_rate": lambda days: known_mean(np.where(days.activity == AT_REST, days.rates, np.nan)),
    },
)
