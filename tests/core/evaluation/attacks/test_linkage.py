from dataclasses import replace

import numpy as np
import pytest

from core.data.curves import EMPTY_CURVE, Curve, day_curves
from core.data.days import summarise_days
from core.evaluation.attacks import linkage
from core.evaluation.attacks.learning import pick
from core.evaluation.attacks.linkage import LINKING, RealDays, practise
from core.evaluation.attacks.results import AttackReport
from core.evaluation.attacks.rounds import linkage_rounds
from core.evaluation.attacks.suite import run_attacks
from core.evaluation.attacks.traits import take
from core.importing.importer import read_files
from tests.support.attack_data import copies, crowd, strangers
from tests.support.real_data import COHORT, FITABASE, needs_real_data


@pytest.fixture(scope="module")
def study():
    curves, summaries = crowd()
    return curves, linkage_rounds(summaries, rounds=12)


def attack_altered(study, alter):
    curves, rounds = study
    published = [{name: alter(curve) for name, curve in made.items()} for made in copies(curves, rounds)]
    return run_attacks(curves, rounds, published)


def test_a_copy_is_at_the_ceiling(study):
    report = attack_altered(study, lambda curve: curve)
    assert [attack.name for attack in report.attacks] == [*LINKING, "inference"]
    for attack in report.attacks:
        assert attack.success == attack.raw
        assert attack.low <= attack.success <= attack.high
        assert attack.success > attack.chance + 0.1
    assert report["combined"].success > 0.9
    assert report.tp == 0
    assert AttackReport.from_json(report.to_json()) == report


def test_a_generator_that_ignores_its_input_is_at_chance(study):
    curves, rounds = study
    reports = [run_attacks(curves, rounds, strangers(rounds, seed)) for seed in (11, 12, 13)]
    for name in (*LINKING, "inference"):
        assert abs(np.mean([report[name].success - report[name].chance for report in reports])) < 0.06
    # One interval in 40 may clear chance by luck, and there are 21 here.
    assert sum(attack.beats_chance for report in reports for attack in report.attacks) <= 1


@pytest.mark.parametrize("curve", [EMPTY_CURVE, Curve(np.arange(1440), np.full(1440, 71.3))], ids=["empty", "flat"])
def test_identical_days_are_a_fair_tie_and_not_a_win_for_roster_order(study, curve):
    report = attack_altered(study, lambda _: curve)
    for name in LINKING:
        assert [person.success for person in report[name].people] == pytest.approx([1 / 8] * 8)
    assert report["inference"].success <= report["inference"].chance + 0.03


def test_the_labels_of_the_synthetic_days_do_not_guide_the_attacker(study):
    curves, rounds = study
    names = rounds.people
    relabelled = [dict(zip(names[1:] + names[:1], made.values(), strict=True)) for made in copies(curves, rounds)]
    assert run_attacks(curves, rounds, relabelled)["combined"].success < 0.15


def test_shuffling_the_minutes_hides_times_and_not_levels(study):
    rng = np.random.default_rng(0)
    report = attack_altered(study, lambda curve: Curve(np.arange(len(curve)), rng.permutation(curve.rate)))
    assert not report["inference"].beats_chance
    assert report["routine"].success < report["routine"].raw - 0.4
    assert report["count"].success == report["count"].raw
    assert report["level"].beats_chance


def test_removing_the_level_leaves_routine_and_wear(study):
    report = attack_altered(study, lambda curve: Curve(curve.minute, curve.rate - curve.rate.mean() + 75))
    for name in ("routine", "habits", "wear"):
        assert report[name].success == pytest.approx(report[name].raw, abs=0.011)
    assert report["level"].success < report["level"].raw


def test_combined_adapts_to_what_a_generator_leaves(study):
    rng = np.random.default_rng(0)
    report = attack_altered(study, lambda curve: Curve(curve.minute, rng.uniform(40, 160, len(curve))))
    assert report["combined"].success >= report["wear"].success - 0.1 > report["wear"].chance


def test_no_target_day_is_in_its_own_background(study, monkeypatch):
    curves, rounds = study
    real = RealDays.of(curves, rounds, 100)
    real.traits["day"] = np.arange(len(real.owner))
    overlaps, gather = [], linkage.gather_clues

    def watched(background, lineup):
        overlaps.append(np.intersect1d(background.traits["day"], lineup["day"]).size)
        return gather(background, lineup)

    monkeypatch.setattr(linkage, "gather_clues", watched)
    linkage.link(real, [take(real.traits, days) for days in real.targets])
    assert overlaps == [0] * 24


def test_what_the_attacker_learns_does_not_depend_on_the_days_it_is_tested_on(study):
    real = RealDays.of(*study, 100)
    tested = set(real.targets[0::2].ravel().tolist())
    altered = replace(real, curves=[EMPTY_CURVE if day in tested else curve for day, curve in enumerate(real.curves)])

    def weights(days, half):
        return practise(days, [take(days.traits, targets) for targets in days.targets], half)["combined"]

    assert np.array_equal(weights(real, 0), weights(altered, 0))
    assert not np.allclose(weights(real, 1), weights(altered, 1))


def test_two_people_with_two_days_each_are_enough():
    curves, summaries = crowd(2, 2)
    rounds = linkage_rounds(summaries, rounds=2, min_minutes=0)
    combined = run_attacks(curves, rounds, copies(curves, rounds))["combined"]
    assert (combined.success, combined.chance, combined.beats_chance) == (1, 0.5, False)


def test_a_day_that_clearly_belongs_to_somebody_else_is_ruled_out():
    assert pick(np.array([[9.0, 0.0], [2.0, 1.0]])).tolist() == [[1, 0], [0, 1]]


@needs_real_data
@pytest.mark.parametrize(("path", "people", "least"), [(FITABASE, 7, 0.8), (COHORT, 45, 0.5)])
def test_combined_is_strong_on_real_days(path, people, least):
    readings = read_files([path]).readings
    curves, rounds = day_curves(readings), linkage_rounds(summarise_days(readings))
    report = run_attacks(curves, rounds, copies(curves, rounds))
    assert report.people == people
    assert report["combined"].raw >= least
