"""The pages on data that has no heart rate."""

import re

import pytest

from core.data.datasets import Datasets
from core.importing.importer import add_people
from core.questions.columns import Column
from tests.support.daily import daily_table
from tests.support.exports import load
from tests.support.pages import everything_sent, run_until, text_of


@pytest.fixture
def data(workspace):
    table = daily_table(30).assign(id=lambda rows: "zq-" + rows["id"])
    table.loc[0, "steps"] = 31337
    imported = load(table.to_csv(index=False), daily=("mood=mood:0:10",), facts=("sex",))
    return add_people(imported, None, [Column.parse("sex=F,M")], None).store(Datasets(workspace), "Days").hash[:12]


def test_no_page_fails_or_speaks_of_tachycardia(open_page, data):
    for name in ("data", "request", "explore", "attack", "compare"):
        app = open_page(name, data=data, generator="timeblind", rounds=6)
        assert not app.error, text_of(app)
        assert re.findall(".{0,80}tachycardia", everything_sent(app), re.I) == [], name


def test_explore_shows_a_persons_days_but_not_to_an_audience(open_page, data):
    shown = everything_sent(run_until(open_page("explore", data=data), "The synthetic person is new"))
    assert all(each in shown for each in ("31337", "zq-p0", "F minus M"))
    hidden = everything_sent(run_until(open_page("explore", data=data, present=1), "The synthetic person is new"))
    assert [each for each in ("31337", "zq-p", "F minus M") if each in hidden] == []
