"""MWEM (Hardt, Ligett and McSherry 2012) over person x minute x rate, with range queries.

Neighbours: one row (a reading, or one minute's mean) added or removed. The roster is public.
Sensitivity: a row lies in one person's histogram and in one range of any grid. So it moves a grid's counts by 1
in L1, and a grid's summed absolute error by at most 1.
Budget: each person's histogram gets all of ε, since people share no row and no statistic (parallel composition).
30% counts the minutes whose mean is above the threshold, which a row changes by at most 1. 5% counts the rows on
either side of the threshold (35% under the unit `minute`, where the two are the same), and 8% counts each rate bin.
The other 57% goes in equal parts to the rounds: in each, 5% picks a badly fitted grid by the exponential mechanism,
and 95% counts it. All counts get discrete Laplace noise.
Accountant: these add up to ε, with δ = 0. The model and the number of rows follow from the noisy counts alone.
"""

from types import MappingProxyType

from ...privacy.randomness import Randomness
from ...privacy.units import Unit
from ..base import LEARNS_THE_DAY, Generator, Output, Parameters, Rows, RunProgress
from ..options import THRESHOLD, Option


class Mwem(Generator):
    name = "mwem"
    label = "MWEM"
    summary = "Rebuilds each person's day from noisy counts of readings in ranges of time and rate."
    version = 3
    units = (Unit.READING, Unit.MINUTE)
    options = (
        Option("rounds", "Rounds", 3, "Each counts one grid of ranges. More rounds mean more noise in each.", 1, 30),
        THRESHOLD,
    )
    quick_options = MappingProxyType({"rounds": 1})

    def generate(self, rows: Rows, params: Parameters, randomness: Randomness, progress: RunProgress) -> Output:
        from .mechanism import run_mwem

        return run_mwem(rows, params, randomness, progress)

    def expected_seconds(self, params: Parameters, rows: int) -> float:
        rounds = params.options["rounds"]
        return params.people * (0.003 + 0.003 * rounds + 0.0003 * rounds**2) + 3e-7 * rows

    def warm_up(self) -> None:
        from . import mechanism  # noqa: F401

    def unprotected(self, params: Parameters) -> list[str]:
        return [LEARNS_THE_DAY]

    def cautions(self, params: Parameters) -> list[str]:
        return ["Changes from one minute to the next are partly made up, and more so at a small ε."]
