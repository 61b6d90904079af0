"""The days that `patients` makes: whether they pass for real ones, reach unusual people, and come quickly.

python -m benchmarks.lifelike [classifier] [wear_and_size] [lineup] [reach] [speed]
"""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import altair as alt
import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core.arrays import Floats, Ints
from core.data.readings import Readings
from core.data.simulator import simulate
from core.generators.patients.people import make_people
from core.generators.setting import Setting
from core.generators.synthesis import as_new_people, respondents_of
from core.importing.importer import read_files
from core.privacy.randomness import SeededRandomness
from core.questions.groups import group_name
from core.questions.planner import findings
from core.questions.respondents import Respondents

from .common import FITABASE, ROOT, machine, print_table
from .day_features import outline_features, shape_features, valid_days, wear_features
from .patients import THREE, cohort, patients, trial

Sample = tuple[Floats, Ints]  # days, and each one's person
Features = Sequence[Callable[[Floats], pd.DataFrame]]
FILES, REACH_FILES, FOLDS = 5, 40, 5
WELL_WORN = 1200  # minutes; such a day has a night, so that a missing feature cannot tell of wear
CLASSIFIERS = {
    "linear": lambda: LogisticRegression(class_weight="balanced", max_iter=1000),
    "trees": lambda: ExtraTreesClassifier(200, min_samples_leaf=2, class_weight="balanced", random_state=0),
}
# The simulator's adults, changed: bpm added at rest, the factor on all above rest, and the spread of its logarithm.
POPULATIONS = {
    "adults": (0, 1, 0.15),
    "children": (14, 1.25, 0.15),
    "athletes": (-17, 1.1, 0.15),
    "POTS": (6, 2.4, 0.2),
    "beta blockers": (-7, 0.65, 0.15),
    "a long tail": (-2, 0.9, 0.5),
}


def told_apart(first: Sample, second: Sample, classifier: str, features: Features, least: int = 0) -> float:
    """The AUC on people left out of training, averaged over folds."""
    rates, side = np.vstack([first[0], second[0]]), np.repeat([0, 1], [len(first[0]), len(second[0])])
    person = np.r_[2 * first[1], 2 * second[1] + 1]
    kept = np.count_nonzero(~np.isnan(rates), axis=1) >= least
    rates, side, person = rates[kept], side[kept], person[kept]
    table = pd.concat([each(rates) for each in features], axis=1)
    folds = min(FOLDS, *(len(set(person[side == each])) for each in (0, 1)))
    scores = []
    for train, test in StratifiedGroupKFold(folds, shuffle=True, random_state=0).split(table, side, person):
        if len(set(side[test])) == 2:
            model = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), CLASSIFIERS[classifier]())
            model.fit(table.iloc[train], side[train])
            scores.append(roc_auc_score(side[test], model.predict_proba(table.iloc[test])[:, 1]))
    return float(np.mean(scores))


@cache
def made(seed: int, keep: str = THREE, **options: str) -> Sample:
    return valid_days(trial(cohort(), patients(3, keep, **options), seed).readings)


def classifier() -> None:
    real, other = valid_days(cohort()), valid_days(read_files([FITABASE]).readings)
    tests = {
        "outline": ([outline_features], 0),
        "outline, well-worn days": ([outline_features], WELL_WORN),
        "outline and steps": ([shape_features], 0),
        "outline and steps, well-worn days": ([shape_features], WELL_WORN),
        "outline, steps and wear": ([shape_features, wear_features], 0),
    }
    rows = []
    for name, test in tests.items():
        rows.append([name])
        for kind in CLASSIFIERS:
            ours = np.mean([told_apart(real, made(seed), kind, *test) for seed in range(FILES)])
            rows[-1] += [f"{told_apart(real, other, kind, *test):.3f}", f"{ours:.3f}"]
    header = (f"{source}, {kind}" for kind in CLASSIFIERS for source in ("Fitabase", "`patients`"))
    print_table(["AUC against the cohort's days", *header], rows)


def wear_and_size() -> None:
    """Whether wear, or the number of people that a classifier learns from, is what gives new people away."""
    real, rows = valid_days(cohort()), []
    cases = {
        "`wear_minutes` kept too": {"keep": f"{THREE},wear_minutes"},
        "7 people of 28 days, as in Fitabase": {"people": "7", "days": "28"},
    }
    for name, options in cases.items():
        files = [made(seed, **options) for seed in range(FILES)]
        found = (np.mean([told_apart(real, each, kind, [outline_features]) for each in files]) for kind in CLASSIFIERS)
        rows.append([name, *(f"{auc:.3f}" for auc in found)])
    print_table(["AUC by outline", *CLASSIFIERS], rows)


