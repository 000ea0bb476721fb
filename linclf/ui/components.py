"""The app's own small components and style sheets. Each is the files of one name in `browser/`."""

from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st


@cache
def _parts(name: str, **before: str) -> dict[str, Any]:
    parts = {}
    for kind in ("html", "css", "js"):
        path = files("linclf.ui") / "browser" / f"{name}.{kind}"
        parts[kind] = before.get(kind, "") + (path.read_text("utf-8") if path.is_file() else "")
    return {kind: text for kind, text in parts.items() if text}


def mount(name: str, before: dict[str, str] | None = None, **options: Any) -> None:
    """`before` has any html, css or js that the component's own builds on."""
    parts = _parts(name, **before or {})
    st.components.v2.component(f"linclf_{name}", isolate_styles=False, **parts)(**options)


def style(*names: str) -> None:
    """Apply these style sheets, which belong to no component."""
    st.html(f"<style>{''.join(_parts(name)['css'] for name in names)}</style>")
