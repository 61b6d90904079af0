import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from core.charts.groups import group_days, minutes_by_person
from core.data.curves import Curve
from core.data.readings import Readings
from core.data.simulator import simulate
from core.evaluation.groups import score_groups
from core.evaluation.scores import Scoring
from tests.support.pages import text_of


def group(levels, minutes=1440):
    return {f"{level}": {0: Curve(np.arange(minutes), np.full(minutes, float(level)))} for level in levels}


def raw_rows(figure):
    return figure.tables["days"].query("source == 'Raw'")


def shown(raw, synthetic, presenting):
    def page(raw, synthetic, presenting):
        from core.evaluation.scores import Scoring
        from ui.widgets.group_view import show_group_result

        show_group_result(raw, synthetic, Scoring(), presenting=presenting)

    app = AppTest.from_function(page, args=(raw, synthetic, presenting), default_timeout=120).run()
    assert not app.exception, app.exception
    return app


def test_a_concealed_chart_holds_only_raw_averages_over_several_people():
    # Five people wear the device for the first hour, and one of them all day.
    score = score_groups(group([60, 61, 62, 63], minutes=60) | group([79]), group([70]), Scoring())
    assert raw_rows(group_days(score))["middle"].tolist() == [62, 62] + [79] * 46
    concealed = raw_rows(group_days(score, conceal=True))
    assert concealed["middle"].dropna().tolist() == [65, 65]
    assert concealed[["low", "high"]].isna().all(axis=None)


@pytest.mark.parametrize("levels", [[60], [60] * 3 + [130], [130], [*range(60, 90), 130]])
def test_the_distribution_counts_everyone_once(levels):
    score = score_groups(group(levels), group([70, 120]), Scoring())
    totals = minutes_by_person(score).tables["bars"].groupby("source")[["people", "share"]].sum()
    assert totals["people"].tolist() == [score.raw.people, 2]
    assert totals["share"].tolist() == pytest.approx([1, 1])


def test_the_view_states_both_means_and_the_realism():
    raw = simulate(people=3, days=2, seed=1, per_minute=True)
    app = shown(raw, raw, presenting=False)
    mean = np.count_nonzero(raw.rate > 100) / 6
    assert f"{mean:.0f} tachycardia minutes a day in the raw group, {mean:.0f} in the synthetic" in text_of(app)
    assert "0.0 bpm from the real one" in text_of(app)
    assert "Moves like a real heart" in text_of(app)


def test_presenting_sends_the_same_charts_whatever_one_persons_curve():
    synthetic = simulate(people=2, days=1, seed=1, per_minute=True)
    rising = np.linspace(50, 90, 1440)
    days = [Readings.from_columns(["a"] * 1440, 60 * np.arange(1440), rates) for rates in (rising, rising[::-1])]

    def charts(raw, presenting):
        return [chart.proto.datasets for chart in shown(raw, synthetic, presenting).get("vega_lite_chart")]

    assert charts(days[0], presenting=True) == charts(days[1], presenting=True)
    assert charts(days[0], presenting=False) != charts(days[1], presenting=False)


def test_an_empty_synthetic_group_is_drawn():
    raw = simulate(people=1, days=1, seed=1, per_minute=True)
    assert "Not realistic" in text_of(shown(raw, Readings.concat([]), presenting=False))
