"""The list of lessons, in the order in which each leads to the next."""

from itertools import pairwise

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
    labels = {name: f"{number}. {label}" for number, (name, (label, _)) in enumerate(LESSONS.items(), start=1)}
    with st.container(horizontal=True):
        name = st.selectbox(
            "Lesson",
            labels,
            format_func=labels.__getitem__,
            label_visibility="collapsed",
            width=260,
            **choices.own_view("lesson"),
        )
        next_lesson = dict(pairwise(LESSONS)).get(name)
        st.button("Next", disabled=not next_lesson, on_click=st.session_state.update, args=({"lesson": next_lesson},))
    with st.container(key=f"lesson_{name}"):
        LESSONS[name][1]()
