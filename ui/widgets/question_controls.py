"""Ticking what the recipients need to learn. The choices are shared by every page, and hold no personal data."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import combinations

import streamlit as st

from core.data.datasets import Dataset
from core.errors import InputError
from core.questions.answerable import lack
from core.questions.columns import Column
from core.questions.groups import Groups, declared_columns
from core.questions.request import USUAL_MEASURES, Request
from core.questions.variables import entries_of
from core.signals.measure import Measure
from core.signals.overview import daily_measures
from core.signals.registry import MINUTE_MEASURES

from ..shell import choices
from .sentences import remember_sentences, sentence_controls, with_sentences
from .text import plain

_NO_GROUPS = "none"
_MOST_USUAL = 4


def _measures(dataset: Dataset | None) -> dict[str, Measure]:
    """The measures that this data has the signals for."""
    if dataset is None:
        return MINUTE_MEASURES
    return (MINUTE_MEASURES if dataset.has_readings else {}) | daily_measures(dataset.daily)


def _offered(dataset: Dataset | None) -> dict[str, tuple[str, str]]:
    """The label and question of each box that can be ticked. The parts of the day's shape share one box."""
    shape = ("Shape of the day", "How does the rate differ between night, morning, afternoon and evening?")
    return {
        each.part_of or name: shape if each.part_of else (each.label, each.question)
        for name, each in _measures(dataset).items()
    }


def _usual(dataset: Dataset | None) -> list[str]:
    return USUAL_MEASURES.split(",") if not dataset or dataset.has_readings else list(_measures(dataset))[:_MOST_USUAL]


def _own(dataset: Dataset | None) -> str:
    return ",".join(dataset.daily.declared.values()) if dataset and dataset.daily else ""


def chosen_questions(dataset: Dataset | None) -> Request:
    """The request that this tab has chosen, without any part that is invalid or that the data cannot answer."""
    return with_sentences(_ticked(dataset), _declared(dataset), _givable(dataset))


def _declared(dataset: Dataset | None) -> list[Column]:
    return declared_columns(dataset.groups if dataset else "")


def _givable(dataset: Dataset | None) -> dict[str, Measure]:
    return {name: each for name, each in _measures(dataset).items() if not _lack(name, dataset)}


def _ticked(dataset: Dataset | None) -> Request:
    keep = ",".join(_kept(dataset))
    fitting = {
        option: ",".join(entry for entry in _entries(option) if _fits(dataset, keep, option, entry))
        for option in ("pairs", "bounds")
    }
    return Request(
        keep=keep,
        daily=_own(dataset),
        pairs=fitting["pairs"],
        bounds=fitting["bounds"],
        groups=_chosen_groups(dataset).text,
    )


def choose_questions(request: Request) -> None:
    of_days = {each.name for each in request.measures if each.figures}  # no link names a column
    options = {
        option: ",".join(each for each in entries_of(request.options[option]) if each.split(":")[0] in of_days) or None
        for option in ("keep", "pairs", "bounds")
    }
    choices.put(**options, groups=_group_codes(request.grouping.columns))
    remember_sentences(request)


def question_controls(dataset: Dataset | None) -> Request:
    """The usual questions and the declared groups, with the other questions, bounds and pairs behind folds."""
    request, kept, usual, offered = _ticked(dataset), _kept(dataset), _usual(dataset), _offered(dataset)
    with st.container(gap="xxsmall"):
        for name in usual:
            _question_box(name, dataset)
    _group_boxes(dataset, request.grouping)
    others = sum(name not in usual for name in kept)
    with st.container(gap="xxsmall"):
        if others:
            st.caption(f"Also ticked: {', '.join(offered[name][0] for name in kept if name not in usual)}.")
        if more := [name for name in offered if name not in usual]:
            with st.expander("More questions"), st.container(gap="xxsmall"):
                for name in more:
                    _question_box(name, dataset)
        sentence_controls(request, _declared(dataset), _givable(dataset))
        with st.expander("Correlations and bounds"):
            st.caption("Bounds are found privately. Give your own only if you want figures of clipped values.")
            for measure in request.measures:
                _bounds_control(measure, dataset)
            _pairs_control(request)
    return chosen_questions(dataset)


