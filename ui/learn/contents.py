"""The list of lessons, in the order in which each leads to the next."""

import streamlit as st

from ..shell import choices
from . import meaning, methods, noise, tables

LESSONS = {
    "names": ("Removing names", tables.names_lesson),
    "groups": ("Hiding in groups", tables.groups_lesson),
    "coin": ("A coin toss", noise.coin_lesson),
    "noise": ("Noise and ε", noise.noise_lesson),
    "crowd": ("Local or central", noise.crowd_lesson),
    "budget": ("The budget", noise.budget_lesson),
    "unit": ("The unit", meaning.unit_lesson),
    "dp-sgd": ("DP-SGD", methods.descent_lesson),
    "pate": ("PATE", methods.teachers_lesson),
    "mwem": ("MWEM", methods.mwem_lesson),
    "practice": ("ε in practice", meaning.practice_lesson),
}


def show_lessons() -> None:
    name = choices.chosen("lesson", list(LESSONS), next(iter(LESSONS)))
    with st.container(horizontal=True, gap="medium", wrap=False):
        with st.container(border=True, width="content"):
            st.radio(
                "Lesson",
                LESSONS,
                format_func=lambda name: LESSONS[name][0],
                label_visibility="collapsed",
                **choices.bound("lesson", name),
            )
        with st.container(key=f"lesson_{name}"):
            LESSONS[name][1]()
