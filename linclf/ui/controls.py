"""Widgets, made from the table of settings."""

import math
import secrets
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import streamlit as st

from linclf.lab.fields import Choice, Field, Number
from linclf.lab.settings import PAGES, SLOTS, Values, parameter_fields
from linclf.ui.state import State, set_widget


class Controls:
    """Draws a page's controls. `also` is changed along with any of them."""

    def __init__(self, state: State, also: Values | None = None) -> None:
        self.state, self.also = state, also or {}
        self.fields = {field.key: field for field in PAGES[state.page]}

    def change(self, changes: Values) -> None:
        self.state.change(changes | self.also)

    def __call__(self, *keys: str) -> None:
        """The controls for these keys, side by side."""
        with st.container(horizontal=True, wrap=False) if len(keys) > 1 else nullcontext():
            for key in keys:
                self.widget(self.fields[key])

    def widget(
        self, field: Field, on_change: Callable[[Any], None] | None = None, **options: Any
    ) -> None:
        key, value = f"{self.state.page}/{field.key}", self.state.values[field.key]
        set_widget(key, value)
        apply = on_change or (lambda new: self.change({field.key: new}))

        def changed() -> None:
            new = st.session_state[key]
            if new is not None or getattr(field, "blank", None):
                apply(new)

        options |= {"key": key, "help": field.help, "on_change": changed}
        if isinstance(field, Choice):
            st.selectbox(
                field.label, field.options, format_func=field.options.__getitem__, **options
            )
        elif not isinstance(field, Number):
            st.toggle(field.label, **options)
        elif field.slider:
            st.slider(field.label, field.low, field.high, step=field.step, **options)
        else:
            step = field.step or 10.0 ** math.floor(math.log10(min(value or 0.001, 1) * 0.999))
            options |= {"value": None, "placeholder": field.blank} if field.blank else {}
            spec = "%d" if isinstance(field.low, int) else "%g"
            st.number_input(field.label, field.low, field.high, step=step, format=spec, **options)

    def learner(self, slot: str, hidden: tuple[str, ...] = ()) -> None:
        """A learner and its parameters. Choosing "None" removes it."""

        def choose(learner: str) -> None:
            own = parameter_fields(self.state.page, slot, learner)
            self.change({slot: learner} | {field.key: field.default for field in own})

        own = parameter_fields(self.state.page, slot, self.state.values[slot])
        own = [field for field in own if field.key.partition(".")[2] not in hidden]
        with st.container(horizontal=True, wrap=len(own) > 1, gap="xsmall"):
            self.widget(self.fields[slot], choose, **({"width": 300} if len(own) > 1 else {}))
            for field in own:
                self.widget(field, width=84)

    def learners(self, hidden: tuple[str, ...] = ()) -> None:
        """The chosen learners, and one empty place for another."""
        empty = [slot for slot in SLOTS if self.state.values[slot] == "none"]
        for slot in SLOTS:
            if slot not in empty[1:]:
                self.learner(slot, hidden)

    def new_seed(self) -> None:
        st.button("New seed", on_click=lambda: self.change({"seed": secrets.randbelow(1_000_000)}))

    def training(self) -> None:
        """What the pages with a player share, with the rarely needed folded away."""
        self("scaling")
        st.subheader("Learners")
        self.learners()
        self("steps")
        self("log")
        with st.expander("Order, start and seed"):
            self("order")
            self("start")
            if self.state.values["start"] == "chosen":
                self("w1", "w2", "b")
            self("seed")
        if "widest" in self.fields:
            self("widest")
