"""SplitMix64 random numbers (Steele, Lea and Flood, 2014).

Share links depend on these streams, so they are ours and never change.
"""

from typing import Any

import numpy as np
from numba import uint64

from linclf.engine.compiling import helper, kernel

GAMMA = np.uint64(0x9E3779B97F4A7C15)  # added to the state before each draw


@helper
def mix(z: Any) -> Any:
    """The 64 random bits of a state."""
    z = (z ^ (z >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> uint64(27))) * uint64(0x94D049BB133111EB)
    return z ^ (z >> uint64(31))


@helper
def state_after(seed: int, draws: int) -> Any:
    return mix(uint64(seed) + GAMMA) + uint64(draws) * GAMMA


@kernel
def _fill_uniform(draws: Any, integers: Any, out: Any, seed: int) -> None:
    state = state_after(seed, 0)
    for k in range(len(draws)):
        state += GAMMA
        draws[k] = mix(state)
    for k in range(len(out)):
        out[k] = np.float32(integers[k]) * np.float32(2.0**-31)


def uniform(rows: int, columns: int, seed: int) -> np.ndarray:
    """Single-precision numbers uniform on [−1, 1], two to a draw."""
    draws, out = (
        np.empty((rows * columns + 1) // 2, np.uint64),
        np.empty(rows * columns, np.float32),
    )
    _fill_uniform(draws, draws.view(np.int32), out, seed)
    return out.reshape(rows, columns)
