"""What devices report once a day."""

from typing import Any

from .measure import averaged
from .signal import DailySignal


def _summary(
    *, columns: str, whole: bool = False, units: dict[str, float] | None = None, **measure: Any
) -> DailySignal:
    return DailySignal(
        label=measure["label"],
        unit=measure["unit"],
        range=measure["range"],
        valid_day="its cell is neither blank nor 0, which devices write for a day not worn",
        measures=(averaged(**measure),),
        columns=(measure["name"].replace("_", ""), *columns.split()),
        whole=whole,
        units=units or {},
    )


SUMMARIES = (
    _summary(
        name="steps",
        label="Steps",
        question="How many steps do people take a day?",
        definition="The steps that the device counted in a day.",
        unit="steps",
        range=(0, 100_000),
        usual=(8000, 3300),
        skewed=True,
        matters=1000,
        within=500,
        daily_spread=3300,
        columns="totalsteps steptotal stepstotal dailysteps stepsperday stepcount schritte",
        whole=True,
    ),
    _summary(
        name="sleep_minutes",
        label="Sleep",
        question="For how many minutes a day do people sleep?",
        definition="The minutes that the device reported as asleep in a day.",
        unit="min",
        range=(0, 1440),
        usual=(400, 75),
        matters=30,
        within=15,
        daily_spread=75,
        columns="totalminutesasleep minutesasleep asleepdurationmin sleepmin totalsleepminutes sleepdurationmin "
        "sleepdurationminutes totalsleepdurationmin totalsleeptimemin sleephours sleepdurationhours hoursasleep",
        whole=True,
        units={"hours": 60, "hrs": 60, "h": 60, "seconds": 1 / 60, "sec": 1 / 60, "s": 1 / 60, "ms": 1 / 60_000},
    ),
    _summary(
        name="hrv",
        label="Heart-rate variability",
        question="How high is the heart-rate variability (RMSSD)?",
        definition="The heart-rate variability that the device reported for a day, usually RMSSD in sleep.",
        unit="ms",
        range=(0, 400),
        usual=(45, 22),
        skewed=True,
        matters=10,
        within=4,
        daily_spread=9,
        columns="rmssd dailyrmssd averagehrv heartratevariabilityms heartratevariability hrvms hrvrmssd",
    ),
    _summary(
        name="device_resting_rate",
        label="Resting rate, as the device reports it",
        question="What resting heart rate does the device report?",
        definition="The resting heart rate that the device reported for a day.",
        unit="bpm",
        range=(25, 150),
        usual=(64, 8),
        matters=5,
        within=3,
        daily_spread=2.5,
        columns="restinghr restingheartrate restingheartratebpm restinghrbpm rhr averagerestingheartrate ruhepuls",
    ),
)
