"""A class on one server, beside the heaviest work that others can give it."""

import asyncio
import random
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import psutil

from benchmarks.timing import report
from benchmarks.visitor import FLAGS, largest_file, visiting
from linclf.datasets.tables.limits import limits
from linclf.host import MEGABYTE
from tests.serving import Server, serve

PERIOD = 3.0
FULL_EXPERIMENT = "study=dimension&size=full&solo=arow"


async def _student(server: Server, seconds: float, seed: int) -> list[float]:
    """One click at a random moment in every period."""
    moments, times = random.Random(seed), []
    await asyncio.sleep(moments.random() * PERIOD)
    async with visiting(server, "iris") as visitor:
        await visitor.click()
        start = time.perf_counter()
        for k in range(int(seconds / PERIOD)):
            await asyncio.sleep(start + (k + moments.random()) * PERIOD - time.perf_counter())
            times.append(await visitor.click("New seed"))
            assert "linclf_view" in visitor.drawn and not visitor.alerts
    return times


async def _researcher(server: Server) -> None:
    async with visiting(server, "experiments", FULL_EXPERIMENT) as visitor:
        await visitor.click()


async def _practitioner(server: Server, content: bytes) -> None:
    async with visiting(server, "your-data") as visitor:
        await visitor.click()
        while True:
            await visitor.send(content)
            await visitor.finish()
            assert "linclf_view" in visitor.drawn and not visitor.alerts


async def _class(server: Server, size: int, seconds: float, others: Sequence[Callable] = ()) -> Any:
    """The 95th percentile of all clicks, and the server's megabytes each second."""
    process, memory = psutil.Process(server.pid), []
    students = asyncio.gather(*(_student(server, seconds, seed) for seed in range(size)))
    tasks = [asyncio.create_task(other(server)) for other in others]
    while not students.done():
        memory.append(process.memory_info().rss / MEGABYTE)
        await asyncio.sleep(1)
    for task in tasks:
        assert task.cancel(), task.result()
    return np.percentile(np.concatenate(students.result()), 95), memory


async def _time_to_stop(server: Server, content: bytes | None, after: float) -> float:
    """The seconds for which the server works on, once a visitor has left in the middle."""
    page = ("your-data", "") if content else ("experiments", FULL_EXPERIMENT)
    async with visiting(server, *page) as visitor:
        if content:
            await visitor.click()
        await (visitor.send(content) if content else visitor.start())
        listening = asyncio.create_task(visitor.finish())
        await asyncio.sleep(after)
        listening.cancel()
        start, process = time.perf_counter(), psutil.Process(server.pid)
    while process.cpu_percent(0.1) > 15:
        pass
    return time.perf_counter() - start - 0.1


def main(seconds: float = 120) -> None:
    content = largest_file(limits())
    with serve(*FLAGS) as server:
        alone = asyncio.run(_class(server, 1, seconds / 2))[0]
        crowd, memory = asyncio.run(_class(server, 30, seconds))
        ratio = f"{crowd / alone:.1f}x ({crowd * 1e3:.0f} ms against {alone * 1e3:.0f} ms)"
        report("30 visitors beside one, p95", ratio, "3x")
        quarters = ", ".join(f"{part.max():.0f}" for part in np.array_split(memory, 4))
        report("  server's peak memory in each quarter", f"{quarters} MB", "690 MB, level")
        heavy = [_researcher, lambda server: _practitioner(server, content)]
        asyncio.run(_class(server, 1, 15, heavy))  # in which their learners are compiled
        crowd = asyncio.run(_class(server, 30, seconds / 2, heavy))[0]
        ratio = f"{crowd / alone:.1f}x ({crowd * 1e3:.0f} ms)"
        report("  beside a full experiment and the largest upload", ratio, "4x")
        moments = [(None, 1.0), *((content, after) for after in (0.2, 1, 2, 3, 4, 5))]
        longest = max(asyncio.run(_time_to_stop(server, *moment)) for moment in moments)
        report("Longest that work goes on after its visitor has left", f"{longest:.1f} s", "1 s")
