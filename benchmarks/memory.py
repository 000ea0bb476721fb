"""Ten visitors with the largest files that a host of 690 MB takes, over and over."""

import asyncio
import os
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest import mock

import numpy as np
import psutil

from benchmarks.timing import report
from benchmarks.visitor import FLAGS, largest_file, visiting
from linclf.datasets.tables.limits import limits
from linclf.host import MEGABYTE
from tests.serving import Server, serve

HOST = {"LINCLF_MEMORY_MB": "690"}


async def _visitor(server: Server, content: bytes, end: float, seed: int, tally: Counter) -> None:
    """Upload, train, score and download, a few times in each tab, which is then just closed."""
    pauses = random.Random(seed)
    while time.monotonic() < end:
        async with visiting(server, "your-data", f"seed={seed}") as visitor:
            await visitor.click()
            for _ in range(pauses.randint(3, 12) * (not visitor.alerts)):
                refused = False
                for step in ("CSV", "Score a second", "Download the model", "Download predictions"):
                    if step.startswith("Download"):
                        await visitor.click(step)
                        assert "linclf_save" in visitor.drawn or visitor.alerts
                    else:
                        await visitor.send(content, step)
                        await visitor.finish()
                    if refused := bool(visitor.alerts):
                        assert "short of memory" in visitor.alerts[0], visitor.alerts
                        break
                tally["refused" if refused else "done"] += 1
                await asyncio.sleep(pauses.random() * 10)
                if time.monotonic() > end:
                    break
        await asyncio.sleep(pauses.random() * 10)


async def _crowd(server: Server, content: bytes, seconds: float, tally: Counter) -> list[float]:
    end, process, memory = time.monotonic() + seconds, psutil.Process(server.pid), []
    visitors = asyncio.gather(*(_visitor(server, content, end, seed, tally) for seed in range(10)))
    while not visitors.done():
        memory.append(process.memory_info().rss / MEGABYTE)
        await asyncio.sleep(0.1)
    visitors.result()
    return memory


def main(minutes: float = 30, plain: bool = False) -> None:
    with mock.patch.dict(os.environ, HOST):
        content, tally = largest_file(limits()), Counter[str]()
    with (
        tempfile.TemporaryDirectory() as empty,  # a new host compiles, which takes more memory
        serve(*FLAGS, env=HOST | {"NUMBA_CACHE_DIR": empty}, plain=plain) as server,
    ):
        memory = asyncio.run(_crowd(server, content, 60 * minutes, tally))
        status = Path(f"/proc/{server.pid}/status")  # where Linux keeps the true peak
        lines = status.read_text().splitlines() if status.exists() else []
        peaks = [int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM")]
    report("Ten visitors with the largest file: peak", f"{max(memory + peaks):.0f} MB", "690 MB")
    sixths = ", ".join(f"{np.median(part):.0f}" for part in np.array_split(memory, 6))
    report(f"  median in each sixth of {minutes:g} minutes", f"{sixths} MB", "level")
    report("  rounds done, and refused with a sentence", f"{tally['done']}, {tally['refused']}")


if __name__ == "__main__":
    main(float(sys.argv[1]), "plain" in sys.argv)
