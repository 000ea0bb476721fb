"""Propose which column of a table is the label, and which are features."""

import re

import numpy as np
import pandas as pd

from linclf.datasets.tables.cells import as_numbers, as_text, natural_order
from linclf.datasets.tables.phrases import quoted
from linclf.errors import DataError

MAX_LABELS = 200
MAX_CATEGORIES = 50
FEW_ROWS = 10  # up to here, labels may all differ by chance
HEAD = 1000  # most questions about a column are settled by this many rows

LABEL_WORDS = {"label", "class", "target", "outcome"}
WEAKER_LABEL_WORDS = {"y", "species", "variety", "diagnosis", "result", "survived", "churn"}
ID_WORDS = {"id", "uuid", "guid"}
COUNTER_WORDS = {"index", "no", "nr", "number", "row", "key", "code"}
DATE_WORDS = {"date", "datetime", "timestamp"}
MONTH = r"(?:[0-9]{1,2}|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)"
DATE = (
    rf"(?:[0-9]{{1,4}}[-/. 年]{MONTH}[-/. 月][0-9]{{1,4}}日?|{MONTH} [0-9]{{1,2}}, [0-9]{{4}})"
    r"(?:[ T][0-9].*)?"
)


def propose_label(table: pd.DataFrame) -> str:
    """The column most likely to be the label: one with few values, judged by name and place."""
    names = list(table.columns)
    ranks = {}
    for place, (name, column) in enumerate(table.items()):
        if len(pd.unique(column.array[: 2 * MAX_LABELS])) > MAX_LABELS + 1:
            continue
        values = as_text(column)[1]
        words = _words(name)
        named = bool(words) and words[-1] in LABEL_WORDS | WEAKER_LABEL_WORDS
        is_text = not pd.api.types.is_numeric_dtype(column)
        repeats = len(values) <= len(table) / 2
        if not is_text and not repeats and any("." in value for value in values):
            continue  # measurements in a short table
        if not (1 <= len(values) <= MAX_LABELS if named else 2 <= len(values) <= MAX_CATEGORIES):
            continue
        last, edge = place == len(names) - 1, place in (0, len(names) - 1)
        ranks[name] = (
            named,
            named and len(words) == 1,
            named and len(values) == 2,
            named and words[-1] in LABEL_WORDS,
            repeats and not {"year", "month", "day"}.intersection(words),
            edge and (is_text or len(values) == 2),
            edge and len(values) <= 10,
            last,
            is_text,
            -len(values),
        )
    return max(ranks, key=ranks.__getitem__, default=names[-1])


def propose_features(table: pd.DataFrame, label: str) -> tuple[list[str], dict[str, str]]:
    """The columns worth learning from, and for each of the others why it was left out."""
    labels = column_of(table, label)
    features, left_out = [], {}
    for place, (name, column) in enumerate(table.items()):
        if name == label:
            continue
        if reason := _reason_to_leave_out(column, place == 0) or _copies_label(column, labels):
            left_out[name] = reason
        else:
            features.append(name)
    return features, left_out


def label_values(table: pd.DataFrame, label: str) -> list[str]:
    """The distinct labels, as the user wrote them, in natural order."""
    return sorted(label_codes(table, label)[1], key=natural_order)


def label_codes(table: pd.DataFrame, label: str) -> tuple[np.ndarray, list[str]]:
    """Each row's index into the distinct labels (-1 where it has none), and those labels."""
    column = column_of(table, label)
    if len(table) < 2:
        raise DataError("The table has fewer than two rows, which is too few to learn from.")
    codes, values = as_text(column)
    if len(values) < 2:
        found = f"only one class, {quoted(values[0])}" if values else "no values"
        raise DataError(f"Column {quoted(label)} has {found}, but a label needs at least two.")
    labelled = int(np.count_nonzero(codes >= 0))
    if labelled > FEW_ROWS and len(values) >= 0.9 * labelled:
        raise DataError(
            f"Column {quoted(label)} has {len(values):,} different values in {labelled:,} rows, "
            "so it holds measurements or IDs and not classes."
        )
    if len(values) > MAX_LABELS:
        raise DataError(
            f"Column {quoted(label)} has {len(values):,} different values, "
            f"but a label may have at most {MAX_LABELS}."
        )
    return codes, values


def column_of(table: pd.DataFrame, name: str) -> pd.Series:
    if name not in table.columns:
        raise DataError(f"The table has no column named {quoted(name)}.")
    return table[name]


def _reason_to_leave_out(column: pd.Series, is_first: bool) -> str | None:
    present = column.dropna() if column.hasnans else column
    if present.empty:
        return "empty"
    if len(present) < len(column) / 2:
        return "mostly missing"
    if present.iloc[:10].nunique() == 1 and present.nunique() == 1:
        return "constant"
    words = _words(column.name)
    if ID_WORDS.intersection(words[-1:]):
        return "ID"
    if DATE_WORDS.intersection(words) and present.iloc[:HEAD].nunique() > 2:
        return "date"
    if pd.api.types.is_numeric_dtype(present):
        return "ID" if _is_numeric_id(present, is_first) else None
    head = present.iloc[:HEAD].astype("str")
    if head.str.fullmatch(DATE).mean() > 0.8:
        return "date"
    distinct = present.nunique()
    mostly_unique = distinct > max(5, len(present) / 2)
    if (distinct <= MAX_CATEGORIES and not mostly_unique) or as_numbers(head).is_numeric:
        return None
    if (
        head.str.fullmatch(r"[-+($€£]*[0-9.,]+ ?[^0-9]{0,4}").mean() > 0.5
        and not head.str.isdigit().all()
    ):
        return "numbers mixed with text"
    if not mostly_unique:
        return "too many categories"
    return "free text" if head.str.contains(" ").mean() > 0.5 else "ID"


def _is_numeric_id(column: pd.Series, is_first: bool) -> bool:
    head = column.to_numpy(np.float64)[:HEAD]
    head = head[np.isfinite(head)]
    if not len(head) or (head != np.round(head)).any():
        return False
    words, unique = _words(column.name), len(np.unique(head)) / len(head)
    if words and words[-1] in COUNTER_WORDS:
        return unique > 0.9 or (len(head) > 20 and bool(np.mean(np.diff(head) == 1) > 0.5))
    unnamed = not words or words[0] in ("column", "unnamed")
    if len(head) >= (3 if unnamed and is_first else 20) and (np.diff(head) == 1).all():
        return unnamed or bool(is_first and head[0] in (0, 1))
    return unnamed and is_first and unique > 0.8 and bool(np.median(head) >= 100_000)


def _copies_label(column: pd.Series, labels: pd.Series) -> str | None:
    """Spot the label under a related name, as "species_name" is beside "species"."""
    related = LABEL_WORDS | WEAKER_LABEL_WORDS | (set(_words(labels.name)) - {"column"})
    if related.isdisjoint(_words(column.name)):
        return None
    pairs = pd.concat([column, labels], axis=1).dropna().drop_duplicates()
    return "repeats the label" if (pairs.nunique() == len(pairs)).all() else None


def _words(name: object) -> list[str]:
    """
    >>> _words("PassengerId"), _words("sample_no.")
    (['passenger', 'id'], ['sample', 'no'])
    """
    return re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", str(name)).lower())
