"""A page's controls, made from the declaration of its settings."""

import secrets
import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from linclf.lab import links
from linclf.lab.fields import FEATURES, Choice, Field, Number, Pick, Slot, Thumbnails, Tick
from linclf.lab.settings import LEARNING, PA_TRIO, RARELY
from linclf.ui import widgets
from linclf.ui.state import State

RESULTS = "results"  # the part of a page that can be drawn without its controls
_OPEN = ("", "Data", FEATURES, LEARNING)  # any other section is folded away
_SENDING = 0.3  # seconds after a run, within which a click may cut off the last of what it drew


class Control(NamedTuple):
    key: str  # as in a link
    field: Field
    value: Any

    @property
    def shown(self) -> Any:
        """The value as its widget holds it."""
        if not isinstance(field := self.field, Number):
            return self.value
        if field.notch:
            return type(field.low)(self.value)
        return "" if self.value == field.blank else field.write(self.value)


def _place(state: State, key: str) -> str:
    return f"{state.settings.path}/{key}"


def _sections(state: State) -> dict[str, list[list[Control]]]:
    """Each section's lines of controls. One that is folded away has none."""
    settings, sections = state.settings, dict[str, list[list[Control]]]()
    for key, field in settings.fields().items():
        if field.section is None or not settings.shows(key):
            continue
        lines, value = sections.setdefault(field.section, []), getattr(settings, key)
        if field.section not in _OPEN and not st.session_state.get(_place(state, field.section)):
            continue
        if isinstance(field, Slot):
            own = value.fields().items() if value else ()
            more = (Control(f"{key}.{name}", it, value.arguments[name]) for name, it in own)
            line = [Control(key, field, field.write(value))]
            lines.append(line + [control for control in more if settings.shows(control.key)])
        else:
            lines.append([*(lines.pop() if field.beside else ()), Control(key, field, value)])
    return sections


def _controls(state: State) -> list[Control]:
    return [control for lines in _sections(state).values() for line in lines for control in line]


def shape(state: State) -> Any:
    """What surrounds the results, apart from the controls' values."""
    there = [control[:2] for control in _controls(state)]
    return there, state.settings.present, state.notices, state.refused


def are_current(state: State) -> bool:
    """Whether the controls that the visitor has are right for the settings as they now are."""
    widgets.follow()
    return shape(state) == state.framed and all(
        (widget := widgets.find(_place(state, control.key))) and widget.shows(control.shown)
        for control in _controls(state)
    )


def redraw(state: State) -> None:
    """End a callback. If the rest of the page can stay as it is, only the results are drawn."""
    finished = st.session_state["finished"]
    if finished and time.monotonic() > finished + _SENDING and are_current(state):
        st.rerun(RESULTS)


def _take(state: State, control: Control, also: dict[str, Any], new: Any) -> None:
    """Take the value that the visitor has given a control."""
    (key, _, parameter), field = control.key.partition("."), control.field
    if isinstance(field, Number):
        try:
            new = field.read_typed(field.write(new))
        except ValueError as wanted:
            stays = links.to_query(state.settings).get(control.key)
            state.refused = key, f"{field.label} must be {wanted}, so it stays at {stays}."
            return
    elif new is None:
        return
    if parameter:
        if not (now := getattr(state.settings, key)) or parameter not in now.arguments:
            return  # its learner was replaced by the same click
        new = Pick(now.id, now.arguments | {parameter: new})
    state.change(**also, **{key: state.settings.pick(new) if type(field) is Slot else new})


def _widget(state: State, control: Control, also: dict[str, Any], **options: Any) -> None:
    field, value, name = control.field, control.shown, _place(state, control.key)
    take, then = partial(_take, state, control, also), partial(redraw, state)
    options |= {"help": field.help, **widgets.bind(name, value, take, then)}
    if isinstance(field, Thumbnails):
        with st.container(key="thumbnails", gap=None):
            st.segmented_control(
                field.label, field.options, default=value, required=True, width="stretch",
                format_func=lambda id: f"![]({field.picture(id)}){field.options[id]}",
                label_visibility="collapsed", **options,
            )  # fmt: skip
    elif isinstance(field, Tick):
        st.checkbox(field.label, value, **options)
    elif isinstance(field, Choice):
        index = list(field.options).index(value)
        st.selectbox(field.label, field.options, index, field.options.__getitem__, **options)
    elif not isinstance(field, Number):
        st.toggle(field.label, value, **options)
    elif field.notch:
        st.slider(field.label, field.low, field.high, value, field.notch, **options)
    else:  # a browser's box for numbers would drop the comma of 0,05 in silence
        st.text_input(field.label, value, placeholder=field.blank, autocomplete="off", **options)


def _line(state: State, line: list[Control], also: dict[str, Any]) -> None:
    """A learner has its parameters beside it or, if it has several, under it."""
    if isinstance(line[0].field, Slot):
        with st.container(horizontal=True, wrap=len(line) > 2, gap="xsmall"):
            _widget(state, line[0], also, width=300 if len(line) > 2 else "stretch")
            for control in line[1:]:
                _widget(state, control, also, width=84)
    else:
        with st.container(horizontal=True, wrap=False) if line[1:] else nullcontext():
            for control in line:
                _widget(state, control, also)
    if state.refused[0] in [control.key for control in line]:
        st.warning(state.refused[1])


def _can_grow(control: Control) -> bool:
    """By a warning, or by a learner's parameters."""
    field = control.field
    return isinstance(field, Slot) or (isinstance(field, Number) and not field.notch)


def sidebar(state: State, more_data: Callable[[], None] | None = None, **also: Any) -> None:
    """Draw every control. `more_data` draws the page's own first, and `also` changes with any."""
    sections = _sections(state)
    for name in sorted(sections, key=lambda name: (name == RARELY, name == LEARNING)):
        folding: Any = {"key": _place(state, name), "on_change": "rerun"}
        with st.sidebar if name in _OPEN else st.sidebar.expander(name, **folding):
            if name and name in _OPEN:
                st.subheader(name)
            # A box that is moved loses what is being typed, so whatever can grow has a container.
            if name == "Data" and more_data:
                with st.container():
                    more_data()
            for line in sorted(sections[name], key=lambda line: not line[0].field.first):
                with st.container() if any(map(_can_grow, line)) else nullcontext():
                    _line(state, line, also)


def new_seed(state: State, **also: Any) -> None:
    def draw() -> None:
        state.change(seed=secrets.randbelow(1_000_000), **also)
        redraw(state)

    st.button("New seed", on_click=draw)


def pa_trio(state: State) -> None:
    st.button(
        "PA v PA-I v PA-II", on_click=lambda: state.jump(state.settings.with_learners(*PA_TRIO))
    )
