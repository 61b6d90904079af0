"""What every generator of ours promises, under each of its units and its own neighbour relation."""

import random
from dataclasses import replace

import numpy as np
import pytest
import torch

from core.data.clock import ALIGNED_DAY, MINUTES_A_DAY, SECONDS_A_DAY
from core.data.curves import minute_means
from core.data.readings import Readings
from core.data.simulator import simulate
from core.generators.base import Generator, Output
from core.generators.registry import GENERATORS
from core.generators.setting import Setting
from core.generators.synthesis import synthesise
from core.privacy.domain import Domain
from core.privacy.randomness import SecureRandomness, SeededRandomness
from core.privacy.units import Unit
from core.signals.summarising import summarise

DAY = 19_000
SHORT_DAY = Domain(minutes=60)
CASES = [(each, unit) for each in GENERATORS.values() if not each.reference for unit in each.units]
FILLS_THE_DAY = {"timeblind"}  # hides wear time by giving everyone every minute


@pytest.fixture(params=CASES, ids=lambda case: f"{case[0].name}-{case[1]}")
def case(request):
    return request.param


def table(ids, person, minute, rate):
    return Readings.of(ids, person, DAY * SECONDS_A_DAY + 60 * np.asarray(minute, np.int64), rate)


def resting(people=3):
    """Four readings in each of minutes 5 to 54, all from 60 to 75 bpm."""
    person, minute = (axis.ravel().repeat(4) for axis in np.mgrid[:people, 5:55])
    rate = np.random.default_rng(0).integers(60, 76, len(person))
    return table([f"p{number}" for number in range(people)], person, minute, rate)


def sample_for(case):
    return resting(people=40 if case[1] is Unit.PERSON else 3)


def run(case, readings, epsilon=5.0, randomness=None, *, options=None, domain=SHORT_DAY, observer=None):
    generator, unit = case
    setting = Setting.of(generator, epsilon, unit=unit, options={**generator.quick_options, **(options or {})})
    randomness = randomness or SeededRandomness(0)
    return synthesise(readings, setting, randomness, observer=observer, device="cpu", domain=domain)


def assert_within(readings, domain):
    assert np.all((readings.rate >= domain.min_bpm) & (readings.rate <= domain.max_bpm))
    assert np.all(readings.unix_minute % MINUTES_A_DAY < domain.minutes)


def test_the_seed_alone_decides_the_table(case):
    def table_for(seed, global_seed):
        random.seed(global_seed)
        np.random.seed(global_seed)
        torch.manual_seed(global_seed)
        return run(case, sample_for(case), randomness=SeededRandomness(seed)).readings.content_hash

    assert table_for(1, global_seed=1) == table_for(1, global_seed=2) != table_for(2, global_seed=2)


def test_the_noise_does_not_come_from_the_public_draws(case):
    class SamePublicDraws(SeededRandomness):
        def public(self, purpose):
            return SeededRandomness(0).public(purpose)

    tables = {run(case, sample_for(case), 1.0, SamePublicDraws(seed)).readings.content_hash for seed in range(3)}
    assert len(tables) > 1


def test_previews_do_not_change_the_result_and_progress_only_rises(case):
    shares = []

    def observer(share, preview):
        shares.append(share)
        if preview:
            assert_within(preview(), SHORT_DAY)

    watched = run(case, sample_for(case), observer=observer)
    assert watched.readings.content_hash == run(case, sample_for(case)).readings.content_hash
    assert [0, *shares, 1] == sorted([0, *shares, 1])


@pytest.mark.parametrize("epsilon", [0.01, 0.3, 20.0])
def test_spends_at_most_what_was_asked(case, epsilon):
    result = run(case, sample_for(case), epsilon)
    assert 0 < result.guarantee.epsilon <= epsilon
    assert result.guarantee.delta <= (1e-6 if case[0].uses_delta else 0)
    assert result.guarantee.unit is case[1]
    assert_within(result.readings, SHORT_DAY)


