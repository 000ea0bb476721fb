"""Edited points. Each has an id that no edit changes: p0, p1, … as drawn, a0, a1, … as added."""

from collections.abc import Iterable
from typing import Any

Edit = tuple[Any, ...]  # ("add", x1, x2, label), ("flip", point) or ("remove", point)


def follow(edits: Iterable[Edit], n: int) -> tuple[list[Edit], list[Edit], list[str]]:
    """Go through the edits of n points, which may name a point by its id or its row at the time.

    Returns those that apply, by id and by row, and the ids of the rows that they leave.

    >>> follow([("remove", 0), ("flip", 0), ("flip", "p0")], 3)
    ([('remove', 'p0'), ('flip', 'p1')], [('remove', 0), ('flip', 0)], ['p1', 'p2'])
    """
    by_id: list[Edit] = []
    by_row: list[Edit] = []
    ids, added = [f"p{row}" for row in range(n)], 0
    for edit in edits:
        action, point = edit[:2]
        if action == "add":
            ids.append(f"a{added}")
            added += 1
            by_id.append(edit)
            by_row.append(edit)
        elif point in ids or (type(point) is int and point < len(ids)):
            row = point if type(point) is int else ids.index(point)
            by_id.append((action, ids.pop(row) if action == "remove" else ids[row]))
            by_row.append((action, row))
    return by_id, by_row, ids
