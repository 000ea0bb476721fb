"""The view that the built-in data sets share: the player, the results and the verdicts."""

from functools import lru_cache, partial

import numpy as np
import streamlit as st

from linclf.datasets import DataError
from linclf.lab import code, lessons
from linclf.lab.comparison import Comparison, dataset
from linclf.lab.settings import BuiltIn
from linclf.theory.verdicts import Facts, examine
from linclf.ui import controls, editing, frame, player, results, take_away
from linclf.ui.state import current
from linclf.ui.text import plain


@lru_cache(maxsize=64)
def _facts(X: bytes, y: bytes) -> Facts:
    return examine(np.frombuffer(X).reshape(-1, 2), np.frombuffer(y, bool))


def compare(page: type[BuiltIn]) -> None:
    state = current(page)
    settings = state.settings
    controls.sidebar(state)
    with frame.heading(state):
        if not settings.present:
            frame.lesson_menu(settings.path)
            controls.pa_trio(state)
            controls.new_seed(state)
        buttons = st.container(horizontal=True, width="content", gap="xsmall")
    with st.container():
        if lesson := lessons.matching(settings):
            st.markdown(f"**Lesson {lesson.number}. {lesson.title}.** {plain(lesson.notice)}")
    try:
        data = dataset(settings)
    except DataError:
        if getattr(settings, "edits", ()):
            st.button("Undo", on_click=editing.undo, args=[state])
        raise

    comparison = Comparison(data, settings)
    shown = player.build_shared(state, comparison)
    on_edit = partial(editing.apply, state, data) if hasattr(settings, "edits") else None
    player.show(state, comparison, shown, on_edit)
    results.table(shown)

    def facts() -> Facts:
        return _facts(data.X.tobytes(), (data.y > 0).tobytes())

    if not settings.present:
        with buttons:
            frame.show_code(code.built_in(settings, comparison))
            take_away.menu(comparison, shown, lambda: results.overlay(comparison, shown, facts()))
            frame.share(state, "This link opens the same data, learners, seed and step.")
    results.verdicts(comparison, shown, facts())  # last, so that nothing waits for them