def with_extreme(case, readings, rate):
    """The neighbour that holds one reading at this rate."""
    generator, unit = case
    if generator.replaces_values:
        return Readings.of(readings.ids, readings.person, readings.second, np.r_[rate, readings.rate[1:]])
    owner = "newcomer" if unit is Unit.PERSON else readings.ids[0]
    return Readings.concat([readings, table([owner], [0], [58], [rate])])


def widens_the_range(case, rate):
    """Whether the extreme reading typically takes the output further than it ever goes without it."""
    direction = np.sign(rate - 70)

    def reaches(readings):
        outputs = (run(case, readings, 0.1, SeededRandomness(seed)).readings for seed in range(12))
        return [np.max(direction * output.rate, initial=-1000) for output in outputs]

    readings = sample_for(case)
    return np.median(reaches(with_extreme(case, readings, rate))) > max(reaches(readings))


@pytest.mark.parametrize("rate", [190.0, 31.0])
def test_one_extreme_reading_does_not_widen_the_range(case, rate):
    assert not widens_the_range(case, rate)


@pytest.mark.parametrize("rate", [190.0, 31.0])
def test_that_check_catches_bounds_taken_from_the_data(rate):
    class Leaky(Generator):
        name, units = "leaky", (Unit.READING,)

        def generate(self, rows, params, randomness, progress):
            rates = rows.rate.min() + np.ptp(rows.rate) * randomness.uniform(len(rows))
            return Output(rows=replace(rows, rate=rates), epsilon=params.epsilon)

        def expected_seconds(self, params, rows):
            return 0

    assert widens_the_range((Leaky(), Unit.READING), rate)


AWKWARD = {
    "one person": resting(people=1),
    "one reading": table(["a"], [0], [7], [80]),
    "no reading": table(["a", "b"], [], [], []),
    "nobody": table([], [], [], []),
    "one person without readings": table(["a", "b", "c"], [0, 2], [0, 59], [70, 120]),
    "a constant rate": table(["a"], [0] * 60, range(60), [100] * 60),
    "all in one minute": table(["a"], [0] * 300, [59] * 300, [220] * 300),
}


@pytest.mark.parametrize("epsilon", [0.01, 1.0, 1000.0])
@pytest.mark.parametrize("name", AWKWARD)
def test_any_input_gives_a_result(case, name, epsilon):
    result = run(case, AWKWARD[name], epsilon)
    assert_within(result.readings, SHORT_DAY)
    assert case[1] is Unit.PERSON or result.readings.ids == AWKWARD[name].ids


EVERY_STATISTIC = {
    "keep": "Age,steps",
    "shares": "resting_rate>75,Sex",
    "quartiles": "minutes",
    "model": "resting_rate~Age+steps+Sex",
    "changes": "mean_rate:-1..-1:0..0",
    "event": "Start",
    "covariates": '["Age=18:90", "Sex=F,M"]',
}


@pytest.mark.parametrize("epsilon", [0.01, 1000.0])
@pytest.mark.parametrize("name", ["nobody", "one person without readings", "a constant rate"])
def test_any_input_gives_the_same_figures_by_name_and_no_real_fact(name, epsilon):
    case, facts = (GENERATORS["patients"], Unit.PERSON), {"Age": "47.123", "Sex": "X", "Start": "2022-01-08"}
    result = run(case, replace(AWKWARD[name], about={"a": facts}), epsilon, options={**EVERY_STATISTIC, "people": 4})
    asked = Setting.of("patients", 1, options=EVERY_STATISTIC).request.questions
    assert {(each.measure, each.statistic) for each in result.estimates} >= {
        (each.measure, statistic) for each in asked for statistic in each.statistics
    }
    assert np.isfinite([(each.low, each.high) for each in result.estimates]).all()
    assert (result.guarantee.epsilon, result.guarantee.delta) == (epsilon, 1e-6)
    assert not any(own.items() & facts.items() for own in result.readings.about.values())
    assert result.readings.day.max() < ALIGNED_DAY + 2


