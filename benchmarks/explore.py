"""How quickly Explore answers, timed in Chromium from the key press to the redrawn gauge and curve."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Browser, Page

from core.data.datasets import Datasets
from core.data.sample import sample_readings
from core.importing.importer import read_files
from core.runs.queue import Queue
from core.workspace import Workspace
from tests.support.browser import Tab, chromium, new_tab, running_app

from .common import COHORT, FITABASE, ROOT, machine, print_table

REPEATS = 10
FIRST_OVERLAYS = {
    "First overlay: a new server, an empty workspace, an empty browser cache": "core",
    "The same for a Streamlit app of one chart and nothing else": "benchmarks.bare_streamlit",
}
WARM_UP_MS = 20_000  # for the workers to load torch, which they do once
CURVE = '[aria-label^="Raw and synthetic"] .mark-line path'
GAUGE = '[aria-label^="Privacy"] svg.marks'
# Resolves with the milliseconds from the last key press or click until what is watched has been painted anew.
WATCH = """selectors => {
    const look = () => selectors.map(s => [...document.querySelectorAll(s)].map(e => e.outerHTML).join());
    const before = look();
    let acted;
    for (const type of ["keydown", "pointerup"]) addEventListener(type, event => acted = event.timeStamp, true);
    window.redrawn = new Promise(resolve => {
        const check = () => acted && look().every((now, i) => now && now !== before[i])
            ? setTimeout(() => resolve(performance.now() - acted)) : requestAnimationFrame(check);
        requestAnimationFrame(check);
    });
}"""


def redraw_seconds(page: Page, act: Callable[[], None], *watched: str) -> float:
    page.evaluate(WATCH, list(watched))
    act()
    return page.evaluate("window.redrawn") / 1000


def rest(tab: Tab, workspace: Workspace) -> None:
    """Until the work done ahead of time has ended."""
    quiet = 0
    while quiet < 8:  # longer than workers wait before they guess
        quiet = 0 if Queue(workspace).busy_workers() else quiet + 1
        tab.page.wait_for_timeout(350)
    tab.settle()


def interactions(tab: Tab, workspace: Workspace, *, with_pif: bool) -> dict[str, list[float]]:
    page = tab.page

    def slide(label: str, turn: int) -> None:
        page.get_by_role("slider", name=label).press("ArrowLeft" if turn % 2 else "ArrowRight")

    def pick(turn: int) -> None:
        page.get_by_role("combobox", name="Individual").click()
        page.get_by_role("option").nth(2 + turn % 2).click()

    actions = {
        "Another ε, already computed": (lambda turn: slide("Privacy budget", turn), [GAUGE, CURVE]),
        "Another individual": (pick, [CURVE]),
    }
    if with_pif:
        actions["Another PIF"] = (lambda turn: slide("Privacy impact", turn), [GAUGE])
    times: dict[str, list[float]] = {name: [] for name in actions}
    for name, (act, watched) in actions.items():
        for turn in range(REPEATS):
            rest(tab, workspace)
            times[name].append(redraw_seconds(page, lambda act=act, turn=turn: act(turn), *watched))  # type: ignore[misc]
    return times


def first_preview(tab: Tab, workspace: Workspace, url: str) -> float:
    """With a warm worker: from choosing a GAN to its first curve."""
    tab.open(f"{url}/?seed=77&data={sample_readings().content_hash[:12]}")
    rest(tab, workspace)
    tab.page.get_by_role("combobox", name="Generator").click()
    option = tab.page.get_by_role("option", name="DP-CTGAN", exact=True)
    return redraw_seconds(tab.page, option.click, CURVE)


def help_seconds() -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "core", "--help"], cwd=ROOT, check=True, capture_output=True)
    return time.perf_counter() - started


def first_overlay(browser: Browser, home: Path, module: str) -> float:
    with running_app(home, command=(sys.executable, "-m", module)) as app, new_tab(browser) as tab:
        started = time.perf_counter()
        tab.page.goto(app.url)
        tab.page.wait_for_function("s => document.querySelectorAll(s).length == 2", arg=CURVE, polling=20)
        return time.perf_counter() - started


def main() -> None:
    rows = {"`pulseveil --help`": [help_seconds() for _ in range(REPEATS)]}
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for what, module in FIRST_OVERLAYS.items():
            rows[what] = [first_overlay(browser, Path(folder) / f"{module}{number}", module) for number in range(5)]
        workspace = Workspace.open(Path(folder) / "home")
        with running_app(workspace.root) as app, new_tab(browser) as tab:
            for name, source, generator in (("Fitabase", FITABASE, "timeblind"), ("CGMacros", COHORT, "patients")):
                real = Datasets(workspace).add(read_files([source]).readings, name)
                tab.open(f"{app.url}/?data={real.hash[:12]}&generator={generator}")
                tab.page.locator(CURVE).nth(1).wait_for(state="attached")
                tab.page.wait_for_timeout(WARM_UP_MS)
                timed = interactions(tab, workspace, with_pif=generator == "timeblind")
                rows |= {f"{what}: `{generator}` on {name}": times for what, times in timed.items()}
            rows["First curve of `dpctgan` on the sample, with a warm worker"] = [
                first_preview(tab, workspace, app.url)
            ]
    print(machine())
    print_table(
        ["What", "Median (s)", "Slowest (s)", "Runs"],
        ([name, f"{statistics.median(times):.3f}", f"{max(times):.3f}", len(times)] for name, times in rows.items()),
    )


if __name__ == "__main__":
    main()
