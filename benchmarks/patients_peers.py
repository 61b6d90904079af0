"""The errors of `patients` beside its peers on the cohort, all at the same ε for one whole person.

python -m benchmarks.patients_peers [--epsilon 3] [--runs 5] [--mostlyai PYTHON]

PYTHON is that of a virtual environment with `mostlyai-engine`, whose requirements clash with SmartNoise's.
"""

import argparse
import contextlib
import io
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from core.data.curves import TACHYCARDIA_BPM, day_curves
from core.generators.setting import Setting
from core.privacy.guarantee import DEFAULT_DELTA
from core.signals.people import measure_curves, measure_people

from .common import machine, print_table
from .patients import PAIR, THREE, cohort, patients, trial

NAMES = THREE.split(",")
BINS = 8  # for each measure
BOUNDS = {"minutes": (0, 400), "mean_rate": (55, 105), "resting_rate": (40, 90)}  # peers get them free


def ours(setting: Setting, seed: int) -> pd.DataFrame:
    return pd.DataFrame(measure_people(day_curves(trial(cohort(), setting, seed).readings), names=NAMES).values)


def smartnoise(name: str, epsilon: float, raw: pd.DataFrame, seed: int) -> pd.DataFrame:
    """On one row a person. It is told the number of people, which `patients` has to pay for."""
    from snsynth import Synthesizer
    from snsynth.transform import BinTransformer, TableTransformer

    bounds = [BOUNDS[each] for each in NAMES]
    bins = TableTransformer([BinTransformer(bins=BINS, lower=float(low), upper=float(high)) for low, high in bounds])
    np.random.seed(seed)
    with contextlib.redirect_stdout(io.StringIO()):
        model = Synthesizer.create(name, epsilon=epsilon, delta=DEFAULT_DELTA)
        model.fit(raw.clip(*np.array(bounds, float).T, axis=1), transformer=bins)
        return model.sample(len(raw))


def mostlyai(python: str, epsilon: float, seed: int) -> pd.DataFrame:
    """On each person's sequence of days, a row of measures each."""
    days = [(name, curve) for name, own in day_curves(cohort()).items() for curve in own.values()]
    table = pd.DataFrame(measure_curves([[curve] for _, curve in days], TACHYCARDIA_BPM, NAMES)).round(1)
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "raw.csv"), Path(folder, "made.csv")
        table.assign(person=[f"p{name}" for name, _ in days]).to_csv(source, index=False)
        script = Path(__file__).with_name("mostlyai_run.py")
        subprocess.run([python, "-P", script, source, target, *map(str, (epsilon, DEFAULT_DELTA, seed))], check=True)
        return pd.read_csv(target).groupby("person")[NAMES].mean()


def figures(table: pd.DataFrame) -> pd.Series:
    first, second = PAIR.split(":")
    return pd.concat([table.mean(), table.std(), pd.Series([table[first].corr(table[second])])], ignore_index=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epsilon", type=float, default=3)
    parser.add_argument("--runs", type=int, default=5, help="of each peer; ours get ten times as many")
    parser.add_argument("--mostlyai", metavar="PYTHON")
    arguments = parser.parse_args()
    epsilon, runs = arguments.epsilon, arguments.runs
    raw = pd.DataFrame(measure_people(day_curves(cohort()), names=NAMES).values)
    entrants: dict[str, tuple[Callable[[int], pd.DataFrame], int]] = {
        "`patients`": (partial(ours, patients(epsilon, THREE, pairs=PAIR)), 10 * runs),
        "SmartNoise MST": (partial(smartnoise, "mst", epsilon, raw), runs),
        "SmartNoise AIM": (partial(smartnoise, "aim", epsilon, raw), runs),
    }
    if arguments.mostlyai:
        entrants["`mostlyai-engine`"] = partial(mostlyai, arguments.mostlyai, epsilon), runs
    rows = [["raw figure", "", *(f"{value:.2f}" for value in figures(raw)), ""]]
    for name, (run, count) in entrants.items():
        began = time.perf_counter()
        errors = pd.DataFrame([(figures(run(seed)) - figures(raw)).abs() for seed in range(count)])
        seconds = (time.perf_counter() - began) / count
        rows.append([name, count, *(f"{value:.2f}" for value in errors.median()), f"{seconds:.1f}"])
    print(f"{machine()}. ε = {epsilon:g} for a person; median absolute error of the synthetic people's figures.\n")
    columns = [f"{kind}: {name}" for kind in ("Mean", "SD") for name in NAMES]
    print_table(["Generator", "Runs", *columns, "Correlation", "Seconds"], rows)


if __name__ == "__main__":
    main()
