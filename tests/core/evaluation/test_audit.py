import math

import numpy as np
import pytest
import torch

from core.data.curves import minute_means
from core.data.readings import Readings
from core.errors import InputError, SynthesisError
from core.evaluation.audit.bound import epsilon_bound
from core.evaluation.audit.canaries import TINY_DOMAIN, describe, neighbours
from core.evaluation.audit.game import Audit, Neighbours, audit
from core.evaluation.audit.generators import AuditRandomness, audit_generator, shortened
from core.evaluation.audit.transcript import Transcript
from core.evaluation.audit.wording import details, verdict
from core.generators.base import Output, Rows
from core.generators.laplace import Laplace
from core.generators.registry import GENERATORS
from core.generators.setting import Setting
from core.generators.synthesis import respondents_of, synthesise
from core.generators.timeblind import Timeblind
from core.privacy.randomness import Randomness
from tests.support.populations import COVARIATES

OURS = [generator for generator in GENERATORS.values() if not generator.reference]
EVERY_UNIT = [pytest.param(each, unit, id=f"{each.name}-{unit}") for each in OURS for unit in each.units]
ONE_MORE = [Neighbours("one row", Readings.concat([]), Readings.from_columns(["a"], [0], [70]))]


class WeakTraining(AuditRandomness):
    def gaussian(self, sigma, shape):
        return super().gaussian(sigma / 1000, shape)

    def gaussian_counts(self, counts, sigma):
        return super().gaussian_counts(counts, sigma / 1000)


class WeakNoise(WeakTraining):
    def laplace(self, values, scale):
        return super().laplace(values, scale / 1000)

    def laplace_counts(self, counts, scale):
        return super().laplace_counts(counts, scale / 1000)

    def choose(self, scores, scale):
        return super().choose(scores, scale / 1000)


class HalvedNoise(AuditRandomness):
    def gaussian(self, sigma, shape):
        return super().gaussian(sigma / 2, shape)

    def gaussian_counts(self, counts, sigma):
        return super().gaussian_counts(counts, sigma / 2)

    def laplace_counts(self, counts, scale):
        return super().laplace_counts(counts, scale / 2)

    def choose(self, scores, scale):
        return super().choose(scores, scale / 2)


def laplace_count(epsilon, seed=0):
    rng = np.random.default_rng(seed)
    return lambda table, _: {"noise": rng.random(), "count": len(table) + rng.laplace(0, 1 / epsilon)}


def test_the_bound_has_known_values():
    never_missed = 0.025 ** (1 / 1000)
    assert epsilon_bound(1000, 0, 1000, 0) == pytest.approx(math.log(never_missed / (1 - never_missed)))
    assert epsilon_bound(1000, 0, 1000, 0.5) == pytest.approx(math.log((never_missed - 0.5) / (1 - never_missed)))
    assert epsilon_bound(500, 500, 1000, 0) < 0


def test_it_comes_within_a_factor_of_two_of_a_laplace_count():
    result = audit(laplace_count(1), ONE_MORE, epsilon=1)
    assert 0.5 <= result.lower_bound <= 1
    assert (result.trials, result.violated, result.could_refute) == (4000, False, True)
    assert Audit.from_json(result.to_json()) == result


def test_it_catches_a_count_with_half_the_noise():
    assert audit(laplace_count(2), ONE_MORE, epsilon=1).violated


@pytest.mark.parametrize(("sigma", "least", "most"), [(4.225, 0.4, 1), (4.225 / 2, 1.5, 2.13)])
def test_a_gaussian_sum_is_bounded_by_its_shift(sigma, least, most):
    rng = np.random.default_rng(1)  # σ = 4.225 gives ε = 1 at this δ, and half of it 2.12

    def noisy_sum(table, seed):
        return {"sum": len(table) + rng.normal(0, sigma)}

    result = audit(noisy_sum, ONE_MORE, epsilon=1, delta=1e-6, gaussian="sum")
    assert least < result.lower_bound < most
    assert "Gaussian in the tails" in verdict(result, Setting.of("dpctgan", 1))


