"""Noise: from a coin toss to a budget."""

import numpy as np
import streamlit as st

from core.charts.lessons import HEIGHT, Axis, Bar, Series, bars, plot
from core.charts.theme import ACCENT, MUTED, RAW, SYNTHETIC
from core.learn import averaging, coin, noise
from core.privacy.guarantee import epsilon_text, odds_sentence
from core.privacy.units import Unit
from core.text import counted

from ..widgets.charts import draw
from .frame import EPSILONS, draw_again, finding, lesson, stops

_CROWDS = (10, 100, 1000, 10_000, 100_000, 1_000_000)
_TOO_FEW = (
    "\n\nNo real share lies outside 0 to 100%, but an estimate or its margin (±) can: with so few honest answers, the "
    "luck of the coins outweighs them. Ask more patients."
)
_TRUE_SHARE, _COUNT, _BUDGET = 0.7, 40, 2.0


def coin_lesson() -> None:
    controls, result = lesson(
        "A coin gives everyone an excuse",
        "*Have you skipped your heart medicine?* Each patient tosses a coin in private. Heads: tell the truth. Tails: "
        "let a second, fair coin answer. Any one yes may be the coin's, but we know how often the coins speak, and "
        "can take them out of the total. This is **randomised response**.",
    )
    with controls:
        honesty = stops("How often the first coin shows heads", (0.1, 0.25, 0.5, 0.75, 0.9), 0.5, "{:.0%}")
        people = stops("Simulated patients asked", _CROWDS[:-1], 10_000, "{:,}")
        found = coin.survey(people=people, share=_TRUE_SHARE, honesty=honesty, seed=draw_again())
    interval = (found.estimate - found.margin, found.estimate + found.margin)
    rows = [
        Bar("The truth, which no one sees", found.truth, f"{found.truth:.0%}", RAW),
        Bar("Said yes", found.said, f"{found.said:.1%}", MUTED),
        Bar("De-skewed", found.estimate, f"{found.estimate:.1%} ± {100 * found.margin:.1f}", SYNTHETIC, interval),
    ]
    with result:
        chart = bars(rows, Axis("Share of patients", (0, 1), "%"), height=HEIGHT - 30)
        draw(chart, alt="The true share of yes, the share that said yes, and the estimate")
        finding(
            f"The coins supply {(1 - honesty) / 2:.1%} of yes: ({found.said:.1%} − {(1 - honesty) / 2:.1%}) ÷ "
            f"{honesty:.0%} = **{found.estimate:.1%}**. A patient who did skip says yes "
            f"{(1 + honesty) / (1 - honesty):.3g} times as often as one who did not. The logarithm of that is "
            f"**ε = {epsilon_text(coin.coin_epsilon(honesty))} for one person's answer**."
            + ("" if 0 <= found.estimate <= 1 and found.margin < 0.5 else _TOO_FEW)
        )


