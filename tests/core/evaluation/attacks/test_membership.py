import numpy as np
import pytest

from core.data.curves import Curve
from core.evaluation.attacks.membership import run_membership
from core.evaluation.attacks.rounds import membership_rounds
from tests.support.attack_data import crowd


def attack(generate):
    curves, summaries = crowd(21, 3)
    rounds = membership_rounds(summaries)
    members = ([curves[name][day] for name, day in selection.person_days] for selection in rounds.selections)
    made = ({f"synthetic-{number}": {0: curve} for number, curve in enumerate(generate(days))} for days in members)
    return run_membership(curves, rounds, made)["membership"]


def test_it_succeeds_on_a_generator_that_copies():
    result = attack(lambda days: days)
    assert result.success == result.raw == 1


def test_it_sees_through_a_little_jitter():
    rng = np.random.default_rng(0)
    assert attack(lambda days: [Curve(day.minute, day.rate + rng.normal(0, 3, len(day))) for day in days]).success > 0.9


def test_it_finds_members_in_an_exact_average_day():
    def average(days):
        return [Curve(np.arange(1440), np.nanmean([day.whole_day() for day in days], axis=0))]

    assert attack(average).low > 0.6


def test_a_generator_that_ignores_its_input_is_at_chance():
    others = iter(crowd(96, 1, 11)[0].values())
    result = attack(lambda days: [curve for _ in range(4) for curve in next(others).values()])
    assert result.low < result.chance < result.high
    assert result.success == pytest.approx(0.5, abs=0.06)


def test_an_empty_output_is_exactly_chance():
    result = attack(lambda days: [])
    assert result.success == pytest.approx(result.chance)
