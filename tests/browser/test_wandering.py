"""A steward wanders at random over pages, studies and two tabs, faster than the server answers.

After each step, what the tab draws equals a fresh load of its URL, and each study holds only what was typed for it.
For a long walk: PULSEVEIL_WANDER_STEPS=500 pytest -s tests/browser/test_wandering.py
PULSEVEIL_WANDER_SEED picks another.
"""

import os
import random
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from difflib import ndiff

import pytest
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import expect

from core.comparisons import store
from core.runs.service import Runs
from core.studies.catalogue import all_drafts, all_studies
from core.studies.ledger.history import history_of
from core.studies.study_data import use_dataset
from tests.support.browser import SLOW_AGENT, new_tab, running_slow_app
from tests.support.comparisons import small_comparison, work
from tests.support.studies import TERMS, group, new_study
from ui.shell.navigation import SECTIONS

STEPS = int(os.environ.get("PULSEVEIL_WANDER_STEPS", "8"))
SEED = int(os.environ.get("PULSEVEIL_WANDER_SEED", "1"))
PAGES = (
    "Explore",
    "Explore",
    "Data",
    "Request",
    "Setting",
    "Board",
    "Release",
    "Compare",
    "Compare",
    "Studies",
    "Learn",
)
LISTS = ("Study", "Individual", "Figure", "Lesson", "What must be protected")
FIXED = ("First", "Second", "Third")  # the studies that have a budget
HASTE_MS = 3000  # for a control that may be gone by the time of the click
AGREE_SECONDS = 40

# The words, the contents of boxes, and the marks of charts. No label for screen readers is among them.
# They are sorted, since a chart that is updated keeps its parts in another order than one that is drawn anew.
DRAWN = """() => {
    const main = document.querySelector(".stMain"), all = selector => [...main.querySelectorAll(selector)];
    return {
        words: main.innerText.split("\\n").map(line => line.trim()).filter(Boolean).sort(),
        boxes: all("input, textarea").map(box => ["checkbox", "radio"].includes(box.type) ? box.checked : box.value),
        pressed: all("button[data-selected]").map(button => button.innerText),
        marks: all(".role-mark > *, .role-axis-label > *").map(mark =>
            [mark.getAttribute("d"), mark.getAttribute("transform"), mark.textContent].join()).sort(),
    };
}"""


def differences(drawn, fresh):
    """For each part, what only the tab has (-) and what only the fresh load has (+)."""
    return {
        part: [line for line in ndiff(list(map(str, drawn[part])), list(map(str, other))) if line[0] in "+-"][:10]
        for part, other in fresh.items()
        if drawn[part] != other
    }


