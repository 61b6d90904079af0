import hashlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.curves import day_curves
from core.data.readings import Readings
from core.errors import BudgetError, InputError
from core.privacy.randomness import SecureRandomness, SeededRandomness
from core.privacy.units import Unit
from core.runs.service import Runs
from core.studies.ask.asking import ask, is_about
from core.studies.ask.mean_errors import compare_errors
from core.studies.ask.queries import (
    HISTOGRAM,
    MEAN_RATE,
    MINUTES,
    QUESTIONS,
    Query,
    answer,
    exact_values,
    skips_minutes,
    totals,
)
from core.studies.identity.fingerprints import fingerprint
from core.studies.ledger.charging import Order
from core.studies.withdrawal.withdrawing import withdraw
from tests.support.studies import IDS, approved, chosen, group, new_study, release, spent, timeblind


class Scales(SeededRandomness):
    def laplace_counts(self, counts, scale):
        self.scales = [*getattr(self, "scales", []), scale]
        return super().laplace_counts(counts, scale)


def asked(ledger, study, name=MINUTES, epsilon=0.5, taken=None, recipients=None, again=False, **more):
    query = Query(name=name, epsilon=epsilon, unit=study.unit, **more)
    return ask(ledger, Order(study, taken or chosen(ledger, study), recipients), query, again=again)


def table(rows):
    return Readings.of(["a", "b", "c"], *(zip(*rows, strict=True) if rows else ([], [], [])))


ROW = st.tuples(st.integers(0, 2), st.sampled_from([0, 1, 60, 61, 120, 86_400, 86_460]), st.floats(20, 250))


