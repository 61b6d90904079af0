"""The list of pages, in the order of a steward's path."""

from pathlib import Path
from typing import NoReturn

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from .streamlit_internals import leave_page

ROOT = Path(__file__).resolve().parents[2]
LANDING = "explore"
# No icons: Streamlit would fetch the current page's icon from another host, to use as the favicon.
STEPS = ("data", "request", "setting", "board", "release")
SECTIONS = {
    "": (LANDING, *STEPS),
    "Evidence": ("compare", "attack"),
    "Understand": ("tour", "learn"),
    "Manage": ("studies",),
}
PAGES = tuple(name for names in SECTIONS.values() for name in names)
_LISTED = "pages_listed"


def page_file(name: str) -> Path:
    """What `st.page_link` takes."""
    return ROOT / "pages" / f"{name}.py"


def go_to(name: str) -> NoReturn:
    """Change page. Never call `st.switch_page` directly: a poll from the old page could blank the app."""
    leave_page()
    st.switch_page(page_file(name))


def page_title(name: str) -> str:
    return f"{STEPS.index(name) + 1} {name.capitalize()}" if name in STEPS else name.capitalize()


def current_page() -> StreamlitPage:
    st.session_state[_LISTED] = True
    pages = {section: list(map(_page, names)) for section, names in SECTIONS.items()}
    # The default page's own path is empty, so a link to /explore needs a page of its own.
    alias = st.Page(
        lambda: st.switch_page(page_file(LANDING), query_params=st.query_params.to_dict()),
        url_path=LANDING,
        visibility="hidden",
    )
    pages[""].append(alias)
    return st.navigation(pages, position="top")


def _page(name: str) -> StreamlitPage:
    landing = name == LANDING
    return st.Page(page_file(name), title=page_title(name), default=landing, url_path="home" if landing else name)


def ensure_navigation() -> None:
    """A cold deep link runs a page without app.py. Listing the pages and starting over sends it through app.py."""
    if not st.session_state.get(_LISTED):
        current_page()
        st.rerun()
