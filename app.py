"""Pulseveil's entry point: `streamlit run app.py`."""

from ui.shell.navigation import current_page

current_page().run()