@pytest.mark.parametrize("unit", Unit)
@pytest.mark.parametrize("name", QUESTIONS)
@given(rows=st.lists(ROW, min_size=1, max_size=12))
def test_one_unit_moves_the_totals_by_no_more_than_the_noise_pays_for(name, unit, rows):
    person, second, _ = rows[0]
    rest = {
        Unit.READING: rows[1:],
        Unit.MINUTE: [row for row in rows if (row[0], row[1] // 60) != (person, second // 60)],
        Unit.PERSON: [row for row in rows if row[0] != person],
    }[unit]
    question, randomness = Query(name=name, epsilon=0.3, unit=unit), Scales(0)
    answer(totals(table(rest), question), question, 3, randomness)
    (scale,) = randomness.scales
    assert np.abs(totals(table(rows), question) - totals(table(rest), question)).sum() / scale <= 0.3


def test_a_person_with_endless_tachycardia_is_capped():
    always = Readings.from_columns(["a"] * 1440, np.arange(1440) * 60, np.full(1440, 180))
    assert totals(always, Query(name=MINUTES, epsilon=1, unit=Unit.PERSON)).tolist() == [100_000, 0]


def test_under_person_an_answer_never_uses_the_number_of_people():
    for name in QUESTIONS:
        question = Query(name=name, epsilon=1, unit=Unit.PERSON)
        private = totals(group(), question)
        assert answer(private, question, 6, SeededRandomness(0)) == answer(private, question, 99, SeededRandomness(0))


def test_with_little_noise_the_answers_are_the_obvious_figures():
    people = [list(days.values()) for days in day_curves(group()).values()]
    rates = [np.concatenate([curve.rate for curve in days]) for days in people]
    expected = {
        MINUTES: np.mean([np.mean([curve.tachycardia_minutes() for curve in days]) for days in people]),
        MEAN_RATE: np.mean([np.mean([curve.rate.mean() for curve in days]) for days in people]),
        HISTOGRAM: 100 * np.mean([np.mean((each > 60) & (each <= 70)) for each in rates]),
    }
    for name, truth in expected.items():
        question = Query(name=name, epsilon=1000, unit=Unit.PERSON)
        estimates = answer(totals(group(), question), question, 6, SecureRandomness())
        assert estimates[2 if name == HISTOGRAM else 0]["value"] == pytest.approx(truth, rel=0.03)


@pytest.mark.parametrize(("unit", "epsilon"), [(Unit.PERSON, 5), (Unit.PERSON, 0.5), (Unit.MINUTE, 0.05)])
@pytest.mark.parametrize("name", QUESTIONS)
def test_the_error_bar_holds_the_truth_95_times_in_100(name, unit, epsilon):
    readings = group(days=1)
    question, randomness = Query(name=name, epsilon=epsilon, unit=unit), SeededRandomness(1)
    private, truth = totals(readings, question), exact_values(readings, question, 6)
    bars = np.array(
        [[(each["low"], each["high"]) for each in answer(private, question, 6, randomness)] for _ in range(1000)]
    )
    covered = ((bars[..., 0] <= truth + 1e-9) & (truth <= bars[..., 1] + 1e-9)).mean(axis=0)
    assert covered.min() >= 0.93
    assert epsilon == 0.5 or covered.min() <= 0.985  # and the bar is not simply everything


def test_answers_and_releases_share_a_budget_and_the_same_question_is_free(ledger):
    study = new_study(ledger)
    first, new = asked(ledger, study)
    assert new
    release(ledger, study, timeblind(0.5))
    assert asked(ledger, study) == (first, False)
    assert spent(ledger, study) == dict.fromkeys(IDS, 1)
    assert "zq-" not in str(first.published)
    others = [{"name": MEAN_RATE}, {"epsilon": 0.4}, {"threshold": 110}, {"taken": chosen(ledger, study, study_day=2)}]
    for other in others:
        with pytest.raises(BudgetError):
            asked(ledger, study, **other)


def test_a_study_that_needs_approval_answers_only_about_approved_data(ledger):
    study = new_study(ledger, epsilon=3, needs_approval=True)
    with pytest.raises(InputError, match="needs approval"):
        asked(ledger, study)
    approved(ledger, study, timeblind())
    with pytest.raises(InputError, match="needs approval"):
        asked(ledger, study, taken=chosen(ledger, study, people=IDS[:1]))
    asked(ledger, study)
    assert [each.kind for each in withdraw(ledger, study, IDS[0]).included_in] == ["answer"]
    assert asked(ledger, study, again=True)[0].people == IDS[1:]
    for again, message in [(False, "for other recipients"), (True, "needs approval")]:
        with pytest.raises(InputError, match=message):
            asked(ledger, study, recipients="An insurer", again=again)


def test_each_recipient_keeps_their_own_free_answer(ledger):
    study = new_study(ledger, epsilon=9)
    first, _ = asked(ledger, study, recipients="Lab A")
    asked(ledger, study, recipients="Lab B", again=True)
    assert asked(ledger, study, recipients="Lab A") == (first, False)


def test_whether_an_answer_repeats_depends_on_the_request_and_never_on_the_readings(ledger):
    study, day = new_study(ledger, unit=Unit.PERSON, epsilon=9), int(group().day.min())
    absent = group().where((group().person != 0) | (group().day != day))
    first, _ = asked(ledger, study, taken=chosen(ledger, study, absent, day=day))
    assert asked(ledger, study, taken=chosen(ledger, study, absent, day=day, people=IDS[1:]))[1]
    with_them = chosen(ledger, study, day=day)
    assert asked(ledger, study, taken=with_them) == (first, False)
    assert not is_about(first, with_them.digests)


def test_the_comparison_is_free_and_matches_what_the_noise_predicts(ledger):
    study = new_study(ledger)
    query = Query(name=MINUTES, epsilon=0.2, unit=study.unit)
    comparison = compare_errors(Runs(ledger.workspace), chosen(ledger, study), query)
    assert comparison.generator == "timeblind"
    assert comparison.asked == pytest.approx(1 / 0.2 / 6, rel=0.25)  # one draw, shared among six
    assert comparison.synthetic > 1.5 * comparison.asked  # six draws
    assert spent(ledger, study) == {}


def test_sparse_readings_stand_for_time_only_where_the_unit_can_afford_it():
    sparse = Readings.from_columns(["a"] * 24, np.arange(24) * 300, [120] * 24)
    minutes = [exact_values(sparse, Query(name=MINUTES, epsilon=1, unit=unit), 1)[0] for unit in Unit]
    assert dict(zip(Unit, minutes, strict=True)) == {Unit.READING: 24, Unit.MINUTE: 24, Unit.PERSON: 120}
    assert (skips_minutes(sparse), skips_minutes(group())) == (True, False)


def test_the_fingerprint_of_a_sparse_day_is_of_its_recorded_minutes():
    minute = np.arange(0, 1440, 5)
    rate = 60 + minute % 37
    pairs = np.column_stack([minute % 60, rate]).astype("<i2").tobytes()
    stored = int.from_bytes(hashlib.blake2b(pairs, key=b"key", digest_size=8).digest(), signed=True)
    assert fingerprint(Readings.from_columns(["a"] * len(minute), minute * 60, rate), b"key").every == {"a": {stored}}
