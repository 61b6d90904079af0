"""How quickly Explore answers, timed in Chromium from the key press to the redrawn gauge and curve."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page

from core.data.datasets import Datasets
from core.importing.importer import read_files
from core.runs.queue import Queue
from core.workspace import Workspace
from tests.support.browser import Tab, chromium, new_tab, running_app

from .common import FITABASE, ROOT, machine, print_table

REPEATS = 9
WARM_UP_MS = 20_000  # for the workers to load torch, which they do once
CURVE = '[aria-label^="Raw and synthetic"] .mark-line path'
GAUGE = '[aria-label^="Privacy score"] svg'
# Resolves with the milliseconds from the last key press or click until what is watched looks different.
WATCH = """selectors => {
    const look = () => selectors.map(s => [...document.querySelectorAll(s)].map(e => e.outerHTML).join());
    const before = look();
    let acted;
    for (const type of ["keydown", "pointerup"]) addEventListener(type, () => acted = performance.now(), true);
    window.redrawn = new Promise(resolve => {
        const check = () => acted && look().every((now, i) => now && now !== before[i])
            ? requestAnimationFrame(() => resolve(performance.now() - acted)) : setTimeout(check, 10);
        check();
    });
}"""


def redraw_seconds(page: Page, act: Callable[[], None], *watched: str) -> float:
    page.evaluate(WATCH, list(watched))
    act()
    return page.evaluate("window.redrawn") / 1000


def rest(tab: Tab, workspace: Workspace) -> None:
    """Until the work done ahead of time has ended."""
    quiet = 0
    while quiet < 4:
        quiet = 0 if Queue(workspace).busy_workers() else quiet + 1
        tab.page.wait_for_timeout(350)


def interactions(tab: Tab, workspace: Workspace) -> dict[str, list[float]]:
    page = tab.page

    def slide(label: str, turn: int) -> None:
        page.get_by_role("slider", name=label).press("ArrowLeft" if turn % 2 else "ArrowRight")

    def pick(turn: int) -> None:
        page.get_by_role("combobox", name="Individual").click()
        page.get_by_role("option").nth((turn + 1) % 2).click()

    actions = {
        "PIF changed": (lambda turn: slide("Privacy impact", turn), [GAUGE]),
        "Individual changed": (pick, [GAUGE, CURVE]),
        "Cached ε chosen": (lambda turn: slide("Privacy budget", turn), [CURVE]),
    }
    times: dict[str, list[float]] = {name: [] for name in actions}
    for name, (act, watched) in actions.items():
        for turn in range(REPEATS):
            rest(tab, workspace)
            times[name].append(redraw_seconds(page, lambda act=act, turn=turn: act(turn), *watched))  # type: ignore[misc]
    return times


def first_preview(tab: Tab, workspace: Workspace, url: str) -> float:
    """With a warm worker: from choosing a GAN to its first curve."""
    tab.open(f"{url}/?seed=77")
    rest(tab, workspace)
    tab.page.get_by_role("combobox", name="Generator").click()
    option = tab.page.get_by_role("option", name="DP-CTGAN", exact=True)
    return redraw_seconds(tab.page, option.click, CURVE)


def help_seconds() -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "core", "--help"], cwd=ROOT, check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    rows: list[tuple[str, list[float], str]] = [("`--help`", [help_seconds() for _ in range(REPEATS)], "1 s")]
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        firsts = []
        for number in range(3):
            with running_app(Path(folder) / f"new{number}") as app, new_tab(browser) as tab:
                started = time.perf_counter()
                tab.page.goto(app.url)
                tab.page.wait_for_function("s => document.querySelectorAll(s).length == 2", arg=CURVE, polling=20)
                firsts.append(time.perf_counter() - started)
        rows.append(("First overlay: new server, empty workspace", firsts, "5 s"))
        workspace = Workspace.open(Path(folder) / "home")
        real = Datasets(workspace).add(read_files([FITABASE]).readings, "Fitabase")
        with running_app(workspace.root) as app, new_tab(browser) as tab:
            tab.open(f"{app.url}/?data={real.hash[:12]}")
            tab.page.locator(CURVE).nth(1).wait_for()
            tab.page.wait_for_timeout(WARM_UP_MS)
            rows += [(f"{name}, Fitabase", times, "0.3 s") for name, times in interactions(tab, workspace).items()]
            rows.append(("First curve of `dpctgan` on screen", [first_preview(tab, workspace, app.url)], "1.5 s"))
    print(machine())
    print_table(
        ["", "Median (s)", "Slowest (s)", "Runs", "Target"],
        (
            [name, f"{statistics.median(times):.2f}", f"{max(times):.2f}", len(times), goal]
            for name, times, goal in rows
        ),
    )


if __name__ == "__main__":
    main()
