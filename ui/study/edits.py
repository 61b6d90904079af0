"""What was typed on Request and is not saved yet. The tab keeps it for each study, while other pages are open."""

import uuid
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from core.studies.ledger.contents import Terms

from .current import CurrentStudy

_EDITS = "request_edits"


@dataclass
class Edits:
    id: str = field(default_factory=lambda: uuid.uuid4().hex)  # for the keys of its boxes
    name: str = ""
    changed: dict[str, Any] = field(default_factory=dict)  # only edited fields, so others follow what is saved
    shown_at_first: Terms = field(default_factory=Terms)
    _untouched: Terms | None = None  # what the boxes give before anything is typed

    def begin_visit(self, saved: Terms) -> None:
        self.shown_at_first = replace(saved, **self.changed)
        if self._untouched and self.changed:
            self._untouched = replace(saved, **{name: getattr(self._untouched, name) for name in self.changed})
        else:
            self._untouched = None

    def note(self, name: str, typed: Terms) -> None:
        self.name, self._untouched = name, self._untouched or typed
        self.changed = {part: value for part, value in vars(typed).items() if value != getattr(self._untouched, part)}


def request_edits(current: CurrentStudy) -> Edits:
    return st.session_state.setdefault(_EDITS, {}).setdefault(current.key, Edits())


def forget_edits(current: CurrentStudy) -> None:
    st.session_state.get(_EDITS, {}).pop(current.key, None)
