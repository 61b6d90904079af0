import dp_accounting as dp
import pytest
import torch
from opacus.grad_sample import GradSampleModule
from torch import nn

from core.generators.dpctgan import DpCtgan
from core.generators.dpctgan.training import CLIP, bounded_sums, clipped_sum
from core.generators.gan.detail import Detail
from core.generators.gan.discriminator import RATE_LAYER_GAIN, UNITS, Discriminator
from tests.support.gans import Recording, lockstep_of, run, two_people


class Plain(nn.Module):
    """The discriminator from stock layers, on pairs of rates."""

    def __init__(self, ours):
        super().__init__()
        self.ours = ours
        self.embedding = nn.Linear(ours.embedding.size, UNITS, bias=False)
        self.rate_layer = nn.Linear(1, UNITS)
        self.embedding.weight.data = ours.table.view(-1, UNITS).T.clone()
        self.rate_layer.weight.data, self.rate_layer.bias.data = ours.gains.T.clone(), ours.biases[0].clone()

    def forward(self, batch):
        conditions, rates = batch
        inputs = torch.kron(self.ours.embedding.features[0], torch.eye(2))[self.ours.embedding.slot_of[conditions]]
        ladder = rates[..., None] * self.ours.ladder_gains + self.ours.ladder_biases
        units = torch.sigmoid(ladder + RATE_LAYER_GAIN * self.rate_layer(rates[..., None]))
        scores = (self.embedding(inputs)[:, None] * units).sum(2)
        return nn.functional.logsigmoid(scores[:, 0] - scores[:, 1])


def random_case(spread, device="cpu"):
    torch.manual_seed(0)
    network = Discriminator(lockstep_of(DpCtgan(), device=device))
    network.weights.copy_(spread * torch.randn(network.size))
    real = torch.rand(64)
    columns = torch.randint(480, (64,)), real, (real + 0.1 * torch.randn(64)).clamp(0, 1)
    return network, *(column.to(device) for column in columns)


@pytest.mark.filterwarnings("ignore:.*backward hook")  # Opacus 0.14 uses torch's old hooks
@pytest.mark.parametrize("spread", [0.1, 3])
def test_the_ghost_clipped_sum_equals_opacus_per_sample_gradients_clipped(spread):
    network, conditions, real, generated = random_case(spread)
    plain = Plain(network)
    GradSampleModule(plain, loss_reduction="sum")((conditions, torch.stack([real, generated], dim=1))).sum().backward()
    parts = (
        plain.embedding.weight.grad_sample.mT,
        plain.rate_layer.weight.grad_sample,
        plain.rate_layer.bias.grad_sample,
    )
    each = torch.cat([part.flatten(1) for part in parts], dim=1)
    norms = each.norm(dim=1, keepdim=True)
    assert 5 < (norms > CLIP).sum() < 59
    expected = (each * (CLIP / norms).clamp(max=1)).sum(0)
    (found,) = clipped_sum(network, conditions, real, generated, torch.ones(64))
    torch.testing.assert_close(found, expected, rtol=1e-3, atol=2e-5)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
@pytest.mark.parametrize("spread", [0, 1, 1000])
def test_one_added_row_moves_the_sum_by_at_most_1(spread, device):
    network, *columns = random_case(spread, device)
    detail = Detail(lockstep_of(DpCtgan(), device=device), torch.zeros(1, 480, device=device))
    columns.append(torch.ones(64, device=device))
    sums = torch.cat([bounded_sums(network, detail, *(column[:size] for column in columns)) for size in range(65)])
    assert not sums[0].any()
    assert float(sums.diff(dim=0).norm(dim=1).max()) == pytest.approx(1, rel=1e-4)


@pytest.mark.parametrize("readings", [two_people(), two_people().where(slice(0, 0))], ids=["rows", "no rows"])
def test_the_noise_that_was_drawn_adds_up_to_the_epsilon_that_is_reported(readings):
    drawn = Recording()
    guarantee = run(DpCtgan(), steps=20, epsilon=2, randomness=drawn, readings=readings).guarantee
    weights = Discriminator(lockstep_of(DpCtgan())).size
    count_sigma, counts = drawn.gaussians.pop(0)
    assert counts == (2,)
    ((sigma, (size,)),), (rate,) = set(drawn.gaussians), set(drawn.batch_rates)
    assert (len(drawn.gaussians), len(drawn.batch_rates), size > weights) == (20, 20, True)
    step = dp.PoissonSampledDpEvent(rate, dp.GaussianDpEvent(sigma))
    accountant = dp.pld.PLDAccountant(value_discretization_interval=1e-3).compose(dp.GaussianDpEvent(count_sigma))
    training = accountant.compose(step, 20).get_epsilon(guarantee.delta)
    assert 1.98 < training + sum(1 / scale for scale in drawn.laplace_scales) <= guarantee.epsilon <= 2
