"""Shutting out a tab that was let in, once its user is taken off the list.

A page checks access when it is drawn. But Streamlit runs a click's callback before the page, and fragments, dialogs,
uploads and downloads without it. All of those start with a message from the browser, so the check goes there.
"""

from collections.abc import Callable

import streamlit as st
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.runtime.app_session import AppSession

SIGN_OUT_KEY = "sign_out"
_CHECK = "still_admitted"
_handle = AppSession.handle_backmsg


def keep_checking(still_admitted: Callable[[], bool] | None) -> None:
    """Ask before each later message from this tab is obeyed. None ends the checks."""
    st.session_state[_CHECK] = still_admitted


def _handle_if_admitted(session: AppSession, message: BackMsg) -> None:
    check = session.session_state[_CHECK] if _CHECK in session.session_state else None  # noqa: SIM401 - it has no get
    obeyed = message.WhichOneof("type") == "app_heartbeat" or check is None or check()
    _handle(session, message if obeyed else _redraw_only(message))


def _redraw_only(message: BackMsg) -> BackMsg:
    """A run of the whole page, which turns them away, with no click but that on Sign out."""
    asked, redraw = message.rerun_script, BackMsg()
    redraw.rerun_script.page_script_hash = asked.page_script_hash
    clicks = (widget for widget in asked.widget_states.widgets if widget.id.endswith(f"-{SIGN_OUT_KEY}"))
    redraw.rerun_script.widget_states.widgets.extend(clicks)
    return redraw


AppSession.handle_backmsg = _handle_if_admitted  # type: ignore[method-assign, assignment]
