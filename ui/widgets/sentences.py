"""Building shares, medians, slopes and changes as plain sentences.

They name columns and categories, which may be diagnoses. So the tab keeps them, and no link does.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import limits
from core.errors import InputError
from core.questions.columns import Column
from core.questions.groups import declared_text
from core.questions.request import Request
from core.questions.statistics.base import Statistic
from core.questions.variables import entries_of
from core.signals.measure import Measure

from .text import plain

Sentence = tuple[str, str]  # an option of the request, and one entry of it
_SENTENCES, _EVENT, _REFUSED = "sentences", "sentences_event", "sentences_refused"
# Each kind of sentence with the prefix of its words. Later kinds can refer to earlier ones.
_KINDS = {"changes": "", "keep": "Who took part: ", "shares": "Share: ", "quartiles": "", "model": "Slopes: "}
_SIGNS = {">": "above", ">=": "of at least", "<": "below", "<=": "of at most"}
_WINDOW_DAYS = 14


def remember_sentences(request: Request) -> None:
    facts = {each.name for each in request.measures if not each.figures}
    entries = ((option, entry) for option in _KINDS for entry in entries_of(request.options[option]))
    st.session_state[_SENTENCES] = [(option, entry) for option, entry in entries if option != "keep" or entry in facts]
    st.session_state[_EVENT] = request.event


def with_sentences(ticked: Request, declared: list[Column], measures: Mapping[str, Measure]) -> Request:
    """Add this tab's sentences to the request, except those that need a column or measure the data lacks."""
    return _fitting(ticked, declared, measures)[0]


def sentence_controls(ticked: Request, declared: list[Column], measures: Mapping[str, Measure]) -> None:
    request, shown = _fitting(ticked, declared, measures)
    added = st.container(gap="xxsmall")  # always there, so that the fold below keeps its place and stays open
    for sentence, words in shown.items():
        with added, st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(f":primary[:material/check_box:] {_KINDS[sentence[0]]}{plain(words)}")
            st.button(
                "Remove",
                f"remove_{sentence}",
                on_click=_remove,
                args=(sentence,),
                type="tertiary",
                icon=":material/close:",
            )
    numbers = {
        name: each
        for name, each in request.variables.measures.items()
        if name in measures or not each.figures or name in request.names
    }
    labels = {name: each.label for name, each in numbers.items()}
    facts = {name: each.label for name, each in numbers.items() if not each.figures}
    facts |= {name: each.name for name, each in request.variables.columns.items()}
    first = "resting_rate" if "resting_rate" in labels else next(iter(labels))
    with st.expander("Shares, medians, slopes, changes"):
        _share(request, labels, first)
        with _sentence("What are the median and quartiles of"):
            _add(request, "quartiles", _pick("Measure for the median", labels, ticked.names[0]))
        _slope(request, labels | {each.text: each.label for each in _shares(request)}, facts | labels, first)
        _change(request, {name: each.label for name, each in measures.items()}, declared, first)
        if facts:
            with _sentence("Describe who took part by"):
                _add(request, "keep", _pick("Column to describe", facts))
        else:
            st.caption("For age, sex or an event, add a table of people on the Data page.")
        if refused := st.session_state.pop(_REFUSED, None):
            st.error(plain(refused))


def _share(request: Request, labels: Mapping[str, str], first: str) -> None:
    with _sentence("What share have"):
        name, sign = _pick("Measure for the share", labels, first), _pick("Side", _SIGNS, width=120)
        limit = st.number_input("Limit", value=None, format="%g", label_visibility="collapsed", width=80)
        _add(request, "shares", f"{name}{sign}{'' if limit is None else f'{limit:.12g}'}")


def _slope(request: Request, outcomes: Mapping[str, str], predictors: Mapping[str, str], first: str) -> None:
    with _sentence("How does"):
        outcome = _pick("Outcome", outcomes, first)
        st.markdown("change with", width="content")
        others = {name: label for name, label in predictors.items() if name != outcome}
        main = _pick("Predictor", others)
        st.markdown("allowing for", width="content")
        rest = st.multiselect(
            "Allowing for",
            [name for name in others if name != main],
            format_func=others.__getitem__,
            placeholder="nothing else",
            label_visibility="collapsed",
            width=240,
        )
        _add(request, "model", f"{outcome}~{'+'.join([main, *rest])}")


