"""Glucose from a continuous monitor, by the international consensus on its figures (Battelino and others 2019)."""

from .measure import averaged
from .signal import SampledSignal

GLUCOSE = SampledSignal(
    label="glucose",
    unit="mg/dL",
    range=(20, 600),
    valid_day="it has 70% of the device's readings",
    valid_share=0.7,
    longest_step=15 * 60,
    words=("glucose", "glukose", "glukosewert", "glucosa", "sgv", "cgm"),
    units={"mg": 1, "mmol": 18.016},
    beyond={"low": 40, "lo": 40, "high": 400, "hi": 400},
    figures={
        "mean_glucose": lambda days, values: days.mean(values),
        "time_in_range": lambda days, values: days.mean(100.0 * ((values >= 70) & (values <= 180))),
        "glucose_cv": lambda days, values: 100 * days.deviation(values) / days.mean(values),
    },
    measures=(
        averaged(
            name="mean_glucose",
            label="Mean glucose",
            question="What is the average glucose over a day?",
            definition="The mean of a day's glucose readings.",
            unit="mg/dL",
            range=(20, 600),
            usual=(125, 28),
            skewed=True,
            matters=15,
            within=5,
            daily_spread=11,
        ),
        averaged(
            name="time_in_range",
            label="Glucose time in range",
            question="For what part of a day is glucose within 70 to 180 mg/dL?",
            definition="The per cent of a day's glucose readings within 70 to 180 mg/dL.",
            unit="%",
            range=(0, 100),
            usual=(82, 17),
            matters=5,
            within=3,
            daily_spread=9,
        ),
        averaged(
            name="glucose_cv",
            label="Glucose variation (CV)",
            question="How much does glucose vary within a day?",
            definition="The standard deviation of a day's glucose readings, in per cent of their mean.",
            unit="%",
            range=(0, 100),
            usual=(21, 6),
            matters=3,
            within=2,
            daily_spread=5,
        ),
    ),
)
