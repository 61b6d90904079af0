"""The least that a Streamlit app with an overlay can be. It starts as Pulseveil does: `app --port N`."""

import sys

import numpy as np
import streamlit as st
from streamlit.web.cli import main

if st.runtime.exists():
    place = np.arange(2 * 1440)
    curves = {"x": place // 2, "y": np.random.default_rng(0).normal(size=len(place)), "color": place % 2}
    encoding = {name: {"field": name, "type": "nominal" if name == "color" else "quantitative"} for name in curves}
    st.vega_lite_chart(curves, {"mark": "line", "encoding": encoding}, alt="Raw and synthetic noise")
else:
    main(["run", __file__, "--server.address=127.0.0.1", f"--server.port={sys.argv[-1]}"])
