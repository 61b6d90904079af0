import numpy as np
import pytest

from core.data.readings import Readings
from core.generators.registry import GENERATORS
from core.generators.setting import Setting
from core.generators.synthesis import synthesise
from core.privacy.randomness import SeededRandomness


@pytest.mark.parametrize("name", ["mwem", "dpctgan"])
@pytest.mark.parametrize(("gap", "least", "most"), [(1, 0, 0.02), (5, 0.8, 1)])
def test_a_dense_day_stays_dense_and_a_sparse_one_sparse(name, gap, least, most):
    minute = np.arange(410, 1310, gap)
    day = Readings.of(["a"], np.zeros(len(minute)), minute * 60, np.full(len(minute), 70.0))
    setting = Setting.of(name, 2, unit="minute", options=GENERATORS[name].quick_options)
    for seed in range(3):
        made = synthesise(day, setting, SeededRandomness(seed), device="cpu").readings
        assert least <= np.mean(np.diff(made.unix_minute) > 1) <= most
