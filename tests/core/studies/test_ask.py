import hashlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.curves import day_curves
from core.data.readings import Readings
from core.errors import BudgetError, InputError
from core.privacy.randomness import SecureRandomness, SeededRandomness
from core.privacy.units import Unit
from core.studies.ask.asking import ask, is_about, question_of
from core.studies.ask.tallies import HISTOGRAM, MEAN_RATE, Tally
from core.studies.identity.fingerprints import fingerprint
from core.studies.ledger.charging import Order
from core.studies.withdrawal.withdrawing import withdraw
from tests.support.studies import IDS, TERMS, approved, chosen, group, new_study, release, spent, timeblind


class Scales(SeededRandomness):
    def laplace_counts(self, counts, scale):
        self.scales = [*getattr(self, "scales", []), scale]
        return super().laplace_counts(counts, scale)


def asked(ledger, study, name=MEAN_RATE, epsilon=0.5, taken=None, recipients=None, again=False):
    query = question_of(name, epsilon, study.unit, {})
    return ask(ledger, Order(study, taken or chosen(ledger, study), recipients), query, again=again)


def table(rows):
    return Readings.of(["a", "b", "c"], *(zip(*rows, strict=True) if rows else ([], [], [])))


ROW = st.tuples(st.integers(0, 2), st.sampled_from([0, 1, 60, 61, 120, 86_400, 86_460]), st.floats(20, 250))


@pytest.mark.parametrize("unit", Unit)
@pytest.mark.parametrize("name", [MEAN_RATE, HISTOGRAM])
@given(rows=st.lists(ROW, min_size=1, max_size=12))
def test_one_unit_moves_the_totals_by_no_more_than_the_noise_pays_for(name, unit, rows):
    person, second, _ = rows[0]
    rest = {
        Unit.READING: rows[1:],
        Unit.MINUTE: [row for row in rows if (row[0], row[1] // 60) != (person, second // 60)],
        Unit.PERSON: [row for row in rows if row[0] != person],
    }[unit]
    question, randomness = Tally(name, 0.3, unit), Scales(0)
    question.answer(question.totals(table(rest)), randomness)
    (scale,) = randomness.scales
    assert np.abs(question.totals(table(rows)) - question.totals(table(rest))).sum() / scale <= 0.3


def test_with_little_noise_the_answers_are_the_obvious_figures():
    rates = [np.concatenate([curve.rate for curve in days.values()]) for days in day_curves(group()).values()]
    mean, histogram = Tally(MEAN_RATE, 1000, Unit.READING), Tally(HISTOGRAM, 1000, Unit.PERSON)
    found = [each.answer(each.totals(group()), SecureRandomness()) for each in (mean, histogram)]
    assert found[0][0]["value"] == pytest.approx(group().rate.mean(), rel=0.001)
    share = np.mean([np.mean((each > 60) & (each <= 70)) for each in rates])
    assert found[1][2]["value"] == pytest.approx(100 * share, rel=0.03)


def test_under_person_a_name_with_a_hyphen_is_the_measure_of_the_same_meaning():
    for hyphened, measure in (("mean-rate", "mean_rate"), ("tachycardia-minutes", "minutes")):
        assert question_of(hyphened, 1, Unit.PERSON, {}) == question_of(measure, 1, Unit.PERSON, {})


@pytest.mark.parametrize("unit", [Unit.MINUTE, Unit.READING])
def test_a_smaller_unit_cannot_count_time_and_refuses_whatever_the_data(unit):
    with pytest.raises(InputError, match="unit is person"):
        question_of("tachycardia-minutes", 1, unit, {})


@pytest.mark.parametrize(("unit", "epsilon"), [(Unit.PERSON, 5), (Unit.PERSON, 0.5), (Unit.MINUTE, 0.05)])
@pytest.mark.parametrize("name", [MEAN_RATE, HISTOGRAM])
def test_the_error_bar_holds_the_truth_95_times_in_100(name, unit, epsilon):
    question, randomness = Tally(name, epsilon, unit), SeededRandomness(1)
    private = question.totals(group(days=1))
    truth = 100 * private / private.sum() if name == HISTOGRAM else 30 + 190 * private[:1] / private.sum()
    bars = np.array(
        [[(each["low"], each["high"]) for each in question.answer(private, randomness)] for _ in range(1000)]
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
    others = [{"name": HISTOGRAM}, {"epsilon": 0.4}, {"taken": chosen(ledger, study, study_day=2)}]
    for other in others:
        with pytest.raises(BudgetError):
            asked(ledger, study, **other)


def test_a_study_that_needs_approval_answers_only_about_approved_data(ledger):
    study = new_study(ledger, epsilon=3, needs_approval=True, terms=replace(TERMS, reserve=1))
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


def test_the_fingerprint_of_a_sparse_day_is_of_its_recorded_minutes():
    minute = np.arange(0, 1440, 5)
    rate = 60 + minute % 37
    pairs = np.column_stack([minute % 60, rate]).astype("<i2").tobytes()
    stored = int.from_bytes(hashlib.blake2b(pairs, key=b"key", digest_size=8).digest(), signed=True)
    assert fingerprint(Readings.from_columns(["a"] * len(minute), minute * 60, rate), b"key").every == {"a": {stored}}
