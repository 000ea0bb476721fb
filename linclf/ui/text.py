"""Showing text, which may be a user's, as nothing but text."""

import html
import re
from collections.abc import Iterable, Sequence

import streamlit as st

# Streamlit makes links, icons and arrows of these even when they are escaped.
_MAGIC = re.compile(r":(?=\S)|@|www|<(?=[-=])|>(?==)|[-~](?=[->=])", re.IGNORECASE)


def plain(text: str) -> str:
    """Markdown that shows `text` as it is."""
    parted = _MAGIC.sub(lambda found: found[0] + "\N{WORD JOINER}", text)
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(parted.split()))


def table(header: Sequence[str], rows: Iterable[Sequence[str]], name: str) -> None:
    """A compact table whose first column names its rows."""
    lines = ["".join(f"<th>{html.escape(cell)}</th>" for cell in header)]
    for first, *cells in rows:
        named = zip(map(html.escape, header[1:]), map(html.escape, cells), strict=False)
        rest = "".join(f'<td data-name="{name}">{cell}</td>' for name, cell in named)
        lines.append(f'<th data-name="{html.escape(header[0])}">{html.escape(first)}</th>{rest}')
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    st.html(f'<div class="table"><table aria-label="{html.escape(name)}">{body}</table></div>')
