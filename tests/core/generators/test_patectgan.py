from dataclasses import replace

import dp_accounting as dp
import numpy as np
import pytest
import torch

from core.generators.base import Rows
from core.generators.gan.learner import Learner
from core.generators.patectgan import PateCtgan
from core.generators.patectgan.panels import WINDOWS, Panels
from core.generators.patectgan.teachers import Teachers, teacher_votes
from core.privacy.domain import Domain
from core.privacy.randomness import SeededRandomness
from tests.support.gans import Recording, lockstep_of, run, run_of

QUESTIONS, TEACHERS, ROWS = 3, 4, 90


def test_batched_teachers_vote_as_each_would_alone():
    torch.manual_seed(0)
    question, seat, higher = (
        torch.randint(QUESTIONS, (ROWS,)),
        torch.randint(TEACHERS, (ROWS,)),
        torch.randn(ROWS).sign(),
    )
    votes = teacher_votes(question, seat, higher, questions=QUESTIONS, teachers=TEACHERS)
    for asked, teacher in np.ndindex(QUESTIONS, TEACHERS):
        assert votes[asked, teacher] == higher[(question == asked) & (seat == teacher)].sum().sign()


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def test_one_added_row_moves_one_tally_of_each_width_and_one_cell_by_at_most_1(device):
    class SameDrawsForEachRow(SeededRandomness):
        def uniform(self, shape):
            return np.random.default_rng(self.draws.pop()).random(shape)

    rng = np.random.default_rng(0)
    columns = np.zeros(ROWS, int), rng.integers(3, size=ROWS), rng.normal(77, 8, ROWS)  # crowded, so teachers share

    def tallies(size):
        randomness = SameDrawsForEachRow(0)
        randomness.draws = [1, 2, 3]
        lockstep = lockstep_of(PateCtgan(), run_of(randomness, rows_a_minute=1), device=device)
        rows = Rows.one_day(*(column[:size] for column in columns))
        (on_bands,), (on_cells,) = Teachers(rows, Panels(lockstep), Learner(lockstep)).tally()
        return on_bands, on_cells

    on_bands, on_cells = (
        torch.stack(each).diff(dim=0).flatten(1) for each in zip(*map(tallies, range(ROWS + 1)), strict=True)
    )
    assert set(on_bands.square().sum(1).tolist()) == {0, len(WINDOWS)}
    assert set(on_cells.square().sum(1).tolist()) == {0, 1}


def test_reconciling_keeps_exact_tallies_and_takes_most_noise_out_of_the_days_total():
    torch.manual_seed(0)
    lockstep = lockstep_of(PateCtgan())
    panels = Panels(replace(lockstep, params=replace(lockstep.params, domain=Domain())))
    votes = torch.randint(-9, 9, (panels.size, panels.bands))
    pooled = panels.pooled(votes)
    torch.testing.assert_close(panels.reconciled(pooled), votes.float())
    errors = panels.reconciled(pooled + torch.randn(pooled.shape)) - votes
    assert errors.view(144, -1).sum(0).std() < 1.5  # against 12 for the narrow tallies alone


@pytest.mark.parametrize("steps", [1, 10, 12])
def test_the_noise_that_was_drawn_adds_up_to_the_epsilon_that_is_reported(steps):
    drawn = Recording()
    guarantee = run(PateCtgan(), steps=steps, epsilon=2, randomness=drawn).guarantee
    moved = [len(WINDOWS) if len(shape) == 2 else 1 for _, shape in drawn.gaussians]  # bands; else cells, or the count
    rho = sum(tallies / (2 * sigma**2) for tallies, (sigma, _) in zip(moved, drawn.gaussians, strict=True))
    accountant = dp.rdp.RdpAccountant(np.arange(2, 50, 0.1)).compose(dp.ZCDpEvent(rho))
    spent = accountant.get_epsilon(guarantee.delta) + sum(1 / scale for scale in drawn.laplace_scales)
    assert spent == pytest.approx(guarantee.epsilon, rel=1e-3)
    assert 1.98 < guarantee.epsilon <= 2
