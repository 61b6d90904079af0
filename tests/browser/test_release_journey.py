"""A steward's whole path in Chromium, from two files to the recipients' zip, with its screens, clicks and words."""

import hashlib
import io
import json
import re
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from core.data.clock import ALIGNED_DAY, day_text
from core.data.simulator import simulate
from core.data.simulator.people import DIAGNOSES
from core.runs.service import Runs
from core.studies.catalogue import all_studies
from core.studies.ledger.database import Ledger
from core.studies.ledger.history import history_of
from tests.support.browser import running_app
from tests.support.real_data import COHORT, needs_real_data
from tests.support.studies import as_csv, renamed

pytestmark = pytest.mark.browser


class Steward:
    """Counts every click of the mouse. A form takes one, and the Tab key then leads through its boxes."""

    def __init__(self, tab, *, with_axe=False):
        self.tab, self.page, self.with_axe = tab, tab.page, with_axe
        self.clicks, self.views = 0, []

    def click(self, name):
        self.clicks += 1
        self.page.get_by_role("button", name=name).first.click()
        self.tab.settle()

    def tick(self, text):
        self.clicks += 1
        self.page.get_by_text(text).first.click()
        self.tab.settle()

    def upload(self, path):
        self.clicks += 1
        self.page.locator("input[type=file]").last.set_input_files(path)
        self.tab.settle()

    def fill(self, texts):
        boxes = {self.page.get_by_role("textbox", name=label): text for label, text in texts.items()}
        self.clicks += 1
        next(iter(boxes)).click()
        for box, text in boxes.items():
            for _ in range(6):
                if not box.evaluate("box => box === document.activeElement"):
                    self.page.keyboard.press("Tab")
            expect(box).to_be_focused()
            self.page.keyboard.insert_text(text)
            self.page.keyboard.press("Tab")
            self.tab.settle()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()
        self.tab.settle()

    def reads(self, text):
        self.sees(text)
        self.views.append((self.page.get_by_role("heading", level=1).inner_text(), len(self.tab.visible_words())))
        assert self.page.locator(r'[aria-label*="\\"]').count() == 0, "a screen reader would say the backslashes"
        assert not self.with_axe or self.tab.serious_faults() == []

    def download(self, name):
        with self.page.expect_download() as download:
            self.click(name)
        return download.value.path().read_bytes()

    def to_the_setting(self, url, readings, people, groups):
        self.tab.open(f"{url}/data")
        self.reads("Add data from")
        self.upload(readings)
        self.click(re.compile("^Load$"))
        self.reads("readings of")
        self.upload(people)
        self.sees("people have a row")
        self.fill(groups)
        self.reads("People:")
        self.click("Keep these groups")
        self.sees("Who gets data on")
        self.fill(
            {"Recipients": "The cardiology group", "Purpose": "Tachycardia", "Responsible officer": "The officer"}
        )
        self.tick(re.compile("^Mean rate:"))
        self.reads("What do they need to learn?")
        self.click("Save and see")
        self.reads(re.compile("guessing manages|Best attack"))

    def to_the_approval(self):
        self.click("Fix the budget and propose")
        self.reads("Proposal 1: waiting")
        report = PdfReader(io.BytesIO(self.download("Download the board's report")))
        self.fill({"Name of the board": "The ethics board", "Its reference": "EB-7"})
        self.click("Record the decision")
        self.reads("I confirm the cost")
        return " ".join(report.pages[0].extract_text().split())

    def to_the_zip(self):
        self.tick("I confirm the cost")
        self.clicks += 1
        self.page.get_by_role("button", name="Release and charge").dblclick()
        self.sees(re.compile("Making the release|Release 1 is made"))
        self.page.reload()
        self.reads("Release 1 is made")
        return zipfile.ZipFile(io.BytesIO(self.download("Download the files for recipients")))

    def check_effort(self):
        assert list(dict(self.views)) == ["Data", "Request", "Setting", "Board", "Release"]
        assert self.clicks <= 15
        assert max(words for _, words in self.views) <= 150, self.views
        assert sum(words for _, words in self.views) <= 1200, self.views


