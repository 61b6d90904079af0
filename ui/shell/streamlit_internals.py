"""All that the pages take from Streamlit beyond its public interface. Check each use after an upgrade.

| Use | What it is for | Tested in tests/browser |
|---|---|---|
| `AppSession.handle_backmsg` | shutting out an open tab whose user is off the list | test_taken_off_the_list.py |
| the same | dropping a fragment's message from a page that was left | test_late_answers.py |
| the run's context | telling the Back button from any other run | test_explore_journey.py |
| the upload manager | freeing uploaded files | |
| class names | the styles that the theme cannot set | test_installed.py |
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import streamlit as st
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

SIGN_OUT_KEY = "sign_out"
# Streamlit's captions are too faint, its side margins waste a narrow screen, and its columns cut labels off.
STYLE = """<style>
[data-testid="stCaptionContainer"] { opacity: 0.8 }
button kbd { color: inherit !important; opacity: 1 !important }
.stMainBlockContainer { padding-inline: 2rem }
@media (max-width: 1000px) {
    .stColumn:has(.stSelectbox) { min-width: 18rem }
    .stColumn:has(.stPopover) { min-width: 8rem }
    .st-key-chart_and_gauges .stColumn { min-width: 100% }
}
</style>"""

_GATE = "message_gate"
_handle = AppSession.handle_backmsg


@dataclass
class _Gate:
    """What decides whether a tab's next message is obeyed."""

    still_admitted: Callable[[], bool] | None = None
    page: str | None = None  # the hash of the page that is drawn; None between two pages


def _gate() -> _Gate:
    return st.session_state.setdefault(_GATE, _Gate())


def keep_checking(still_admitted: Callable[[], bool] | None) -> None:
    """Ask before each later message from this tab is obeyed. None ends the checks.

    A page checks access when it is drawn. But Streamlit runs a click's callback before the page, and fragments,
    dialogs, uploads and downloads without it. All of those start with a message from the browser.
    """
    _gate().still_admitted = still_admitted


def enter_page() -> None:
    """From now on, only this page's fragments may run."""
    context = get_script_run_ctx()
    _gate().page = context.page_script_hash if context else None


def leave_page() -> None:
    """A poll may be on its way. Streamlit would run its fragment on the next page, which blanks the app."""
    _gate().page = None


def came_by_back_button() -> bool:
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def free_uploads(file_ids: Iterable[str]) -> None:
    """Streamlit would keep them in memory until the tab closes."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        for file_id in file_ids:
            context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def _handle_at_gate(session: AppSession, message: BackMsg) -> None:
    if _GATE not in session.session_state or message.HasField("app_heartbeat"):
        _handle(session, message)
        return
    gate: _Gate = session.session_state[_GATE]
    if message.HasField("rerun_script") and message.rerun_script.page_script_hash != gate.page:
        if message.rerun_script.fragment_id:
            return
        gate.page = None  # the menu was used
    admitted = gate.still_admitted is None or gate.still_admitted()
    _handle(session, message if admitted else _redraw_only(message))


def _redraw_only(message: BackMsg) -> BackMsg:
    """Replace a message by a rerun of the page, whose guard turns the visitor away. Only Sign out's click is kept."""
    asked, redraw = message.rerun_script, BackMsg()
    redraw.rerun_script.page_script_hash = asked.page_script_hash
    clicks = (widget for widget in asked.widget_states.widgets if widget.id.endswith(f"-{SIGN_OUT_KEY}"))
    redraw.rerun_script.widget_states.widgets.extend(clicks)
    return redraw


AppSession.handle_backmsg = _handle_at_gate  # type: ignore[method-assign, assignment]
