"""The first three steps: one day raw, with plain noise, and synthetic."""

from statistics import fmean

import numpy as np
import streamlit as st

from core.charts.story import day_story
from core.data.clock import time_text
from core.data.curves import Curve
from core.evaluation.attacks.times import read_times

from ..widgets.charts import draw
from ..widgets.slides import slide
from .plan import CHART_HEIGHT, EPSILON, NOISE_EPSILONS, TRIALS, Tour

_SIMILARITY = "Routine similarity is 1 for the same day, and around 0 for an unrelated one."
_TURN = "tour_turn"


def raw_day(tour: Tour) -> None:
    left, right = slide(
        "A raw day gives away a routine",
        "This is one simulated person's heart rate, with no name on it. A short program still reads off when they got "
        "up, worked out and went to bed. A colleague or a neighbour could recognise that day.\n\nThe researchers want "
        "far less: how many minutes the heart beat faster than 100 a minute, called **tachycardia minutes**.",
    )
    with left:
        st.metric("Tachycardia minutes", f"{tour.raw.tachycardia_minutes():,}")
    with right:
        _chart({"Raw": tour.raw}, _moments(tour.raw), "A raw day, with its wake, workout and bed times marked")
        st.caption("Thin line: each minute. Thick line: the average of each half hour.")


def plain_noise(tour: Tour) -> None:
    left, right = slide(
        "Plain noise does not hide it",
        "Add random noise to every reading, and each one is wrong. But there are thousands, and the noise averages "
        "away. More noise (a smaller **ε**) ruins the count before it hides the workout.",
    )
    with left:
        epsilon = st.segmented_control(
            "ε for one reading",
            NOISE_EPSILONS[::-1],
            default=NOISE_EPSILONS[1],
            required=True,
            format_func=lambda epsilon: f"ε = {epsilon:g}",
        )
        trial = tour.trial(tour.noisy(epsilon))
        _scores(trial.score.routine_similarity or 0, trial.score.raw_minutes, trial.score.synthetic_minutes)
    with right:
        curves = {"Raw": tour.raw, "With plain noise": trial.curve}
        _chart(curves, _moments(trial.curve), "The raw day under plain noise", top_bpm=180)
        st.caption(f"The times are read off the noisy day alone. {_SIMILARITY}")


def synthetic_day(tour: Tour) -> None:
    left, right = slide(
        "A time-blind synthetic day does hide it",
        "The Time-blind generator is never told when anything happened. It counts the tachycardia minutes and "
        f"the group's rates, adds noise (ε = {EPSILON:g} for one minute of one person), and makes up a new day from "
        "those. Any likeness to the real routine is chance.",
    )
    trials = sorted(map(tour.trial, tour.synthetic()), key=lambda trial: trial.score.routine_similarity or 0)
    alike = [trial.score.routine_similarity or 0 for trial in trials]
    with left:
        scores = st.container()
        if st.button("Show another trial", icon=":material/casino:", size="small"):
            st.session_state[_TURN] = st.session_state.get(_TURN, 0) + 1
    turn = st.session_state.get(_TURN, 0) % TRIALS
    shown = (TRIALS // 2 + turn) % TRIALS
    trial = trials[shown]
    with scores:
        _scores(alike[shown], trial.score.raw_minutes, trial.score.synthetic_minutes)
    with right:
        _chart({"Raw": tour.raw, "Synthetic": trial.curve}, {}, "The raw day and a synthetic one")
        st.caption(
            f"Over {TRIALS} trials, routine similarity runs from {alike[0]:.2f} to {alike[-1]:.2f} and averages "
            f"{fmean(alike):.2f}. {'' if turn else 'This is the middle one.'}"
        )


def _scores(similarity: float, raw_minutes: int, minutes: int) -> None:
    with st.container(horizontal=True, gap="medium"):
        st.metric("Routine similarity", f"{similarity:.2f}", width="content")
        st.metric("Tachycardia minutes, raw → here", f"{raw_minutes:,} → {minutes:,}", width="content")


def _moments(curve: Curve) -> dict[str, float]:
    """What the Attack page's attacker reads off a day."""
    times = zip(("Gets up", "Goes to bed", "Works out"), read_times(curve.whole_day()[None])[0], strict=True)
    return {f"{what} {time_text(minute)}": minute for what, minute in times if not np.isnan(minute)}


def _chart(curves: dict[str, Curve], moments: dict[str, float], alt: str, top_bpm: float = 150) -> None:
    draw(day_story(curves, moments, top_bpm=top_bpm, height=CHART_HEIGHT), alt=alt)
