"""Time and memory on large studies. `python -m benchmarks.size [PART...]`

The parts are 2, 20 and 200 (million readings, from file to release), daily and cluster. Each step runs in a process of
its own, so loading the libraries counts. The files are simulated; the largest needs 12 GB in the temporary folder.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.csv

from core.workspace import HOME_VARIABLE

from .common import ROOT, machine, print_table

HEADER = ["Step", "Seconds", "CPU seconds", "Peak MB"]
PEOPLE, STEP_SECONDS, START = 100, 5, 1_700_006_400
_ROWS_AT_ONCE = 2_000_000
_SHUFFLING_PRIME = 1_000_000_007
_WRITING = pyarrow.csv.WriteOptions(quoting_style="none")
# The least that any program must do: stream the file into each person's daily mean and count.
_BARE_PASS = """
import sys, pyarrow as pa, pyarrow.csv
parts, keys = [], ["id", "day"]
for batch in pyarrow.csv.open_csv(sys.argv[1], pyarrow.csv.ReadOptions(use_threads=False, block_size=2**24)):
    table = pa.table({"id": batch["Id"], "day": batch["Time"].cast(pa.date32()), "rate": batch["HeartRate"]})
    parts.append(table.group_by(keys, use_threads=False).aggregate([("rate", "sum"), ("rate", "count")]))
pa.concat_tables(parts).group_by(keys, use_threads=False).aggregate([("rate_sum", "sum"), ("rate_count", "sum")])
"""


def write_readings(path: Path, rows: int, *, shuffled: bool) -> None:
    """PEOPLE people, all day at five seconds. Both orders hold the same rows."""
    names, each = pa.array([f"P{number:03d}" for number in range(PEOPLE)]), rows // PEOPLE
    schema = pa.schema({"Id": pa.string(), "Time": pa.timestamp("s"), "HeartRate": pa.int64()})
    with pyarrow.csv.CSVWriter(path, schema, write_options=_WRITING) as writer:
        for first in range(0, rows, _ROWS_AT_ONCE):
            row = np.arange(first, min(first + _ROWS_AT_ONCE, rows))
            if shuffled:  # a permutation of the whole file, which needs no memory
                row = np.random.default_rng(first).permutation(row * _SHUFFLING_PRIME % rows)
            person, step = np.divmod(row, each)
            minute = (row // 12).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
            jitter = (minute ^ (minute >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9) >> np.uint64(59)
            rate = 50 + person % 23 + 14 * (step % 17_280 > 5_000) + jitter.astype(np.int64) + row % 3
            writer.write_table(pa.table([names.take(person), START + STEP_SECONDS * step, rate], schema=schema))


def measure(label: str, home: Path, *command: str) -> list[object]:
    """Of the process and all that it starts."""
    start, before, peak = time.perf_counter(), os.times(), 0
    environment = os.environ | {HOME_VARIABLE: str(home)}
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen([sys.executable, *command], cwd=ROOT, env=environment, stdout=log, stderr=log)
        while process.poll() is None:
            peak = max(peak, _memory(process))
            time.sleep(0.1)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read())
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    row = [label, round(time.perf_counter() - start, 1), round(cpu, 1), round(peak / 10**6)]
    print(*row, file=sys.stderr)  # the table is a long time coming
    return row


def _memory(process: psutil.Process) -> int:
    """Of all of them now or, on Linux, the first one's peak if that is more, which sampling could miss."""
    try:
        status = Path(f"/proc/{process.pid}/status")
        peak = 1024 * int(status.read_text().split("VmHWM:")[1].split()[0]) if sys.platform == "linux" else 0
        return max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
    except (psutil.Error, OSError, IndexError):  # one has just ended
        return 0


def _new_study(home: Path) -> None:
    measure("", home, "-m", "core", "study", "create", "s", "--unit", "person", "--budget", "3")


