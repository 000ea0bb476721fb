"""A visitor's settings for each page, kept in step with the address bar."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Generic

import streamlit as st

from linclf.lab import links
from linclf.lab.links import S
from linclf.lab.settings import MAX_STEPS

# On arrival Streamlit would write the query before the new path, into the history of the page just
# left, and Back would then open that page with this one's settings. So the browser writes it.
_ADDRESS_JS = """
export default function ({ data: [page, query] }) {
  if (location.pathname.endsWith(`/${page}`)) history.replaceState({}, "", `?${query}`);
}
"""


@dataclass
class State(Generic[S]):
    settings: S
    notices: list[str] = field(default_factory=list)
    jumps: int = 0  # counts the times that the step was set from here, not by the player
    written: dict[str, str] | None = None  # the query as we last wrote it
    changed: bool = False
    kept: dict[str, Any] = field(default_factory=dict)  # what the page keeps between runs

    def change(self, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)
        self.notices, self.changed = [], True

    def move(self, step: Any) -> None:
        """Follow the player."""
        notices = self.notices
        self.change(step=step if type(step) is int and 0 <= step <= MAX_STEPS else "end")
        self.notices = notices

    def jump(self, settings: S | None = None, step: int | str = "end") -> None:
        self.settings = settings or self.settings
        self.change(step=step)
        self.jumps += 1

    def keep(self, name: str, key: Any, make: Callable[[], Any]) -> Any:
        """`make()`, kept in this visitor's session for as long as `key` stays the same."""
        if (held := self.kept.get(name)) is None or held[0] != key:
            del held  # so that the old one's memory is free for the new one
            self.kept.pop(name, None)
            self.kept[name] = held = key, make()
        return held[1]

    def key(self, *without: str) -> str:
        """The settings as text, to tell whether something built from them is still good."""
        query = links.to_query(self.settings)
        return repr(
            [self.settings.path, *(item for item in query.items() if item[0] not in without)]
        )


def set_widget(key: str, value: Any) -> None:
    """Make a widget show a value. Setting it when it already does would disturb typing."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value


def enter(page: str) -> None:
    """Note each run's page, so that `current` can tell when a visitor has just arrived."""
    st.session_state["arrived"] = st.session_state.get("page") != page
    st.session_state["page"] = page


def of(page: type[S]) -> State[S]:
    states = st.session_state.setdefault("states", {})
    return states.setdefault(page.path, State(page()))


def current(page: type[S]) -> State[S]:
    """The page's state. A link that the visitor has just opened replaces its settings."""
    state, query, arrived = of(page), st.query_params.to_dict(), st.session_state["arrived"]
    # After a click on a control, the query that came with the click may be out of date.
    if query and query != state.written and (arrived or not state.changed):
        state.settings, state.notices = links.from_query(page, query)
        state.jumps += 1
    state.changed, state.written = False, links.to_query(state.settings)
    if query != state.written and not arrived:
        st.query_params.from_dict(state.written)
    address = st.components.v2.component("linclf_address", js=_ADDRESS_JS)
    address(key="address", data=[page.path, links.to_text(state.settings)] if arrived else [])
    return state
