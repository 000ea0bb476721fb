"""Start with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from linclf.ui import server

PAGES = Path(__file__).resolve().parent / "pages"


def main() -> None:
    st.set_page_config(page_icon=server.ICON, layout="wide", initial_sidebar_state=320)
    pages = [
        st.Page(PAGES / "home.py", title="linclf", default=True),
        st.Page(PAGES / "blobs.py", title="Gaussian blobs", url_path="blobs"),
        st.Page(PAGES / "true_boundary.py", title="True boundary", url_path="true-boundary"),
        st.Page(PAGES / "iris.py", title="Iris", url_path="iris"),
        st.Page(PAGES / "experiments.py", title="Experiments", url_path="experiments"),
        st.Page(PAGES / "your_data.py", title="Your data", url_path="your-data"),
    ]
    server.show(st.navigation(pages, position="top"))


# As a plain script, a deep link to a fresh server would skip this file for the pages/ folder.
app = st.App(main, lifespan=server.lifespan, routes=server.ROUTES, on_script_error=server.apologise)
