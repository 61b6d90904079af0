"""Reading an ε: its unit, and what others have chosen."""

import pandas as pd
import streamlit as st

from core.charts.lessons import HEIGHT, Axis, Bar, bars
from core.charts.theme import ACCENT, SYNTHETIC
from core.learn import units
from core.learn.deployments import DEPLOYMENTS
from core.privacy.guarantee import best_guess_rate
from core.privacy.units import Unit
from core.text import counted

from ..widgets.charts import draw
from .frame import EPSILONS, finding, lesson, stops


def unit_lesson() -> None:
    controls, result = lesson(
        "Always ask: ε for what?",
        "ε promises that one **unit** of data could be added or removed almost unnoticed. For ten units ε is "
        "ten times as large, and a wearable records thousands of readings a day. So the same ε can be a strong promise "
        "about a person, or none at all.",
    )
    with controls:
        unit = st.segmented_control(
            "The unit", list(Unit), default=Unit.READING, required=True, format_func="One {}".format
        )
        epsilon = stops("ε for that unit", EPSILONS, 1.0)
        twice = "A part smaller than the unit counts twice: the unit is taken out, and put back without it."
        st.caption("One simulated person's week.", help=twice)
    rows = []
    for part in units.parts():
        own = part.epsilon(epsilon, unit)
        colour = SYNTHETIC if best_guess_rate(own) > 0.99 else ACCENT
        rows.append(Bar(part.name, 100 * best_guess_rate(own), f"ε = {own:,g}", colour))
    across = Axis("Was this part in the data? Most right guesses in 100", (0, 100))
    whole = units.parts()[-1].epsilon(epsilon, unit)
    with result:
        chart = bars(rows, across, mark=(50, "a coin"), height=HEIGHT + 40)
        draw(chart, alt="How well each part of a person's data is protected")
        if warning := unit.warning:
            finding(f"ε = {epsilon:g} for {unit.phrase} is **ε = {whole:,g}** for this person's week. {warning}")
        else:
            finding(f"**ε = {whole:g} for {unit.phrase}** holds however much they recorded. It needs a larger group.")


def practice_lesson() -> None:
    words, control = st.columns([64, 36], gap="medium", vertical_alignment="bottom")
    words.header("What others have chosen", anchor=False)
    words.markdown("Figures compare only with their units, and a daily budget adds up.")
    with control:
        days = stops("Days on which someone takes part", (1, 7, 30, 90, 365), 30)
    rows = [
        {
            "Who": each.who,
            "What": each.what,
            "ε": f"**{each.epsilon:g}** for {each.unit}",
            f"After {counted(days, 'day')}": f"at most {each.epsilon_after(days):,g} for one user"
            if each.daily
            else "published once",
            "Source": "[{}]({})".format(*each.source),
        }
        for each in DEPLOYMENTS
    ]
    st.table(pd.DataFrame(rows), hide_index=True, border="horizontal", alt="ε in well-known deployments")
    st.caption(
        "The links leave this machine.",
        help="Sources: Damien Desfontaines' list of real-world uses of differential privacy, and OpenDP's deployments "
        "registry. Daily figures are simply added, which gives an upper bound.",
    )
