"""Finish a parsed table: name its columns, and settle which hold numbers and which text."""

import re
import unicodedata

import numpy as np
import pandas as pd

from linclf.datasets.tables.cells import MISSING, Numbers, as_numbers, describe_words, stray_note
from linclf.datasets.tables.limits import limits
from linclf.datasets.tables.phrases import counted, listed, quoted
from linclf.datasets.tables.reading.layout import Layout

DECIMAL_COMMAS = "decimal commas (1,234 is 1.234)"
AMOUNT = r"[-+]?[$€£¥] ?-?[0-9.,]+|\([0-9.,]+\)|[-+]?[0-9][0-9.,]* ?[^0-9\s.,]{1,4}"


def tidy(table: pd.DataFrame, layout: Layout, notes: list[str]) -> pd.DataFrame:
    limits().check_shape(*table.shape)
    notes += layout.notes
    if empty := empty_columns(table, layout):
        table = table.drop(columns=empty)
        notes.append(f"Skipped {counted(len(empty), 'empty column')}.")
    kept = list(table.columns)
    table.columns = _unique_names([layout.names[i] for i in kept], notes)

    columns = dict(table.items())
    marks: dict[str, list[str]] = {}
    for i, (name, column) in zip(kept, columns.items(), strict=True):
        if column.dtype.kind in "iuf":
            if layout.decimal_comma and any("," in cell for cell in layout.sample[i]):
                marks.setdefault(DECIMAL_COMMAS, []).append(quoted(name))
        else:
            column = column.astype("str")
            numbers = as_numbers(column, layout.decimal_comma)
            if numbers.is_numeric:
                columns[name] = _to_numbers(column, numbers, notes)
                for mark in _marks(column, numbers):
                    marks.setdefault(mark, []).append(quoted(name))
            else:
                columns[name] = _to_text(column, numbers, notes)
    notes += [f"Read {mark} in {listed(names)}." for mark, names in marks.items()]

    table = pd.DataFrame(columns, copy=False)
    signed = [name for name, i in zip(columns, kept, strict=True) if _has_plus(layout.sample[i])]
    if signed:
        table.attrs["plus_signs"] = signed
    return table


def empty_columns(table: pd.DataFrame, layout: Layout) -> list[int]:
    """The columns with neither a name nor a value."""
    return [
        i
        for i, name in enumerate(layout.names)
        if not name and not any(layout.sample[i]) and table[i].isna().all()
    ]


def _unique_names(header: list[str], notes: list[str]) -> list[str]:
    wanted = [
        " ".join(unicodedata.normalize("NFC", name).split()) or f"column {i}"
        for i, name in enumerate(header, start=1)
    ]
    names, taken, renamed = [], set(wanted), []
    for name in wanted:
        if name in names:
            copy = 2
            while f"{name} ({copy})" in taken:
                copy += 1
            name = f"{name} ({copy})"
            taken.add(name)
            renamed.append(quoted(name))
        names.append(name)
    if renamed:
        notes.append(f"Numbered the column names that repeat: {listed(renamed)}.")
    return names


def _to_numbers(column: pd.Series, numbers: Numbers, notes: list[str]) -> pd.Series:
    if len(numbers.words):
        notes.append(stray_note(column, numbers.words))
    values = numbers.values
    is_whole = (np.abs(values) < 2**53).all() and (values == np.round(values)).all()
    return pd.Series(values.astype(np.int64) if is_whole else values)


def _marks(column: pd.Series, numbers: Numbers) -> list[str]:
    """How the commas and points in a column of numbers were understood, if it is not obvious."""
    meanings = {",": "commas as thousands separators (1,234 is 1234)"}
    if numbers.decimal_comma:
        meanings = {
            ",": DECIMAL_COMMAS,
            ".": "points as thousands separators (1.234 is 1234)",
        }
    cells = column[~np.isnan(numbers.values)]
    return [text for mark, text in meanings.items() if cells.str.contains(mark, regex=False).any()]


def _to_text(column: pd.Series, numbers: Numbers, notes: list[str]) -> pd.Series:
    distinct = pd.Series(column.unique()).dropna()
    if not _clean(distinct).equals(distinct):
        column, distinct = _clean(column), _clean(distinct).dropna()

    name, words = quoted(column.name), numbers.words
    if len(distinct) and not len(words):
        notes.append(f"Kept {name} as text, as it holds codes with leading zeros or many digits.")
    elif 0 < len(words) <= column.count() / 2:
        examples = describe_words(column, words)
        notes.append(f"Kept {name} as text, as it mixes numbers with other values: {examples}.")
    elif distinct.str.fullmatch(AMOUNT).sum() > max(2, len(distinct) / 3):
        example = describe_words(column, words[:1])
        notes.append(f"Kept {name} as text, as its numbers carry a unit or symbol: {example}.")
    if len(distinct) <= 100:
        loose = distinct.str.normalize("NFKC").str.lower().str.rstrip(".")
        if alike := [quoted(text) for text in distinct[loose.duplicated(keep=False)]]:
            notes.append(f"Column {name} has look-alike values, kept apart: {listed(alike)}.")
    if distinct.str.contains("\n", regex=False).any():
        examples = describe_words(column, np.flatnonzero(column.str.contains("\n", regex=False)))
        notes.append(f"Column {name} has quoted cells that run over several lines: {examples}.")
    return column


def _clean(texts: pd.Series) -> pd.Series:
    """Remove differences that cannot be seen: padding, no-break spaces and separate accents."""
    if not texts.str.isascii().all():
        texts = texts.str.normalize("NFC").str.replace("\xa0", " ")
    texts = texts.str.strip()
    return texts.mask(texts.isin(MISSING))


def _has_plus(cells: tuple[str, ...]) -> bool:
    """Whether a column is written like +1 and -1."""
    signed = all(cell in MISSING or re.fullmatch("[-+][0-9]+", cell) for cell in cells)
    return signed and any(cell.startswith("+") for cell in cells)
