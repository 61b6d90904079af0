"""The choices that pages share, such as the data, the study and ε. Each is a short text under a name.

The tab's store is their only home. The URL and the widgets are drawn from it, so that neither can part from it.

Streamlit's own binding to the URL serves for a page's choice of view, and `own_view` gives it. It does not serve for
these: it puts a list's labels in the URL, which would be people's ids, and drops a choice with its page.
"""

import uuid
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar, get_args

import streamlit as st

from .streamlit_internals import came_by_back_button

T = TypeVar("T")
Number = TypeVar("Number", int, float)
OwnView = Literal["lesson", "step", "tab", "figure", "trials"]

_STORE, _IN_URL, _WIDGET_KEYS = "choices", "choices_in_url", "choices_widget_keys"


def get(name: str) -> str | None:
    return _store().get(name)


def put(**values: object) -> None:
    """Change choices. None forgets one, so that its default holds again."""
    for name, value in values.items():
        if value is None:
            _store().pop(name, None)
        else:
            _store()[name] = _text(value)


def read_url() -> None:
    """Follow a link, or the browser's Back button. Any other run may bring a URL that our last change has not reached.

    Every view has at least its dataset in the URL. An empty one is left by a change of page, and changes nothing.
    """
    if _IN_URL in st.session_state and not came_by_back_button():
        return
    url = st.session_state[_IN_URL] = _url()
    if url:
        kept = {"present": "1"} if get("present") == "1" else {}  # only its switch ends presenter mode
        st.session_state[_STORE] = url | kept


def write_url() -> None:
    """Write the choices to the URL. Call it after the page's `own_view` widgets, or Streamlit drops theirs."""
    # The browser ends up with the last URL that we sent, which need not be the one that it reported.
    if not _store() == _url() == st.session_state.get(_IN_URL):
        st.query_params.from_dict(_store())
    st.session_state[_IN_URL] = dict(_store())


def own_view(name: OwnView) -> Mapping[str, Any]:
    """Keywords for a widget that no other page reads, and whose labels name nobody."""
    return {"key": name, "bind": "query-params"}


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


def showing(slot: str, value: object, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """The key and the callback of a widget that always shows `value`, which must be given as its default too.

    Streamlit tells a widget of a new value once, and that message is lost if another run overtakes it. So a widget is
    never told: where it holds another value than the page uses, a new one takes its place.
    """
    keys: dict[str, str] = st.session_state.setdefault(_WIDGET_KEYS, {})
    if slot not in keys or keys[slot] not in st.session_state or st.session_state[keys[slot]] != value:
        keys[slot] = f"{slot}_{uuid.uuid4().hex[:8]}"
    key = keys[slot]

    def changed() -> None:
        nonlocal value
        # Streamlit also calls it when the browser repeats the value of a widget that has left the page.
        if st.session_state[key] == value:
            return
        value = st.session_state[key]
        on_change(value)
        write_url()  # a fragment's run never reaches the end of the page

    return {"key": key, "on_change": changed}


def bound(
    name: str,
    value: object,
    *,
    encode: Callable[[Any], object] = lambda value: value,
    scope: str = "",
    keyword: Literal["value", "default"] = "value",
) -> Mapping[str, Any]:
    """Keywords that make a widget show `value`, which it takes as `keyword`, and store its changes under `name`.

    `scope` tells apart several widgets of one choice. The browser remembers a list's choice by its label, so it must
    also change whenever the labels do.
    """
    return showing(f"{name}{scope}", value, lambda new: put(**{name: encode(new)})) | {keyword: value}


def scope_of(labels: Mapping[T, str]) -> str:
    return str(hash(tuple(labels.items())))


def pick(
    label: str,
    name: str,
    labels: Mapping[T, str],
    default: T | None = None,
    *,
    on_pick: Callable[[T], None] | None = None,
    widget: Callable[..., object] | None = None,
    **options: Any,
) -> T:
    """A list box, or `st.radio`, for a choice, which it returns. The default is the first.

    `on_pick` stores a change, where that takes more than `put`.
    """
    value = chosen(name, list(labels), next(iter(labels)) if default is None else default)
    options |= showing(f"{name}{scope_of(labels)}", value, on_pick or (lambda new: put(**{name: new})))
    (widget or st.selectbox)(label, labels, list(labels).index(value), labels.__getitem__, **options)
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


def _url() -> dict[str, str]:
    return {name: text for name, text in st.query_params.to_dict().items() if name not in get_args(OwnView)}


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(int(value))
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
