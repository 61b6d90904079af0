"""The app on a slow server: in a tab whose user agent is "slow", every element takes a while. Use as `app --port N`."""

import random
import runpy
import sys
import time

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from .browser import ROOT, SLOW_AGENT

_enqueue = DeltaGenerator._enqueue


def _slowly(*arguments, **options):
    if st.context.headers.get("User-Agent") == SLOW_AGENT:
        time.sleep(random.uniform(0, 0.015))
    return _enqueue(*arguments, **options)


if __name__ == "__main__":
    DeltaGenerator._enqueue = _slowly
    sys.argv = ["streamlit", "run", str(ROOT / "app.py"), f"--server.port={sys.argv[-1]}"]
    runpy.run_module("ui.shell.serve", run_name="__main__")
