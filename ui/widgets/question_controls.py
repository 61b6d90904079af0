"""Ticking what the recipients need to learn. The choices are shared by every page, and hold no personal data."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations

import streamlit as st

from core.data.datasets import Dataset
from core.errors import InputError
from core.generators.options import QUESTION_OPTIONS
from core.measures.measure import Measure
from core.measures.registry import DAY_SHAPE, MEASURES
from core.questions.columns import Column
from core.questions.groups import Groups
from core.questions.questions import Questions, pair_name

from ..shell import choices
from .text import plain

_USUAL = QUESTION_OPTIONS["keep"].split(",")
_NO_GROUPS = "none"
# What can be ticked, with its words. The parts of the day's shape are one question.
_OFFERED = {name: (each.label, each.question) for name, each in MEASURES.items() if not each.part_of} | {
    DAY_SHAPE: ("Shape of the day", "How does the rate differ between night, morning, afternoon and evening?")
}


def chosen_questions(dataset: Dataset | None) -> Questions:
    """Whatever a link holds that makes no sense, or that this data cannot answer, is left out."""
    keep = ",".join(_kept(dataset))
    fitting = {
        option: ",".join(entry for entry in _entries(option) if _fits(keep, option, entry))
        for option in ("pairs", "bounds")
    }
    return Questions.of(keep, pairs=fitting["pairs"], bounds=fitting["bounds"], groups=_chosen_groups(dataset).text)


def choose_questions(questions: Questions) -> None:
    options = questions.to_options()
    changed = {name: options[name] if options[name] != QUESTION_OPTIONS[name] else None for name in options}
    choices.put(**changed | {"groups": _group_codes(questions.groups.columns)})


def question_controls(dataset: Dataset | None) -> Questions:
    """The usual questions and the declared groups, with the other questions, bounds and pairs behind folds."""
    questions, kept = chosen_questions(dataset), _kept(dataset)
    with st.container(gap="xxsmall"):
        for name in _USUAL:
            _question_box(name, dataset)
    _group_boxes(dataset, questions.groups)
    others = sum(name not in _USUAL for name in kept)
    with st.container(gap="xxsmall"):
        if others:
            st.caption(f"Also ticked: {', '.join(_OFFERED[name][0] for name in kept if name not in _USUAL)}.")
        with st.expander("More questions"), st.container(gap="xxsmall"):
            for name in _OFFERED:
                if name not in _USUAL:
                    _question_box(name, dataset)
        with st.expander("Bounds and pairs"):
            st.caption("Each person's value is clipped to these bounds. Wider ones clip less, and add more noise.")
            for measure in questions.measures:
                _bounds_control(measure)
            _pairs_control(questions)
    return questions


def _entries(name: str) -> list[str]:
    return [entry for entry in (choices.get(name) or "").split(",") if entry]


def _fits(keep: str, option: str, entry: str) -> bool:
    with suppress(InputError):
        return bool(Questions.of(keep, pairs=entry) if option == "pairs" else Questions.of(keep, bounds=entry))
    return False


def _answerable(name: str, dataset: Dataset | None) -> bool:
    return name not in MEASURES or not MEASURES[name].needs_activity or dataset is None or dataset.has_activity


def _kept(dataset: Dataset | None) -> list[str]:
    named = {MEASURES[name].part_of or name if name in MEASURES else name for name in _entries("keep")}
    return [name for name in _OFFERED if name in named and _answerable(name, dataset)] or _USUAL


def _question_box(name: str, dataset: Dataset | None) -> None:
    def toggled(on: bool) -> str:
        return ",".join([each for each in _kept(dataset) if each != name] + [name] * on)

    kept, (label, question) = _kept(dataset), _OFFERED[name]
    refusal = None
    if not _answerable(name, dataset):
        refusal = "This needs activity. Add steps, METs or intensity on the Data page."
    elif kept == [name]:
        refusal = "Tick another question first: at least one is needed."
    bound = choices.bound("keep", name in kept, encode=toggled, scope=name)
    st.checkbox(f"**{label}:** {question}", disabled=bool(refusal), help=refusal, **bound)


def _code(column: Column) -> str:
    """A link names a column by this, since a category may be a diagnosis."""
    return hashlib.sha256(column.text.encode()).hexdigest()[:6]


def _group_codes(columns: Iterable[Column]) -> str:
    return ",".join(map(_code, columns)) or _NO_GROUPS


def _chosen_groups(dataset: Dataset | None) -> Groups:
    """All that the dataset declares, until the steward says otherwise."""
    if dataset is None or choices.get("groups") == _NO_GROUPS:
        return Groups()
    declared = Groups.parse(dataset.groups).columns
    return Groups(tuple(column for column in declared if _code(column) in _entries("groups")) or declared)


def _group_boxes(dataset: Dataset | None, chosen: Groups) -> None:
    declared = Groups.parse(dataset.groups if dataset else "").columns

    def toggled(column: Column, on: bool) -> str:
        now = _chosen_groups(dataset).columns
        return _group_codes(each for each in declared if (on if each == column else each in now))

    if declared:
        with st.container(horizontal=True):
            for column in declared:
                on, encode = column in chosen.columns, partial(toggled, column)
                st.checkbox(
                    f"By **{plain(column.name)}**", **choices.bound("groups", on, encode=encode, scope=_code(column))
                )


def _bounds_control(measure: Measure) -> None:
    def changed(span: tuple[float, float]) -> str | None:
        others = [entry for entry in _entries("bounds") if not entry.startswith(f"{measure.name}:")]
        own = Questions(measures=(replace(measure, bounds=span),)).to_options()["bounds"]
        return ",".join(filter(None, [*others, own])) or None

    (low, high), span = MEASURES[measure.name].bounds, (float(measure.bounds[0]), float(measure.bounds[1]))
    least = low - (high - low) / 2 if low < 0 else max(low - (high - low) // 2, 0)
    ends = float(min(least, span[0])), float(max(2 * high - low, span[1]))
    st.slider(
        f"{measure.label} ({measure.unit})",
        *ends,
        step=10.0 if high - low > 200 else 1.0,
        format="%g",
        **choices.bound("bounds", span, encode=changed, scope=f"{measure.name}{ends}"),
    )


def _pairs_control(questions: Questions) -> None:
    labels = {
        pair_name(pair): f"{pair[0].label} with {pair[1].label.lower()}" for pair in combinations(questions.measures, 2)
    }
    chosen, scope = list(map(pair_name, questions.pairs)), ",".join(questions.names)
    st.multiselect(
        "Pairs whose correlation is kept",
        labels,
        format_func=labels.__getitem__,
        placeholder="None",
        **choices.bound("pairs", chosen, encode=lambda names: ",".join(names) or None, scope=scope, keyword="default"),
    )
