"""Pages under Streamlit's AppTest, with real workers behind them."""

import time
from contextlib import contextmanager

import pyarrow as pa
import streamlit as st
from streamlit.testing.v1 import AppTest

from ui.shell.navigation import ROOT


@contextmanager
def page_opener():
    """Yields `open_page(name, **choices)`. Ends the workers afterwards."""

    def open_page(name, **choices):
        app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
        app.query_params.update({key: str(value) for key, value in choices.items()})
        app.switch_page(f"pages/{name}.py").run()
        assert not app.exception, app.exception
        return app

    st.config.set_option("server.address", "127.0.0.1")
    try:
        yield open_page
    finally:
        st.cache_resource.clear()
        st.cache_data.clear()


def text_of(app):
    """All that the page says, without Markdown's escapes."""
    kinds = ("title", "header", "subheader", "markdown", "caption", "info", "success", "warning", "error", "text")
    said = "\n".join(str(element.value) for kind in kinds for element in getattr(app, kind))
    return said.replace("\\", "").replace("\u2060", "")


def run_until(app, text, seconds=120):
    """Rerun, as the page's timer would, until it says `text`."""
    deadline = time.monotonic() + seconds
    while text not in text_of(app):
        assert time.monotonic() < deadline, f"the page never said {text!r}:\n{text_of(app)}"
        time.sleep(0.2)
        assert not app.run().exception, app.exception
    return app


def everything_sent(app):
    """Text and tables of every element, with the charts' tables decoded."""
    charts = app.get("vega_lite_chart")
    tables = [pa.ipc.open_stream(each.data.data).read_all() for chart in charts for each in chart.proto.datasets]
    elements = [str(node.proto) for node in app._tree if getattr(node, "proto", None) is not None]
    return "".join([*elements, *(str(table.to_pydict()) for table in tables)])
