"""SmartNoise's MWEM, MST and AIM, which work on binned rows and run on the CPU alone."""

import re
from types import MappingProxyType
from typing import Any

from ..base import Output, Parameters, Rows
from ..options import Option
from .reference import Reference
from .session import Session, after_each_call
from .table import Table, as_rows, as_table, binned

TIME_BINS = 96  # of MST and AIM; with 1,440, AIM would drop time x rate from its workload as too large
SAMPLE_CHUNK = 500


class SmartNoiseMwem(Reference):
    name = "smartnoise-mwem"
    label = "SmartNoise MWEM"
    summary = "The paper's MWEM, with range queries since its defaults do not finish. A slow reference."
    library_class = "snsynth.mwem.MWEMSynthesizer"
    options = (Option("iterations", "Iterations", 30, "Fewer are quicker and coarser.", 1, 100),)
    quick_options = MappingProxyType({"iterations": 2})
    follows_seed = False
    faults = (
        "The lowest and highest rate and the first and last minute: SmartNoise takes its domain from the data. "
        "At ε = 0.1, one reading of 190 bpm moved the largest output from 75 to over 130.",
    )

    def run(self, rows: Rows, params: Parameters, session: Session) -> Output:
        iterations = int(params.options["iterations"])
        model = self.new_model(
            epsilon=params.epsilon, add_ranges=True, marginal_width=1, iterations=iterations, q_count=400
        )
        fitting = self.expected_seconds(params, 0) / self.expected_seconds(params, len(rows))
        # Each iteration goes over every measurement so far, so the work grows with the square.
        after_each_call(
            model, "_multiplicative_weights", lambda done: session.report(fitting * (done / iterations) ** 2)
        )
        model.fit(as_table(rows), transformer=binned(params.domain, params.domain.minutes))
        table: Table = []
        for start in range(0, len(rows), SAMPLE_CHUNK):
            table += model.sample(min(SAMPLE_CHUNK, len(rows) - start))
            session.report(fitting + (1 - fitting) * len(table) / len(rows))
        return Output(rows=as_rows(table, params.domain), epsilon=round(float(model.spent), 9))

    def expected_seconds(self, params: Parameters, rows: int) -> float:
        return max(params.people, 1) * (0.005 * params.options["iterations"] ** 2 + 2e-4 * rows)


class SmartNoiseMst(Reference):
    name = "smartnoise-mst"
    label = "SmartNoise MST"
    summary = "Keeps the strongest pairs among person, time and rate, but never all three together. A reference."
    library_class = "snsynth.mst.mst.MSTSynthesizer"
    uses_delta = True
    follows_seed = False
    faults = ("SmartNoise fits its model, and chooses what to measure, with the exact number of rows.",)

    def run(self, rows: Rows, params: Parameters, session: Session) -> Output:
        model = self.new_model(epsilon=params.epsilon, delta=params.delta)
        after_each_call(model, "compress_domain", lambda _: session.report(0.1))
        after_each_call(model, "select", lambda _: session.report(0.4))
        return _fit_and_sample(model, rows, params, session)

    def expected_seconds(self, params: Parameters, rows: int) -> float:
        return 10 + 2e-5 * rows


class SmartNoiseAim(Reference):
    name = "smartnoise-aim"
    label = "SmartNoise AIM"
    summary = "Measures, round by round, the pair among person, time and rate that it fits worst. A reference."
    library_class = "snsynth.aim.aim.AIMSynthesizer"
    uses_delta = True
    follows_seed = False
    faults = ()

    def run(self, rows: Rows, params: Parameters, session: Session) -> Output:
        model = self.new_model(epsilon=params.epsilon, delta=params.delta, verbose=True)

        def report(_: int) -> None:
            used = re.findall(r"Budget Used (\S+)", session.printed.getvalue())
            session.report(0.1 + 0.8 * float(used[-1] if used else 0))

        after_each_call(model, "_worst_approximated", report)
        return _fit_and_sample(model, rows, params, session)

    def expected_seconds(self, params: Parameters, rows: int) -> float:
        return 20 + 2e-5 * rows


def _fit_and_sample(model: Any, rows: Rows, params: Parameters, session: Session) -> Output:
    time_bins = min(TIME_BINS, params.domain.minutes)
    model.fit(as_table(rows), transformer=binned(params.domain, time_bins))
    session.report(0.95)
    # Both calibrate their noise to all of ε and δ, and keep no other account.
    return Output(
        rows=as_rows(model.sample(len(rows)), params.domain, time_bins), epsilon=params.epsilon, delta=params.delta
    )
