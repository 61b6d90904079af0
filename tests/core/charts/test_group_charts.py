import numpy as np
import pytest

from core.charts.groups import group_days, minutes_by_person
from core.data.curves import Curve
from core.data.readings import Readings
from core.evaluation.groups import average_days, score_groups
from core.evaluation.scores import Scoring
from core.questions.columns import Column


def group(levels, minutes=1440):
    return {f"{level}": {0: Curve(np.arange(minutes), np.full(minutes, float(level)))} for level in levels}


def raw_rows(figure):
    return figure.tables["days"].query("source == 'Raw'")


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


def test_a_concealed_chart_is_the_same_whatever_one_persons_curve():
    rising = np.linspace(50, 90, 1440)
    people = [{"a": {0: Curve(np.arange(1440), rates)}} for rates in (rising, rising[::-1])]
    first, second = (score_groups(raw, group([70]), Scoring()) for raw in people)
    assert group_days(first, conceal=True).tables["days"].equals(group_days(second, conceal=True).tables["days"])
    assert not group_days(first).tables["days"].equals(group_days(second).tables["days"])


def test_each_category_gets_the_average_of_its_own_people():
    about = {"a": {"Sex": "F"}, "b": {"Sex": "F"}}
    readings = Readings.of("abc", np.arange(3), np.zeros(3, int), np.array([60.0, 70, 90]), None, about)
    days = average_days(readings, Column.parse("Sex=F,M"))
    assert {name: day[0] for name, day in days.items()} == {"F": 65, "other": 90}
