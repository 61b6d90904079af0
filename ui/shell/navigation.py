"""The list of pages, in the order of a steward's path."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

ROOT = Path(__file__).resolve().parents[2]
LANDING = "explore"
# No icons: Streamlit would fetch the current page's icon from another host, to use as the favicon.
PAGES = ("data", "explore", "compare", "attack", "release", "tour", "learn")
_LISTED = "pages_listed"


def page_file(name: str) -> Path:
    """What `st.page_link` and `st.switch_page` take."""
    return ROOT / "pages" / f"{name}.py"


def current_page() -> StreamlitPage:
    st.session_state[_LISTED] = True
    pages = [
        st.Page(
            page_file(name),
            title=name.capitalize(),
            default=name == LANDING,
            url_path="home" if name == LANDING else name,
        )
        for name in PAGES
    ]
    # The default page's own path is empty, so a link to /explore needs a page of its own.
    alias = st.Page(
        lambda: st.switch_page(page_file(LANDING), query_params=st.query_params.to_dict()),
        url_path=LANDING,
        visibility="hidden",
    )
    return st.navigation([*pages, alias], position="top")


def ensure_navigation() -> None:
    """A cold deep link runs a page without app.py. Listing the pages and starting over sends it through app.py."""
    if not st.session_state.get(_LISTED):
        current_page()
        st.rerun()