def _entries(name: str) -> list[str]:
    return entries_of(choices.get(name) or "")


def _fits(dataset: Dataset | None, keep: str, option: str, entry: str) -> bool:
    with suppress(InputError):
        return bool(Request.of({"keep": keep, "daily": _own(dataset), option: entry}))
    return False


def _lack(name: str, dataset: Dataset | None) -> str | None:
    measure = next(each for each in _measures(dataset).values() if name in (each.name, each.part_of))
    return lack(measure, dataset, clock_unknown=dataset.clock_unknown) if dataset else None


def _kept(dataset: Dataset | None) -> list[str]:
    named = {MINUTE_MEASURES[name].part_of or name if name in MINUTE_MEASURES else name for name in _entries("keep")}
    return [name for name in _offered(dataset) if name in named and not _lack(name, dataset)] or _usual(dataset)


def _question_box(name: str, dataset: Dataset | None) -> None:
    def toggled(on: bool) -> str:
        return ",".join([each for each in _kept(dataset) if each != name] + ([name] if on else []))

    kept, (label, question) = _kept(dataset), _offered(dataset)[name]
    if not (refusal := _lack(name, dataset)) and kept == [name]:
        refusal = "Tick another question first: at least one is needed."
    bound = choices.bound("keep", name in kept, encode=toggled, scope=name)
    st.checkbox(f"**{label}:** {question}", disabled=bool(refusal), help=refusal and plain(refusal), **bound)


def _code(column: Column) -> str:
    """A code that stands for a column in links, since a category may be a diagnosis."""
    return hashlib.sha256(column.text.encode()).hexdigest()[:6]


def _group_codes(columns: Iterable[Column]) -> str:
    return ",".join(map(_code, columns)) or _NO_GROUPS


def _chosen_groups(dataset: Dataset | None) -> Groups:
    """The groups that are ticked: at first, all that the dataset declares."""
    if dataset is None or choices.get("groups") == _NO_GROUPS:
        return Groups()
    declared = Groups.among(dataset.groups).columns
    return Groups(tuple(column for column in declared if _code(column) in _entries("groups")) or declared)


def _group_boxes(dataset: Dataset | None, chosen: Groups) -> None:
    declared = Groups.among(dataset.groups if dataset else "").columns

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


def _bounds_control(measure: Measure, dataset: Dataset | None) -> None:
    prefix = f"{measure.name}:"

    def changed(text: str) -> str | None:
        others = [entry for entry in _entries("bounds") if not entry.startswith(prefix)]
        own = [prefix + text.replace(" to ", ":").replace(",", ";")] if text.strip() else []
        return ",".join([*others, *own]) or None

    typed = next((entry for entry in _entries("bounds") if entry.startswith(prefix)), "")
    bound = choices.bound("bounds", typed.removeprefix(prefix).replace(":", " to "), encode=changed, scope=measure.name)
    st.text_input(
        plain(f"Clip {measure.label.lower()} to ({measure.unit})".removesuffix(" ()")),
        placeholder="Not clipped",
        **bound,
    )
    if typed and not _fits(dataset, measure.name, "bounds", typed):
        st.error("Write the lower and the higher bound, as in 0 to 600. Until then nothing is clipped.")


def _pairs_control(request: Request) -> None:
    labels = {
        f"{pair[0].name}:{pair[1].name}": f"{pair[0].label} with {pair[1].label.lower()}"
        for pair in combinations(request.measures, 2)
    }
    chosen, scope = entries_of(request.options["pairs"]), ",".join(request.names)
    st.multiselect(
        "Pairs whose correlation is kept",
        labels,
        format_func=labels.__getitem__,
        placeholder="None",
        **choices.bound("pairs", chosen, encode=lambda names: ",".join(names) or None, scope=scope, keyword="default"),
    )
