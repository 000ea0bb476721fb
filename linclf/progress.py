"""Long work says how far it is. Whoever listens may show that, make it wait, or end it."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar

listener: ContextVar[Callable[[float | None], None] | None] = ContextVar("listener", default=None)


def tick(share: float | None = None) -> None:
    """A moment at which the work may be ended by an exception, with the share that is done."""
    if listen := listener.get():
        listen(share)


def each[T](items: Sequence[T]) -> Iterator[T]:
    for done, item in enumerate(items):
        tick(done / len(items))
        yield item
