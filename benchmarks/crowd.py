"""Eight browsers at once, one of them running a comparison: `python -m benchmarks.crowd`.

Seven explore the simulated sample, each with a person, ε and seed of their own, and keep moving the ε slider between
two cached runs. Timed from the key press: until the new curve has been painted, and until the sentences have too.
"""

import argparse
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import psutil
from playwright.sync_api import expect

from core.data.pseudonyms import person_codes
from core.data.sample import sample_readings
from tests.support.browser import App, Tab, chromium, new_tab, running_app
from ui.shell.session import HASH_IN_URL

from .common import machine, print_table

Times = list[tuple[float, float]]  # of each redraw: seconds until the curve, and until the whole page
EXPLORERS = 7
SAMPLE = sample_readings().content_hash[:HASH_IN_URL]
# Neighbouring stops of the slider. No two explorers share one.
EPSILONS = (("0.1", "0.15"), ("0.2", "0.3"), ("0.5", "0.7"), ("1", "1.5"), ("2", "3"), ("5", "7"), ("10", "15"))

# Timed in the page, so that the pace of this script does not count.
_STOPWATCH = """() => {
    window.redraws = [];
    const app = document.querySelector('[data-testid=stApp]');
    const shown = () => app.textContent.match(/ε = [\\d.]+ for one minute/)?.[0];
    const drawn = () => [...app.querySelectorAll('.mark-line path')].map(line => line.getAttribute('d')).join();
    document.addEventListener('keydown', event => {
        const before = shown(), curves = drawn(), seconds = () => (performance.now() - event.timeStamp) / 1000;
        const curve = new Promise(resolve => {
            const look = () => drawn() === curves ? requestAnimationFrame(look) : setTimeout(() => resolve(seconds()));
            requestAnimationFrame(look);
        });
        const watcher = new MutationObserver(() => {
            if (shown() === before || app.dataset.testScriptState !== 'notRunning') return;
            watcher.disconnect();
            requestAnimationFrame(() => setTimeout(async () => window.redraws.push([await curve, seconds()])));
        });
        watcher.observe(app, {subtree: true, childList: true, characterData: true, attributes: true});
    }, true);
}"""


@dataclass
class Explorer:
    tab: Tab
    person: str
    code: str
    epsilons: tuple[str, str]
    seed: int
    presses: int = 0
    faults: list[str] = field(default_factory=list)

    @property
    def choices(self) -> dict[str, str]:
        epsilon = self.epsilons[self.presses % 2]
        # Few rounds only shorten the wait for the attacks before the timing starts.
        return {"data": SAMPLE, "person": self.code, "epsilon": epsilon, "seed": str(self.seed), "rounds": "6"}

    def arrive(self, url: str) -> None:
        """Make both runs, and the attacks that Explore shows with them."""
        page = self.tab.page
        self.tab.open(f"{url}/?{urlencode(self.choices)}")
        page.evaluate(_STOPWATCH)
        page.get_by_role("slider", name="Privacy budget").focus()
        for _ in self.epsilons:
            expect(page.get_by_text("Trial made")).to_be_visible()
            expect(page.get_by_text("trying to pick")).to_have_count(0)
            self.tab.settle()
            self.press()
            self.check()
        self.take_times()

    def press(self) -> None:
        self.tab.page.keyboard.press("ArrowLeft" if self.presses % 2 else "ArrowRight")
        self.presses += 1
        self.tab.page.evaluate("window.awaited = (window.awaited ?? 0) + 1")

    def check(self) -> None:
        """Wait for the redraw, then see that the page shows this browser's choices and no error."""
        page = self.tab.page
        page.wait_for_function("redraws.length >= awaited", polling=100)
        text, person, errors = page.evaluate("""[
            document.body.innerText,
            document.querySelector('[role=combobox][aria-label*=Individual]').value,
            document.querySelectorAll('[data-testid=stException], [data-testid=stAlertContentError]').length]""")
        in_url = dict(parse_qsl(urlsplit(page.url).query))
        if f"ε = {self.choices['epsilon']} for one" not in text or person != self.person or in_url != self.choices:
            self.faults.append(f"another selection: {person}, {in_url}")
        if errors:
            self.faults.append("an error on the page")

    def take_times(self) -> Times:
        return self.tab.page.evaluate("awaited = 0, redraws.splice(0)")


