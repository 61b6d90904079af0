"""Explore in Chromium, against a real app."""

import re
from functools import partial
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from core.data.sample import sample_readings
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

    expect(page.get_by_text("An attacker picks people out")).to_be_visible()
    assert len(tab.visible_words()) <= 150
    assert tab.serious_faults() == []
    wait_until(lambda: not queued())
    results = runs.cache.usage()
    page.get_by_role("slider", name="Privacy impact").press("Home")
    expect(reading_of(page, "Privacy score (TP)")).not_to_have_text(before)
    tab.settle()
    assert "pif=0.5" in page.url
    assert (queued(), runs.cache.usage()) == (0, results)


def test_the_browser_switches_to_what_the_page_then_draws_and_the_board_is_told(served, tab):
    url, runs = served
    page, held = tab.page, None

    def pass_on_or_hold(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda message: server.send(message) if held is None else held.append((server, message)))

    def drawn():
        """Each chart's marks. Vega numbers its clip paths anew."""
        marks = ".st-key-explore_result .role-mark > *"
        shapes = page.eval_on_selector_all(marks, "all => all.map(e => e.getAttribute('d') ?? e.textContent)")
        return sorted(shapes)

    page.route_web_socket(re.compile("_stcore/stream"), pass_on_or_hold)
    tab.open(f"{url}/?generator=laplace&epsilon=20&seed=4&rounds=6&data={sample_readings().content_hash[:12]}")
    expect(page.get_by_text("An attacker picks people out")).to_be_visible()
    epsilon, pif = (page.get_by_role("slider", name=name) for name in ("Privacy budget", "Privacy impact"))
    result, sample = page.locator(".st-key-explore_result"), sample_readings().content_hash
    expect(result).to_have_attribute("data-stops", "15")

    def pick_the_last_person():
        page.get_by_role("combobox", name="Individual").click()
        page.get_by_role("option").last.click()

    for move in (
        partial(epsilon.press, "Home"),
        partial(pif.press, "Home"),
        pick_the_last_person,
        partial(pif.press, "End"),
    ):
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        before, held = drawn(), []
        move()
        switched = wait_until(lambda before=before: drawn() != before and drawn())  # the server has heard nothing
        expect(result).to_have_attribute("data-ahead", "")
        messages, held = held, None
        for server, message in messages:
            server.send(message)
        expect(result).not_to_have_attribute("data-ahead", "")
        assert drawn() == switched
    page.reload()
    wait_until(lambda: drawn() == switched)

    expect(result).to_have_attribute("data-stops", "15")
    tried, box = runs.trials.count(sample), epsilon.locator("xpath=../..").bounding_box()
    start = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + 60, start[1], steps=12)
    passed = int(epsilon.input_value())
    page.mouse.move(start[0] - 20, start[1], steps=12)
    page.mouse.up()
    assert passed >= 2
    wait_until(lambda: not page.wait_for_timeout(100) and runs.trials.count(sample) == tried + passed)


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
    for step in (2, 3):  # on, and off again
        page.get_by_text("Presenter", exact=True).click()
        tab.settle()
        page.keyboard.press("PageDown")
        expect(page).to_have_url(re.compile(f"step={step}"))
