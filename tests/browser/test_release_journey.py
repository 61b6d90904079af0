"""A steward's whole path in Chromium, with simulated people, and its start with the 45 real ones."""

import hashlib
import io
import json
import re
import zipfile

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from core.data.clock import ALIGNED_DAY, day_text
from core.runs.service import Runs
from core.studies.catalogue import find_study
from core.studies.ledger.database import Ledger
from core.studies.ledger.history import history_of
from tests.support.browser import running_app
from tests.support.real_data import COHORT, needs_real_data
from tests.support.studies import as_csv, group

pytestmark = pytest.mark.browser


class Steward:
    def __init__(self, tab):
        self.tab, self.page = tab, tab.page

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=role != "button" or name == "Load").first.click()
        self.tab.settle()

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)
        self.page.keyboard.press("Tab")
        self.tab.settle()

    def tick(self, text):
        self.page.get_by_text(text).click()
        self.tab.settle()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible(timeout=300_000)
        self.tab.settle()

    def download(self, name):
        with self.page.expect_download() as download:
            self.click(name)
        return download.value.path().read_bytes()

    def load(self, url, path):
        # The link chooses a short setting and a small comparison; everything else is done by hand.
        setting = "generator=cohort&epsilon=2&cohort.days=1"
        self.tab.open(f"{url}/data?{setting}&preset=free&generators=cohort&epsilons=2&runs=3")
        self.page.locator("input[type=file]").set_input_files(path)
        self.tab.settle()
        self.click("Load")
        self.sees("readings of")


def from_study_to_second_refusal(steward, workspace):
    (raw,) = [dataset for dataset in Runs(workspace).datasets.all() if not dataset.simulated]
    dates, leaving, staying = {each.day for each in raw.days}, raw.people[2], raw.people[:2] + raw.people[3:]
    steward.tab.go("Release")
    steward.fill("Name of the study", "Daily tachycardia")
    steward.fill("Budget ε, per person", "3")
    steward.fill("Purpose", "Estimate tachycardia in daily life")
    steward.fill("Recipients", "The cardiology group")
    steward.click("Create study")
    steward.click("Make proposal")
    steward.sees("Every criterion was met in")
    report = PdfReader(io.BytesIO(steward.download("Download the proposal")))
    assert f"figures on {len(raw.people)} people" in " ".join(report.pages[0].extract_text().split())

    steward.fill("Name of the board", "The ethics board")
    steward.fill("Its reference", "EB-7")
    steward.click("Record approval")
    steward.click("Withdraw a person", "radio")
    steward.tab.choose("Person who withdraws", leaving)
    steward.tick("Erase the readings of")
    steward.click("Withdraw and erase")
    steward.sees("Amended, with any approval standing")
    steward.sees("(after withdrawal)")  # the page went on to what remains of the data

    steward.click("3 Release", "radio")
    steward.sees(f"This costs each of {len(staying)} people ε = 2 per person")
    steward.tick("I confirm the cost")
    steward.page.get_by_role("button", name="Release and charge").dblclick()
    steward.sees(re.compile("Making the release|Release 1 is made"))
    steward.page.reload()
    steward.sees("Release 1 is made")
    expect(steward.page.get_by_text("Refused")).to_have_count(0)
    expect(steward.page.get_by_role("button", name="Release and charge")).to_have_count(0)

    ledger = Ledger(workspace)
    (made,) = history_of(ledger, find_study(ledger, "Daily tachycardia")).charges
    assert (made.people, made.proposal) == (staying, 1)
    assert not any(leaving in dataset.people for dataset in Runs(workspace).datasets.all())

    with zipfile.ZipFile(io.BytesIO(steward.download("Download the files for recipients"))) as files:
        assert files.namelist() == ["synthetic.csv", "guarantee.json"]
        table, guarantee = files.read("synthetic.csv"), json.loads(files.read("guarantee.json"))
    assert guarantee.pop("sha256") == hashlib.sha256(table).hexdigest()
    rows = [line.split(",") for line in table.decode().splitlines()[1:]]
    assert all(re.fullmatch(r"synthetic-[1-9]\d*", name) for name, _, _ in rows)
    assert {int(minute) // 1440 for _, _, minute in rows} == {ALIGNED_DAY} - dates
    words = set(re.findall(r"[\w-]+", json.dumps(guarantee, ensure_ascii=False)))
    assert words.isdisjoint({*raw.people, *map(day_text, dates), "seed", raw.hash})


@needs_real_data
def test_the_45_people_are_explored_compared_and_attacked(tab, home):
    steward = Steward(tab)
    with running_app(home, env={"PULSEVEIL_WORKERS": "1"}) as app:
        steward.load(app.url, COHORT)
        steward.sees("of 45 people")
        tab.go("Explore")
        steward.sees("Trial made")
        tab.go("Compare")
        steward.click("Start the comparison")
        expect(tab.page.get_by_text("Figures", exact=True)).to_be_visible()
        expect(tab.page.get_by_role("button", name="Cancel")).to_have_count(0)
        tab.go("Attack")
        steward.sees("tells whether they took part")


def test_the_path_from_data_to_release_with_simulated_people(tab, home, workspace, tmp_path):
    steward = Steward(tab)
    with running_app(home, env={"PULSEVEIL_WORKERS": "1"}) as app:
        steward.load(app.url, as_csv(group(), tmp_path / "six.csv"))
        from_study_to_second_refusal(steward, workspace)
