"""The view that the built-in data sets share: the player, the results and the verdicts."""

from functools import lru_cache, partial

import numpy as np
import streamlit as st

from linclf.datasets import DataError
from linclf.lab import code, lessons
from linclf.lab.comparison import Comparison, dataset
from linclf.lab.settings import PA_TRIO
from linclf.theory.verdicts import Facts, examine
from linclf.ui import editing, frame, player, results, take_away
from linclf.ui.controls import Controls
from linclf.ui.text import plain


@lru_cache(maxsize=64)
def _facts(X: bytes, y: bytes) -> Facts:
    return examine(np.frombuffer(X).reshape(-1, 2), np.frombuffer(y, bool))


def compare(title: str, controls: Controls) -> None:
    """Draw the rest of the sidebar, and the page."""
    state, values = controls.state, controls.state.values
    with st.sidebar:
        controls.training()
    with frame.heading(state, title):
        if not values["present"]:
            frame.lesson_menu(state.page)
            st.button("PA v PA-I v PA-II", on_click=state.jump, args=[PA_TRIO])
            controls.new_seed()
        buttons = st.container(horizontal=True, width="content", gap="xsmall")
    with st.container():
        if lesson := lessons.matching(state.page, values):
            st.markdown(f"**Lesson {lesson.number}. {lesson.title}.** {plain(lesson.notice)}")
    try:
        data = dataset(state.page, values)
    except DataError:
        if values.get("edits"):
            st.button("Undo", on_click=editing.undo, args=[state])
        raise

    comparison = Comparison(data, values)
    shown = player.build_shared(state, comparison)
    on_edit = partial(editing.apply, state, data) if "edits" in values else None
    player.show(state, comparison, shown, on_edit)
    results.table(shown)

    def facts() -> Facts:
        return _facts(data.X.tobytes(), (data.y > 0).tobytes())

    if not values["present"]:
        with buttons:
            frame.show_code(code.built_in(state.page, comparison))
            take_away.menu(
                title, comparison, shown, lambda: results.overlay(comparison, shown, facts())
            )
            frame.share(state, "This link opens the same data, learners, seed and step.")
    results.verdicts(comparison, shown, facts())  # last, so that nothing waits for them
