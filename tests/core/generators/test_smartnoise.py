"""These really call SmartNoise, on inputs small enough for seconds."""

import re

import numpy as np
import pytest
import torch

from core.data.readings import Readings
from core.errors import SynthesisError
from core.generators.setting import Setting
from core.generators.smartnoise import SMARTNOISE, gans, reference
from core.generators.smartnoise.session import Session
from core.generators.smartnoise.table import as_rows
from core.generators.synthesis import synthesise
from core.privacy.domain import Domain
from core.privacy.randomness import SeededRandomness

MWEM, DPCTGAN, PATECTGAN, MST, AIM = SMARTNOISE


def day(rows=520):
    rng = np.random.default_rng(0)
    return Readings.of(["a", "b"], np.arange(rows) % 2, 60 * rng.integers(0, 1440, rows), rng.integers(60, 76, rows))


def run(generator, epsilon, readings=None, seed=0, observer=None, **options):
    setting = Setting.of(generator, epsilon, options={**generator.quick_options, **options})
    readings = day() if readings is None else readings
    return synthesise(readings, setting, SeededRandomness(seed), observer=observer, device="cpu")


@pytest.fixture
def short_fits(monkeypatch):
    """MST and AIM spend most of their time compiling and fitting, which is no part of what is tested here."""
    MST.warm_up()
    from mbi import estimation

    fit = estimation.mirror_descent
    monkeypatch.setattr(estimation, "mirror_descent", lambda *args, **given: fit(*args, **given | {"iters": 5}))


@pytest.mark.parametrize("generator", SMARTNOISE, ids=lambda generator: generator.name)
def test_runs_silently_with_progress_and_is_marked_as_a_reference(generator, capfd, short_fits):
    shares = []
    result = run(generator, 0.3, observer=lambda share, _: (shares.append(share), print("ours")))
    assert capfd.readouterr() == ("ours\n" * len(shares), "")
    assert shares == sorted(shares)
    assert len(set(shares)) >= 3
    assert 0.9 <= shares[-1] <= 1
    assert (result.readings.ids, len(result.readings), set(result.readings.day)) == (("a", "b"), 520, {0})
    assert 30 <= result.readings.rate.min() <= result.readings.rate.max() <= 220
    assert generator.release_refusal
    assert not result.guarantee.holds
    assert any("exact number of rows" in fault for fault in result.guarantee.unprotected)
    assert any("without a seed" in note for note in result.notes) != generator.follows_seed


@pytest.mark.parametrize("generator", [DPCTGAN, PATECTGAN], ids=lambda generator: generator.name)
def test_a_gan_follows_its_seed_whatever_previews_are_taken(generator):
    previews = []
    watched = run(generator, 0.2, observer=lambda _, preview: preview and previews.append(preview()))
    assert len(previews[-1]) == 520
    assert watched.readings.content_hash == run(generator, 0.2).readings.content_hash
    assert watched.readings.content_hash != run(generator, 0.2, seed=1).readings.content_hash


def test_dpctgan_stops_at_the_epoch_limit_and_accounts_for_every_epoch():
    DPCTGAN.warm_up()
    from opacus import privacy_analysis

    orders = [1 + step / 10 for step in range(1, 100)] + list(range(12, 64))
    two_epochs = privacy_analysis.compute_rdp(500 / 520, 5, 4, orders)
    spent = run(DPCTGAN, 20, epochs=2).guarantee.epsilon
    assert spent == pytest.approx(privacy_analysis.get_privacy_spent(orders, two_epochs, 1e-6)[0])


def test_an_overshoot_is_reported_as_spent():
    assert run(DPCTGAN, 0.3, epochs=300).guarantee.epsilon > 0.3


def test_patectgan_forecast_matches_the_account_that_smartnoise_prints(monkeypatch):
    sessions = []
    monkeypatch.setattr(
        reference, "Session", lambda *args, **given: sessions.append(Session(*args, **given)) or sessions[0]
    )
    spent = run(PATECTGAN, 0.8).guarantee.epsilon
    printed = [float(text) for text in re.findall(r"eps: (\S+)", sessions[0].printed.getvalue())]
    assert len(printed) == gans.patectgan_rounds(Setting.of(PATECTGAN, 0.8).parameters(people=2)) == 3
    assert printed == pytest.approx([gans.patectgan_epsilon(rounds, 1e-6) for rounds in range(3)], abs=1e-5)
    assert spent == gans.patectgan_epsilon(3, 1e-6) > 0.8


@pytest.mark.parametrize(
    ("generator", "epsilon", "rows", "message"),
    [
        (DPCTGAN, 1, 499, "at least 500 rows"),
        (DPCTGAN, 0.1, 520, "Choose a larger ε"),
        (PATECTGAN, 0.1, 520, "Choose a larger ε"),
        (MWEM, 1, 0, "without readings"),
    ],
)
def test_known_failures_end_in_a_plain_message(generator, epsilon, rows, message):
    with pytest.raises(SynthesisError, match=message):
        run(generator, epsilon, day(rows))


def test_an_unknown_failure_quotes_no_reading(monkeypatch):
    def fail(*_):
        raise ValueError("bad value 187")

    monkeypatch.setattr(MWEM._library_class(), "sample", fail)
    with pytest.raises(SynthesisError, match="inside SmartNoise") as failure:
        run(MWEM, 1)
    assert "187" not in str(failure.value)


def test_a_cancel_passes_through_and_leaves_the_global_generators_alone():
    def cancel(share, preview):
        if share > 0:
            raise ValueError("cancelled")

    numpy_state, torch_state = np.random.get_state()[1], torch.get_rng_state()
    with pytest.raises(ValueError, match="cancelled"):
        run(PATECTGAN, 5, observer=cancel)
    assert np.array_equal(np.random.get_state()[1], numpy_state)
    assert torch.equal(torch.get_rng_state(), torch_state)


def test_incomplete_rows_are_dropped_and_binned_times_are_spread():
    rows = as_rows([(0, 22.5, 62.5)] * 1000 + [(None, 7.5, 70.0), (1, 7.5, None)], Domain(), time_bins=96)
    assert len(rows) == 1000
    assert set(rows.minute) == set(range(15, 30))
