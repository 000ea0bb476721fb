"""Start-up, and what stands between a visitor and the server's memory."""

import asyncio
import gc
import gzip
import io
import math
import sys
import threading
import time
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from functools import cache
from typing import Any

import pyarrow
import streamlit as st
from starlette import formparsers
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, Response
from streamlit.components.v1 import declare_component
from streamlit.runtime import get_instance
from streamlit.runtime.scriptrunner import get_script_run_ctx
from threadpoolctl import threadpool_limits

from linclf import PA, datasets, host, record
from linclf.datasets.tables.limits import limits
from linclf.engine.compiling import mend_leak
from linclf.host import MEGABYTE
from linclf.lab.scheduler import SCHEDULER
from linclf.learners.trainer import Trainer
from linclf.plots.player import PLOTLY_JS
from linclf.ui.upload import TURNED_AWAY
from linclf.ui.work import SPARE

_GRACE = 0.8  # the share of Streamlit's time for reconnecting, after which a session is closed
_departed: dict[str, Any] = {}  # each such session's last context


class _Received(io.BytesIO):
    """An upload, which is handed over as it is. Copying a large one would hold up every visitor."""

    _rolled = False  # by which Starlette knows that it is in memory

    def read(self, size: int | None = -1) -> bytes:
        self.getvalue()  # which trims the buffer to fit, so that it can be shared
        return super().read(size)


def _warm_up() -> None:
    """Compile or load the loop while the first visitor's browser is still fetching the page."""
    X, y = datasets.iris()
    record(PA(), X, y, steps=10)
    _plotly_gzipped()
    gc.freeze()  # so that later collections skip everything imported so far


@cache
def start() -> None:
    formparsers.MultiPartParser.spool_max_size = 2**40  # or large uploads would go through a file
    vars(formparsers)["SpooledTemporaryFile"] = lambda max_size: _Received()
    host.keep_lean()
    mend_leak()
    Trainer.inline_from = math.inf  # a visitor would wait a second to save milliseconds
    sys.setswitchinterval(0.001)  # or a page waits 5 ms for the interpreter after each array call
    threadpool_limits(1)  # the scheduler shares out the cores
    pyarrow.set_memory_pool(pyarrow.system_memory_pool())  # its own would keep what is freed
    threading.Thread(target=_warm_up, daemon=True).start()


@asynccontextmanager
async def lifespan(_: Any) -> AsyncIterator[None]:
    start()
    yield


def welcome() -> None:
    """Before each page, however the app was started."""
    start()
    _visit()


@st.cache_resource(scope="session", on_release=lambda context: _left(context), show_spinner=False)
def _visit() -> Any:
    """Released when the visitor's connection ends."""
    declare_component("plotly", path=PLOTLY_JS.parent)  # which serves that folder
    return get_script_run_ctx()


def _left(context: Any) -> None:
    """Streamlit lets go of a departed session only when another visitor happens to come by."""
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:  # so the session is being closed already
        return
    SCHEDULER.relieve = lambda: loop.call_soon_threadsafe(_relieve)
    _departed[context.session_id] = context
    _close_later(context.session_id)


def _close_later(session: str) -> None:
    def close() -> None:
        if _close(session):
            loop.call_later(1, _free)  # by when its last run has ended
        elif session in _departed:  # it came back, and may leave again without a word
            _close_later(session)

    loop = asyncio.get_running_loop()
    loop.call_later(_GRACE * st.get_option("server.disconnectedSessionTTL"), close)


def _close(session: str) -> bool:
    if get_instance().is_active_session(session) or not (context := _departed.pop(session, None)):
        return False
    get_instance().close_session(session)
    for key in context.session_state.filtered_state:  # Streamlit still points at the last one
        with suppress(KeyError):
            del context.session_state[key]
    _drop_widgets(context, but=())
    return True


def _relieve() -> None:
    """When memory is short, those who have left get no time to come back."""
    if [session for session in list(_departed) if _close(session)]:
        gc.collect()
    host.give_back()


def forget() -> None:
    """At the end of a run, let go of all that earlier runs showed and this one did not."""
    context: Any = get_script_run_ctx()
    _drop_widgets(context, but=context.shared.widget_ids_this_run.snapshot())
    _free()


def _drop_widgets(context: Any, but: Collection[str]) -> None:
    """Streamlit keeps each widget's options and callback for ever, and has no public way not to."""
    known = context.session_state._state._new_widget_state.widget_metadata
    for widget in set(known).difference(but):
        known.pop(widget, None)


def _free() -> None:
    gc.collect()
    host.give_back()


@cache
def _plotly_gzipped() -> bytes:
    return gzip.compress(PLOTLY_JS.read_bytes(), 3)


class Gate:
    """Middleware, if the host runs the app with its own. It spares the server two costs."""

    def __init__(self, app: Any) -> None:
        self.app = app

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        answer, path = self.app, scope.get("path", "") if scope["type"] == "http" else ""
        if "/_stcore/upload_file/" in path and scope["method"] == "PUT":
            answer = self._upload
        elif path.endswith(f".plotly/{PLOTLY_JS.name}"):
            answer = self._plotly(Headers(scope=scope)) or answer
        await answer(scope, receive, send)

    @staticmethod
    def _plotly(request: Headers) -> Response | None:
        """Streamlit would compress it anew for each page that is opened, while all others wait."""
        if "gzip" not in request.get("accept-encoding", ""):
            return None
        headers = {"Cache-Control": "public, max-age=86400", "Vary": "Accept-Encoding"}
        headers["Content-Encoding"] = "gzip"
        return Response(_plotly_gzipped(), headers=headers, media_type="text/javascript")

    async def _upload(self, scope: Any, receive: Any, send: Any) -> None:
        """An upload waits until there is room for it, before any of it is received."""
        stated = Headers(scope=scope).get("content-length", "")
        if not stated.isdigit():  # as some proxies pass it on
            stated = str(int(limits().megabytes * MEGABYTE))
        if int(stated) > (limits().megabytes + 0.1) * MEGABYTE:
            return await PlainTextResponse("The file is too large.", 413)(scope, receive, send)
        need, since = 2 * int(stated), time.monotonic()  # it may move as it grows
        while need + SPARE > SCHEDULER.room():
            if time.monotonic() > since + SCHEDULER.longest_wait():
                return await self._turn_away(scope, receive, send)
            _relieve()
            await asyncio.sleep(0.5)

        async def politely() -> Any:
            if SCHEDULER.drawing:
                await asyncio.sleep(0.005)
            return await receive()

        SCHEDULER.arriving += need
        try:
            await self.app(scope, politely, send)
        finally:
            SCHEDULER.arriving -= need

    @staticmethod
    async def _turn_away(scope: Any, receive: Any, send: Any) -> None:
        """Drop an upload, and leave the page to say why. An error would be shown as its number."""
        while (await receive()).get("more_body"):
            pass
        TURNED_AWAY.append(scope["path"].rpartition("/")[2][:64])
        await Response(status_code=204)(scope, receive, send)