def noise_lesson() -> None:
    controls, result = lesson(
        "ε says how much one person shows",
        f"A simulated clinic has {_COUNT} patients with an arrhythmia, or {_COUNT + 1} with you. It publishes the "
        "count plus noise. The more the two heaps of possible answers overlap, the less an answer says about you. "
        "A **small ε** (epsilon) means much noise and much overlap.\n\n**Laplace** noise keeps that promise always. "
        "**Gaussian** allows a one-in-a-million exception, δ.",
    )
    with controls:
        epsilon = stops("ε for one whole person", EPSILONS, 1.0)
    answers = np.linspace(_COUNT - 12, _COUNT + 13, 501)
    kinds = {"Laplace": noise.laplace_density, "Gaussian": noise.gaussian_density}
    with result:
        with st.container(gap=None):
            for kind, density in kinds.items():
                heaps = {
                    Series("Without you", RAW, "area"): (answers, density(answers - _COUNT, epsilon)),
                    Series("With you", SYNTHETIC, "area"): (answers, density(answers - _COUNT - 1, epsilon)),
                }
                across = Axis(f"Published count, with {kind} noise", (answers[0], answers[-1]))
                chart = plot(heaps, across, Axis("How likely", ticks=()), height=HEIGHT // 2 + 10)
                draw(chart, alt=f"Possible answers under {kind} noise, with and without you")
        finding(
            f"19 answers in 20 are within **±{noise.laplace_margin(epsilon):.1f}** of the truth with Laplace noise, "
            f"and **±{noise.gaussian_margin(epsilon):.1f}** with Gaussian. {odds_sentence(epsilon, Unit.PERSON)}"
        )


def crowd_lesson() -> None:
    controls, result = lesson(
        "Who adds the noise?",
        "Under **local** privacy everyone adds noise to their own answer, as with the coin, and need trust no one. "
        "Under **central** privacy a steward sees the true answers and adds noise once, to the total. The same ε then "
        "costs far less accuracy, and the gap widens as the crowd grows. Pulseveil is central: the steward holds "
        "the raw data.",
    )
    with controls:
        people = stops("People asked", _CROWDS, 1000, "{:,}")
        epsilon = stops("ε for one person's answer", EPSILONS[:5], 1.0)
    series = {}
    for name, colour, error in (("Local", SYNTHETIC, noise.local_error), ("Central", ACCENT, noise.central_error)):
        series[Series(name, colour)] = (list(_CROWDS), [100 * error(epsilon, size) for size in _CROWDS])
        series[Series(name, colour, "dots")] = ([people], [100 * error(epsilon, people)])
    across = Axis("People asked", (7, 1.5e6), ",d", log=True, ticks=_CROWDS)
    up = Axis("Typical error (percentage points)", (5e-5, 500), "~f", log=True, ticks=(0.001, 0.01, 0.1, 1, 10, 100))
    local, central = (_two_digits(100 * error(epsilon, people)) for error in (noise.local_error, noise.central_error))
    with result:
        draw(plot(series, across, up), alt="The error of a share, local and central, by crowd size")
        finding(
            f"With {people:,} people, the share of yes is typically off by **{local}** points with local noise and by "
            f"**{central}** with central noise. To catch up, the local way needs about "
            f"**{_two_digits(noise.crowd_to_match(epsilon, people))}** people."
        )


def budget_lesson() -> None:
    known = averaging.KNOWN
    controls, result = lesson(
        "Noise wears off, so keep a budget",
        f"Someone knows that {known} of a simulated ward's patients have an arrhythmia, and wonders about one more. "
        f"Each noisy count costs ε = {averaging.EPSILON_EACH:g} for one whole person and tells little. But fresh "
        "noise averages away, and the costs add up. A **budget** stops answering once they reach a limit. Each "
        "study has one.",
    )
    with controls:
        questions = stops("Times the question is asked", (1, 2, 4, 10, 25, 50, 100, 200, 400), 100)
        budget = _BUDGET if st.toggle(f"Stop at ε = {_BUDGET:g} for one whole person") else None
        asked = averaging.ask(questions, budget=budget, seed=draw_again())
    number, ends = np.arange(1, len(asked.answers) + 1), [0, questions + 1]
    series = {
        Series("Answers", MUTED, "specks" if len(number) > 25 else "dots"): (number, asked.answers),
        Series(f"The truth: {known + 1}", RAW, "dashes"): (ends, [known + 1] * 2),
        Series("Average so far", SYNTHETIC): (number, asked.running_mean),
    }
    across, up = Axis("Question", (0, questions + 1), "d"), Axis("Published count", (known - 7, known + 9))
    refused = (len(number) + 0.5, questions + 1) if asked.refused else None
    belief = "over 99%" if asked.belief > 0.99 else f"{asked.belief:.0%}"
    with result:
        draw(plot(series, across, up, shaded=refused), alt="Noisy answers and their average")
        finding(
            f"After {counted(len(number), 'answer')}, ε = {asked.spent:g} for one whole person is spent. Starting from "
            f"50%, the asker is now **{belief}** sure that the patient has it."
            + (f" The budget **refused** the other {counted(asked.refused, 'question')}." if asked.refused else "")
        )


def _two_digits(number: float) -> str:
    rounded = float(f"{number:.2g}")
    return f"{rounded:,.0f}" if rounded >= 10 else np.format_float_positional(rounded, trim="-")
