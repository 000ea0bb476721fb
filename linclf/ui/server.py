"""Start-up, and what surrounds every page."""

import gc
import gzip
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from linclf import PA, datasets, record
from linclf.datasets import DataError
from linclf.plots.player import PLOTLY_JS
from linclf.ui import state, traffic
from linclf.ui.text import plain

# Drawn here because Streamlit fetches its own icons from another host.
ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
<circle cx="9" cy="9" r="6" fill="#2F7FD0"/><path d="M23 17l7 12H16z" fill="#E69F00"/>
<path d="M2 30L30 2" stroke="#858B94" stroke-width="3"/></svg>"""
_CSS = """<style>
[data-testid="stMainBlockContainer"] { padding-inline: clamp(1rem, 2vw, 2rem); --header: 3.75rem }
[data-testid="stSidebarHeader"] { height: 2.5rem; margin-bottom: 0 }
[data-testid="stHeaderActionElements"], [data-testid="stNumberInputClearButton"],
.st-key-overlay, .st-key-address { display: none }
.stElementContainer[data-stale="true"] { opacity: 1 !important }
.lesson { display: grid }
.lesson p { grid-area: 1 / 1; margin: 0 }
.lesson p:not(:last-child) { visibility: hidden }
.lesson p + p { opacity: .65 }
.link { display: flex; gap: .6rem; align-items: start }
.link code { flex: 1; font-size: .8rem; color: inherit; overflow-wrap: anywhere; user-select: all }
.link button { width: 5rem; padding: .3rem; border: 1px solid #8888; border-radius: 7px;
  background: none; color: inherit }
.table { overflow-x: auto }
.table table { border-collapse: collapse; font-variant-numeric: tabular-nums }
.table :is(th, td) { padding: .35rem 1.2rem .35rem 0; text-align: left; vertical-align: top;
  border-bottom: 1px solid rgba(128, 128, 128, .25) }
.table [aria-label="Preview"] :is(th, td) { white-space: nowrap; padding-block: .1rem }
.table [aria-label="Experiment"] td { white-space: nowrap }
.table th { font-weight: 600 }
.table [aria-label="Confusion"] th { overflow-wrap: anywhere }
/* On a phone each row is a card, with its cells under their columns' names. */
@media (max-width: 640px) {
  .table table:not([aria-label="Confusion"]) {
    &, tbody { display: block }
    tr { display: flex; flex-wrap: wrap; padding: .4rem 0; border-bottom: 1px solid #8884 }
    tr:first-child { display: none }
    th { flex-basis: 100% }
    th, td { border: 0; padding-block: .15rem; white-space: normal; overflow-wrap: anywhere }
    td::before { content: attr(data-name); display: block; font-size: .8rem; opacity: .7 }
  }
  .table [aria-label="Experiment"] th::before { content: attr(data-name) " " }
}
</style>"""


@cache
def _plotly_gzipped() -> bytes:
    return gzip.compress(PLOTLY_JS.read_bytes(), 3)


def _plotly(request: Request) -> Response:
    """The plotly.js of the installed Python package, so that no other host is needed."""
    headers = {"Cache-Control": "public, max-age=86400", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(PLOTLY_JS.read_bytes(), headers=headers, media_type="text/javascript")
    headers["Content-Encoding"] = "gzip"
    return Response(_plotly_gzipped(), headers=headers, media_type="text/javascript")


ROUTES = [Route("/{base:path}plotly.min.js", _plotly)]  # the browser asks beside the current page


def _warm_up() -> None:
    """Compile or load the loop while the first visitor's browser is still fetching the page."""
    X, y = datasets.iris()
    record(PA(), X, y, steps=10)
    _plotly_gzipped()
    gc.freeze()  # so that later collections skip everything imported so far


@asynccontextmanager
async def lifespan(_: Any) -> AsyncIterator[None]:
    MultiPartParser.spool_max_size = 2**40  # or uploads over 1 MB would pass through a file
    threading.Thread(target=_warm_up, daemon=True).start()
    yield


def show(page: Any) -> None:
    st.html(_CSS)
    state.enter(page.url_path)
    try:
        with traffic.foreground():
            page.run()
    except DataError as error:
        st.warning(plain(str(error)))


def apologise(_: Exception) -> bool:
    """Streamlit has logged the traceback; the visitor gets a sentence."""
    st.error("Something went wrong with these settings. Change one, or reload the page.")
    return True