class Walk:
    def __init__(self, ledger, tabs, witness):
        self.ledger, self.tabs, self.witness = ledger, tabs, witness
        self.random, self.done = random.Random(SEED), Counter()
        self.typed, self.faults, self.loaded = self.stored(), [], None
        self.fresh = {}  # what each URL drew, since the workspace last changed

    def stored(self):
        """Each study's retention and charges."""
        studies = {
            each.name: (each.terms.retention, [float(c.cost.epsilon) for c in history_of(self.ledger, each).charges])
            for each in all_studies(self.ledger)
        }
        return studies | {each.name: (each.terms.retention, []) for each in all_drafts(self.ledger)}

    def step(self, number):
        tab = self.random.choice(self.tabs)
        tab.page.bring_to_front()
        deeds = [self.hurry] * 30 + [self.save_terms] * 2 + [self.ask, self.start_study, self.present, self.reload]
        deed = self.random.choice(deeds)
        self.done[deed.__name__] += 1
        if deed != self.hurry:
            self.fresh.clear()
        try:
            deed(tab, number)
            tab.settle()
            self.check(tab)
        except (AssertionError, BrowserError) as fault:  # the walk goes on, so that a long one counts all its faults
            self.faults.append(f"Step {number}, {deed.__name__}, at {tab.page.url}: {fault!s:.1500}")
            print(self.faults[-1], flush=True)
            self.typed = self.stored()
            tab.open(tab.page.url)

    def check(self, tab):
        """Background jobs and charts take a moment, so the two get time to agree. Neither is touched meanwhile."""
        started = time.monotonic()
        while (drawn := tab.page.evaluate(DRAWN)) != self.fresh.get(tab.page.url):
            waited = time.monotonic() - started
            assert waited < AGREE_SECONDS, differences(drawn, self.fresh.get(tab.page.url, {}))
            if waited > 0.5 or tab.page.url not in self.fresh:
                if not self.witness_is_on(tab.page.url):
                    self.loaded = tab.page.url
                    self.witness.open(self.loaded)
                    self.done["fresh loads"] += 1
                self.fresh[self.loaded] = self.witness.page.evaluate(DRAWN)
            tab.page.wait_for_timeout(100)
        assert len(drawn["words"]) > 3
        assert self.stored() == self.typed

    def witness_is_on(self, url):
        return url in self.fresh and self.loaded == url

    def hurry(self, tab, _):
        """Up to three moves, each before the answer to the last."""
        moves = (self.change_page, self.change_control)
        if self.random.random() < 0.4 or not self.change_control(tab.page):
            self.change_page(tab.page)
        for _ in range(self.random.randrange(3)):
            tab.page.wait_for_timeout(self.random.choice((0, 100, 300, 600)))
            with suppress(BrowserError):
                self.random.choice(moves)(tab.page)
        tab.page.keyboard.press("Escape")

    def change_page(self, page):
        here = page.get_by_role("heading", level=1).inner_text(timeout=10_000)
        title = self.random.choice([title for title in PAGES if title != here])
        section = next((name for name, pages in SECTIONS.items() if title.lower() in pages), None)
        if section:
            page.get_by_test_id("stTopNavSection").filter(has_text=section).first.click(timeout=10_000)
        link = page.get_by_test_id("stTopNavDropdownLink" if section else "stTopNavLink")
        link.filter(has_text=title).first.click(timeout=10_000)
        self.done["changes of page"] += 1

    def change_control(self, page):
        """False if the page has none that could be changed."""
        lists = [page.get_by_role("combobox", name=name, disabled=False) for name in LISTS]
        sliders = [page.get_by_role("slider", name=name) for name in ("Privacy budget", "Privacy impact")]
        views = page.locator(":is(.st-key-tab, [class*=st-key-manage]) button:not([data-selected])")
        if not (found := [each for each in (*lists, *sliders, views) if each.count()]):
            return False
        control, share = self.random.choice(found), self.random.random()
        if control in sliders:
            at_start = control.input_value(timeout=HASTE_MS) == control.get_attribute("min", timeout=HASTE_MS)
            control.press("End" if at_start else "Home" if share < 0.7 else "ArrowLeft", timeout=HASTE_MS)
        else:
            if control is not views:
                control.first.click(timeout=HASTE_MS)
                page.get_by_role("option").first.wait_for(timeout=HASTE_MS)
                control = page.get_by_role("option", selected=False)
            if not control.count():
                page.keyboard.press("Escape")
                return False
            control.nth(int(share * control.count())).click(timeout=HASTE_MS)
        self.done["changes of a control"] += 1
        return True

    def on_study(self, tab, title, among):
        """Goes to a study's page, and returns the name of the study that is on screen."""
        if tab.page.get_by_role("heading", level=1).inner_text() != title:
            tab.go(title)
        if tab.page.get_by_role("combobox", name="Study").input_value() not in among:
            tab.choose("Study", self.random.choice(sorted(among)))
        if (back := tab.page.get_by_role("button", name="Go back to the study's data")).count():
            back.click()
            tab.settle()
        return tab.page.get_by_role("combobox", name="Study").input_value()

    def save_terms(self, tab, number):
        name = self.on_study(tab, "Request", self.typed)
        tab.page.get_by_role("textbox", name="Retention").fill(f"{number} days")
        tab.page.get_by_role("button", name="Save and see").click()
        expect(tab.page.get_by_role("heading", level=1)).to_have_text("Setting")
        self.typed[name] = (f"{number} days", self.typed[name][1])

    def ask(self, tab, number):
        """The cost is typed again after the tick, and the click follows at once."""
        page, cost = tab.page, round(0.1 + number / 1000, 3)
        self.on_study(tab, "Request", FIXED)
        tab.go("Studies")
        page.get_by_text("Ask a question", exact=True).click()
        tab.settle()
        name = page.get_by_role("combobox", name="Study").input_value()
        page.get_by_role("textbox", name="Cost ε").fill("0.9")
        page.get_by_text("I confirm the cost").click()
        page.get_by_role("textbox", name="Cost ε").fill(str(cost))
        page.get_by_role("button", name="Ask and charge").click()
        self.typed[name][1].append(cost)
        expect(page.get_by_text(f"Answer {len(self.typed[name][1])} At ε = {cost:g} per")).to_be_visible()
        expect(page.get_by_role("progressbar")).to_have_count(0)

    def start_study(self, tab, number):
        if len(self.typed) > 4:
            self.save_terms(tab, number)
            return
        self.on_study(tab, "Request", self.typed)
        tab.page.get_by_role("button", name="New study").click()
        tab.settle()
        for label in ("Recipients", "Responsible officer", "Purpose"):
            tab.page.get_by_role("textbox", name=label).fill(f"New {number}")
        tab.page.get_by_role("button", name="Save and see").click()
        expect(tab.page.get_by_role("heading", level=1)).to_have_text("Setting")
        self.typed[f"New {number}"] = ("", [])

    def present(self, tab, _):
        """The other tab follows without a click. Off is by a click in each."""
        switches = {id(each): each.page.get_by_role("switch", name="Presenter") for each in self.tabs}
        if switches[id(tab)].is_checked():
            self.witness.page.goto("about:blank")
            for each in self.tabs:
                each.page.get_by_text("Presenter", exact=True).click()
                each.settle()
            return
        tab.page.get_by_text("Presenter", exact=True).click()
        for switch in switches.values():
            expect(switch).to_be_checked(timeout=15_000)

    def reload(self, tab, _):
        tab.open(tab.page.url)


@pytest.mark.browser
def test_every_view_equals_a_fresh_load_and_each_study_holds_what_was_typed_for_it(browser, tab, ledger):
    runs = Runs(ledger.workspace)
    comparison = store.save(small_comparison(runs, generators=["timeblind"], epsilons=(1, 5), repeats=2))
    comparison.start(runs)
    work(runs)
    other = runs.datasets.add(group(days=1), "Other ward")
    for name, dataset in zip(FIXED, (comparison.dataset, comparison.dataset, other), strict=True):
        use_dataset(ledger, new_study(ledger, name, epsilon=100, terms=replace(TERMS, retention=name)), dataset)
    with (
        running_slow_app(ledger.workspace.root) as app,
        new_tab(browser, user_agent=SLOW_AGENT) as one,
        new_tab(browser, user_agent=SLOW_AGENT) as two,
    ):
        walk = Walk(ledger, [one, two], tab)
        for study, each in enumerate(walk.tabs, start=1):
            data = comparison.dataset.hash[:12]
            each.open(f"{app.url}/request?data={data}&study={study}&comparison={comparison.key}&rounds=6")
        for number in range(STEPS):
            walk.step(number)
            if number % 25 == 24:
                print(f"{number + 1} steps: {dict(walk.done)}", flush=True)
    assert walk.faults == []
    assert "Traceback" not in app.log.read_text()