def test_a_gaussian_sum_with_no_noise_at_all_is_flagged():
    assert audit(lambda table, _: {"sum": len(table)}, ONE_MORE, epsilon=1, delta=1e-6, gaussian="sum").violated


def test_a_transcript_holds_the_noisy_answers_and_no_other_draw():
    transcript = Transcript(AuditRandomness(0))
    transcript.poisson_batch(9, 0.5), transcript.assign(9, 3), transcript.gaussian(1, 9)
    noisy = [transcript.laplace_counts(np.full(3, 50), 9), transcript.add_gaussian(torch.full((3,), 50), 9, whole=True)]
    assert [answer.noisy.tolist() for answer in transcript.answers] == [each.tolist() for each in noisy]


def test_a_transcript_passes_on_every_mechanism_whole():
    """One that it merely inherited would have its inner draws noted, and its answer not."""
    inherited = {name for name in vars(Randomness) if not name.startswith("_")} - set(vars(Transcript))
    assert inherited == {"assign", "permutation"}


def test_trying_many_statistics_does_not_accuse_a_mechanism_that_leaks_nothing():
    rng = np.random.default_rng(0)

    def blind(table, seed):
        return dict(zip("abcdefghijklmnopqrst", rng.random(20), strict=True))

    accused = [audit(blind, ONE_MORE * 2, epsilon=0, trials=200).violated for _ in range(60)]
    assert sum(accused) <= 3


def test_a_leak_that_delta_allows_is_no_violation():
    def slips(table, seed):
        return {"slip": len(table) and seed % 40 == 1}

    assert audit(slips, ONE_MORE, epsilon=0.5).violated
    assert not audit(slips, ONE_MORE, epsilon=0.5, delta=0.05).violated


@pytest.mark.parametrize(("generator", "unit"), EVERY_UNIT)
def test_the_tables_are_neighbours_in_the_generators_own_unit(generator, unit):
    for pair in neighbours(Setting.of(generator, 1, unit=unit)):
        without, with_canary = pair.without, pair.with_canary
        if unit == "person":
            assert len(with_canary.ids) == len(without.ids) + 1
            assert with_canary.only(without.ids).content_hash == without.content_hash
            continue
        assert without.ids == with_canary.ids
        before, after = (minute_means(table) if unit == "minute" else table for table in (without, with_canary))
        first, second = (set(zip(table.person, table.second, table.rate, strict=True)) for table in (before, after))
        assert (len(second - first), len(first - second)) == (1, int(generator.replaces_values))
        assert len(after) - len(before) == 1 - generator.replaces_values


@pytest.mark.parametrize(("generator", "unit"), EVERY_UNIT)
def test_our_generators_pass(generator, unit):
    trials = 1000 if generator.name in ("laplace", "timeblind") else 300
    result = audit_generator(Setting.of(generator, 1, unit=unit), trials=trials)
    assert result.could_refute
    assert not result.violated, result


@pytest.mark.parametrize("generator", OURS, ids=lambda generator: generator.name)
def test_each_of_our_generators_is_flagged_when_its_noise_is_cut(generator):
    assert audit_generator(Setting.of(generator, 1), trials=100, randomness=WeakNoise).violated


@pytest.mark.parametrize("name", ["dpctgan", "patectgan"])
def test_a_gan_is_flagged_when_the_noise_of_its_training_alone_is_cut(name):
    assert audit_generator(Setting.of(name, 1), trials=400, randomness=WeakTraining).violated


@pytest.mark.parametrize(("name", "trials"), [("mwem", 2000), ("dpctgan", 3000), ("patectgan", 3000)])
def test_halved_noise_is_flagged(name, trials):
    assert audit_generator(Setting.of(name, 1), trials=trials, randomness=HalvedNoise).violated


@pytest.mark.parametrize("halved", [(0, 1), (2,), ()], ids=["bounds", "answers", "neither"])
def test_halved_noise_is_flagged_in_either_step_of_patients(halved, monkeypatch):
    class HalvedStep(AuditRandomness):
        sums = 0

        def cube_counts(self, counts, scale):
            self.sums += 1
            return super().cube_counts(counts, scale / 2 if self.sums - 1 in halved else scale)

    # The audit judges the noisy sums, so making people from them would only take time.
    nobody = Rows.one_day(np.zeros(0, int), np.zeros(0, int), np.zeros(0))
    monkeypatch.setattr("core.generators.patients.people.make_people", lambda *_: nobody)
    result = audit_generator(Setting.of("patients", 1), randomness=HalvedStep)
    assert result.lower_bound >= 0.5
    assert (result.violated, result.first_step.violated) == (bool(halved), 0 in halved)


