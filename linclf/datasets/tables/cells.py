"""What a cell means: a number, a word or nothing. Reading, preparing and scoring all ask here."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linclf.datasets.tables.phrases import counted, listed, quoted

MISSING = ["", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A", "<NA>"]
# Real values in a column of text, but stand-ins for "no value" among numbers.
PLACEHOLDERS = ["-", "--", "–", "—", ".", "na", "none", "missing", "unknown", "#div/0!", "#value!"]


def _number_pattern(point: str, thousands: str) -> str:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands} '][0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:[{point}][0-9]*)?|[{point}][0-9]+)"
    return rf"[+-]?(?:{digits}(?:[eE][+-]?[0-9]+)?|[iI]nf(?:inity)?)"


POINT_NUMBER = _number_pattern(point=".", thousands=",")  # 1,234.5
COMMA_NUMBER = _number_pattern(point=",", thousands=".")  # 1.234,5
CODE = r"0[0-9]+|[0-9]{19,}"  # digits that would not survive as a number, such as 007


@dataclass(frozen=True)
class Numbers:
    """A column read as numbers."""

    values: np.ndarray  # float64, with NaN for missing cells and for words
    words: np.ndarray  # the positions of the cells that hold something else
    is_numeric: bool  # whether this is a column of numbers, at worst with a few stray words
    decimal_comma: bool = False


def as_text(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """The distinct values as a person writes them, and each row's index into them (-1: missing).

    >>> as_text(pd.Series([2.0, None, 4.0, 2.0]))
    (array([ 0, -1,  1,  0]), ['2', '4'])
    """
    codes, values = pd.factorize(column)
    sign = "+" if column.name in column.attrs.get("plus_signs", ()) else ""
    texts = [spell(value, sign) for value in values.tolist()]
    distinct = [text for text in dict.fromkeys(texts) if text not in MISSING]
    index = {text: i for i, text in enumerate(distinct)}
    return np.array([*(index.get(text, -1) for text in texts), -1])[codes], distinct


def spell(value: object, sign: str = "") -> str:
    """One value as text, with whole numbers written without a point."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        value = int(value)
    return format(value, sign) if type(value) is int else str(value).strip()


def natural_order(text: str) -> tuple:
    """A sort key that puts numbers first, by value, and "week 2" before "week 10"."""
    if re.fullmatch(r"[+-]?[0-9]*\.?[0-9]+([eE][+-]?[0-9]+)?", text):
        return 0, float(text), text
    return 1, re.sub("[0-9]+", lambda digits: digits[0].zfill(20), text.casefold()), text


def as_numbers(column: pd.Series, prefer_comma: bool = False) -> Numbers:
    """Read a column as numbers. `prefer_comma` settles columns, such as 1,234, that fit both ways.

    >>> as_numbers(pd.Series(["1,5", "?", "1 200,25"])).values.tolist()
    [1.5, nan, 1200.25]
    """
    if pd.api.types.is_numeric_dtype(column):
        return Numbers(column.to_numpy(np.float64, na_value=np.nan), np.empty(0, int), True)

    # Each distinct cell is read once. The blank added at the end serves the code -1.
    codes, distinct = pd.factorize(column)
    texts = pd.concat([pd.Series(distinct.astype("str")), pd.Series([""])], ignore_index=True)
    if not texts.str.contains("[0-9０-９]").any():  # plain words, the usual case
        is_word = ~texts.str.strip().isin(MISSING).to_numpy()
        return Numbers(np.full(len(codes), np.nan), np.flatnonzero(is_word[codes]), False)
    if not texts.str.isascii().all():
        texts = texts.str.normalize("NFKC").str.replace("−", "-")
    texts = texts.str.strip()

    with_point = texts.str.fullmatch(POINT_NUMBER).to_numpy(bool)
    with_comma = texts.str.fullmatch(COMMA_NUMBER).to_numpy(bool)
    comma = bool(with_comma[codes].sum() + prefer_comma > with_point[codes].sum())
    is_number = with_comma if comma else with_point
    digits = texts[is_number].str.replace("[. ']" if comma else "[, ']", "", regex=True)
    values = np.full(len(texts), np.nan)
    values[is_number] = digits.str.replace(",", ".").to_numpy(object).astype(np.float64)

    is_word = ~is_number & ~texts.isin(MISSING).to_numpy()
    is_stray = is_word & ~texts.str.lower().isin(PLACEHOLDERS).to_numpy()
    n_numbers, n_strays = is_number[codes].sum(), is_stray[codes].sum()
    few_strays = n_strays <= max(n_numbers / 9, 1 if n_numbers > 1 else 0)
    is_numeric = n_numbers > 0 and few_strays and not _are_codes(texts[is_number])
    return Numbers(values[codes], np.flatnonzero(is_word[codes]), bool(is_numeric), comma)


def _are_codes(texts: pd.Series) -> bool:
    return bool(texts.str.isdigit().all() and texts.str.fullmatch(CODE).any())


def describe_words(column: pd.Series, rows: np.ndarray) -> str:
    """Name the first few of the given cells, with their rows counted from 1."""
    return listed([f"{quoted(column.iloc[i])} in row {i + 1}" for i in rows[:5]], len(rows))


def stray_note(column: pd.Series, rows: np.ndarray) -> str:
    return (
        f"Column {quoted(column.name)} holds numbers, so {counted(len(rows), 'other value')} "
        f"counted as missing: {describe_words(column, rows)}."
    )
