"""The first three steps: one day raw, with plain noise, and a new person's."""

import numpy as np
import streamlit as st

from core.charts.story import day_story
from core.data.clock import time_text
from core.data.curves import Curve
from core.data.selection import Selection
from core.evaluation.attacks.times import read_times
from core.evaluation.groups import first_curve

from ..widgets.charts import draw
from ..widgets.slides import slide
from .plan import CHART_HEIGHT, EPSILON, NOISE_EPSILONS, Tour

_SIMILARITY = "Routine similarity is 1 for the same day, and around 0 for an unrelated one."
_TURN = "tour_turn"


_FAR_LESS = (
    "The researchers want far less: the resting rate, or how many minutes the heart beat faster than 100 a minute, "
    "called **tachycardia minutes**."
)


def raw_day(tour: Tour, moral: str = _FAR_LESS) -> None:
    left, right = slide(
        "A raw day gives away a routine",
        "This is one simulated person's heart rate, with no name on it. A short program still reads off when they got "
        f"up, worked out and went to bed. A colleague or a neighbour could recognise that day.\n\n{moral}",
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


def new_people(tour: Tour) -> None:
    made = tour.synthesis(tour.patients).readings
    left, right = slide(
        "New people do hide it",
        f"Take {len(tour.group.people)} simulated patients. Keep only the group totals that the researcher needs, add "
        f"noise that covers **one whole person** (ε = {EPSILON:g}), and invent new people who match those totals.\n\n"
        "Nobody's times of day are kept, so any likeness to a routine is chance.",
    )
    number = st.session_state.get(_TURN, 0)
    raw = tour.group.readings(Selection(tour.patients.selection.person_days[:1]))
    means = np.bincount(made.person, made.rate) / np.bincount(made.person)
    usual_first = np.argsort(np.abs(means - np.median(means)))
    new = made.only([made.ids[usual_first[number % len(made.ids)]]])
    curves = {"One patient": first_curve(raw), "A new person": first_curve(new)}
    turn = {_TURN: number + 1}
    left.button("Show another new person", icon=":material/casino:", on_click=st.session_state.update, args=(turn,))
    with right:
        _chart(curves, {}, "A patient's day and a new person's")


def _scores(similarity: float, raw_minutes: int, minutes: int) -> None:
    with st.container(horizontal=True, gap="medium"):
        st.metric("Routine similarity", f"{similarity:.2f}", width="content")
        st.metric("Tachycardia minutes, raw → here", f"{raw_minutes:,} → {minutes:,}", width="content")


def _moments(curve: Curve) -> dict[str, float]:
    """The times that an attacker reads off a day, such as waking, as on the Attack page."""
    times = zip(("Gets up", "Goes to bed", "Works out"), read_times(curve.whole_day()[None])[0], strict=True)
    return {f"{what} {time_text(minute)}": minute for what, minute in times if not np.isnan(minute)}


def _chart(curves: dict[str, Curve], moments: dict[str, float], alt: str, top_bpm: float = 150) -> None:
    draw(day_story(curves, moments, top_bpm=top_bpm, height=CHART_HEIGHT), alt=alt)
