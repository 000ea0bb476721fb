"""Timing two things fairly, and printing the result."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np


def race(*runners: Callable[[], Any], rounds: int = 5, budget: float = 2.0) -> list[float]:
    """Each one's best time in seconds. They take turns, so that a busy moment hits them alike."""
    best, start = [np.inf] * len(runners), time.perf_counter()
    for done in range(rounds):
        for k, runner in enumerate(runners):
            before = time.perf_counter()
            runner()
            best[k] = min(best[k], time.perf_counter() - before)
        if done and time.perf_counter() - start > budget:
            break
    return best


def report(what: str, result: str, goal: str = "") -> None:
    print(f"{what:<62} {result}" + (f"   (goal: {goal})" if goal else ""), flush=True)


def problem(n: int, d: int, seed: int = 0, classes: int = 2) -> tuple[np.ndarray, np.ndarray]:
    """Gaussian rows labelled by planes, with a tenth of the labels drawn again at random."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(n, d))
    y = (X @ random.normal(size=(d, classes))).argmax(axis=1)
    return X, np.where(random.random(n) < 0.1, random.integers(classes, size=n), y)
