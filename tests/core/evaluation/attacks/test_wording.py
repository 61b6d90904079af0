from dataclasses import replace

import pytest
from scipy.stats import binomtest

from core.evaluation.attacks.results import AttackReport, AttackResult, PersonRisk
from core.evaluation.attacks.wording import finding, headline, most_exposed, stronger_attack, worst_harm


def result(success, *, name="routine", low=0.0, chance=1 / 7):
    return AttackResult(
        name=name, success=success, low=low, high=1, raw=0.75, raw_low=0, raw_high=1, chance=chance, people=()
    )


@pytest.mark.parametrize(
    ("success", "often"),
    [(0.71, "71 times in 100"), (0.16, "16 times in 100"), (0.999, "99 times in 100"), (0.001, "1 time in 100")],
)
def test_the_headline_never_rounds_a_finding_away(success, often):
    assert headline(result(success)) == (
        f"Someone who knows a participant's routine picks them out {often}; guessing would manage 14 times in 100."
    )


def test_a_wide_interval_is_not_passed_off_as_protection():
    assert finding(result(0.15)) == "Not shown to beat guessing"
    assert finding(result(0.30, low=0.1)).startswith("Above guessing")
    assert finding(result(0.40, low=0.2)) == "Better than guessing"
    assert finding(result(0.70, low=0.5)) == "About as good as on raw data"


def test_a_stronger_attack_is_named_when_the_lead_would_understate_the_risk():
    def second_sentence(*others):
        return stronger_attack(AttackReport(attacks=(result(0.14), *others), people=7, rounds=20))

    assert "is right 60% of the time." in second_sentence(result(0.6, name="combined", low=0.4))
    assert second_sentence(result(0.17, name="combined"), result(0.9, name="inference", low=0.8)) is None


def test_a_guessed_attribute_is_named_when_it_is_the_worst_finding():
    membership = result(0.52, name="membership", chance=0.5)
    attribute = result(0.48, name="attribute", low=0.4, chance=0.26)
    attribute = replace(attribute, as_guess=(0.61, 0.55, 0.7), about="Diabetes (yes or no)")

    def harm(attack):
        return worst_harm(AttackReport(attacks=(membership, attack), people=40, rounds=20))

    assert "guesses their Diabetes (yes or no) 48 times in 100; for people who took no part, 26" in harm(attribute)
    assert harm(replace(attribute, success=0.26, low=0.1, as_guess=(0.5, 0.4, 0.6))) is None


def test_the_most_exposed_of_many_people_is_given_an_allowance_for_luck():
    attack = replace(result(0.3, low=0.2), people=(PersonRisk(id="a", success=0.9, low=0.7, high=1, raw=1),))
    least = int(100 * binomtest(18, 20).proportion_ci(1 - 0.05 / 40).low)
    said = most_exposed(AttackReport(attacks=(attack,), people=40, rounds=20))
    assert f"scores 90 (at least {least}, allowing for luck), against 30 on average" in said
    assert "90, may be luck" in most_exposed(
        AttackReport(attacks=(replace(attack, success=0.6),), people=40, rounds=20)
    )
