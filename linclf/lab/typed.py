"""What a student types: a small table, and lists of numbers.

A table is kept as its cells, with `_` between them and `~` between the rows, which a link carries
as they are. Text that is no table yet is kept as it was typed.
"""

import re
from typing import NamedTuple

import numpy as np

from linclf.datasets.tables.phrases import counted, quoted
from linclf.errors import DataError
from linclf.lab import pasted

MAX_ROWS, MAX_FEATURES, LARGEST = 50, 6, 1e6
LETTERS = "ABCDEF"  # one for each class that there may be
_LABELS = {"+": 1.0, "-": -1.0, "?": np.nan}


class Table(NamedTuple):
    X: np.ndarray
    y: np.ndarray  # ±1, or places in `classes`
    rows: np.ndarray  # each one's number as it was typed, from 1
    asked: dict[int, np.ndarray]  # the rows whose label is "?", by number
    zeros: bool  # whether −1 was typed as 0
    classes: tuple[str, ...] = ()  # if each is to have weights of its own


def numbered(letter: str, count: int) -> list[str]:
    return [letter + "₁₂₃₄₅₆"[j] for j in range(count)]


def cells(text: str) -> list[list[str]]:
    return pasted.read(text)[0]


def stored(text: str) -> str:
    try:
        table(text)
    except DataError:
        return text
    return "~".join(map("_".join, cells(text)))


def aligned(text: str) -> str:
    """What is stored, in columns for its box."""
    if re.search(r"[\s,;]", text):  # it is as it was typed
        return text
    lines = [line.split("_") for line in text.split("~")]
    widths: dict[int, int] = {}
    for line in lines:
        widths |= {j: max(widths.get(j, 2), min(len(cell), 12)) for j, cell in enumerate(line)}
    return "\n".join("  ".join(c.rjust(widths[j]) for j, c in enumerate(line)) for line in lines)


def reading(text: str) -> str:
    """How a good table was read."""
    (first, *others), label_first = pasted.read(text)
    classes = table(text).classes
    return (
        f"Read as {counted(len(others) + 1, 'row')} of {counted(len(first) - 1, 'feature')}, label "
        f"{'first' if label_first else 'last'}. Row 1 is ({', '.join(first[:-1])}), "
        f"labelled {first[-1]}."
    ) + f" The classes are {', '.join(classes)}." * (len(classes) > 2)


def number(cell: str, place: str) -> float:
    if (value := pasted.value(cell)) is None:
        if found := re.fullmatch(r"([-+]?\d{1,6})/([1-9]\d{0,5})√(\d{1,6})", cell):
            a, b, root = found.groups()
            raise DataError(
                f"{place}: {quoted(cell)} has two readings. Write {a}√{root}/{b} if the root is "
                f"above the line, or {a}/√{int(b) ** 2 * int(root)} if it is below."
            )
        raise DataError(f"{place}: {quoted(cell)} is not a number, such as 2, -0.5 or 1/3.")
    if value and not 1 / LARGEST <= abs(value) <= LARGEST:
        raise DataError(
            f"{place}: {quoted(cell)} must be 0, or from 0.000001 to 1,000,000 in size."
        )
    return value


def _name(cell: str) -> str:
    return re.sub(r"^\+(?=\d)|(?<=\d)\.0*$|(?<=\?)\?+", "", cell).upper()


def _classes(labels: list[str]) -> tuple[str, ...]:
    """The letters from A on, or three or more whole numbers; or else none, for ±1 or 0/1."""
    named = [name for name in map(_name, labels) if name != "?"]
    letters = [name for name in named if name in list(LETTERS)]
    if len(letters) > len(named) / 2:
        return tuple(LETTERS[: LETTERS.index(max(letters)) + 1])
    digits = sorted({name for name in named if re.fullmatch("[0-9]", name)})
    if len(digits) > len(LETTERS):
        raise DataError(
            f"The last cells of the rows are {len(digits)} labels, and a table takes up to "
            f"{len(LETTERS)} classes."
        )
    wholes = {name for name in named if name.isdecimal()}  # so that 1, 2, 33 is blamed on 33
    return tuple(digits) if len(wholes) > 2 and "-1" not in named else ()


def _label(cell: str, row: int, classes: tuple[str, ...]) -> float:
    cell = re.sub(r"\?+", "?", cell)
    if classes and cell != "?":
        if _name(cell) not in classes:
            kind = f"a letter from A to {LETTERS[-1]}" if "A" in classes else "a digit"
            raise DataError(f"Row {row}, label: {quoted(cell)} must be {kind}, as the others are.")
        return classes.index(_name(cell))
    if cell not in _LABELS and not re.fullmatch(r"([-+]?1|0)(\.0*)?", cell):
        raise DataError(
            f"Row {row}, label: {quoted(cell)} must be +1 or -1, 1 or 0, or ? to have it "
            "predicted. For more classes, use A, B, C."
        )
    return _LABELS[cell] if cell in _LABELS else float(cell)


def table(text: str) -> Table:
    lines = cells(text)
    if not lines:
        raise DataError("The table is empty. Type a row a line: its features, and then its label.")
    if len(lines) > MAX_ROWS:
        raise DataError(
            f"The table has {len(lines)} rows, and takes up to {MAX_ROWS}. For more, use Your data."
        )
    sizes = list(map(len, lines))
    size = max(sizes, key=sizes.count)
    if not 2 <= size <= MAX_FEATURES + 1:
        raise DataError(
            f"Row {sizes.index(size) + 1} has {counted(size, 'cell')}. A row is 1 to "
            f"{MAX_FEATURES} features, and then its label."
        )
    values, names = [], numbered("x", size - 1)
    classes = _classes([line[-1] for line in lines if len(line) == size])
    for row, line in enumerate(lines, 1):
        if len(line) != size:
            raise DataError(
                f"Row {row} has {counted(len(line), 'cell')}, and row {sizes.index(size) + 1} has "
                f"{size}. Each needs the same features, and then its label."
            )
        x = [number(cell, f"Row {row}, {name}") for cell, name in zip(line, names, strict=False)]
        values.append([*x, _label(line[-1], row, classes)])
    X, y, rows = np.array(values)[:, :-1], np.array(values)[:, -1], np.arange(1, len(lines) + 1)
    if 0 in y and -1 in y:
        raise DataError(
            f"Row {rows[y == 0][0]} has the label 0, and row {rows[y == -1][0]} has -1. "
            "Use +1 and -1, or 1 and 0; or for three classes A, B, C."
        )
    if not (known := ~np.isnan(y)).any():
        raise DataError("Every label is ?, so there is nothing to learn from.")
    asked = dict(zip(rows[~known].tolist(), X[~known], strict=True))
    if classes:
        return Table(X[known], y[known].astype(int), rows[known], asked, False, classes)
    return Table(X[known], np.where(y[known] > 0, 1, -1), rows[known], asked, 0 in y)
