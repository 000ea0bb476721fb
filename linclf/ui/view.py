"""The view that the built-in data sets share: the player, the results and the verdicts."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
import streamlit as st

from linclf.datasets import DataError
from linclf.lab import code, lessons
from linclf.lab.comparison import Comparison, dataset
from linclf.lab.settings import BuiltIn, Drawn
from linclf.theory.verdicts import Facts, examine
from linclf.ui import controls, editing, frame, player, results, take_away
from linclf.ui.state import State, current, of
from linclf.ui.text import plain


@lru_cache(maxsize=64)
def _facts(X: bytes, y: bytes) -> Facts:
    return examine(np.frombuffer(X).reshape(-1, 2), np.frombuffer(y, bool))


def compare(page: type[BuiltIn]) -> None:
    earlier: State = of(page)
    player.listen(earlier, partial(editing.apply, earlier) if issubclass(page, Drawn) else list)
    state = current(page)
    settings, lesson = state.settings, lessons.matching(state.settings)
    controls.sidebar(state)
    with frame.heading(state):
        if not settings.present:
            frame.lesson_menu(settings.path)
            controls.pa_trio(state)
            controls.new_seed(state)
        buttons = st.container(horizontal=True, width="content", gap="xsmall")
    title = f"Lesson {lesson.number}. {lesson.title}" if lesson else settings.title
    with st.container():
        if lesson and not settings.present:
            st.markdown(f"**{title}.** {plain(lesson.notice)}")
    try:
        data = dataset(settings)
    except DataError:
        if isinstance(settings, Drawn) and settings.edits:
            st.button("Undo", on_click=editing.apply, args=[state, ["undo"]])
        raise

    comparison = Comparison(data, settings)
    shown = player.build_shared(state, comparison)
    player.show(state, comparison, shown, title)

    def facts() -> Facts:
        return _facts(data.X.tobytes(), (data.y > 0).tobytes())

    def overlay() -> dict[str, Any]:
        return results.overlay(comparison, shown, facts())

    if not settings.present:
        results.table(shown)
        with buttons:
            frame.show_code(code.built_in(settings, comparison))
            take_away.menu(comparison, shown, overlay)
            frame.share(state, "This link opens the same data, learners, seed and step.")
    player.overlay(overlay())  # last, so that nothing waits for the verdicts
    if not settings.present:
        results.verdicts(comparison, shown, facts())
