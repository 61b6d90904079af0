"""Time and memory of imports, and Explore on a large dataset. `python -m benchmarks.reading [PART...]`

The parts are fitabase, apple and explore. Each import runs in a process of its own, timed from its start, so
loading the libraries counts. The large files are simulated, and need 2 GB in the temporary folder.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from .common import FITABASE, ROOT, machine, print_table

_MEASURED = """
import json, resource, sys, time
from pathlib import Path
path = Path(sys.argv[1])
{read}
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
status = Path("/proc/self/status")  # ru_maxrss would include the parent's peak on Linux
peak = int(status.read_text().split("VmHWM:")[1].split()[0]) / 2**10 if status.exists() else peak
print(json.dumps([rows, time.process_time(), peak]))
"""
OURS = "from core.importing.importer import read_files; rows = len(read_files([path]).readings)"
STORED = (
    "from core.importing.importer import read_files; from core.data.datasets import Datasets\n"
    "from core.workspace import Workspace; readings = read_files([path]).readings; rows = len(readings)\n"
    "Datasets(Workspace.open(path.parent / 'home')).add(readings, path.stem)"
)
PANDAS = (
    "import pandas as pd; table = pd.read_csv(path, dtype={'Id': str})\n"
    "rows = len(pd.to_datetime(table['Time'], format='%m/%d/%Y %I:%M:%S %p'))"
)
HEADER = ["Import", "Readings", "Seconds", "CPU seconds", "Peak MB"]


def measure(label: str, read: str, path: Path) -> list[object]:
    start = time.perf_counter()
    command = [sys.executable, "-c", _MEASURED.format(read=read), str(path)]
    rows, cpu, peak = json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)
    return [label, f"{rows:,}", round(time.perf_counter() - start, 1), round(cpu, 1), round(peak)]


def fitabase(folder: Path) -> None:
    """Target: within 5 s and 1 GB."""
    if not FITABASE.exists():
        print(f"Skipped: {FITABASE.name} is not in ../shared/data.\n")
        return
    print_table(HEADER, [measure("Fitabase file", OURS, FITABASE), measure("The same, pandas", PANDAS, FITABASE)])


def _tables(folder: Path) -> tuple[Path, Path]:
    """About 1.8 million rows of 4 people, and the same people ten times over under other ids."""
    import gzip

    from core.data.simulator import simulate
    from tests.fixtures.make_sample import write_fitabase

    small, large = folder / "small.csv", folder / "large.csv"
    if not large.exists():
        readings = simulate(people=4, days=80, seed=1, per_minute=False)
        cut = sorted(readings.second[::100])[18_000]
        write_fitabase(readings.where(readings.second < cut), small)
        header, _, rows = gzip.decompress(small.read_bytes()).partition(b"\n")
        small.write_bytes(header + b"\n" + rows)
        with large.open("wb") as file:
            file.write(header + b"\n" + rows)
            for copy in range(1, 10):
                file.write(rows.replace(b"sim-", b"sim%d" % copy))
    return small, large


def apple(folder: Path) -> None:
    """Target: a 1 GB export stays under 500 MB. Every record is a heart rate, the worst case for memory."""
    record = (
        ' <Record type="HKQuantityTypeIdentifierHeartRate" sourceName="Watch" sourceVersion="10.2" unit="count/min" '
        'creationDate="{0} +0100" startDate="{0} +0100" endDate="{0} +0100" value="{1}">\n'
        '  <MetadataEntry key="HKMetadataKeyHeartRateMotionContext" value="0"/>\n </Record>\n'
    )
    day = "".join(
        record.format(f"DATE {time.strftime('%H:%M:%S', time.gmtime(s))}", 60 + s % 47) for s in range(0, 86_400, 20)
    )
    path, number = folder / "export.xml", 0
    with path.open("w") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<HealthData locale="en_GB">\n')
        while file.tell() < 2**30:
            file.write(day.replace("DATE", time.strftime("%Y-%m-%d", time.gmtime(1.6e9 + number * 86_400))))
            number += 1
        file.write("</HealthData>\n")
    print_table(HEADER, [measure("Apple Health export of 1 GB", OURS, path)])
    path.unlink()


def explore(folder: Path) -> None:
    """Target: Explore is as quick on the large dataset. The page's script is timed, without a browser."""
    from core.data.datasets import Datasets
    from core.data.pseudonyms import person_codes
    from core.workspace import HOME_VARIABLE, Workspace
    from tests.support.pages import page_opener, run_until

    os.environ[HOME_VARIABLE] = str(folder / "home")
    for path in _tables(folder)[len(Datasets(Workspace.open()).all()) :]:
        measure("", STORED, path)
    small, large = Datasets(Workspace.open()).all()
    cases = [(small, small.people), (large, small.people), (large, large.people)]
    timings: list[list[tuple[float, float, float]]] = [[] for _ in cases]
    with page_opener() as open_page:
        run_until(open_page("explore"), "Trial made")  # on the sample, so that the workers are up
        for day in range(1, 8):  # in turns, so that a busy moment hits all cases alike
            for (dataset, people), taken in zip(cases, timings, strict=True):
                codes = ",".join(map(person_codes(dataset.hash, dataset.people).__getitem__, people))
                start = time.perf_counter()
                app = run_until(open_page("explore", data=dataset.hash[:12], people=codes, day=day), "Trial made")
                drawn, cpu = time.perf_counter(), time.process_time()
                app.run()
                taken.append((drawn - start, time.perf_counter() - drawn, time.process_time() - cpu))
    print_table(
        ["Explore on", "People chosen", "First overlay (ms)", "Redraw (ms)", "Redraw (CPU ms)"],
        [
            [dataset.name, len(people), *(round(1000 * statistics.median(times)) for times in zip(*taken, strict=True))]
            for (dataset, people), taken in zip(cases, timings, strict=True)
        ],
    )


def main() -> None:
    parts = {part.__name__: part for part in (fitabase, apple, explore)}
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"There is no part {', '.join(unknown)}. Choose from: {', '.join(parts)}.")
    print(machine(), end="\n\n", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
