"""A visitor who speaks Streamlit's protocol, because 30 browsers would swamp the machine."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from urllib3 import encode_multipart_formdata
from websockets.asyncio.client import connect

from linclf.datasets.downloads import to_csv
from linclf.datasets.tables.limits import Limits
from linclf.host import MEGABYTE
from tests.serving import Server

FLAGS = ["--server.enableXsrfProtection=false"]  # for which we keep no cookies


@cache
def _form(content: bytes) -> tuple[bytes, str]:
    """Made once, because copying a large file would hold up the other visitors in this process."""
    return encode_multipart_formdata({"file": ("a.csv", content)})


class Visitor:
    def __init__(self, server: Server, socket: Any, page: str, query: str) -> None:
        self.server, self.socket, self.page, self.query = server, socket, page, query
        self.session, self.widgets = "", dict[str, str]()
        self.alerts, self.drawn = list[str](), set[str]()  # in the last run

    async def start(self, label: str = "", **value: Any) -> None:
        """Open the page or, given the start of a control's label, use that."""
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = self.page, self.query
        if label:
            widget = next(id for name, id in self.widgets.items() if name.startswith(label))
            request.rerun_script.widget_states.widgets.add(
                id=widget, **value or {"trigger_value": True}
            )
        await self.socket.send(request.SerializeToString())

    async def finish(self) -> None:
        self.alerts, self.drawn = [], set()
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv())
            ended = reply.HasField("script_finished")
            if ended and reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN:
                return
            element = reply.delta.new_element
            kind = element.WhichOneof("type")
            assert kind != "exception" and element.alert.format != element.alert.ERROR, element
            self.session = reply.new_session.initialize.session_id or self.session
            if kind in ("alert", "toast"):
                self.alerts.append(getattr(element, kind).body)
            elif kind in ("button", "file_uploader"):
                self.widgets[getattr(element, kind).label] = getattr(element, kind).id
            elif kind:
                self.drawn.add(element.bidi_component.component_name or kind)
            if reply.HasField("page_info_changed"):
                self.query = reply.page_info_changed.query_string

    async def click(self, label: str = "", **value: Any) -> float:
        """The seconds until the run that this starts has ended."""
        start = time.perf_counter()
        await self.start(label, **value)
        await self.finish()
        return time.perf_counter() - start

    async def send(self, content: bytes, label: str = "CSV") -> None:
        """Upload a file, and start the run that reads it."""
        id = str(uuid4())
        address = f"{self.server.url}/_stcore/upload_file/{self.session}/{id}"
        with requests.Session() as web:
            web.trust_env = False
            body, kind = _form(content)
            reply = await asyncio.to_thread(web.put, address, body, headers={"Content-Type": kind})
        reply.raise_for_status()
        files = [{"name": "a.csv", "size": len(content), "file_id": id}]
        await self.start(label, file_uploader_state_value={"uploaded_file_info": files})


@asynccontextmanager
async def visiting(server: Server, page: str, query: str = "") -> AsyncIterator[Visitor]:
    address = server.url.replace("http", "ws") + "/_stcore/stream"
    async with connect(
        address, max_size=None, compression=None, proxy=None, ping_interval=None
    ) as socket:
        yield Visitor(server, socket, page, query)


def largest_file(limit: Limits, seed: int = 0) -> bytes:
    """One with as many rows and cells as are allowed, and nearly as many bytes."""
    random, width = np.random.RandomState(seed), limit.cells // limit.rows - 1
    X = random.normal(size=(limit.rows, width)).round(3)
    label = X @ random.normal(size=width) + 2 * random.normal(size=len(X)) > 0
    content = to_csv(pd.DataFrame(X).add_prefix("x").assign(label=label * 1))
    assert 0.85 < len(content) / MEGABYTE / limit.megabytes <= 1
    return content
