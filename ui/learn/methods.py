"""The three ways in which Pulseveil's learning generators keep their promise."""

import numpy as np
import streamlit as st

from core.charts.lessons import Axis, Series, plot
from core.charts.theme import ACCENT, MUTED, RAW, SYNTHETIC
from core.data.curves import minute_means
from core.data.sample import sample_readings
from core.data.simulator import FIRST_DAY
from core.learn import methods
from core.learn.units import WEARER
from core.privacy.randomness import SeededRandomness

from ..widgets.charts import draw
from .frame import EPSILONS, draw_again, finding, lesson, stops

_RATE_EDGES = np.arange(50, 135, 5)


def descent_lesson() -> None:
    controls, result = lesson(
        "DP-SGD: limit each pull",
        f"A model learns in small steps, pulled by each record. This one learns the resting rate of {methods.PATIENTS} "
        "simulated people. DP-SGD takes a random batch, **clips** each pull to a limit, and adds **noise** that could "
        "hide one such pull. DP-CTGAN trains this way, but hides one reading or minute, not a person.",
    )
    with controls:
        epsilon = stops("ε for one whole person (δ: one in a million)", EPSILONS[2:], 5.0)
        clip = stops("Limit on one person's pull (bpm)", (1, 2, 5, 10, 50, 150), 5)
        seed = draw_again()
    usual, extreme = (methods.resting_rates(extreme=flag) for flag in (False, True))
    without, ordinary = methods.ordinary_descent(usual), methods.ordinary_descent(extreme)
    private = methods.private_descent(extreme, epsilon=epsilon, clip=clip, randomness=SeededRandomness(seed))
    steps = np.arange(len(private))
    series = {
        Series("Without the outlier", RAW, "dashes"): (steps, without),
        Series("With it, ordinary", MUTED): (steps, ordinary),
        Series("With it, DP-SGD", SYNTHETIC): (steps, private),
    }
    chart = plot(series, Axis("Step", (0, methods.STEPS)), Axis("The model's guess (bpm)", (50, 80)))
    with result:
        draw(chart, alt="The model's guess at each step of ordinary and of private training")
        finding(
            f"One outlier at {methods.EXTREME_BPM:g} bpm moves ordinary training from {without[-1]:.1f} to "
            f"**{ordinary[-1]:.1f}**, which gives them away. DP-SGD ends at **{private[-1]:.1f}**. Too low a limit "
            "learns slowly; too high a limit needs a lot of noise."
        )


def teachers_lesson() -> None:
    controls, result = lesson(
        "PATE: let teachers vote",
        f"{methods.PATE_PATIENTS:,} simulated patients are shared out among **teachers**, who each learn which rates "
        "are too fast. A **student** asks them, and sees only their votes plus noise. One patient can sway one "
        "teacher, so a clear majority survives the noise. PATE-CTGAN trains this way, but hides one reading or "
        "minute, not a person.",
    )
    with controls:
        teachers = stops("Teachers", (5, 10, 25, 50, 100, 250, 1000), 50)
        epsilon = stops("ε for one whole person, over all questions", EPSILONS, 2.0)
        votes = methods.teachers_vote(teachers=teachers, epsilon=epsilon, randomness=SeededRandomness(draw_again()))
    asked, shown = methods.QUESTIONS, np.clip(votes.noisy, -0.15, 1.15)
    series = {
        Series("True votes", RAW): (asked, votes.true),
        Series("Majority", MUTED, "dashes"): ([70, 130], [0.5, 0.5]),
        Series("Noisy: taught right", ACCENT, "dots"): (asked[votes.right], shown[votes.right]),
        Series("Taught wrong", SYNTHETIC, "dots"): (asked[~votes.right], shown[~votes.right]),
    }
    across = Axis(f"The student asks: is this rate too fast? (Over {methods.ALARM_BPM:g} bpm is.)", (70, 130))
    up = Axis("Teachers who say yes", (-0.2, 1.2), "%", ticks=(0, 0.5, 1))
    with result:
        draw(plot(series, across, up), alt="True and noisy votes on each of the student's questions")
        finding(
            f"The student is taught **{votes.right.sum()} of {len(asked)}** answers right. The noise is the same "
            "however many vote, so it drowns out a few teachers. Many have fewer patients each, and agree less."
        )


def mwem_lesson() -> None:
    controls, result = lesson(
        "MWEM: mend the worst error",
        "MWEM starts from a flat guess, here of how many minutes a simulated wearer spends at each rate. Each round "
        "**picks** a range where the guess is badly wrong, with some randomness, **counts** it with noise, and "
        "**reweights** the guess to fit. Synthetic data is then drawn from the guess, at no further cost.",
    )
    with controls:
        number = st.slider("Round", 0, methods.ROUNDS, 1)
        epsilon = stops(f"ε for one minute of one person, over all {methods.ROUNDS} rounds", EPSILONS, 1.0)
        seed = draw_again()
    rates = minute_means(sample_readings().person_day(WEARER, FIRST_DAY)).rate
    counts, _ = np.histogram(np.clip(rates, _RATE_EDGES[0], _RATE_EDGES[-1]), _RATE_EDGES)
    now = methods.mwem_rounds(counts, epsilon=epsilon, randomness=SeededRandomness(seed))[number]
    series = {
        Series("Raw", RAW, "filled steps"): (_RATE_EDGES, [*counts, counts[-1]]),
        Series("MWEM's guess", SYNTHETIC, "steps"): (_RATE_EDGES, [*now.model, now.model[-1]]),
    }
    span = (int(_RATE_EDGES[now.asked.start]), int(_RATE_EDGES[now.asked.stop])) if now.asked else None
    across = Axis("Heart rate (bpm)", (int(_RATE_EDGES[0]), int(_RATE_EDGES[-1])))
    chart = plot(series, across, Axis("Minutes", (0, round(1.25 * counts.max()))), shaded=span)
    did = f"Round {number} counted {span[0]} to {span[1]} bpm" if span else "Before any round, all minutes were counted"
    overlap = np.minimum(counts / counts.sum(), now.model / now.model.sum()).sum()
    with result:
        draw(chart, alt="The raw histogram of rates and MWEM's guess at it")
        finding(
            f"{did}: {now.answer:,.0f} minutes, with noise. The guess now matches **{overlap:.0%}** of the raw day."
        )
