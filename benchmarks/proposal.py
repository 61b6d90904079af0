"""A proposal of `patients` with its trials and attacks, from a stored dataset: `python -m benchmarks.proposal 450`."""

import argparse
import multiprocessing
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from core.data.datasets import Datasets
from core.data.selection import DayChoice
from core.data.simulator import simulate
from core.generators.setting import Setting
from core.privacy.units import Unit
from core.studies.catalogue import create_study
from core.studies.chosen_data import LoadedData, choose_data
from core.studies.ledger.database import Ledger
from core.studies.proposal.proposing import propose
from core.workspace import Workspace


def store(folder: Path, people: int, days: int) -> None:
    readings = simulate(people=people, days=days, seed=1, per_minute=True)
    Datasets(Workspace.open(folder)).add(readings, "Simulated", simulated=True)


def measure(folder: Path) -> None:
    ledger = Ledger(Workspace.open(folder))
    study, (dataset,) = create_study(ledger, "Timed", unit=Unit.PERSON, epsilon=1), Datasets(ledger.workspace).all()
    started = time.perf_counter()
    data = choose_data(ledger, study, LoadedData.of(dataset), DayChoice())
    chosen = time.perf_counter() - started
    proposal = propose(ledger, study, data, Setting.of("patients", 1))
    assert proposal.evidence.attacks
    print(f"{time.perf_counter() - started:.1f} s, of which {chosen:.1f} to read and check the data")


def peak_gigabytes(process: multiprocessing.Process) -> float:
    """Of it and its workers together, until it ends."""
    peak, parent = 0, psutil.Process(process.pid)
    while process.is_alive():
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in (parent, *parent.children(recursive=True))))
        time.sleep(0.05)
    return peak / 2**30


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=int)
    parser.add_argument("--days", type=int, default=7)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        for step, more in ((store, (arguments.people, arguments.days)), (measure, ())):  # apart, for the memory
            process = multiprocessing.Process(target=step, args=(Path(name), *more))
            process.start()
            print(f"{step.__name__}: {peak_gigabytes(process):.2f} GB at most")
