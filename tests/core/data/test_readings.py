from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.curves import day_curves
from core.data.days import DaySummary, summarise_days
from core.data.pseudonyms import person_codes
from core.data.readings import Readings, id_order
from tests.support.tables import DAY, worn

rows = st.lists(
    st.tuples(
        st.sampled_from(["007", "7", "10", "b", "²"]),
        st.integers(-200, 200) | st.integers(86_300, 86_500),
        st.integers(98, 103).map(float),
    )
)


def table(rows):
    return Readings.from_columns(*([row[column] for row in rows] for column in range(3)))


def listed(readings):
    return list(zip([readings.ids[p] for p in readings.person], readings.second, readings.rate, strict=True))


@given(rows)
def test_rows_are_sorted_as_python_would_sort_them(rows):
    assert listed(table(rows)) == sorted(rows, key=lambda row: (id_order(row[0]), *row[1:]))


@given(rows, st.randoms())
def test_the_hash_ignores_order_and_how_rows_are_split(rows, random):
    shuffled = random.sample(rows, len(rows))
    assert Readings.concat([table(shuffled[::2]), table(shuffled[1::2])]).content_hash == table(rows).content_hash


def test_the_hash_sees_every_column():
    variants = [("a", 0, 70.0), ("b", 0, 70.0), ("a", 1, 70.0), ("a", 0, 70.5)]
    assert len({table([row]).content_hash for row in variants}) == 4


def test_ids_sort_by_their_numbers():
    assert table([(name, 0, 70.0) for name in ("p10", "p2", "10", "2")]).ids == ("2", "10", "p2", "p10")


@given(rows)
def test_curves_agree_with_a_plain_loop(rows):
    minutes = defaultdict(list)
    for person, second, rate in rows:
        minutes[person, *divmod(second // 60, 1440)].append(rate)
    found = {
        (person, day, minute): rate
        for person, days in day_curves(table(rows)).items()
        for day, curve in days.items()
        for minute, rate in zip(curve.minute, curve.rate, strict=True)
    }
    assert found == pytest.approx({key: np.mean(rates) for key, rates in minutes.items()})


@given(rows)
def test_picking_people_and_days_agrees_with_a_filter(rows):
    everything = table(rows)
    assert listed(everything.only(["7", "b", "absent"])) == [row for row in listed(everything) if row[0] in "7b"]
    expected = [row for row in listed(everything) if row[0] == "7" and 0 <= row[1] < 86_400]
    assert listed(everything.person_day("7", 0)) == expected


def test_a_minute_at_exactly_the_threshold_is_no_tachycardia():
    readings = Readings.concat([worn("a", 0, 3, [99, 100, 100]), worn("a", 0, 3, [101, 100, 101])])
    assert summarise_days(readings) == [DaySummary("a", DAY, readings=6, minutes=3, tachycardia_minutes=1)]


def test_pseudonyms_are_distinct_and_do_not_follow_the_ids():
    ids = tuple(map(str, range(60)))
    codes = person_codes("a", ids)
    assert list(codes.values())[24:28] == ["Y", "Z", "AA", "AB"]
    assert len(set(codes.values())) == 60
    assert tuple(codes) != ids
    assert codes != person_codes("b", ids)
