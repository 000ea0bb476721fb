"""Turn rows of cells into a DataFrame, accounting for every row that is not data."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import pandas as pd

from linclf.datasets.tables.cells import MISSING
from linclf.datasets.tables.limits import limits
from linclf.datasets.tables.phrases import counted, listed, quoted
from linclf.datasets.tables.reading.layout import FIGURE, Layout, Row, find_layout, take_sample
from linclf.errors import DataError


@dataclass(frozen=True, eq=False)
class Parsed:
    """The rows of data, before tidying."""

    table: pd.DataFrame
    layout: Layout
    written: Callable[[], pd.DataFrame]  # parses the same lines again, leaving every cell as text


def parse(
    data: bytes, layout: Layout, separator: str = ",", skip: int = 0, *, verbatim: bool = False
) -> pd.DataFrame:
    """Have pandas parse the lines after the first `skip`. The columns are numbered from 0."""
    file = io.BytesIO(data)
    for _ in range(skip):
        file.readline()
    # Skipping spaces slows pandas by a quarter. It pays in a padded file, and before a quote.
    padded = f"{separator} ".encode() in data[:16_384] or (b'"' in data and b' "' in data)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # tidy() reports mixed columns
        return pd.read_csv(
            file,
            sep=separator,
            header=None,
            dtype="str" if verbatim else dict.fromkeys(layout.text_columns, "str") or None,
            decimal="," if layout.decimal_comma else ".",
            low_memory=not layout.decimal_comma,  # or a column could mix 1.5 with "1,5"
            na_filter=not verbatim,
            na_values=MISSING,
            keep_default_na=False,
            skipinitialspace=padded,
            skip_blank_lines=False,
        )


def read_rows(rows: Iterator[Row], notes: list[str], separator: str = "") -> Parsed:
    """Read a table row by row: slower than `parse` alone, but it can name the line at fault."""
    sample = take_sample(rows)
    layout = find_layout(sample, separator)
    body = (row for row in chain(sample, rows) if row[0] > layout.lines_above)
    limit, text = limits(), io.StringIO()
    writer = csv.writer(text)
    for count, row in enumerate(_data_rows(body, layout, notes), start=1):
        limit.check_shape(count, len(row))
        writer.writerow(row)
    if not text.tell():
        raise DataError("The file has no rows of data.")
    data = text.getvalue().encode()
    return Parsed(parse(data, layout), layout, partial(parse, data, layout, verbatim=True))


def is_total(row: Sequence[object]) -> bool:
    """Whether a row is the word "Total" and numbers."""
    cells = [str(cell).strip() for cell in row]
    words = [cell for cell in cells if cell not in MISSING and not FIGURE.match(cell)]
    is_named = len(words) == 1 and re.fullmatch(r"(?i)(grand )?totals?:?", words[0])
    return bool(is_named) and (cells[0] == words[0] or any(cell in MISSING for cell in cells))


def _data_rows(rows: Iterator[Row], layout: Layout, notes: list[str]) -> Iterator[list[str]]:
    """The rows of data, all of one width. Empty rows, comments and footers go into the notes."""
    width = len(layout.names)
    needed = max(i + 1 for i in range(width) if layout.names[i] or any(layout.sample[i]) or not i)
    empty, skipped = 0, []
    footer: list[Row] = []  # lone pieces of text: harmless only if no data follows them
    last = None  # held back, in case it is a row of totals
    for number, row in rows:
        if not any(map(str.strip, row)):
            empty += 1
        elif len(row) >= needed and not any(map(str.strip, row[width:])):
            if footer:
                raise _ragged(*footer[0], needed)
            if last:
                yield last
            last = row[:width] + [""] * (width - len(row))
        elif row[0].startswith("#"):
            skipped.append(row)
        elif len(row) == 1 and not FIGURE.match(row[0]):
            footer.append((number, row))
        else:
            raise _ragged(number, row, needed)
    if last and is_total(last):
        skipped.append(last)
    elif last:
        yield last

    if empty:
        notes.append(f"Skipped {counted(empty, 'empty row')}.")
    if lines := [quoted(" ".join(row)) for row in skipped + [row for _, row in footer]]:
        notes.append(
            f"Skipped {counted(len(lines), 'line')} of remarks or totals: {listed(lines)}."
        )


def _ragged(number: int, row: list[str], width: int) -> DataError:
    return DataError(f"Line {number} has {counted(len(row), 'cell')}, but the table has {width}.")
