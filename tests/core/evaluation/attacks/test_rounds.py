import pytest

from core.data.days import DaySummary
from core.errors import InputError
from core.evaluation.attacks.rounds import (
    TooLittleDataError,
    linkage_rounds,
    membership_rounds,
)


def summaries(**minutes):
    return [DaySummary(name, day, each, each, 0) for name, own in minutes.items() for day, each in enumerate(own)]


def test_rounds_cover_every_valid_day_and_say_what_was_left_out():
    rounds = linkage_rounds(summaries(a=[900, 100, 900, 900], b=[700] * 6, c=[900, 20]))
    assert len(rounds.selections) == 20
    assert all(selection.aligned and selection.people == ("a", "b") for selection in rounds.selections)
    used = {pair for selection in rounds.selections for pair in selection.person_days}
    assert used == {("a", 0), ("a", 2), ("a", 3), *(("b", day) for day in range(6))}
    assert "2 days" in rounds.notes[0]
    assert rounds.notes[1].endswith("to know: c.")


def test_even_and_odd_rounds_share_no_day():
    selections = linkage_rounds(summaries(a=[900] * 3, b=[900] * 7)).selections
    even, odd = ({pair for selection in selections[half::2] for pair in selection.person_days} for half in (0, 1))
    assert not even & odd


@pytest.mark.parametrize("plan", [linkage_rounds, membership_rounds])
def test_more_rounds_extend_fewer(plan):
    days = summaries(**{name: [900] * 5 for name in "abcde"})
    assert plan(days, rounds=9).selections[:4] == plan(days, rounds=4).selections


def test_membership_holds_half_out_and_works_with_one_day():
    selections = membership_rounds(summaries(**{name: [900] for name in "abcdef"})).selections
    assert {len(selection.people) for selection in selections} == {3}
    assert len(set(selections)) > 5


def test_long_records_are_cut_with_a_note():
    rounds = linkage_rounds(summaries(a=[900] * 100, b=[900] * 3))
    assert len(rounds.days["a"]) == 60
    assert "random 60" in rounds.notes[0]


@pytest.mark.parametrize(
    ("plan", "days", "message"),
    [
        (linkage_rounds, summaries(a=[900], b=[900]), "nobody here has a second day.*audit"),
        (linkage_rounds, summaries(a=[900, 900], b=[900]), "only 1 person has a second day"),
        (linkage_rounds, summaries(a=[900, 900]), "needs a crowd"),
        (membership_rounds, summaries(a=[900], b=[900]), "at least 4"),
    ],
)
def test_too_little_data_is_explained(plan, days, message):
    with pytest.raises(TooLittleDataError, match=message):
        plan(days)


def test_limits_are_refused():
    with pytest.raises(InputError, match="from 2 to 500"):
        linkage_rounds(summaries(a=[900] * 2, b=[900] * 2), rounds=1)
    with pytest.raises(InputError, match="at most 500 people"):
        linkage_rounds(summaries(**{f"p{number}": [900] * 2 for number in range(501)}))
    with pytest.raises(InputError, match="at most 200 rounds"):
        linkage_rounds(summaries(**{f"p{number}": [900] * 2 for number in range(100)}), rounds=201)