def simulated_files(folder, people=60, days=2):
    made = simulate(people=people, days=days, seed=5, per_minute=True, groups=True)
    ids = [f"zq-{number:03}" for number in range(people)]
    table = pd.DataFrame([{"Id": new, **made.about[old]} for new, old in zip(ids, made.ids, strict=True)])
    table.to_csv(folder / "people.csv", index=False)
    return as_csv(renamed(made, ids), folder / "simulated.csv"), folder / "people.csv"


def test_two_files_become_an_approved_release_by_diagnosis_with_a_withdrawal(tab, home, workspace, tmp_path):
    steward, leaving = Steward(tab, with_axe=True), "zq-002"
    with running_app(home, env={"PULSEVEIL_WORKERS": "1"}) as app:
        steward.to_the_setting(app.url, *simulated_files(tmp_path), {"Diagnosis": ", ".join(DIAGNOSES)})
        raw = Runs(workspace).datasets.all()[-1]
        assert not all_studies(Ledger(workspace))
        assert "60 people" in steward.to_the_approval()

        aside = Steward(tab)  # a withdrawal is no part of the path that is counted
        tab.open(f"{app.url}/studies?manage=withdraw")
        tab.choose("Person who withdraws", leaving)
        aside.tick("Erase the readings of")
        aside.click("Withdraw and erase")
        aside.sees("Amended, with any approval standing")
        aside.sees("(after withdrawal)")  # the page went on to what remains of the data
        tab.go("Release")
        steward.sees("This costs each of 59 people")
        files = steward.to_the_zip()
        expect(tab.page.get_by_role("button", name="Release and charge")).to_have_count(0)
    steward.check_effort()

    ledger = Ledger(workspace)
    (made,) = history_of(ledger, *all_studies(ledger)).charges
    assert (set(raw.people) - set(made.people), made.proposal, made.created_by) == ({leaving}, 1, "The officer")
    assert not any(leaving in dataset.people for dataset in Runs(workspace).datasets.all())
    assert set(files.namelist()) == {
        "synthetic.csv",
        "days.csv",
        "guarantee.json",
        "estimates.csv",
        "people.csv",
        "results.html",
        "data-card.pdf",
        "datapackage.json",
        "recompute.py",
        "recompute.R",
    }
    estimates = pd.read_csv(files.open("estimates.csv"))
    asked = {(measure, f"Diagnosis={each}") for measure in ("minutes", "resting_rate") for each in DIAGNOSES}
    assert asked <= set(zip(estimates["measure"], estimates["group"], strict=True))
    table, guarantee = pd.read_csv(files.open("synthetic.csv")), json.loads(files.read("guarantee.json"))
    assert guarantee.pop("sha256") == hashlib.sha256(files.read("synthetic.csv")).hexdigest()
    assert table["Id"].str.fullmatch(r"synthetic-[1-9]\d*").all()
    assert table["Unix_Min"].min() // 1440 == ALIGNED_DAY
    words = set(re.findall(r"[\w-]+", json.dumps(guarantee, ensure_ascii=False)))
    assert words.isdisjoint({*raw.people, *(day_text(each.day) for each in raw.days), "seed", raw.hash})


@needs_real_data
def test_on_the_45_people_the_risk_shows_before_the_budget_is_fixed(tab, home, workspace):
    steward = Steward(tab)
    with running_app(home, env={"PULSEVEIL_WORKERS": "1"}) as app:
        steward.to_the_setting(
            app.url, COHORT, COHORT.with_name("people.csv"), {"Gender": "F, M", re.compile("A1c.*cut"): "5.7, 6.5"}
        )
        steward.sees("So few people can")
    assert not all_studies(Ledger(workspace))
