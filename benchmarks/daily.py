"""Whether estimates from real daily tables and glucose cover the raw figures.

python -m benchmarks.daily [--runs 300]
"""

import argparse
from collections.abc import Iterator

import numpy as np

from core.data.selection import DayChoice, select
from core.generators.setting import Setting
from core.generators.synthesis import respondents_of
from core.importing.importer import ReadOptions, add_people, read_files
from core.privacy.randomness import SeededRandomness
from core.questions.estimates import Estimate
from core.questions.planner import answer
from core.questions.respondents import Respondents
from tests.support.populations import by_key, true_figures

from .common import REAL_DATA, machine, print_table

Key = tuple[str, str, str]
SURVEY = ReadOptions(daily=("mvpa=mvpaMinutes:0:600",), wear_column=("wearTime",))
SURVEY_REQUEST = {
    "daily": "mvpa:0:600",
    "model": "mvpa~Age+VO2max+Gender",
    "quartiles": "mvpa",
    "shares": "mvpa>30",
    "covariates": '["Age=0:100", "VO2max=0:100", "Gender=1,2"]',
}
MEANS = {
    "Fitabase": (["fitabase/dailyActivity_merged.csv", "fitabase/sleepDay_merged.csv"], "steps,sleep_minutes"),
    "LifeSnaps": (["lifesnaps/daily.csv.gz"], "steps,sleep_minutes,device_resting_rate"),
    "The survey": (["nhanes/days.csv.gz"], "mvpa"),
    "The cohort": (["cgmacros/glucose.csv.gz"], "mean_glucose,time_in_range,glucose_cv"),
}


def measured(files: list[str], setting: Setting, about: str = "") -> Respondents:
    assert setting.request
    imported = read_files([REAL_DATA / name for name in files], SURVEY if "nhanes" in files[0] else ReadOptions())
    if about:
        imported = add_people(imported, REAL_DATA / about, setting.request.facts, None)
    readings = imported.readings
    return respondents_of(select([], DayChoice(), all_days=True, daily=readings.daily).take(readings), setting)


def trials(setting: Setting, people: Respondents, runs: int) -> list[dict[Key, Estimate]]:
    assert setting.request
    sources = map(SeededRandomness, range(runs))
    return [by_key(answer(setting.request, people, setting.epsilon, each, setting.delta)) for each in sources]


def coverage(
    setting: Setting, people: Respondents, runs: int, *statistics: str
) -> Iterator[tuple[Key, float, str, float]]:
    """Each figure's raw value, how often it is covered, and the median half-width of its interval."""
    found = trials(setting, people, runs)
    for key, raw in true_figures(setting.request, people).items():
        if key[1] in statistics:
            covered = np.mean([run[key].low <= raw <= run[key].high for run in found])
            yield key, raw, f"{covered:.1%}", float(np.median([run[key].within for run in found]))


def raw_margins(people: Respondents) -> dict[str, float]:
    """Of the survey's slopes, by ordinary least squares."""
    table = np.column_stack(
        [np.ones(len(people)), people.values["Age"], people.values["VO2max"], people.categories["Gender"]]
    )
    known = ~np.isnan(table).any(axis=1)
    squares = np.linalg.lstsq(table[known], people.values["mvpa"][known])[1][0]
    errors = np.sqrt(np.diag(np.linalg.inv(table[known].T @ table[known])) * squares / (known.sum() - 4))
    return dict(zip(("mvpa~Age", "mvpa~VO2max", "mvpa~Gender=2"), 1.96 * errors[1:], strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=300)
    runs, rows = parser.parse_args().runs, []
    print(machine(), "\n")
    for name, (files, keep) in MEANS.items():
        setting = Setting.of("patients", 3, options={"keep": keep, "daily": "mvpa:0:600"})
        for key, raw, covered, within in coverage(setting, measured(files, setting), runs, "mean"):
            rows.append([name, key[0], f"{raw:.5g}", covered, f"±{within:.4g}"])
    print_table(["Means at ε = 3", "Measure", "Raw", "Covered", "Interval"], rows)

    setting = Setting.of("patients", 3, options=SURVEY_REQUEST)
    people = measured(["nhanes/days.csv.gz"], setting, "nhanes/people.csv")
    margins, rows = raw_margins(people), []
    for (name, statistic, _), raw, covered, within in coverage(setting, people, runs, "slope", "median", "share"):
        times = f"{within / margins[name]:.2f}" if name in margins else ""
        rows.append([f"{name}, {statistic}", f"{raw:.4g}", covered, f"±{within:.3g}", times])
    print_table(["The survey at ε = 3", "Raw", "Covered", "Interval", "Times the raw one"], rows)

    setting = Setting.of("patients", 5, options={"keep": "mean_glucose", "groups": "A1c PDL (Lab)=cut:5.7,6.5"})
    found = trials(setting, measured(["cgmacros/glucose.csv.gz"], setting, "cgmacros/people.csv"), runs)
    key = ("mean_glucose", "difference", "A1c PDL (Lab)=under 5.7 - A1c PDL (Lab)=6.5 or more")
    above, shown = (np.mean([(getattr(run[key], end) or 0) < 0 for run in found]) for end in ("value", "high"))
    print(
        f"Glucose at ε = 5: the highest HbA1c group lies above the lowest in {above:.1%}, "
        f"with an interval clear of 0 in {shown:.1%}."
    )


if __name__ == "__main__":
    main()
