"""Explore in Chromium, against a real app."""

import re
import time
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from scipy.interpolate import CubicSpline

from core.charts.theme import RAW, SYNTHETIC
from core.data.simulator import simulate
from core.generators.registry import GENERATORS
from core.runs.service import Runs
from core.workspace import Workspace
from tests.fixtures.make_sample import write_fitabase
from tests.support.browser import running_app, wait_until
from tests.support.workers import LONG_RUN, worker_process

pytestmark = pytest.mark.browser

GAUGES = ("Privacy score (TP)", "Usefulness (TU)", "Balance (ratio)")
# Vega keeps the points of each line on its SVG path.
_POINTS_BY_COLOUR = """paths => Object.fromEntries(paths.map(({__data__: line}) => [
    line.stroke,
    line.mark.items.filter(point => point.defined).map(({datum}) => [Math.round(datum.hour * 60), datum.rate]),
]))"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home = tmp_path_factory.mktemp("explore") / "home"
    with running_app(home) as app:
        yield app.url, Runs(Workspace.open(home))


def reading_of(page, title):
    return page.locator(f'[aria-label^="{title}: "] svg text', has_text=re.compile(r"^\d\.\d\d$"))


def drawn_curves(tab):
    """The overlay's raw and synthetic line, each as a rate for every minute that it has."""
    lines = tab.chart("Raw and synthetic heart rate").locator(".mark-line path").evaluate_all(_POINTS_BY_COLOUR)
    return dict(lines.get(RAW, [])), dict(lines.get(SYNTHETIC, []))


def drawn_gauges(tab):
    return [float(reading_of(tab.page, title).text_content()) for title in GAUGES]


def slow_scores(raw, synthetic, pif):
    """TP, TU and the ratio as docs/maintainers/scores.md defines them, without any of the product's code."""

    def slopes(curve):
        if len(curve) < 2:
            return {}
        spline = CubicSpline(list(curve), list(curve.values()))
        return {minute: float(spline(minute, 1)) for minute in range(min(curve), max(curve) + 1)}

    raw_slopes, synthetic_slopes, total = slopes(raw), slopes(synthetic), 0
    for minute in raw:
        slope = raw_slopes.get(minute, 0)
        difference = abs(slope - synthetic_slopes.get(minute, 0))
        if abs(slope) >= 1e-9:
            total += min(difference / abs(slope), pif)
        elif difference >= 1e-9:
            total += pif
    tp = total / (len(raw) * pif)
    real, made = (sum(rate > 100 for rate in curve.values()) for curve in (raw, synthetic))
    tu = 1 - min(1, abs(made - real) / real) if real else float(made == 0)
    return [tp, tu, (tp + tu) / 2]


def check_gauges(tab, pif, replacing=None):
    """Waits for the trial that the controls describe, and returns its curves."""
    tab.settle()
    expect(tab.page.get_by_text("Trial made on")).to_be_visible()
    deadline = time.monotonic() + 10  # each chart takes its new data in its own time
    while True:
        curves = wait_until(lambda: all(drawn := drawn_curves(tab)) and drawn)
        if curves != replacing and drawn_gauges(tab) == pytest.approx(slow_scores(*curves, pif), abs=0.0051):
            return curves
        assert time.monotonic() < deadline, (drawn_gauges(tab), slow_scores(*curves, pif))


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


def test_the_gauges_score_the_curves_that_are_drawn_as_each_control_moves(served, tab):
    url, _ = served
    tab.open(f"{url}/?generator=laplace&reference=1")
    first = check_gauges(tab, pif=3)
    tab.choose("Individual", "sim-3")
    raw, synthetic = check_gauges(tab, pif=3, replacing=first)
    assert raw != first[0]
    tab.page.get_by_role("slider", name="Privacy impact").press("End")
    assert check_gauges(tab, pif=10) == (raw, synthetic)

    tab.page.get_by_role("slider", name="Privacy budget").press("End")
    curves = check_gauges(tab, pif=10, replacing=(raw, synthetic))
    for generator in ("timeblind", "patients"):
        tab.choose("Generator", GENERATORS[generator].label)
        curves = check_gauges(tab, pif=10, replacing=curves)
        assert curves[0] == raw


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
    check_gauges(tab, pif=3)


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