def file_to_release(millions: int, folder: Path) -> None:
    """Targets: under 1.5 GB, at most 8 times the bare pass's CPU, and 12 times the CPU for 10 times the rows."""
    rows = []
    for order in ("sorted", "shuffled"):
        with tempfile.TemporaryDirectory(dir=folder) as name:
            home, path = Path(name) / "home", Path(name) / "readings.csv"
            write_readings(path, millions * 10**6, shuffled=order == "shuffled")
            _new_study(home)
            rows.append(measure(f"{millions} million, {order}: bare pass", home, "-c", _BARE_PASS, str(path)))
            setting = ["--generator", "patients", "--epsilon", "3", "--study", "s", "--out", f"{name}/out"]
            rows.append(measure("The same, to a release", home, "-m", "core", "release", str(path), *setting))
    print_table(HEADER, rows)


def write_daily(path: Path, people: int = 15_000, days: int = 365) -> None:
    rng, person = np.random.default_rng(1), np.repeat(np.arange(people), days)

    def figure(mean: float, between: float, within: float) -> np.ndarray:
        return np.maximum(rng.normal(mean, between, people)[person] + rng.normal(0, within, len(person)), 1).astype(int)

    dates = pa.array(np.tile(np.arange(19_700, 19_700 + days, dtype=np.int32), people), pa.date32())
    columns = {
        "steps": figure(8_000, 2_500, 3_000),
        "minutesAsleep": figure(420, 40, 60),
        "resting_hr": figure(64, 7, 2),
    }
    pyarrow.csv.write_csv(pa.table({"id": person + 1, "date": dates, **columns}), path, _WRITING)


def daily(folder: Path) -> None:
    """Target: a proposal in 2 minutes and 2 GB."""
    home, path = folder / "daily-home", folder / "daily.csv"
    write_daily(path)
    _new_study(home)
    setting = ["--generator", "patients", "--epsilon", "1", "--option", "keep=steps,sleep_minutes,device_resting_rate"]
    command = ["-m", "core", "study", "propose", "s", str(path), *setting]
    print_table(HEADER, [measure("15,000 people with a year of daily rows, to a proposal", home, *command)])


def cluster(folder: Path, people: int = 300) -> None:
    """Target: the same table, and at least 1.7 times as fast on two workers. It needs three idle cores."""
    from distributed import LocalCluster

    from core.comparisons.summarising import summarise_on_cluster
    from core.data.batched import Taken
    from core.data.datasets import Datasets
    from core.data.selection import DayChoice, select
    from core.data.simulator import simulate
    from core.generators.setting import Setting
    from core.generators.synthesis import person_days_of
    from core.signals.registry import MEASURES, MINUTE_FIGURES
    from core.workspace import Workspace

    dataset = Datasets(Workspace.open(folder / "cluster-home")).add(
        simulate(people=people, days=60, seed=1, per_minute=True, activity=True), "Simulated"
    )
    taken = Taken(dataset.batched, select(dataset.days, DayChoice(), all_days=True))
    names = [name for name, each in MEASURES.items() if set(each.figures) <= set(MINUTE_FIGURES)]
    setting, rows = Setting.of("patients", 3, options={"keep": ",".join(names)}), []
    start = time.perf_counter()
    here = person_days_of(taken, setting)
    rows.append(["No cluster", round(time.perf_counter() - start, 1), True])
    for workers in (1, 2):
        with LocalCluster(
            host="127.0.0.1", n_workers=workers, threads_per_worker=1, dashboard_address="127.0.0.1:0"
        ) as local:
            summarise_on_cluster(taken, setting, local.scheduler_address)  # the workers load their libraries
            start = time.perf_counter()
            there = summarise_on_cluster(taken, setting, local.scheduler_address)
            seconds = round(time.perf_counter() - start, 1)
        same = all(np.array_equal(there[name], here[name], equal_nan=True) for name in here.figures)
        rows.append([f"Workers: {workers}", seconds, same and there.ids == here.ids])
    print_table([f"Summarising {len(dataset.batched):,} readings", "Seconds", "The same table"], rows)


def main() -> None:
    parts: dict[str, Callable[[Path], None]] = {str(size): partial(file_to_release, size) for size in (2, 20, 200)}
    parts |= {"daily": daily, "cluster": cluster}
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"There is no part {', '.join(unknown)}. Choose from: {', '.join(parts)}.")
    print(machine(), end="\n\n", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
