"""The top of a page: its title, its buttons, and its link."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

import streamlit as st

from linclf.lab import links
from linclf.lab.settings import Settings
from linclf.ui.components import mount, style
from linclf.ui.state import State
from linclf.ui.text import plain


@contextmanager
def heading(state: State) -> Iterator[None]:
    """The title, with whatever is drawn inside to its right, and then the link's notices."""
    title = state.settings.title
    st.set_page_config(page_title=f"{title} · linclf")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.title(title, width="content")
        st.space("stretch")
        if state.settings.present:
            style("presenting")
            st.button(
                "Show controls",
                key="controls",
                type="tertiary",
                on_click=state.change,
                kwargs={"present": False},
            )
        yield
    with st.container():
        topic, question = map(escape, (state.settings.topic, state.settings.question))
        if topic or question:
            said = f"<small>From whoever made this link</small><b>{topic}</b> {question}"
            st.html(f'<blockquote class="asked">{said}</blockquote>')
        for notice in state.notices:
            st.warning(plain(notice))


def share(state: State, caption: str) -> None:
    with st.popover("Share", key="share", type="primary"):
        settings = state.settings
        fields: Any = settings.fields()
        words = {key: [getattr(settings, key), fields[key].limit] for key in ("topic", "question")}
        data = {"query": links.to_text(settings), "caption": caption, "words": words}
        mount("link", key="link", data=data, width=480)


def show_code(script: str) -> None:
    with st.popover("Show the code"):
        st.code(script)


def script(page: Settings | type[Settings]) -> str:
    return f"pages/{page.path}.py"
