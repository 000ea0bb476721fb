"""A class on one server. Visitors speak Streamlit's protocol, as 30 browsers would swamp it."""

import asyncio
import random
import time
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.timing import report
from tests.serving import Server, serve

PERIOD = 3.0


class Visitor:
    def __init__(self, socket: Any, page: str, query: str = "") -> None:
        self.socket, self.page, self.query, self.button = socket, page, query, ""

    async def click(self) -> float:
        """Press "New seed" (or open the page), and return the seconds until the run has ended."""
        request, start = BackMsg(), time.perf_counter()
        request.rerun_script.page_name, request.rerun_script.query_string = self.page, self.query
        if self.button:
            request.rerun_script.widget_states.widgets.add(id=self.button, trigger_value=True)
        await self.socket.send(request.SerializeToString())
        drawn = False
        while not (reply := ForwardMsg.FromString(await self.socket.recv())).HasField(
            "script_finished"
        ):
            element = reply.delta.new_element
            kind = element.WhichOneof("type")
            assert kind not in ("exception", "alert"), element
            drawn |= kind in ("bidi_component", "plotly_chart")
            if kind == "button" and element.button.label == "New seed":
                self.button = element.button.id
            if reply.HasField("page_info_changed"):
                self.query = reply.page_info_changed.query_string
        assert drawn
        return time.perf_counter() - start


def _connect(server: Server) -> Any:
    address = server.url.replace("http", "ws") + "/_stcore/stream"
    return connect(address, max_size=None, compression=None, proxy=None)


async def _student(server: Server, seconds: float, seed: int) -> list[float]:
    """One click at a random moment in every period."""
    moments, times = random.Random(seed), []
    await asyncio.sleep(moments.random() * PERIOD)
    async with _connect(server) as socket:
        visitor = Visitor(socket, "iris")
        await visitor.click()
        start = time.perf_counter()
        for k in range(int(seconds / PERIOD)):
            await asyncio.sleep(start + (k + moments.random()) * PERIOD - time.perf_counter())
            times.append(await visitor.click())
    return times


async def _researcher(server: Server) -> None:
    async with _connect(server) as socket:
        for seed in range(100):
            await Visitor(socket, "experiments", f"study=dimension&size=full&seed={seed}").click()


async def _class(server: Server, size: int, seconds: float, busy: bool = False) -> Any:
    """The 95th percentile of all clicks, and the server's megabytes each second."""
    process, memory = psutil.Process(server.pid), []
    students = asyncio.gather(*(_student(server, seconds, seed) for seed in range(size)))
    researcher = asyncio.create_task(_researcher(server)) if busy else None
    while not students.done():
        memory.append(process.memory_info().rss / 1e6)
        await asyncio.sleep(1)
    if researcher and not researcher.cancel():
        researcher.result()
    return np.percentile(np.concatenate(students.result()), 95), memory


def main(seconds: float = 120) -> None:
    with serve() as server:
        alone = asyncio.run(_class(server, 1, seconds / 2))[0]
        crowd, memory = asyncio.run(_class(server, 30, seconds))
        ratio = f"{crowd / alone:.1f}x ({crowd * 1e3:.0f} ms against {alone * 1e3:.0f} ms)"
        report("30 visitors beside one, p95", ratio, "3x")
        quarters = ", ".join(f"{part.max():.0f}" for part in np.array_split(memory, 4))
        report("  server's peak memory in each quarter", f"{quarters} MB", "690 MB, level")
        crowd = asyncio.run(_class(server, 30, seconds / 2, busy=True))[0]
        report(
            "  while one more runs the full experiment",
            f"{crowd / alone:.1f}x ({crowd * 1e3:.0f} ms)",
        )
