"""Explore in Chromium, against a real app."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from core.data.simulator import simulate
from core.runs.service import Runs
from core.workspace import Workspace
from tests.fixtures.make_sample import write_fitabase
from tests.support.browser import running_app, wait_until
from tests.support.workers import LONG_RUN, worker_process

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home = tmp_path_factory.mktemp("explore") / "home"
    with running_app(home) as app:
        yield app.url, Runs(Workspace.open(home))


def reading_of(page, title):
    return page.locator(f'[aria-label^="{title}: "] svg text', has_text=re.compile(r"^\d\.\d\d$"))


def test_a_first_visit_shows_an_overlay_and_pif_only_rescores(served, tab):
    url, runs = served
    tab.open(f"{url}/explore")  # this link reruns the page twice at its start, which must not reset a slider
    page = tab.page
    expect(page.get_by_text(re.compile(r"tachycardia minutes in the raw data, \d+ in the synthetic"))).to_be_visible()
    overlay = tab.chart("Raw and synthetic heart rate")
    expect(overlay.locator(".mark-line path")).to_have_count(2)
    expect(overlay.get_by_text("100 bpm")).to_be_visible()
    expect(page.get_by_role("slider", name="Privacy budget")).to_have_attribute("aria-valuetext", "1")
    before = reading_of(page, "Privacy score (TP)").text_content()

    def queued():
        with runs.queue._database.reading() as db:
            return db.execute("SELECT count(*) FROM jobs").fetchone()[0]

    expect(page.get_by_text("Our best attack")).to_be_visible()
    assert len(tab.visible_words()) <= 150
    assert tab.serious_faults() == []
    wait_until(lambda: not queued())
    results = runs.cache.usage()
    page.get_by_role("slider", name="Privacy impact").press("Home")
    expect(reading_of(page, "Privacy score (TP)")).not_to_have_text(before)
    tab.settle()
    assert "pif=0.5" in page.url
    assert (queued(), runs.cache.usage()) == (0, results)


def test_upload_select_synthesise(served, tab, tmp_path):
    url, _ = served
    file = tmp_path / "study.csv.gz"
    readings = simulate(people=3, days=2, seed=5, per_minute=True)
    write_fitabase(readings, file)
    tab.open(f"{url}/data")
    page = tab.page
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_role("button", name=re.compile(r"\bLoad$")).click()
    expect(page.get_by_text("Real data · 3 people")).to_be_visible()
    page.get_by_text("Choose people and days").click()
    tab.choose("Day", "Each person's day 2")
    tab.go("Explore")
    tab.choose("Individual", "sim-3")
    tab.choose("Generator", "MWEM")
    raw = int((readings.person_day("sim-3", int(readings.day.max())).rate > 100).sum())
    expect(page.get_by_text("Trial made on")).to_be_visible()
    expect(page.get_by_text(f"{raw} tachycardia minutes in the raw data")).to_be_visible()
    for title in ("Privacy score (TP)", "Usefulness (TU)", "Balance (ratio)"):
        assert 0 <= float(reading_of(page, title).text_content()) <= 1


def test_a_job_survives_a_reload_can_be_cancelled_and_shows_a_killed_worker(served, tab):
    url, runs = served
    tab.open(f"{url}/?{urlencode({'generator': 'dpctgan', 'dpctgan.steps': dict(LONG_RUN.options)['steps']})}")
    page = tab.page

    def training():  # other tests' tabs may have left other jobs
        with runs.queue._database.reading() as db:
            return [
                row[0]
                for row in db.execute("SELECT worker FROM jobs WHERE state = 'running' AND payload LIKE '%dpctgan%'")
            ]

    start, cancel = page.get_by_role("button", name=re.compile(r"Start$")), page.get_by_role("button", name="Cancel")
    expect(page.get_by_text("The model is still learning")).to_be_visible()
    (worker,) = training()

    page.reload()
    expect(page.get_by_text("The model is still learning")).to_be_visible()
    assert training() == [worker]

    tab.chart("Raw and synthetic heart rate").hover(force=True)  # which brings up the chart's toolbar
    cancel.click()
    expect(page.get_by_text("This run was cancelled")).to_be_visible()
    assert not training()

    start.click()
    (worker,) = wait_until(training)
    worker_process(worker).kill()
    expect(page.get_by_text("The background worker stopped unexpectedly")).to_be_visible()
    page.get_by_role("button", name="Retry").click()
    cancel.click()
    expect(start).to_be_visible()


def test_back_returns_to_the_first_view_and_a_remote_control_works_after_the_switch(served, tab):
    url, _ = served
    tab.open(url)
    page = tab.page
    first = page.get_by_role("combobox", name="Generator").input_value()
    tab.choose("Generator", "MWEM")
    page.go_back()
    tab.settle()
    expect(page.get_by_role("combobox", name="Generator")).to_have_value(first)

    tab.go("Tour")
    for step in ("Plain", "New"):  # on, and off again
        page.get_by_text("Presenter", exact=True).click()
        tab.settle()
        page.keyboard.press("PageDown")
        expect(page).to_have_url(re.compile(f"step={step}"))