@pytest.mark.parametrize("weakened", [False, True])
@pytest.mark.parametrize(
    ("draw", "options"),
    [
        ("gaussian_counts", {"model": "resting_rate~Age+BMI+Sex"}),
        ("laplace_counts", {"quartiles": "minutes"}),
        ("cube_counts", {"shares": "resting_rate>75", "changes": "resting_rate:-1..-1:0..3", "event": "Start"}),
        ("laplace_counts", {"quartiles": "mood", "daily": "mood:0:10"}),
    ],
)
def test_each_statistic_passes_unless_the_noise_of_its_own_mechanism_is_cut(draw, options, weakened, monkeypatch):
    def cut(self, counts, scale):
        return getattr(AuditRandomness, draw)(self, counts, scale / 12 if weakened else scale)

    nobody = Rows.one_day(np.zeros(0, int), np.zeros(0, int), np.zeros(0))
    monkeypatch.setattr("core.generators.patients.people.make_people", lambda *_: nobody)
    setting = Setting.of("patients", 1, options={**options, "covariates": COVARIATES})
    randomness = type("Weakened", (AuditRandomness,), {draw: cut})
    assert audit_generator(setting, trials=200, randomness=randomness).violated is weakened


def test_the_canary_has_the_daily_figures_that_are_asked_for():
    setting = Setting.of("patients", 1, options={"keep": "steps,minutes", "changes": "steps:0..1:2..4"})
    for pair in neighbours(setting):
        without, with_canary = (respondents_of(each, setting) for each in (pair.without, pair.with_canary))
        assert len(with_canary) == len(without) + 1
        for measure in setting.request.daily_measures:
            assert with_canary.values[measure.name].max() > measure.range[1]
        assert np.nanmax(with_canary.values["steps_change"]) > 100_000


def test_laplace_that_hides_only_one_bpm_does_not_pass_for_a_whole_reading():
    assert audit_generator(Setting.of("laplace", 1, options={"sensitivity": 1})).violated


def test_smartnoise_mwem_is_flagged_by_its_highest_rate_alone():
    setting = shortened(Setting.of("smartnoise-mwem", 0.1))

    def highest_rate(table, seed):
        made = synthesise(table, setting, AuditRandomness(seed), domain=TINY_DOMAIN).readings
        return {"the highest rate": describe(made)["the highest rate"]}

    assert audit(highest_rate, neighbours(setting)[:1], epsilon=0.1, trials=100).lower_bound > 0.5


def test_failing_on_some_data_is_a_leak():
    class Fussy(Timeblind):
        def generate(self, rows, params, randomness, progress):
            if not len(rows):
                raise SynthesisError("No rows.")
            return Output(rows=Rows.one_day(rows.person[:0], rows.minute[:0], rows.rate[:0]), epsilon=0)

    result = audit_generator(Setting.of(Fussy(), 1), trials=100)
    assert result.violated
    assert "empty table" in result.canary


def test_a_generator_that_never_runs_does_not_pass():
    class Broken(Laplace):
        def generate(self, rows, params, randomness, progress):
            raise SynthesisError("It needs 500 rows.")

    with pytest.raises(SynthesisError, match=r"cannot be audited.*500 rows"):
        audit_generator(Setting.of(Broken(), 1))


def test_too_few_trials_are_not_passed_off_as_a_pass():
    setting = Setting.of("laplace", 10)
    result = audit_generator(setting, trials=100)
    assert verdict(result, setting).startswith("Too few trials to test the claim of ε = 10 for one reading")
    assert "at most have shown a lower bound of 2.03" in details(result, setting)[0]
    with pytest.raises(InputError, match="from 100 to 200,000"):
        audit_generator(setting, trials=99)
