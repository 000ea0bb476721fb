"""Cells as text: which are missing, and which are the same value."""

import re
import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linclf.datasets.tables.phrases import listed, quoted
from linclf.datasets.tables.schema import EXACT, NA_IS_A_VALUE

# A column's text as written, or numbers that are read already.
type Cells = pa.Array | pa.ChunkedArray

MISSING = frozenset(["", "?", "na", "n/a", "nan", "null", "#n/a", "<na>"])  # in any letter case
# Real values in a column of text, but stand-ins for "no value" among numbers.
PLACEHOLDERS = MISSING | {"-", "--", "–", "—", ".", "none", "missing", "unknown"}
PLACEHOLDERS |= {"#div/0!", "#value!"}
_PLAIN_NUMBER = re.compile(r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)")


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def spell(value: object, sign: str = "") -> str:
    """One value as text, with whole numbers written without a point."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        value = int(value)
    return format(value, sign) if type(value) is int else str(value).strip()


def to_cells(column: pd.Series) -> Cells:
    if isinstance(column.dtype, pd.StringDtype):
        return pa.array(column)
    if column.dtype.kind in "iuf":
        return pa.array(column, from_pandas=True)
    codes, values = pd.factorize(column)
    texts = pa.array([spell(value) for value in values.tolist()], pa.string())
    return texts.take(pa.array(codes, mask=codes < 0))


def are_numbers(cells: Cells) -> bool:
    return pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type)


def distinct(cells: Cells, sign: str = "") -> tuple[np.ndarray, list[str]]:
    """Each row's index into the column's different texts, so that each is looked at once."""
    encoded = pc.dictionary_encode(cells, null_encoding="encode")
    encoded = encoded.combine_chunks() if isinstance(encoded, pa.ChunkedArray) else encoded
    values = encoded.dictionary.to_pylist()
    if are_numbers(cells):
        values = [value if value is None else spell(value, sign) for value in values]
    return np.asarray(encoded.indices), [tidied(value or "") for value in values]


def tidied(text: str) -> str:
    """Without padding, no-break spaces, separate accents and enclosing apostrophes."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    text = text.strip()
    return text[1:-1].strip() if text[:1] == "'" and text.find("'", 1) == len(text) - 1 else text


def missing(texts: list[str], spelling: str = "") -> np.ndarray:
    words = {EXACT: {""}, NA_IS_A_VALUE: MISSING - {"na"}}.get(spelling, MISSING)
    return np.array([len(text) < 5 and text.lower() in words for text in texts], bool)


def folded(text: str) -> str:
    """What is left when letter case and spacing do not count."""
    return " ".join(text.split()).casefold()


def as_number(text: str) -> str:
    """What is left of a code such as 01 or 2.0 once a spreadsheet has saved it."""
    if len(text) > 16 or not _PLAIN_NUMBER.fullmatch(text):
        return folded(text)
    return spell(float(text.replace(",", ".")))


def categories(cells: Cells, spelling: str, sign: str = "") -> tuple[np.ndarray, list[str]]:
    """Each row's index into the different values (-1: missing), each in its commonest spelling.

    >>> categories(pa.array(["Spam", "ham", None, "spam ", "spam"]), "any letter case")
    (array([ 0,  1, -1,  0,  0]), ['spam', 'ham'])
    """
    codes, texts = distinct(cells, sign)
    counts, absent = np.bincount(codes, minlength=len(texts)).tolist(), missing(texts, spelling)
    groups: dict[str, dict[str, int]] = {}
    keys = [text if spelling == EXACT else folded(text) for text in texts]
    for key, text, count, gone in zip(keys, texts, counts, absent, strict=True):
        if not gone:
            group = groups.setdefault(key, {})
            group[text] = group.get(text, 0) + count
    index = {key: i for i, key in enumerate(groups)}
    places = np.array([index.get(key, -1) for key in keys], np.int64)
    return places[codes], [max(group, key=group.__getitem__) for group in groups.values()]


def natural_order(text: str) -> tuple:
    """A sort key that puts numbers first, by value, and "week 2" before "week 10"."""
    if re.fullmatch(r"[+-]?[0-9]*\.?[0-9]+([eE][+-]?[0-9]+)?", text):
        return 0, float(text), text
    return 1, re.sub("[0-9]+", lambda digits: digits[0].zfill(20), text.casefold()), text


def examples(cells: Cells, rows: np.ndarray) -> str:
    """Name the first few of the given cells, with their rows counted from 1."""
    return listed([f"{quoted(cells[int(i)].as_py())} in row {i + 1}" for i in rows[:5]], len(rows))
