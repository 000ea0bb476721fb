"""Pieces of the sentences in notes and errors."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(value: object) -> str:
    """The user's own text in quotes, on one line, cut short if it is long."""
    text = " ".join(str(value).split())
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def listed(items: Sequence[str], total: int | None = None) -> str:
    """The first five items, and how many more of the total there are.

    >>> listed(list("abcdefg"))
    'a, b, c, d, e and 2 more'
    """
    shown = items[:5]
    more = (len(items) if total is None else total) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")