def lineup() -> None:
    """Twelve days of twelve real people, shuffled among twelve of new people."""
    rng, days = np.random.default_rng(), []  # unseeded, so that nobody knows the answer from last time
    for rates, person in (valid_days(cohort()), made(0)):
        people = rng.choice(np.unique(person), 12, replace=False)
        days += [rates[rng.choice(np.flatnonzero(person == each))] for each in people]
    order, hour = rng.permutation(24), np.arange(1440) / 60
    table = pd.concat(
        pd.DataFrame({"day": place + 1, "hour": hour, "bpm": days[day]}) for place, day in enumerate(order)
    )
    lines = alt.Chart(table, width=330, height=120).mark_line(strokeWidth=0.6, invalid="break-paths-show-domains")
    chart = lines.encode(alt.X("hour", title=None), alt.Y("bpm", title=None).scale(domain=(40, 180), clamp=True))
    folder = Path(tempfile.mkdtemp())
    with alt.data_transformers.enable("default", max_rows=None):
        chart.facet("day:O", columns=4).save(folder / "lineup.png")
    (folder / "real.txt").write_text(" ".join(map(str, np.flatnonzero(order < 12) + 1)))
    print(f"Sort the days in {folder / 'lineup.png'}, and then read real.txt beside it.\n")


def population(name: str, people: int = 500) -> Readings:
    """From the simulator of the sample data, which shares nothing with the model of a day."""
    adults, (shift, factor, spread) = _adults(people), POPULATIONS[name]
    resting = pd.Series(adults.rate).groupby(adults.person).quantile(0.05).to_numpy()[adults.person]
    factors = factor * np.exp(spread * np.random.default_rng(0).standard_normal(people))
    return replace(adults, rate=resting + shift + factors[adults.person] * (adults.rate - resting))


@cache
def _adults(people: int) -> Readings:
    return simulate(people=people, days=2, seed=1, per_minute=True)


def reach() -> None:
    plain = patients(3, THREE)
    measured = {name: respondents_of(population(name), plain).values for name in POPULATIONS}
    cases = {name: (plain, [values]) for name, values in measured.items()}
    two_arms = patients(3, THREE, groups="Arm=A,B")
    cases["two arms: adults and POTS"] = two_arms, [measured["adults"], measured["POTS"]]
    rows = []
    for name, (setting, arms) in cases.items():
        worst = np.array([_worst_misses(setting, arms, seed) for seed in range(REACH_FILES)])
        means = "; ".join(", ".join(f"{column.mean():.0f}" for column in arm.values()) for arm in arms)
        rows.append([name, means, *(f"{share:.0%}" for share in np.mean(worst <= 0.1, axis=0))])
    print_table(["200 people, ε = 3", "True means", "Within 0.1 estimated SD", "Within 0.1 true SD"], rows)


def _worst_misses(setting: Setting, arms: Sequence[Mapping[str, Floats]], seed: int) -> Floats:
    """Of one file's means in any arm: in the estimated standard deviation, and in the population's."""
    questions, rng, size = setting.request, np.random.default_rng(seed), 200 // len(arms)
    picked = rng.integers(len(arms[0]["minutes"]), size=(len(arms), size))
    values = {name: np.concatenate([arm[name][own] for arm, own in zip(arms, picked, strict=True)]) for name in arms[0]}
    drawn = Respondents(values, {"Arm": np.repeat(np.arange(len(arms)), size)})
    answers = findings(questions, drawn, setting.epsilon, SeededRandomness(seed), setting.delta)
    made = make_people(questions, answers, setting.parameters(people=0), rng, lambda *_: None)
    found = respondents_of(as_new_people(made), setting)
    told = {(each.group, each.measure, each.statistic): each.value for each in answers.estimates}
    misses = []
    for cell, arm in enumerate(arms):
        group = group_name(questions.grouping.cells[cell])
        for name, column in arm.items():
            miss = abs(found.values[name][questions.grouping.cell_of(found) == cell].mean() - told[group, name, "mean"])
            misses.append([miss / told[group, name, "sd"], miss / column.std()])
    return np.max(misses, axis=0)


def speed() -> None:
    rows = []
    for people in (45, 1000):
        command = [sys.executable, "-c", f"from benchmarks.lifelike import make; make({people})"]
        rows.append(subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout.split())
    print_table(["People × 7 days", "CPU time (s)", "Peak memory (GB)"], rows)


def make(people: int) -> None:
    """In a process of its own, so that the peak is this run's. Both figures include measuring the real people."""
    readings = simulate(people=people, days=7, seed=1, per_minute=True)
    began = time.process_time()
    trial(readings, patients(3, THREE, days="7", people=str(people)), 0)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{people:,} {time.process_time() - began:.1f} {peak:.2f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, classifier, wear_and_size, lineup, reach)}
    print(f"{machine()}\n")
    for name in sys.argv[1:] or parts:
        parts[name]()
