"""The memory that a process may use, and whether it gives back what it has finished with."""

import os
import subprocess
import sys

import numpy as np
import pytest

from linclf import host
from linclf.host import MEGABYTE
from serving import ROOT

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it is about Linux's allocator")

THREADS = """
import threading
from concurrent.futures import ThreadPoolExecutor
import numpy as np

def allocate(size):
    held = [np.ones(size) for _ in range(4)]
    together.wait()

together, pool = threading.Barrier(8), ThreadPoolExecutor(8)
list(pool.map(allocate, [1000] * 8))  # so that each thread has a heap, as Streamlit's have
host.keep_lean()

def work():
    list(pool.map(allocate, [600_000] * 8))
"""

COMPILING = """
import numba
from linclf.engine.compiling import mend_leak

def work():
    for _ in range(20):
        numba.njit(lambda x: x + 1)(1)

mend_leak()
work()
"""


def megabytes_kept(script):
    script = f"""import gc
from linclf import host
{script}
def in_use():
    gc.collect()
    host.give_back()
    return host.memory_in_use()

before = in_use()
work()
print(in_use() - before)"""
    env = os.environ | {"LINCLF_MEMORY_MB": "690"}
    return (
        int(subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=env)) / MEGABYTE
    )


@on_linux
def test_a_small_host_gets_back_the_150_megabytes_that_its_threads_have_freed():
    assert megabytes_kept(THREADS) < 15


@on_linux
def test_compiling_does_not_keep_its_optimisers():
    assert megabytes_kept(COMPILING) < 0.75 * megabytes_kept(COMPILING.replace("mend_leak()", ""))


@pytest.mark.parametrize(
    ("groups", "files", "megabytes"),
    [
        ("0::/\n", {"memory.max": 690}, 690),
        ("0::/a/b\n", {"a/memory.max": 700, "a/b/memory.max": "max", "c/memory.max": 1}, 700),
        ("5:cpu:/x\n4:memory:/docker/1\n", {"memory/memory.limit_in_bytes": 512}, 512),
        ("0::/\n", {"memory.max": "max"}, np.inf),
        (None, {}, np.inf),
    ],
)
def test_a_control_group_s_limit_is_found(tmp_path, groups, files, megabytes):
    texts = {
        f"sys/fs/cgroup/{name}": size if size == "max" else size * MEGABYTE
        for name, size in files.items()
    }
    for name, text in (texts | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}".rstrip() + "\n")
    assert host.cgroup_limit(tmp_path) == megabytes * MEGABYTE