def _change(request: Request, labels: Mapping[str, str], declared: list[Column], first: str) -> None:
    events = {each.name: each.name for each in declared if each.is_date}
    with _sentence("How did"):
        name = _pick("Measure that changed", labels, first)
        st.markdown("change from the" if events else "change from the first", width="content")
        before = _days("Days before")
        st.markdown("days before" if events else "days", width="content")
        event = _pick("Event", {request.event: request.event} if request.event else events, width=140) if events else ""
        st.markdown("to the" if events else "to the next", width="content")
        after = _days("Days after")
        st.markdown("days from it on" if events else "days", width="content")
        start = 0 if event else before
        _add(request, "changes", f"{name}:{start - before}..{start - 1}:{start}..{start + after - 1}", event)


def _sentence(opening: str) -> DeltaGenerator:
    row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", border=True)
    row.markdown(opening, width="content")
    return row


def _pick(label: str, labels: Mapping[str, str], first: str = "", width: int = 190) -> str:
    index = list(labels).index(first) if first in labels else 0
    return st.selectbox(label, labels, index, labels.__getitem__, label_visibility="collapsed", width=width) or ""


def _days(label: str) -> int:
    return st.number_input(label, 1, limits.WINDOW_DAYS // 2, _WINDOW_DAYS, label_visibility="collapsed", width=64)


def _add(request: Request, option: str, entry: str, event: str = "") -> None:
    def add() -> None:
        try:
            _with(request, (option, entry), event or request.event)
        except InputError as error:
            st.session_state[_REFUSED] = "Type the limit first." if entry.endswith(tuple(_SIGNS)) else error.message
        else:
            st.session_state[_SENTENCES] = list(dict.fromkeys([*_stored(), (option, entry)]))
            st.session_state[_EVENT] = event or request.event

    st.button("Add", f"add_{option}", on_click=add, icon=":material/add:")


def _remove(sentence: Sentence) -> None:
    st.session_state[_SENTENCES] = [each for each in _stored() if each != sentence]


def _stored() -> list[Sentence]:
    return list(st.session_state.get(_SENTENCES, ()))


def _shares(request: Request) -> list[Statistic]:
    return [each for each in request.statistics if each.option == "shares"]


def _covariates(ticked: Request, declared: list[Column]) -> Iterator[str]:
    for column in declared:
        if column.values or column.range:
            with suppress(InputError):  # its name may be a measure's
                yield replace(ticked, covariates=replace(column, cuts=()).text).covariates


def _with(request: Request, sentence: Sentence, event: str) -> Request:
    option, entry = sentence
    more: dict[str, Any] = {option: f"{getattr(request, option)},{entry}".lstrip(",")}
    return replace(request, **more, event=event if option == "changes" else request.event)


def _fitting(
    ticked: Request, declared: list[Column], measures: Mapping[str, Measure]
) -> tuple[Request, dict[Sentence, str]]:
    """The request with each sentence that fits the data, and the words to show for each."""
    request, shown = replace(ticked, covariates=declared_text(_covariates(ticked, declared))), {}
    event = next((each.name for each in declared if each.is_date and each.name == st.session_state.get(_EVENT)), "")
    given = {figure for each in measures.values() for figure in each.figures}
    for sentence in sorted(_stored(), key=lambda each: list(_KINDS).index(each[0])):
        with suppress(InputError):
            larger = _with(request, sentence, event)
            if all(figure in given for each in larger.measures for figure in each.figures):
                known = {(each.option, each.text) for each in request.statistics}
                new = [each for each in larger.statistics if (each.option, each.text) not in known]
                words = [each.label for each in new] or [sentence[1]]
                if sentence[0] == "changes":
                    words = [f"{each.label}. {each.measures[0].question}" for each in new]
                request, shown[sentence] = larger, "; ".join(words)
    return request, shown
