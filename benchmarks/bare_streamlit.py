"""The least that a Streamlit app with an overlay can be. It starts as Pulseveil does: `app --port N`."""

import sys

import numpy as np
import streamlit as st
from streamlit.web.cli import main

if st.runtime.exists():
    st.line_chart(np.random.default_rng(0).normal(size=(1440, 2)), alt="Raw and synthetic noise")
else:
    main(["run", __file__, "--server.address=127.0.0.1", f"--server.port={sys.argv[-1]}"])