def in_turn(explorers: Sequence[Explorer], rounds: int) -> Times:
    """One redraw follows another without a pause, in a new order each round."""
    order = random.Random(0)
    for _ in range(rounds):
        for explorer in order.sample(explorers, len(explorers)):
            explorer.press()
            explorer.check()
    return [seconds for explorer in explorers for seconds in explorer.take_times()]


def all_together(explorers: Sequence[Explorer], rounds: int) -> Times:
    for _ in range(rounds):
        for explorer in explorers:
            explorer.press()
        for explorer in explorers:
            explorer.check()
    return [seconds for explorer in explorers for seconds in explorer.take_times()]


def measure(name: str, app: App, redraw: Callable[[], Times]) -> list[object]:
    """CPU time says what a redraw costs even where other programs keep the machine busy, as the load shows."""
    server = [psutil.Process(app.process.pid)]
    browsers = [child for child in psutil.Process().children(recursive=True) if "chrom" in child.name()]
    before = [_cpu_seconds(server), _cpu_seconds(browsers)]
    times = redraw()
    used = [(_cpu_seconds(side) - start) / len(times) for side, start in zip((server, browsers), before, strict=True)]
    figures = *(figure(each) for each in zip(*times, strict=True) for figure in (statistics.median, max)), *used
    cells = [name, len(times), *(f"{seconds:.2f} s" for seconds in figures), f"{os.getloadavg()[0]:.1f}"]
    print(*cells, file=sys.stderr)
    return cells


def _cpu_seconds(processes: Sequence[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes if process.is_running())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="redraws of each browser, in each part")
    rounds, sample = parser.parse_args().rounds, sample_readings()
    codes = person_codes(sample.content_hash, sample.ids)
    with ExitStack() as stack:
        app = stack.enter_context(running_app(Path(stack.enter_context(tempfile.TemporaryDirectory())) / "home"))
        browser = stack.enter_context(chromium())
        explorers = []
        for number in range(EXPLORERS):
            person = sample.ids[number % len(sample.ids)]
            tab = stack.enter_context(new_tab(browser))
            explorers.append(Explorer(tab, person, codes[person], EPSILONS[number], seed=number + 1))
            explorers[-1].arrive(app.url)
            print(f"Browser {number + 1} is ready; the load is {os.getloadavg()[0]:.1f}.", file=sys.stderr)
        comparer = stack.enter_context(new_tab(browser))
        comparer.open(f"{app.url}/compare?preset=paper")
        rows = [measure("In turn, no comparison", app, lambda: in_turn(explorers, rounds))]

        comparer.page.get_by_role("button", name="Start the comparison").click()
        running = comparer.page.get_by_text("Comparing")
        expect(running).to_be_visible()
        time.sleep(5)
        rows.append(measure("In turn, during the comparison", app, lambda: in_turn(explorers, rounds)))
        rows.append(measure("All seven at the same instant, during it", app, lambda: all_together(explorers, rounds)))

        faults = [fault for explorer in explorers for fault in explorer.faults]
        if not running.is_visible():
            faults.append("the comparison was no longer running at the end")
        if comparer.page.get_by_test_id("stException").count() or "Traceback" in app.log.read_text():
            faults.append("an error on the Compare page or in the server's log")
        if "person=" in comparer.page.url or "seed=" in comparer.page.url:
            faults.append("an explorer's selection on the Compare page")
        print(f"{machine()}; the browsers share these cores. {running.all_inner_texts()}\n")
    print_table(
        [
            "Cached redraws",
            "Count",
            "Curve, median",
            "Slowest",
            "Whole page, median",
            "Slowest",
            "Server CPU each",
            "Browser CPU each",
            "Load",
        ],
        rows,
    )
    print(f"Faults: {faults or 'none'}")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
