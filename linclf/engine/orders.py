"""The order in which rows are visited."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numba import uint64

from linclf.engine.compiling import kernel
from linclf.engine.splitmix import GAMMA, mix, state_after

ORDERS = ("cyclic", "shuffle", "random")
_CYCLIC, _SHUFFLE, _RANDOM = range(3)
_BLOCK = 1 << 16


@kernel
def _fill(rows: Any, order: int, n: int, seed: int, first_step: int) -> None:
    state = state_after(seed, first_step)
    place = uint64(first_step % n)  # how far into its epoch this visit is
    for t in range(uint64(len(rows))):
        if order == _CYCLIC:
            rows[t] = place
        else:
            state += GAMMA
            bits = mix(state) >> uint64(32)
            if order == _RANDOM:
                rows[t] = bits * uint64(n) >> uint64(32)
            else:  # Fisher and Yates, inside out
                other = t - (bits * (place + uint64(1)) >> uint64(32))
                rows[t] = rows[other]
                rows[other] = place
        place = uint64(0) if place == uint64(n - 1) else place + uint64(1)


def visits(order: str, n: int, seed: int, steps: int) -> np.ndarray:
    """The rows of the first `steps` visits. A longer run starts with the same ones."""
    rows = np.empty(-(-steps // n) * n if order == "shuffle" else steps, np.uint32)
    _fill(rows, ORDERS.index(order), n, seed, 0)
    return rows[:steps]


def blocks(order: str, n: int, seed: int, epochs: int, first: int = 0) -> Iterator[np.ndarray]:
    """The same visits from epoch `first` on, in blocks which all reuse one buffer."""
    size = max(1, _BLOCK // 8 // n) * n if order == "shuffle" or n < _BLOCK else _BLOCK
    buffer = np.empty(min(size, (epochs - first) * n), np.uint32)
    for step in range(first * n, epochs * n, size):
        rows = buffer[: epochs * n - step]
        if step == first * n or order != "cyclic" or size % n:
            _fill(rows, ORDERS.index(order), n, seed, step)
        yield rows
