import re

import numpy as np
import pyarrow as pa
import pytest
from scipy.interpolate import CubicSpline

from core.data.pseudonyms import person_codes
from core.data.readings import Readings
from core.data.simulator import simulate
from core.generators.registry import GENERATORS
from core.runs.pool import Pool
from core.runs.service import Runs
from tests.support.browser import wait_until
from tests.support.leaks import add_telltale_dataset
from tests.support.pages import everything_sent, run_until, text_of
from tests.support.tables import worn
from ui.widgets.setting_controls import EPSILON_STOPS
from ui.widgets.text import plain

DONE = "Trial made on"


def widget(widgets, label):
    return next(found for found in widgets if found.label.startswith(label))


def test_a_link_restores_the_selection_and_misleading_tp_is_flagged(open_page):
    app = run_until(open_page("explore", generator="laplace", epsilon=10, pif=2, person="C", day=3, seed=7), DONE)
    assert widget(app.selectbox, "Individual").value == "C"
    assert widget(app.selectbox, "Day").value == "3"
    assert widget(app.select_slider, "Privacy budget").value == 10
    assert widget(app.slider, "Privacy impact").value == 2
    assert widget(app.number_input, "Seed").value == 7
    said = text_of(app)
    assert "TP is high, yet the daily routine still shows" in said
    assert "Not realistic" in said
    assert re.search(r"\d+ tachycardia minutes in the raw data, \d+ in the synthetic", said)

    widget(app.number_input, "Difference hidden").set_value(1).run()
    assert "over the full range it is **ε = 1900**" in text_of(app)
    assert app.query_params["laplace.sensitivity"] in ("1", ["1"])


def test_a_broken_link_falls_back_to_the_defaults(open_page):
    nonsense = dict.fromkeys(("generator", "epsilon", "pif", "person", "day", "seed", "unit", "data", "people"), "nan")
    said = text_of(run_until(open_page("explore", **nonsense), DONE))
    assert "ε = 1 for one minute of one person" in said
    assert "At most 73.2 right guesses in 100" in said
    assert "no meaningful guarantee for a whole person" in said


def test_new_people_who_can_answer_nothing_are_called_noise(open_page):
    assert "mostly noise" in text_of(run_until(open_page("explore", generator="patients"), DONE))


def test_a_slow_run_waits_for_a_click_and_the_old_result_is_marked(open_page):
    app = run_until(open_page("explore", generator="laplace"), DONE)
    widget(app.button, "Pin").click().run()
    widget(app.select_slider, "Privacy budget").set_value(2.0).run()
    assert "Pinned: Plain noise (Laplace) at ε = 1 per reading" in text_of(run_until(app, DONE))
    assert not any("SmartNoise" in label for label in widget(app.selectbox, "Generator").options)
    widget(app.toggle, "Show the paper's reference").set_value(True).run()
    widget(app.selectbox, "Generator").set_value("smartnoise-dpctgan").run()
    said = text_of(app)
    assert "This run takes about" in said
    assert re.search(r"Other settings\].*\(Laplace\) at ε = 2", said)
    assert "Reference only" in said
    assert "right guesses" not in said
    assert app.button(key="start_explore")


def test_a_smartnoise_run_goes_from_the_click_through_a_worker_to_its_gauges(open_page, workspace):
    dataset = Runs(workspace).datasets.add(simulate(people=2, days=1, seed=1, per_minute=True), "mine")
    quick = {f"smartnoise-mwem.{name}": value for name, value in GENERATORS["smartnoise-mwem"].quick_options.items()}
    app = open_page("explore", data=dataset.hash[:12], generator="smartnoise-mwem", **quick)
    app.button(key="start_explore").click().run()
    said = text_of(run_until(app, DONE))
    assert "Reference only" in said
    assert re.search(r"\d+ tachycardia minutes? in the raw data, [\d,]+ in the synthetic", said)
    assert Runs(workspace).queue.work() == []


