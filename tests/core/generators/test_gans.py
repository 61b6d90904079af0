"""What both GANs share."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from core.data.curves import single_day_curves
from core.generators.dpctgan import DpCtgan
from core.generators.gan.discriminator import Discriminator
from core.generators.gan.learner import Learner
from core.generators.gan.network import GeneratorNetwork
from core.generators.gan.sampling import sample_rows
from core.generators.gan.wear import Wear, measure_wear
from core.generators.patectgan import PateCtgan
from core.privacy.randomness import Randomness, SecureRandomness, SeededRandomness
from tests.support.gans import lockstep_of, parameters_of, run, run_of, two_people, two_people_rows

both = pytest.mark.parametrize("generator", [DpCtgan(), PateCtgan()], ids=lambda generator: generator.name)
devices = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])


@both
@devices
def test_it_learns_who_is_fast_and_when(generator, device):
    curves = single_day_curves(run(generator, steps=250, epsilon=10, device=device).readings)
    calm, runner = curves["calm"].whole_day(), curves["runner"].whole_day()
    assert np.nanmean(calm) == pytest.approx(60, abs=3)
    assert np.nanmean(runner[70:110]) == pytest.approx(80, abs=6)
    assert np.nanmean(runner[130:170]) == pytest.approx(130, abs=10)
    assert curves["calm"].tachycardia_minutes() == 0
    assert curves["runner"].tachycardia_minutes() == pytest.approx(60, abs=12)


@both
@devices
def test_previews_leave_the_seeded_result_alone(generator, device):
    previews = []
    watched = run(generator, steps=7, device=device, observer=lambda share, preview: previews.append(preview()))
    assert watched.readings.content_hash == run(generator, steps=7, device=device).readings.content_hash
    assert previews[-1].content_hash == watched.readings.content_hash != previews[0].content_hash


@both
def test_without_training_no_rate_reaches_the_output(generator):
    faster = replace(two_people(), rate=two_people().rate + 40)
    untrained = run(generator, steps=0)
    assert untrained.readings.content_hash == run(generator, steps=0, readings=faster).readings.content_hash
    assert (untrained.guarantee.epsilon, untrained.guarantee.delta) == (0.5, 0)
    assert "switched off" in untrained.notes[0]
    assert untrained.guarantee.cautions == untrained.notes


@both
def test_rates_reach_the_output_only_through_the_noisy_sums(generator, monkeypatch):
    faster = replace(two_people(), rate=two_people().rate + 40)

    def same_output():
        return len({run(generator, steps=7, readings=data).readings.content_hash for data in (None, faster)}) == 1

    assert not same_output()
    add = Randomness.add_gaussian
    monkeypatch.setattr(Randomness, "add_gaussian", lambda self, total, *a, **k: add(self, 0 * total, *a, **k))
    assert same_output()


@both
def test_a_release_differs_each_time_and_never_draws_from_torch(generator):
    state = torch.get_rng_state()
    assert len({run(generator, steps=3, randomness=SecureRandomness()).readings.content_hash for _ in "ab"}) == 2
    assert torch.equal(state, torch.get_rng_state())


@both
def test_training_copies_nothing_back_from_its_device(generator):
    learner = Learner(lockstep_of(generator, run_of(), run_of(), device="meta", steps=3))  # no tensor can be read there
    assert len(list(generator.train(learner, two_people_rows()))) == 3
    with pytest.raises(NotImplementedError, match="meta tensor"):
        learner.sample(0)


@both
def test_a_large_epsilon_buys_single_minutes(generator):
    steady = replace(two_people(), rate=70 + 12.0 * (two_people().unix_minute % 2))

    def error(epsilon):
        made = single_day_curves(run(generator, steps=100, epsilon=epsilon, readings=steady).readings)["calm"]
        return np.abs(made.rate - 70 - 12 * (made.minute % 2)).mean()

    assert error(10) < 3 < error(0.5)


def test_the_generators_gradient_matches_finite_differences():
    torch.manual_seed(0)
    network = GeneratorNetwork(lockstep_of(DpCtgan()))
    (weights,) = network.weights.normal_(0, 0.3).clone()
    conditions, latents, slopes = torch.randint(96, (50,)), torch.randn(50), torch.randn(50)
    (gradient,) = network.gradient(network.forward(conditions, latents), slopes)
    for part in (slice(0, -32), slice(-32, -16), slice(-16, None)):
        direction = torch.zeros_like(weights)
        direction[part] = gradient[part] / gradient[part].norm()
        ends = []
        for sign in (1, -1):
            network.weights.copy_(weights + sign * 0.05 * direction)
            ends.append(network.forward(conditions, latents).rates @ slopes)
        assert float(ends[0] - ends[1]) / 0.1 == pytest.approx(float(gradient[part].norm()), rel=0.01)


def test_the_discriminators_slopes_match_finite_differences():
    torch.manual_seed(0)
    network = Discriminator(lockstep_of(DpCtgan()))
    network.weights.normal_()
    conditions, rates = torch.randint(96, (50,)), torch.rand(50)
    rises = network.compare(conditions, rates + 1e-3, rates - 1e-3).margins
    torch.testing.assert_close(network.slopes(conditions, rates), rises / 2e-3, rtol=0.01, atol=0.02)


def test_wear_finds_the_late_start_and_the_number_of_rows():
    wear = measure_wear(two_people_rows(), parameters_of(DpCtgan()), 0.5, SeededRandomness(0))
    assert wear.counts.sum(axis=1) == pytest.approx([2880, 2160], rel=0.02)
    assert not wear.counts[1, :60].any()
    assert wear.counts[1, 60:].all()


def test_under_the_unit_minute_no_minute_has_two_rows():
    wear = measure_wear(two_people_rows(), parameters_of(DpCtgan(), unit="minute"), 0.01, SeededRandomness(0))
    assert wear.counts.max() == 1


def test_sampling_keeps_the_models_distribution_and_its_peaks():
    wear = Wear(np.full((3, 1440), 8))
    latents = sample_rows(lambda person, minute, latent: latent, wear, 0.5, np.random.default_rng(0)).rate
    means = latents.reshape(3, 1440, 8).mean(axis=2)
    assert (latents.mean(), latents.std()) == pytest.approx((0, 1), abs=0.02)
    assert means.std() > 0.9
    assert 0.7 < np.corrcoef(means[0, 1:], means[0, :-1])[0, 1] < 0.97
