"""Why removing names and blurring columns are not enough."""

import numpy as np
import pandas as pd
import streamlit as st

from core.charts.lessons import Axis, Bar, bars
from core.charts.theme import MUTED, RAW, SYNTHETIC
from core.learn import tables

from ..widgets.charts import draw
from .frame import finding, lesson, stops

_CROWDS = {"The only one": 1, "One of 2 to 4": 2, "One of 5 to 19": 5, "One of 20 or more": 20}


def names_lesson() -> None:
    controls, result = lesson(
        "Removing names is not enough",
        "An **identifier**, such as a name, points at one person. A **quasi-identifier** is shared by many, but "
        "neighbours know it, and a few together fit one person only. A heart-rate curve is full of them: when its "
        "wearer gets up, works out and sleeps.",
    )
    with controls:
        columns = st.pills(
            "Columns left in the table",
            tables.TOWN_COLUMNS,
            selection_mode="multi",
            default=["Sex", "Postcode", "Year of birth"],
            wrap=True,
        )
        st.caption(f"A simulated town of {tables.TOWN_PEOPLE:,} people in {tables.POSTCODES} postcodes.")
    sizes = tables.lookalikes(columns)
    counts, _ = np.histogram(sizes, [*_CROWDS.values(), np.inf])
    rows = [
        Bar(name, count / len(sizes), f"{count:,} people", SYNTHETIC if least == 1 else MUTED)
        for (name, least), count in zip(_CROWDS.items(), counts, strict=True)
    ]
    with result:
        chart = bars(rows, Axis("Share of the town", (0, 1), "%"))
        draw(chart, alt="How many people share their values with how many others")
        if tables.IDENTIFIER in columns:
            finding("The patient number singles out **everyone**. Take it away, and see how far the others get.")
        elif counts[0]:
            finding(f"No name is left, yet these columns single out **{counts[0]:,}** of {len(sizes):,} people.")
        else:
            finding("These columns single out **no one**. Now add the birthday, or the usual wake time.")


def groups_lesson() -> None:
    controls, result = lesson(
        "Hiding in groups",
        "**k-anonymity** blurs the quasi-identifiers until at least *k* rows look alike. **l-diversity** also asks for "
        "*l* different diagnoses in each such group. Both are rules about one table, and both must guess what an "
        "outsider knows. Differential privacy is a rule about the method, and holds whatever they know.",
    )
    with controls:
        years = stops("Blur ages to bands of this many years", tables.BAND_YEARS, 10)
        age = stops("A neighbour knows the postcode of the patient aged", tables.WARD_AGES, tables.WARD_AGES[0])
    ward = tables.blurred_ward(years)
    candidates = ward.candidates(age)
    marked = ward.table.style.set_properties(
        subset=pd.IndexSlice[candidates.index, :], **{"background-color": f"{RAW}40", "font-weight": "600"}
    )
    with result:
        st.table(marked, hide_index=True, border="horizontal", alt="Made-up patients; the neighbour's rows are marked")
        rule = f"**k = {ward.smallest_group}, l = {ward.fewest_diagnoses}.**"
        finding(f"{rule} {_what_the_neighbour_learns(candidates, len(ward.table))}")


def _what_the_neighbour_learns(candidates: pd.DataFrame, patients: int) -> str:
    diagnoses = set(candidates["Diagnosis"])
    first, rows = min(diagnoses).lower(), len(candidates)
    if rows == 1:
        return f"One made-up row fits, so the neighbour reads off the diagnosis: {first}."
    if len(diagnoses) == 1:
        return f"k-anonymity fails: {rows} made-up rows fit, but all say {first}. The neighbour need not know which."
    if diagnoses <= tables.HEART_DISEASES:
        return f"l-diversity fails: the {len(diagnoses)} diagnoses that fit differ, but each is a disease of the heart."
    if rows == patients:
        return "The neighbour cannot narrow it down, but age and postcode now tell a researcher nothing either."
    return f"{len(diagnoses)} diagnoses fit. That holds until the neighbour rules some out, or finds a second table."
