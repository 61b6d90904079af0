"""The steward's choices: kept across pages, mirrored in the URL, and shown by widgets.

Each choice is a short text under a name, and this is its only store. A widget is told the stored value before it
is drawn and writes back when it changes, so a link, a button and a widget all change a choice the same way.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

T = TypeVar("T")
Number = TypeVar("Number", int, float)

_STORE, _IN_URL = "choices", "choices_in_url"


def get(name: str) -> str | None:
    return _store().get(name)


def put(**values: object) -> None:
    """Change choices. None forgets one, so that its default holds again."""
    for name, value in values.items():
        if value is None:
            _store().pop(name, None)
        else:
            _store()[name] = _text(value)


def names() -> list[str]:
    return list(_store())


def read_url() -> None:
    """Follow a link, or the browser's Back button. Any other run may bring a URL that our last change has not reached.

    Every view has at least its dataset in the URL. An empty one is left by a change of page, and changes nothing.
    """
    context = get_script_run_ctx()
    if _IN_URL in st.session_state and not (context and context.is_history_navigation):
        return
    url = st.session_state[_IN_URL] = st.query_params.to_dict()
    if url:
        kept = {"present": "1"} if get("present") == "1" else {}  # only its switch ends presenter mode
        st.session_state[_STORE] = url | kept


def write_url() -> None:
    # The browser ends up with the last URL that we sent, which need not be the one that it reported.
    if not _store() == st.query_params.to_dict() == st.session_state.get(_IN_URL):
        st.query_params.from_dict(_store())
    st.session_state[_IN_URL] = dict(_store())


def chosen(name: str, options: Sequence[T], default: T) -> T:
    """The stored choice if it is one of the options, else the default."""
    stored = get(name)
    return next((option for option in options if _text(option) == stored), default)


def chosen_number(name: str, default: Number, least: float, most: float) -> Number:
    try:
        value = type(default)(get(name) or default)
    except ValueError:
        return default
    return value if least <= value <= most else default


def chosen_flag(name: str, default: bool = False) -> bool:
    return chosen(name, (True, False), default)


def bound(
    name: str, value: object, *, encode: Callable[[Any], object] = lambda value: value, scope: str = ""
) -> Mapping[str, Any]:
    """Keywords that make a widget show `value` and store its changes under `name`.

    The browser remembers a list's choice by its label, and a slider with another range is another widget. So `scope`
    must change whenever the labels or the range do.
    """
    key = f"choice_{name}{scope}"
    # Only a value that differs is set: one that arrives late would undo what the steward has done since.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def store() -> None:
        put(**{name: encode(st.session_state[key])})

    # A value is lost if another run overtakes the one that sends it, and the widget would show a wrong ε.
    # Streamlit sends a persisted one again, until the browser reports that it has the widget.
    return {"key": key, "on_change": store, "persist_state": "session"}


def scope_of(labels: Mapping[T, str]) -> str:
    return str(hash(tuple(labels.items())))


def pick(label: str, name: str, labels: Mapping[T, str], default: T | None = None, **options: Any) -> T:
    """A list box for a choice, which it returns. The default is the first, and `options` are those of the widget."""
    value = chosen(name, list(labels), next(iter(labels)) if default is None else default)
    st.selectbox(label, labels, format_func=labels.__getitem__, **options, **bound(name, value, scope=scope_of(labels)))
    return value


def number(
    label: str, name: str, default: Number, least: Number, most: Number, *, slider: bool = False, **options: Any
) -> Number:
    """A box or a slider for a number, which it returns."""
    value = chosen_number(name, default, least, most)
    (st.slider if slider else st.number_input)(label, least, most, **options, **bound(name, value))
    return value


def _store() -> dict[str, str]:
    return st.session_state.setdefault(_STORE, {})


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(int(value))
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
