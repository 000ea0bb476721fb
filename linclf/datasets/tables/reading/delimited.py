"""Text tables: find what separates the cells, then parse."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from linclf.datasets.tables.cells import COMMA_NUMBER, POINT_NUMBER
from linclf.datasets.tables.limits import limits
from linclf.datasets.tables.reading.layout import Layout, Row, find_layout, take_sample, usual_width
from linclf.datasets.tables.reading.parsing import Parsed, is_total, parse, read_rows
from linclf.errors import DataError

SPACES, GAPS = " ", "  "  # any white space; or two spaces and more, so that a cell may hold one
SEPARATORS = ["\t", ";", "|", SPACES, GAPS, ","]  # the first wins a tie
PLAIN_CELL = re.compile(rf"[^\t;|,]*|{POINT_NUMBER}|{COMMA_NUMBER}")


def read_delimited(data: bytes, notes: list[str]) -> Parsed:
    lines = _count(data, "\n")
    limits().check_shape(lines - 1, 1)
    separator = _find_separator(data)
    if separator not in (SPACES, GAPS):
        layout = find_layout(take_sample(_split(data, separator)), separator)
        limits().check_shape(lines - layout.lines_above, len(layout.names))
        table = _parse_if_regular(data, separator, layout)
        if table is not None:
            written = partial(parse, data, layout, separator, layout.lines_above, verbatim=True)
            return Parsed(table, layout, written)
    return read_rows(_split(data, separator), notes, separator)


def _find_separator(data: bytes) -> str:
    """The separator that gives the most even rows, and leaves the fewest others inside cells."""
    scores = {}
    for separator in SEPARATORS:
        if separator.strip() and data.find(separator.encode(), 0, 1 << 20) < 0:
            continue
        try:
            rows = [row for _, row in take_sample(_split(data, separator), 1000) if any(row)]
        except DataError:
            continue
        if rows and (width := usual_width(rows)) > 1:
            cells = [cell for row in rows for cell in row]
            even = sum(len(row) == width for row in rows) / len(rows)
            plain = sum(bool(PLAIN_CELL.fullmatch(cell)) for cell in cells) / len(cells)
            scores[separator] = even + plain
    return max(scores, key=scores.__getitem__, default=",")


def _split(data: bytes, separator: str) -> Iterator[Row]:
    """The cells of each row, with the number of the line where the row ends."""
    lines: Iterator[str] = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8")
    if separator == SPACES:
        lines = (line.strip().replace("\t", " ").replace("\xa0", " ") for line in lines)
    elif separator == GAPS:
        lines, separator = (re.sub(r"\s{2,}", "\t", line.strip()) for line in lines), "\t"
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            yield reader.line_num, row
    except csv.Error as error:
        raise DataError(
            f"A cell that reaches line {reader.line_num} is too long, "
            "perhaps because a quotation mark is never closed."
        ) from error


def _parse_if_regular(data: bytes, separator: str, layout: Layout) -> pd.DataFrame | None:
    """Parse the file in one go, or return None if its rows need to be checked one by one."""
    try:
        table = parse(data, layout, separator, layout.lines_above)
    except ValueError as error:
        if "EOF inside string" in str(error):
            raise DataError("A quotation mark in the file is never closed.") from error
        return None
    if table.empty or table.shape[1] != len(layout.names) or is_total(table.iloc[-1].tolist()):
        return None
    if table.iloc[:, -1].hasnans:  # pandas pads a short row with missing cells, without a word
        body = data.split(b"\n", layout.lines_above)[-1]
        all_full = b'"' not in body and _count(body, separator) == table.size - len(table)
        if not all_full or table.isna().all(axis=1).any():
            return None
    return table


def _count(data: bytes, character: str) -> int:
    """Like bytes.count, but several times faster."""
    array, step = np.frombuffer(data, np.uint8), 1 << 18
    blocks = (array[start : start + step] for start in range(0, len(array), step))
    return sum(int(np.count_nonzero(block == ord(character))) for block in blocks)
