"""Running a comparison, and putting the player on the page."""

import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from linclf.lab.comparison import Comparison
from linclf.plots import player
from linclf.plots.packing import pack
from linclf.theory.bounds import Summary, summarise
from linclf.ui.state import State
from linclf.ui.traffic import turn

_OVERLAY_JS = """
export default function ({ data }) {
  window.linclfOverlay = data;
  dispatchEvent(new Event("linclf-overlay"));
}
"""


class Shown(NamedTuple):
    """What is kept of a comparison's runs."""

    id: str
    scene: str
    runs: list[Summary]

    @property
    def last(self) -> int:
        return max(run.steps for run in self.runs)


def build(comparison: Comparison) -> Shown:
    with turn(comparison.is_long):
        traces = comparison.traces()
        scene = pack(player.scene(traces, comparison.context))
        runs = [summarise(trace) for trace in traces]
    return Shown(hashlib.sha256(scene.encode()).hexdigest()[:16], scene, runs)


@st.cache_resource(max_entries=24, show_spinner=False)
def _cached(key: str, _comparison: Comparison) -> Shown:
    return build(_comparison)


def build_shared(state: State, comparison: Comparison) -> Shown:
    """For built-in data only: a class that opens one link trains once."""
    with st.spinner("Training. A new server compiles its learners first."):
        return _cached(state.key("step", "present"), comparison)


def show(
    state: State, comparison: Comparison, shown: Shown,
    on_edit: Callable[[list[Any]], None] | None = None, brief: bool = False,
) -> None:  # fmt: skip
    key, step = f"player/{state.settings.path}", state.settings.step

    def frames() -> str:
        with turn(comparison.is_long):
            return pack(player.around(comparison.tapes(), min(step, shown.last)))

    near = None if step == "end" else state.keep("near", (shown.id, step), frames)

    def moved() -> None:
        if (report := st.session_state[key].get("moved")) is not None:
            state.move(report["step"])

    def edited() -> None:
        if on_edit and (edit := st.session_state[key].get("edited")):
            on_edit(edit)

    presenting = state.settings.present
    data = {
        "id": shown.id, "scene": shown.scene, "near": near, "step": near and step,
        "editable": bool(on_edit) and not presenting, "presenting": presenting, "brief": brief,
        "jump": state.jumps, "edited": bool(getattr(state.settings, "edits", ())),
    }  # fmt: skip
    mount = st.components.v2.component(
        "linclf_player", html=player.HTML, css=player.CSS, js=player.JS, isolate_styles=False
    )
    mount(key=key, data=data, on_moved_change=moved, on_edited_change=edited)


def overlay(lines: dict[str, Any]) -> None:
    """Send the player more to draw, without sending its charts again."""
    mount = st.components.v2.component("linclf_overlay", js=_OVERLAY_JS, isolate_styles=False)
    mount(key="overlay", data=lines)
