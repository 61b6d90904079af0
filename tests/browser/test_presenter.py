from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from core.charts.comparison import FIGURES
from core.data.datasets import Datasets
from core.data.selection import DayChoice
from core.generators.setting import Setting
from core.privacy.units import Unit
from core.studies.catalogue import create_study
from core.studies.chosen_data import LoadedData, choose_data
from core.studies.ledger.database import Ledger
from core.studies.proposal.proposing import propose
from core.studies.release.releasing import Order, release
from tests.support.browser import running_app
from tests.support.leaks import LeakFinder, add_telltale_dataset
from ui.shell.session import HASH_IN_URL
from ui.study.presenting import SLIDES

pytestmark = pytest.mark.browser

NEAR_COPY = {"generator": "laplace", "epsilon": 20}
COMPARISON = {"present": 1, "preset": "free", "generators": "timeblind,laplace,patients", "epsilons": "10", "runs": 2}
# Each page's states, with words that show that its result is on screen.
STATES = {
    "Data": [({}, "Choose people and days")],
    "Explore": [
        ({}, "Routine similarity"),
        (NEAR_COPY, "presenter mode hides it too"),
        ({"generator": "patients", "person": "all"}, "of the group"),
        ({"generator": "patients", "people": "A", "person": "all"}, "fewer than 5 real people"),
        ({"generator": "patients", "person": "A"}, "picked for its likeness"),
    ],
    "Compare": [
        ({"tab": "Would a researcher be misled?"}, "analyses are"),
        *(({"tab": "Figures", "figure": each.label, "individual": "each"}, None) for each in FIGURES.values()),
    ],
    "Attack": [
        ({"rounds": 6, "view": "evidence"}, "The routine attack"),
        ({"rounds": 6, "view": "lineup"}, "simulated people only"),
        ({"rounds": 6, "view": "evidence", **NEAR_COPY}, "The routine attack"),
        ({"rounds": 6, "generator": "patients"}, "The best of"),
    ],
    "Request": [({}, "Recipients")],
    "Setting": [
        ({"unit": "minute", "epsilon": 0.5}, "If it is released"),
        ({"unit": "minute", "epsilon": 5}, "too little budget left"),
    ],
    "Board": [({}, "Proposal 1"), *(({"slides": 1, "step": name}, None) for name in SLIDES.values())],
    "Release": [({}, "Download the files")],
    "Studies": [
        ({"manage": "studies"}, "Across all studies"),
        ({"manage": "ask"}, "Ask and charge"),
        ({"manage": "withdraw"}, "hidden in presenter mode"),
        ({"manage": "ledger"}, "hidden in presenter mode"),
        ({"manage": "ledger", "data": "sample"}, "hidden in presenter mode"),
    ],
    "Tour": [({}, "A raw day gives away")],
    "Learn": [({}, "Removing names is not enough")],
}


class Visit:
    def __init__(self, tab, dataset):
        self.tab, self.page, self.finder = tab, tab.page, LeakFinder()
        self.kept = {"data": dataset.hash[:HASH_IN_URL]}

    def show(self, choices, words):
        """As the browser's Back button would, which costs far less than loading the app again."""
        query = urlencode(self.kept | choices)
        self.page.evaluate(
            "q => { history.pushState({}, '', q); dispatchEvent(new PopStateEvent('popstate')) }", f"?{query}"
        )
        self.tab.settle()
        self.finish(words)

    def finish(self, words):
        if words:
            expect(self.page.get_by_text(words).first).to_be_visible()
        expect(self.page.get_by_role("button", name="Cancel")).to_have_count(0)
        self.tab.settle()

    def leaks(self):
        """Since the last call."""
        found = self.finder.find(self.tab.received, [self.page.url, self.page.content(), *self.tab.requests])
        self.tab.received.clear()
        return found

    def switch(self):
        self.page.get_by_text("Presenter", exact=True).click()
        self.tab.settle()


def released_once(workspace, dataset):
    ledger, setting = Ledger(workspace, None), Setting.of("timeblind", 1)
    study = create_study(ledger, "Study", unit=Unit.MINUTE, epsilon=3)
    chosen = choose_data(ledger, study, LoadedData.of(dataset), DayChoice(study_day=1))
    propose(ledger, study, chosen, setting)
    release(ledger, Order(study, chosen, ids_confirmed=True), setting)


def test_presenter_mode_sends_no_id_file_name_or_raw_curve(tab, workspace):
    dataset = add_telltale_dataset(Datasets(workspace))
    released_once(workspace, dataset)
    visit, found = Visit(tab, dataset), {}
    with running_app(workspace.root, env={"PULSEVEIL_WORKERS": "1"}) as app:
        # With the switch off, the same search finds everything.
        tab.open(f"{app.url}/?{urlencode(visit.kept)}")
        visit.finish("Routine similarity")
        assert visit.leaks() == {"id", "file name", "raw rate", "raw shape"}

        visit.switch()
        expect(tab.page.get_by_text("Presenter mode hides raw curves")).to_be_visible()
        visit.finish(None)
        tab.received.clear()  # a poll may have been under way at the click
        found["just switched"] = visit.leaks()

        tab.open(f"{app.url}/compare?{urlencode(visit.kept | COMPARISON)}")
        tab.page.get_by_role("button", name="Start the comparison").click()
        visit.finish("Would a researcher be misled?")
        found["a comparison"] = visit.leaks()
        visit.kept["comparison"] = dict(parse_qsl(urlsplit(tab.page.url).query))["comparison"]

        for title, states in STATES.items():
            tab.go(title)
            for choices, words in states:
                visit.show(choices, words)
                assert "present=1" in tab.page.url
                found[f"{title} {choices}"] = visit.leaks()
    assert {state: leaks for state, leaks in found.items() if leaks} == {}
