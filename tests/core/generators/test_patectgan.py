import dp_accounting as dp
import numpy as np
import pytest
import torch

from core.generators.gan.wear import Wear
from core.generators.patectgan import PateCtgan
from core.generators.patectgan.panels import Panels
from core.generators.patectgan.teachers import teacher_votes
from tests.support.gans import Recording, run

PANELS, TEACHERS, QUERIES, ROWS = 3, 5, 4, 60


def random_case(device="cpu"):
    torch.manual_seed(0)
    rows = {
        "panel": torch.randint(PANELS, (ROWS,)),
        "seat": torch.randint(TEACHERS, (ROWS,)),
        "real": torch.rand(ROWS),
        "twins": torch.rand(ROWS),
    }
    return {name: column.to(device) for name, column in rows.items()}, torch.rand(PANELS, QUERIES).to(device)


def test_batched_teachers_vote_as_each_would_alone():
    rows, queries = random_case()
    votes = teacher_votes(**rows, queries=queries, teachers=TEACHERS)
    for panel, seat, query in np.ndindex(PANELS, TEACHERS, QUERIES):
        own = (rows["panel"] == panel) & (rows["seat"] == seat)
        real, twins = (int((rows[name][own] > queries[panel, query]).sum()) for name in ("real", "twins"))
        assert votes[panel, seat, query] == np.sign(real - twins)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def test_one_added_row_changes_one_teacher(device):
    rows, queries = random_case(device)
    votes = [
        teacher_votes(**{name: column[:size] for name, column in rows.items()}, queries=queries, teachers=TEACHERS)
        for size in range(ROWS + 1)
    ]
    changed = torch.stack(votes).diff(dim=0).any(dim=3).nonzero().tolist()
    assert len(changed) > ROWS / 3
    assert all((panel, seat) == (rows["panel"][added], rows["seat"][added]) for added, panel, seat in changed)


def test_a_panel_is_one_worn_window_of_one_person():
    wear = Wear(np.array([[3, 3, 0, 0, 0, 3], [0, 0, 0, 6, 6, 0]]))
    panels = Panels.of(wear, window=2, shift=1)
    assert panels.of_minute.tolist() == [[0, 1, 1, -1, -1, 2], [-1, -1, -1, 3, 3, -1]]
    assert panels.rows.tolist() == [3, 3, 3, 12]
    assert (panels.of_worn[panels.draw_worn(20, np.random.default_rng(0))] == np.arange(4)[:, None]).all()


@pytest.mark.parametrize("steps", [1, 10, 12])
def test_the_noise_that_was_drawn_adds_up_to_the_epsilon_that_is_reported(steps):
    drawn = Recording()
    guarantee = run(PateCtgan(), steps=steps, epsilon=2, randomness=drawn).guarantee
    # One teacher can swing every query of its panel from -1 to 1.
    rho = sum(queries * 2**2 / (2 * sigma**2) for sigma, (_, queries) in drawn.gaussians)
    accountant = dp.rdp.RdpAccountant(np.arange(2, 50, 0.1)).compose(dp.ZCDpEvent(rho))
    spent = accountant.get_epsilon(guarantee.delta) + sum(1 / scale for scale in drawn.laplace_scales)
    assert spent == pytest.approx(guarantee.epsilon, rel=1e-3)
    assert 1.98 < guarantee.epsilon <= 2
