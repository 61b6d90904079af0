import pytest
from playwright.sync_api import expect

from core.data.readings import Readings
from core.data.simulator import simulate
from core.runs.service import Runs
from tests.support.browser import running_app
from tests.support.pages import everything_sent, run_until, text_of

QUICK = {"generator": "laplace", "epsilon": 10, "rounds": 6}


def add(workspace, *, days=4, prefix="patient-"):
    """Simulated readings, stored as if they were real."""
    made = simulate(people=4, days=days, seed=3, per_minute=True)
    readings = Readings.of([f"{prefix}{number}" for number in range(4)], made.person, made.second, made.rate)
    return Runs(workspace).datasets.add(readings, "Ward").hash[:12]


def click(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def test_results_evidence_and_presenter_mode(open_page, workspace):
    choices = {"data": add(workspace, prefix="**patient**-"), "view": "evidence", **QUICK}
    app = run_until(open_page("attack", **choices), "guessing would manage 25 times in 100")
    assert "Worst off: ****patient**-" in text_of(app)
    assert any("\\*\\*patient" in block.value for block in app.markdown)
    assert "The real day shows" in text_of(app)
    assert "patient" in everything_sent(app)
    assert "Known routine" in everything_sent(app)

    # The bars are always drawn; a synthetic day only where it is no near copy of the real one.
    for more, charts in (({"epsilon": 0.1}, 2), ({"epsilon": 1000}, 1), ({"view": "lineup"}, 1)):
        app = run_until(open_page("attack", **choices | more, present=1), "guessing would manage 25 times in 100")
        assert ("read as" in everything_sent(app)) == (charts == 2)
        for secret in ("patient", "Known routine", "The known routine.", "The real day shows"):
            assert secret not in everything_sent(app)
        assert len(app.get("vega_lite_chart")) == charts

    app = run_until(open_page("attack", **choices | {"view": "tp"}), "Here it misleads")
    assert "TP rewards jitter" in text_of(app)


def test_with_one_day_it_explains_and_still_audits(open_page, workspace):
    app = open_page("attack", data=add(workspace, days=1), trials=400, view="audit", **QUICK | {"epsilon": 1})
    assert "nobody here has a second day" in text_of(app)
    click(app, "Run the audit")
    run_until(app, "found nothing against the claim of ε = 1 for one reading")


def test_a_slow_attack_waits_for_a_click(open_page, workspace):
    choices = {"data": add(workspace), "generator": "smartnoise-aim"}
    assert "This attack synthesises 20 times" in text_of(open_page("attack", **choices))
    many = {"keep": "minutes,mean_rate,resting_rate,peak_rate,episodes", "rounds": 50}
    assert "synthesises 50 times" in text_of(open_page("attack", **choices | many | {"generator": "patients"}))
    assert not Runs(workspace).queue.busy_workers()


def test_explore_shows_the_best_attack(open_page, workspace):
    run_until(open_page("explore", data=add(workspace), **QUICK), "Our best attack is right")


@pytest.mark.browser
def test_a_cold_link_runs_the_attack_and_a_room_plays_the_lineup(tab, home):
    with running_app(home) as app:
        tab.open(f"{app.url}/attack?generator=laplace&epsilon=10&rounds=6")
        page = tab.page
        expect(page.get_by_role("heading", name="guessing manages 25")).to_be_visible()
        page.get_by_text("Line-up", exact=True).click()
        expect(tab.chart("Synthetic day D")).to_be_visible()  # the buttons move until then
        expect(page.get_by_text("is theirs")).to_have_count(0)
        page.get_by_role("button", name="Pick A").click()
        expect(page.get_by_text("is theirs")).to_have_count(1)
        expect(page.get_by_text("You picked A")).to_be_visible()
        page.get_by_role("button", name="Next line-up").click()
        expect(page.get_by_text("is theirs")).to_have_count(0)
        tab.settle()
