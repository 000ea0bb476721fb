"""A page's controls, made from the declaration of its settings."""

import math
import secrets
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any

import streamlit as st

from linclf.lab.fields import FEATURES, Choice, Field, Number, Pick, Slot, Thumbnails, Tick
from linclf.lab.settings import LEARNING, PA_TRIO, RARELY
from linclf.ui.state import State, set_widget

_OPEN = ("", "Data", FEATURES, LEARNING)  # any other section is folded away


def _widget(
    state: State, key: str, field: Field, value: Any, apply: Callable[[Any], None], **options: Any
) -> None:
    blank, place = getattr(field, "blank", None), f"{state.settings.path}/{key}"
    kind = type(field.low) if isinstance(field, Number) else type(value)
    set_widget(place, None if value == blank else kind(value))

    def changed() -> None:
        new = st.session_state[place]
        if not isinstance(field, Number):
            return None if new is None else apply(new)
        try:  # the box has no limits of its own, because it would enforce them in silence
            apply(field.read(field.write(blank or "") if new is None else field.write(new)))
        except ValueError as wanted:
            sentence = f"{field.label} must be {wanted}, so it stays at {field.write(value)}."
            state.refused = key.partition(".")[0], sentence

    options |= {"key": place, "help": field.help, "on_change": changed}
    if isinstance(field, Thumbnails):
        with st.container(key="thumbnails", gap=None):
            st.segmented_control(
                field.label, field.options, required=True, label_visibility="collapsed",
                format_func=lambda id: f"![]({field.picture(id)}){field.options[id]}",
                width="stretch", **options,
            )  # fmt: skip
    elif isinstance(field, Tick):
        st.checkbox(field.label, **options)
    elif isinstance(field, Choice):
        st.selectbox(field.label, field.options, format_func=field.options.__getitem__, **options)
    elif not isinstance(field, Number):
        st.toggle(field.label, **options)
    elif field.slider:
        st.slider(field.label, field.low, field.high, step=field.step, **options)
    else:
        size = 0.001 if value == blank else value
        step = field.step or 10.0 ** math.floor(math.log10(min(size, 1) * 0.999))
        spec = "%d" if isinstance(field.low, int) else "%g"
        st.number_input(
            field.label, value=None, step=step, format=spec, placeholder=blank, **options
        )


def _learner(state: State, key: str, field: Slot, apply: Callable[[Any], None]) -> None:
    """A learner and its parameters. Choosing "None" removes it."""
    settings = state.settings
    pick = getattr(settings, key)
    own = pick.fields() if pick else {}
    own = {name: own[name] for name in own if settings.shows(f"{key}.{name}")}

    def tune(name: str, value: Any) -> None:
        if (now := getattr(state.settings, key)) and name in now.arguments:
            apply(Pick(now.id, now.arguments | {name: value}))

    with st.container(horizontal=True, wrap=len(own) > 1, gap="xsmall"):
        wide = {"width": 300} if len(own) > 1 else {}
        _widget(state, key, field, field.write(pick), lambda new: apply(settings.pick(new)), **wide)
        for name, number in own.items():
            _widget(
                state, f"{key}.{name}", number, pick.arguments[name], partial(tune, name), width=84
            )


def sidebar(state: State, more_data: Callable[[], None] | None = None, **also: Any) -> None:
    """Draw every control. `more_data` draws the page's own first, and `also` changes with any."""
    settings, fields = state.settings, state.settings.fields()
    sections: dict[str, list[list[str]]] = {}
    for key, field in fields.items():
        if field.section is not None and settings.shows(key):
            lines = sections.setdefault(field.section, [])
            lines.append([*lines.pop(), key] if field.beside else [key])

    def apply(key: str, value: Any) -> None:
        state.change(**also, **{key: value})

    for section in sorted(sections, key=lambda name: (name == RARELY, name == LEARNING)):
        with st.sidebar if section in _OPEN else st.sidebar.expander(section):
            if section and section in _OPEN:
                st.subheader(section)
            if section == "Data" and more_data:
                more_data()
            for line in sorted(sections[section], key=lambda line: not fields[line[0]].first):
                with st.container(horizontal=True, wrap=False) if line[1:] else nullcontext():
                    for key in line:
                        if isinstance(field := fields[key], Slot):
                            _learner(state, key, field, partial(apply, key))
                        else:
                            value = getattr(settings, key)
                            _widget(state, key, field, value, partial(apply, key))
                if state.refused[0] in line:
                    st.warning(state.refused[1])


def new_seed(state: State, **also: Any) -> None:
    st.button("New seed", on_click=lambda: state.change(seed=secrets.randbelow(1_000_000), **also))


def pa_trio(state: State) -> None:
    st.button(
        "PA v PA-I v PA-II", on_click=lambda: state.jump(state.settings.with_learners(*PA_TRIO))
    )