@pytest.mark.parametrize(("low", "high"), [(64.123, 71.456), (90, 130), (110, 250)])
def test_rates_keep_to_the_chosen_bounds(case, low, high):
    result = run(case, sample_for(case), options={"min_bpm": low, "max_bpm": high})
    assert len(result.readings)
    assert_within(result.readings, replace(SHORT_DAY, min_bpm=low, max_bpm=high))


def test_a_whole_day_keeps_its_people_and_date_unless_the_unit_is_a_person(case):
    source = sample_for(case)
    output = run(case, source, 20.0, domain=Domain()).readings
    assert_within(output, Domain())
    if case[1] is Unit.PERSON:
        assert output.day.min() == ALIGNED_DAY
        assert not set(output.ids) & set(source.ids)
    else:
        assert set(output.day) == {DAY}
        assert {output.ids[person] for person in output.person} == set(source.ids)


def test_the_size_is_about_right_and_never_an_exact_count(case):
    generator, unit = case
    source = sample_for(case)

    def sizes(epsilon):
        outputs = [run(case, source, epsilon, SeededRandomness(seed)).readings for seed in range(4)]
        return [len(output.ids if unit is Unit.PERSON else output) for output in outputs]

    if generator.name in FILLS_THE_DAY:
        assert set(sizes(0.5)) == {len(source.ids) * SHORT_DAY.minutes}
    elif generator.replaces_values:
        assert set(sizes(0.5)) == {len(source)}
        assert generator.release_refusal
    else:
        units = {Unit.READING: source, Unit.MINUTE: minute_means(source), Unit.PERSON: source.ids}[unit]
        assert np.mean(sizes(20.0)) == pytest.approx(len(units), rel=0.2)
        assert len(set(sizes(0.5))) > 1


def test_cryptographic_noise_gives_a_new_table_each_time_and_no_previews(case):
    previews = []
    first, second = (
        run(case, sample_for(case), 5.0, SecureRandomness(), observer=lambda _, preview: previews.append(preview))
        for _ in range(2)
    )
    assert first.readings.content_hash != second.readings.content_hash
    assert not any(previews)
    assert_within(first.readings, SHORT_DAY)


def test_a_sparse_record_reaches_a_generator_once_unless_the_unit_is_the_person():
    class Echo(Generator):
        name, units = "echo", (Unit.READING, Unit.MINUTE)

        def generate(self, rows, params, randomness, progress):
            return Output(rows=rows, epsilon=params.epsilon)

        def expected_seconds(self, params, rows):
            return 0

    sparse = table(["a"], [0] * 12, range(0, 60, 5), [80] * 12)
    assert [len(run((Echo(), unit), sparse).readings) for unit in Echo.units] == [12, 12]
    assert summarise(sparse)["wear_minutes"].tolist() == [60]


# Cached trials and approved proposals go by the version, so another table needs another version: add an entry.
# The figures are the table's rows, and the mean and standard deviation of its rates, and survive rounding errors.
SEEDED = {
    ("patients", 2, "person"): (18061, 73.5639, 10.3535),
    ("timeblind", 4, "minute"): (17280, 72.6267, 13.6731),
    ("dpctgan", 5, "reading"): (15518, 61.4492, 17.7961),
    ("dpctgan", 5, "minute"): (14538, 61.6221, 17.2598),
    ("patectgan", 5, "reading"): (15518, 61.8283, 13.3803),
    ("patectgan", 5, "minute"): (14538, 62.8221, 13.8417),
    ("mwem", 3, "reading"): (15576, 73.1403, 16.6267),
    ("mwem", 3, "minute"): (15546, 73.6343, 17.4703),
    ("laplace", 1, "reading"): (15548, 79.1148, 42.6647),
}


def test_the_seeded_output_belongs_to_the_version(case):
    generator, unit = case
    rate = run(case, simulate(people=12, days=1, seed=0, per_minute=True), domain=Domain()).readings.rate
    assert (len(rate), rate.mean(), rate.std()) == pytest.approx(
        SEEDED[generator.name, generator.version, unit], abs=2e-3
    )
