"""The list of pages, and what surrounds each of them."""

from pathlib import Path

import streamlit as st

from linclf.lab.by_hand import ByHand
from linclf.lab.curves import Curves
from linclf.lab.settings import Blobs, Iris, TrueBoundary
from linclf.lab.studies import Experiments
from linclf.lab.your_data import YourData
from linclf.plots.style import ICON
from linclf.ui import frame, server, state, view, work
from linclf.ui.components import style

PAGES = Blobs, TrueBoundary, Iris, Curves, ByHand, Experiments, YourData


def show(home: Path) -> None:
    """Draw the page that the visitor is on. `home` is the folder of app.py."""
    st.set_page_config(page_icon=ICON, layout="wide", initial_sidebar_state=320)
    pages = [st.Page(home / "pages/home.py", title="linclf", default=True)]
    pages += [st.Page(home / "pages/lessons.py", title="Lessons", url_path="lessons")]
    pages += [st.Page(home / frame.script(p), title=p.title, url_path=p.path) for p in PAGES]
    page = st.navigation(pages, position="top")
    server.welcome()
    style("app")
    state.enter(page.url_path)
    view.draw("page", page.run)
    state.leave()
    if st.session_state.pop("forgot", False):
        server.forget()


def apologise(_: Exception) -> bool:
    """Streamlit has logged the traceback; the visitor gets a sentence."""
    st.error("Something went wrong with these settings. Change one, or reload the page.")
    return True


def enter(script: str) -> None:
    """Start a page's script. On a first deep link, a host may run that and skip app.py."""
    if not work.PAGE.get(None):
        show(Path(script).resolve().parent.parent)
        st.stop()
