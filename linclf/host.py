"""The memory that this process may use, and what it does use."""

import ctypes
import math
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from linclf.errors import DataError

MEGABYTE = 1024 * 1024
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h
_PR_SET_THP_DISABLE = 41  # from Linux's prctl.h
_SMALL = 2000 * MEGABYTE  # with less memory than this, saving it matters more than speed


def megabytes_in(variable: str) -> float | None:
    if not (setting := os.environ.get(variable, "").strip()):
        return None
    with suppress(ValueError):
        if 0 < float(setting) < math.inf:
            return float(setting)
    raise DataError(f"{variable} must be a positive number of megabytes, not {setting!r}.")


def memory() -> float:
    """In bytes: the machine's, or less in a container, or what `LINCLF_MEMORY_MB` says."""
    stated = megabytes_in("LINCLF_MEMORY_MB")
    return stated * MEGABYTE if stated else _found()


@cache
def _found() -> float:
    return min(psutil.virtual_memory().total, cgroup_limit(Path("/")))


def cgroup_limit(root: Path) -> float:
    """The least limit of this process's control group and those above it, in version 1 or 2."""
    found = [math.inf]
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controllers and "memory" not in controllers.split(","):
                continue
            mount = root / "sys/fs/cgroup" / ("memory" if controllers else "")
            name, group = "memory.limit_in_bytes" if controllers else "memory.max", Path(path)
            for folder in (group, *group.parents):  # a container sees its own group as the top
                with suppress(OSError, ValueError):
                    found.append(int((mount / folder.relative_to("/") / name).read_text()))
    return min(found)


def memory_in_use() -> int:
    return int(psutil.Process().memory_info().rss)


def _glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (call := getattr(ctypes.CDLL(None), name, None)):
        call(*arguments)


def keep_lean() -> None:
    """Have large blocks go back to the system when freed, and new threads share the heaps."""
    is_small = memory() < _SMALL
    spare = (2 if is_small else 32) * MEGABYTE  # kept by each heap, and Streamlit makes eight
    _glibc("mallopt", _M_ARENA_MAX, 2)
    _glibc("mallopt", _M_MMAP_THRESHOLD, spare // 4)
    _glibc("mallopt", _M_TRIM_THRESHOLD, spare)
    if is_small:  # one byte in use would hold a huge page of 2 MB
        _glibc("prctl", _PR_SET_THP_DISABLE, 1, 0, 0, 0)


def give_back() -> None:
    """Return freed memory, which the allocator would keep."""
    _glibc("malloc_trim", 0)
