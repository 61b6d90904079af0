import re

import pytest

from core.data.clock import ALIGNED_DAY, parse_day
from core.data.days import summarise_days
from core.data.readings import Readings
from core.data.selection import DayChoice, select
from core.errors import InputError
from tests.support.tables import DAY, worn

READINGS = Readings.concat(
    [worn("a", 0, 599), worn("a", 1, 600, 81), worn("a", 3, 700, 82), worn("b", 1, 900), worn("c", 9, 5)]
)
DAYS = summarise_days(READINGS)


def test_a_study_day_skips_short_days_but_never_an_only_day():
    selection = select(DAYS, DayChoice(study_day=1))
    assert selection.person_days == (("a", DAY + 1), ("b", DAY + 1), ("c", DAY + 9))
    (note,) = selection.notes
    assert re.search(r"\b1 day\b.* 600 minutes", note)
    assert set(selection.take(READINGS).day) == {ALIGNED_DAY} == {parse_day("2000-01-01")}


def test_people_without_that_study_day_are_named():
    selection = select(DAYS, DayChoice(study_day=2))
    assert selection.person_days == (("a", DAY + 3),)
    assert selection.notes[-1].endswith(": b, c.")


def test_a_named_date_is_kept_however_short_and_keeps_its_date():
    selection = select(DAYS, DayChoice(day=DAY))
    assert selection.person_days == (("a", DAY),)
    assert set(selection.take(READINGS).day) == {DAY}


def test_the_only_date_needs_no_choice():
    assert select(DAYS, DayChoice(people=("c",))).person_days == (("c", DAY + 9),)


def test_all_days_keep_their_place_in_time():
    taken = select(DAYS, DayChoice(people=("a",)), all_days=True).take(READINGS)
    assert set(zip(taken.day - taken.day[0], taken.rate, strict=True)) == {(0, 81), (2, 82)}
    assert set(taken.day) <= set(READINGS.day)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({}, r"4 dates.*2016-04-15, 2016-04-16.*--study-day \(1 to 2\)"),
        ({"people": ("z",)}, r"\bz\b.*a, b, c"),
        ({"day": DAY + 2}, "2016-04-17.*2016-04-15"),
        ({"study_day": 3}, r"3 days.*most.* 2\b"),
        ({"study_day": 0}, "count from 1"),
        ({"study_day": 1, "day": DAY}, "one of the two"),
        ({"min_minutes": 2000}, "0 to 1,440"),
    ],
)
def test_an_impossible_choice_names_the_possible_ones(asked, message):
    with pytest.raises(InputError, match=message):
        select(DAYS, DayChoice(**asked))


@pytest.mark.parametrize("asked", [{}, {"study_day": 1}, {"day": DAY}])
def test_no_persons_measure_rests_on_a_short_day_even_if_it_is_their_only_one(asked):
    minutes = {"whole": 700, "short": 30}
    seconds = [DAY * 86_400 + 60 * minute for worn in minutes.values() for minute in range(worn)]
    days = summarise_days(Readings.from_columns(["whole"] * 700 + ["short"] * 30, seconds, [70] * 730))
    assert select(days, DayChoice(**asked), all_days=True).people == ("whole",)
    assert select(days, DayChoice(**asked)).people == ("short", "whole")