def test_the_neighbouring_stops_are_computed_ahead(open_page, workspace):
    runs = Runs(workspace)
    app = run_until(open_page("explore", generator="laplace"), DONE)
    wait_until(lambda: runs.cache.usage()[0] >= len(EPSILON_STOPS))
    sample = runs.datasets.all()[0].hash
    assert runs.trials.count(sample) == 1, "the board is told only of what was on screen"
    assert DONE in text_of(widget(app.select_slider, "Privacy budget").set_value(0.7).run())
    assert runs.trials.count(sample) == 2


def test_slow_runs_are_listed_on_any_page_in_any_tab_until_cancelled(open_page, workspace, monkeypatch):
    monkeypatch.setattr(Pool, "_tend", lambda pool: None)  # no worker starts
    for epsilon in (7, 10):
        app = open_page("explore", generator="smartnoise-dpctgan", epsilon=epsilon)
        app.button(key="start_explore").click().run()
    app = open_page("learn")
    said = text_of(app)
    assert "at ε = 7 per" in said
    assert "at ε = 10 per" in said
    assert [bar.proto.text for bar in app.get("progress")] == ["Waiting for a free core"] * 2
    widget(app.button, "Cancel").click().run()
    assert ["ε = 10" in work.title for work in Runs(workspace).queue.work()] == [True]


def test_a_change_of_day_or_individual_that_nobody_asked_for_is_announced(open_page, workspace):
    dataset = Runs(workspace).datasets.add(Readings.concat([worn("a", 0, 9), worn("b", 1, 9)]), "mine")
    codes = person_codes(dataset.hash, dataset.people)
    app = open_page("explore", data=dataset.hash[:12], day="2016-04-16", person=codes["a"], generator="laplace")
    assert any(re.match(r"a\b.*\bday\b.*\bb\b", notice.value) for notice in app.info)
    assert "**Day** is now Automatic" not in text_of(app)
    assert "**Day** is now Automatic" in text_of(widget(app.multiselect, "People").set_value([codes["a"]]).run())


def test_an_attack_that_cannot_run_gives_its_real_reason(open_page, workspace):
    short = Readings.concat([worn(name, day, 9) for name in "abc" for day in (0, 1)])
    dataset = Runs(workspace).datasets.add(short, "mine")
    said = text_of(run_until(open_page("explore", data=dataset.hash[:12], day="2016-04-16", generator="laplace"), DONE))
    assert re.search(r"No attack.*600 minutes.*Minutes that make a day valid", said)


def test_ids_stay_text_and_impossible_bounds_get_a_message(open_page, workspace):
    readings = Readings.concat([worn("![x](//host/x)", 0, 9), worn("b", 1, 9)])
    dataset = Runs(workspace).datasets.add(readings, "mine")
    app = open_page("explore", data=dataset.hash[:12], day="2016-04-16", generator="laplace")
    assert any(plain("![x](//host/x)") in caption.value for caption in app.caption)
    widget(app.number_input, "Lowest rate").set_value(240).run()
    assert "must be below the upper bound" in text_of(app)


def test_any_generator_reaches_the_declared_groups_and_an_audience_no_category_or_closest_day(open_page, workspace):
    readings = simulate(people=30, days=1, seed=1, per_minute=True, groups=True, activity=True)
    dataset = Runs(workspace).datasets.add(readings, "mine", groups='["Diagnosis=Control,Hyperthyroidism"]')
    link = {"data": dataset.hash[:12], "epsilon": 3, "keep": "resting_rate", "groups": "any", "rounds": 6}
    views = ({}, {"show": "answers"}, {"generator": "timeblind"})

    def sent(**more):
        return everything_sent(run_until(open_page("explore", **link | more), DONE))

    for view in views:
        assert "Hyperthyroidism" in sent(**view, person="all")
    run_until(open_page("explore", **link), "In a file made without this person")
    for view in views:
        assert "Hyperthyroidism" not in sent(**view, person="all", present=1)
    concealed = sent(person="A", present=1)
    assert "Privacy score (TP): 0." in concealed
    assert [each for each in ("over the 24 hours", "without this") if each in concealed] == []


