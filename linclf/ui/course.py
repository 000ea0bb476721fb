"""The home page and the lessons. Each is built once, for all visitors."""

from collections.abc import Callable
from functools import partial
from urllib.parse import parse_qsl

import streamlit as st

from linclf.lab.lessons.files import Table, course
from linclf.lab.lessons.pages import Pages
from linclf.plots import player
from linclf.ui import state, work
from linclf.ui.components import mount

_CODE = {"css": player.LESSON_CSS, "js": player.LESSON_JS}
_MEMORY = 60e6  # bytes, at most, that building one takes


def _show(name: str, make: Callable[[], Table], warning: str = "") -> None:
    def follow() -> None:
        st.session_state["followed"] = state.heard(key, "open") or ""

    key = f"course/{name}"
    state.address()
    if warning:
        st.warning(warning)
    data = work.shared(key, work.TRAINING, make, _MEMORY)
    mount("course", _CODE, key=key, data=data, on_open_change=follow)


def _follow_link(here: str = "") -> None:
    path, _, query = str(st.session_state.pop("followed", "")).partition("?")
    if path and path == here:
        st.query_params.from_dict(dict(parse_qsl(query)))
    elif path in ("lessons", "iris", "your-data"):
        st.switch_page(f"pages/{path}.py", query_params=dict(parse_qsl(query)))


def home() -> None:
    _follow_link()
    st.query_params.pop("lesson", None)  # which Back may bring with it
    st.set_page_config(page_title="linclf")
    _show("home", Pages(course()).home)


def lessons() -> None:
    _follow_link("lessons")
    pages, name = Pages(course()), st.query_params.get("lesson", "")
    for k, lesson in enumerate(pages.lessons):
        if name in (lesson.name, str(k + 1)):
            st.set_page_config(page_title=f"{lesson.content['title']} · linclf")
            return _show(f"lesson/{lesson.name}", partial(pages.lesson, k))
    st.set_page_config(page_title="Lessons · linclf")
    _show("contents", pages.contents, "The link's lesson is not one of these." * bool(name))
