"""What a table remembers of its file, so that a column can be read again in another way."""

from collections.abc import Callable, Collection, Mapping
from functools import cache
from itertools import chain
from typing import Any

import pandas as pd

from linclf.datasets.tables.cells import Cells, categories, to_cells
from linclf.datasets.tables.guessing import settle
from linclf.datasets.tables.phrases import listed, quoted
from linclf.datasets.tables.schema import NUMBER, SPELLINGS, Column, Format
from linclf.errors import DataError

_MEANINGS = {
    "1,234.5": "commas as thousands separators (1,234 is 1234)",
    "1234,5": "decimal commas (1,234 is 1.234)",
    "1.234,5": "decimal commas, and points as thousands separators (1.234 is 1234)",
    "%": "percentages as shares (12% is 0.12)",
}


class Origin(str):
    """In `table.attrs`, as text, so that pandas copies it for nothing and saves none of it."""

    table: pd.DataFrame  # as it was read
    columns: dict[str, Column]
    notes: dict[str, list[str]]  # on each column, and under "" on the file
    format: Format  # type: ignore[assignment]
    first_cells: dict[str, list[str]]  # as written
    told: Collection[str] = ()  # columns whose reading was no guess
    shown_decimal: str | None = None  # the only mark that the file's cells show
    written: Callable[[], Mapping[str, Cells]]  # splits the file again

    def __deepcopy__(self, _: Any) -> Origin:
        return self

    def __reduce__(self) -> Any:
        return str, (str(self),)


def remembering(
    values: dict[str, pd.Series], columns: dict[str, Column], notes: dict[str, list[str]],
    format: Format, first_cells: dict[str, list[str]], written: Callable[[], Mapping[str, Cells]],
) -> pd.DataFrame:  # fmt: skip
    origin, table = Origin("linclf"), pd.DataFrame(values, copy=False)
    origin.table, origin.columns, origin.notes = table.copy(deep=False), columns, notes
    origin.format, origin.first_cells, origin.written = format, first_cells, cache(written)
    table.attrs = {"origin": origin, "notes": [*chain(*notes.values()), *_marks(columns)]}
    return table


def _marks(columns: dict[str, Column]) -> list[str]:
    """How the commas, points and signs in numbers were understood, where it is not obvious."""
    found: dict[str, list[str]] = {}
    for name, column in columns.items():
        for key in _MEANINGS.keys() & {column.spelling, column.unit}:
            found.setdefault(key, []).append(quoted(name))
    return [f"Read {_MEANINGS[key]} in {listed(found[key])}." for key in _MEANINGS if key in found]


def origin_of(table: pd.DataFrame | pd.Series) -> Origin | None:
    return origin if isinstance(origin := table.attrs.get("origin"), Origin) else None


def column_of(table: pd.DataFrame, name: str) -> pd.Series:
    if name not in table.columns:
        raise DataError(f"The table has no column named {quoted(name)}.")
    return table[name]


def settled(values: pd.Series, notes: list[str] | None = None) -> tuple[Column, pd.Series]:
    """A column as it was read or, if it is from elsewhere or has changed its kind, as guessed."""
    origin = origin_of(values)
    column = origin.columns.get(values.name) if origin else None
    if column and (column.type == NUMBER) == (values.dtype.kind in "iuf"):
        return column, values
    return settle(str(values.name), to_cells(values), [] if notes is None else notes)


def as_text(values: pd.Series) -> tuple[Any, list[str]]:
    """Each row's index into the different values (-1: missing), and those as they were written."""
    sign = "+" if values.name in values.attrs.get("plus_signs", ()) else ""
    column, values = settled(values)
    return categories(to_cells(values), column.spelling, sign)


def as_written(values: pd.Series) -> Cells:
    """The file's text for these rows, unless their values have been changed since."""
    origin = origin_of(values)
    if origin and values.name in origin.columns and values.index.dtype.kind in "iu":
        rows = values.index.to_numpy()
        if ((rows >= 0) & (rows < len(origin.table))).all():
            was, written = origin.table[values.name].take(rows), origin.written().get(values.name)
            if written is not None and was.reset_index(drop=True).equals(
                values.reset_index(drop=True)
            ):
                return written.take(rows)
    return to_cells(values)


def retype(table: pd.DataFrame, types: Mapping[str, str]) -> pd.DataFrame:
    """The table with some columns read again, each as a type or in a spelling.

    >>> table = retype(pd.DataFrame({"price": ["1.200", "980"]}), {"price": "1.234,5"})
    >>> table["price"].tolist()
    [1200, 980]
    """
    table = table.reset_index(drop=True) if not origin_of(table) else table
    origin, kinds = origin_of(table), {s: kind for kind, own in SPELLINGS.items() for s in own}
    notes = dict(origin.notes) if origin else {}
    format = origin.format if origin else Format()
    for name in types:
        column_of(table, name)
    values, columns = {}, {}
    for name, cells in table.items():
        if (wanted := types.get(name)) is None:
            columns[name], values[name] = settled(cells)
        elif wanted in SPELLINGS or wanted in kinds:
            notes[name] = []
            columns[name], values[name] = settle(
                name, as_written(cells), notes[name], format.decimal or ".",
                kind=kinds.get(wanted, wanted), spelling=wanted if wanted in kinds else None,
            )  # fmt: skip
        else:
            raise DataError(
                f"{quoted(wanted)} is not a type ({listed(list(SPELLINGS))}) or one of their "
                "spellings."
            )
        values[name] = pd.Series(values[name].array, copy=False)

    def written() -> dict[str, Cells]:
        return {name: as_written(cells) for name, cells in table.items()}

    result = remembering(
        values, columns, notes, format, origin.first_cells if origin else {}, written
    )
    result.attrs = table.attrs | result.attrs
    result.attrs["origin"].told = {*types, *(origin.told if origin else ())}
    return result