def test_explore_opens_on_a_setting_that_can_say_something(open_page, workspace, monkeypatch):
    monkeypatch.setattr(Pool, "_tend", lambda pool: None)  # no worker starts
    readings = simulate(people=45, days=1, seed=1, per_minute=True, groups=True)
    dataset = Runs(workspace).datasets.add(readings, "mine", groups='["Diagnosis=A,B,C,D,E,F,G,H,I,J,K"]')
    app = open_page("explore", data=dataset.hash[:12])
    assert not widget(app.checkbox, "By **Diagnosis").value
    assert widget(app.select_slider, "Privacy budget").value > 1


@pytest.mark.parametrize("generator", [name for name, each in GENERATORS.items() if not each.reference])
def test_the_gauges_score_the_two_curves_that_are_drawn(open_page, generator):
    quick = {f"{generator}.{name}": value for name, value in GENERATORS[generator].quick_options.items()}
    app = run_until(open_page("explore", generator=generator, epsilon=3, person="B", rounds=6, **quick), DONE)
    for pif in (3.0, 1.0):
        charts = widget(app.slider, "Privacy impact").set_value(pif).run().get("vega_lite_chart")
        tables = [
            {each.name: pa.ipc.open_stream(each.data.data).read_pandas() for each in chart.proto.datasets}
            for chart in charts
        ]
        raw, synthetic = (tables[0][name].dropna() for name in ("Raw", "Synthetic"))
        shown = [each["score"]["value"][0] for each in tables if "score" in each]
        assert shown == pytest.approx(plain_scores(raw, synthetic, pif), abs=0.005)


def plain_scores(raw, synthetic, pif):
    """TP, TU and the ratio, straight from their definitions."""
    minutes, made = ((60 * each["hour"]).round().to_numpy() for each in (raw, synthetic))
    real_slope = CubicSpline(minutes, raw["rate"])(minutes, 1)
    made_slope = np.where(
        (made[0] <= minutes) & (minutes <= made[-1]), CubicSpline(made, synthetic["rate"])(minutes, 1), 0
    )
    tp = np.mean(np.minimum(np.abs(real_slope - made_slope) / np.maximum(np.abs(real_slope), 1e-12), pif)) / pif
    high, made_high = ((each["rate"] > 100).sum() for each in (raw, synthetic))
    tu = 1 - min(1, abs(made_high - high) / high)
    return tp, tu, (tp + tu) / 2


def test_presenter_mode_lists_no_real_date(open_page, workspace):
    dataset = Runs(workspace).datasets.add(Readings.concat([worn("a", 0, 9), worn("b", 1, 9)]), "mine")
    app = open_page("explore", data=dataset.hash[:12], day="2016-04-16", present=1)
    assert widget(app.selectbox, "Day").options == ["Automatic", "Each person's day 1", "The date chosen earlier"]


@pytest.mark.parametrize(
    "text", ["**a**", "_a_", "~a~", "[a](b)", ":red[a]", "<b>", "&lt;", "$a$", "# a", "`a`", "a|b", "- a", "1. a"]
)
def test_markup_is_escaped(text):
    assert not re.search(r"(?<!\\)[-.*_~\[\]<&$#`:|]", plain(text))


@pytest.mark.parametrize("label", ["A1c (Lab): 5.7 to under 6.5 (about, %)", "heart_rate.csv.gz", "sim-3's day?"])
def test_ordinary_punctuation_reaches_screen_readers_without_backslashes(label):
    assert plain(label) == label


def test_presenter_mode_withholds_every_curve_that_still_shows_the_routine(open_page, workspace):
    link = {"data": add_telltale_dataset(Runs(workspace).datasets).hash[:12], "generator": "laplace", "present": 1}
    found = {}
    for epsilon in (1, 10, 20):
        app = run_until(open_page("explore", **link, epsilon=epsilon), DONE)
        similarity = float(re.search(r"Routine similarity \*\*(.*?)\*\*", text_of(app))[1])
        found[similarity] = "Synthetic heart rate over" in everything_sent(app)
    assert found == {similarity: similarity < 0.75 for similarity in found}
    assert any(0.75 <= similarity < 0.9 for similarity in found), found
