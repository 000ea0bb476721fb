"""Sharing one small server: people waiting for a page go first, and long studies take turns."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from typing import TypeVar

T = TypeVar("T")

# Histories are large while they last, and more at once than there are cores would be no faster.
_TURNS = threading.Semaphore(max(2, os.cpu_count() or 2))
_LONG_TURN = threading.Lock()

_PATIENCE = 1.0  # seconds that background work waits for a quiet moment
_BACKGROUND = ThreadPoolExecutor(1)
_changed = threading.Condition()
_busy: set[int] = set()


@contextmanager
def turn(long: bool) -> Iterator[None]:
    """Wait for a turn to train. Long runs go one at a time, so short ones can always pass."""
    with _LONG_TURN if long else nullcontext(), _TURNS:
        yield


def _mark(busy: bool) -> None:
    with _changed:
        (_busy.add if busy else _busy.discard)(threading.get_ident())
        _changed.notify_all()


@contextmanager
def foreground() -> Iterator[None]:
    """Someone is waiting for this thread."""
    _mark(True)
    try:
        yield
    finally:
        _mark(False)


def in_background(work: Callable[[], T]) -> T:
    """Do a short piece of work in its turn, when no page is being drawn."""

    def politely() -> T:
        with _changed:
            _changed.wait_for(lambda: not _busy, _PATIENCE)
        return work()

    _mark(False)
    return _BACKGROUND.submit(politely).result()
