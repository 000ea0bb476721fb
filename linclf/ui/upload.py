"""Taking a visitor's file, saying how it is read, and letting it go."""

import io
import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from linclf.datasets.tables.limits import limits
from linclf.datasets.tables.schema import Format
from linclf.lab.scheduler import FULL
from linclf.lab.your_data import Upload
from linclf.ui import text, widgets

TURNED_AWAY = deque[str](maxlen=1000)  # the ids of uploads for which there was no room
_GUESS = "guess"
_FORMAT: dict[str, tuple[str, dict[Any, str]]] = {
    "sep": (
        "Separator",
        {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar |", ":": "Colon", " ": "Spaces",
         "  ": "Wide gaps"},
    ),
    "header": ("Header", {"none": "None"} | {k: f"Line {k + 1}" for k in range(40)}),
    "decimal": ("Decimal mark", {".": "Point: 1.5", ",": "Comma: 1,5"}),
    "encoding": (
        "Encoding",
        {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Western (1252)",
         "cp1250": "Central European (1250)", "cp1251": "Cyrillic (1251)", "cp1253": "Greek (1253)",
         "cp1254": "Turkish (1254)", "cp1255": "Hebrew (1255)", "cp1256": "Arabic (1256)",
         "cp1257": "Baltic (1257)", "mac_roman": "Mac Roman", "cp932": "Japanese (Shift-JIS)",
         "gb18030": "Chinese (GB 18030)", "cp950": "Chinese (Big5)", "cp949": "Korean"},
    ),
}  # fmt: skip


def terms() -> str:
    most = limits()
    return (
        f"This server takes files of up to {most.megabytes:g} MB, {most.rows:,} rows, "
        f"{most.columns:,} columns and {most.cells:,} cells. Yours stays in its memory, for you "
        "alone, until you forget it or two minutes after you close the tab."
    )


def file_input(label: str, place: str, take: Callable[[Upload], None]) -> None:
    """An uploader that hands each file to `take`, and keeps nothing."""
    key = f"{place}/{st.session_state.get(place)}"

    def received() -> None:
        if isinstance(file := st.session_state.get(key), UploadedFile):  # and not one already taken
            st.session_state[place] = uuid4().hex  # a new, empty uploader
            # Streamlit would keep the bytes for the whole session. Its own chat input does this.
            context: Any = get_script_run_ctx()
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
            take(Upload(file.name, file.getvalue()))
        elif file and file.file_id in TURNED_AWAY:
            st.session_state[place] = uuid4().hex
            st.toast(f"The file was not loaded. {FULL}", duration="infinite")

    size = math.ceil(limits().megabytes)
    st.file_uploader(label, key=key, help=terms(), max_upload_size=size, on_change=received)


def held(upload: Upload, label: str, forget: Callable[[], Any]) -> None:
    """A file's name, and the button that forgets it."""

    def let_go() -> None:
        forget()
        context: Any = get_script_run_ctx()
        context.uploaded_file_mgr.remove_session_files(context.session_id)  # any that came too late
        st.session_state.pop("downloads", None)
        st.session_state["forgot"] = True

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(text.plain(upload.name), width="content")
        st.button(f"× {label}", on_click=let_go, type="tertiary")


def format_controls(upload: Upload, found: Format | None) -> None:
    """The separator, header, decimal mark and encoding: as chosen, or else as `found`."""
    format = upload.format

    def take(name: str, value: Any) -> None:
        chosen: dict[str, Any] = {name: {_GUESS: None, "none": False}.get(value, value)}
        upload.format = replace(upload.format, **chosen)
        if upload.is_label_a_guess and not upload.positive:
            upload.choose_label(None)

    with st.container(horizontal=True, gap="xsmall"):
        for name, (label, options) in _FORMAT.items():
            value = getattr(format if getattr(format, name) is not None else found or format, name)
            if found and value is None:  # as a workbook has no separator
                continue
            value = "none" if value is False else value
            options = {_GUESS: "Guess"} | options
            value = value if value in options else _GUESS
            widgets.select(
                label, options, f"{upload.id}/{name}", value, partial(take, name), width=150
            )


def first_lines(upload: Upload) -> None:
    """What a file that could not be read begins with, if that is text."""
    start = io.BytesIO(upload.content).read(4000).decode(errors="replace").splitlines()[:6]
    if "".join(start).replace("\t", "").isprintable() and any(start):
        st.code("\n".join(line[:200] for line in start), language=None)
