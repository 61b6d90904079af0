import pytest

from core.evaluation.attacks.results import AttackReport, AttackResult
from core.evaluation.attacks.wording import finding, headline, stronger_attack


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
