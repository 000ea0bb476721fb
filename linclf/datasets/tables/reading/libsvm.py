"""LIBSVM text: a label, then `index:value` for each feature that is not zero."""

import io
import re

import pandas as pd
from sklearn.datasets import load_svmlight_file

from linclf.datasets.tables.limits import limits
from linclf.errors import DataError


def is_libsvm(data: bytes) -> bool:
    lines = [line.partition(b"#")[0].strip() for line in data[:16_384].splitlines()]
    lines = [line for line in lines if line][:20]
    if not lines or not re.match(rb"[-+.0-9]+(\s|$)", lines[0]):
        return False
    rows = [line.split()[1:3] for line in lines]
    pairs = [re.fullmatch(rb"(\d+|qid):[^:,;]*", cell) for row in rows for cell in row]
    return bool(pairs) and all(pairs)


def read_libsvm(data: bytes, notes: list[str]) -> pd.DataFrame:
    limit = limits()
    limit.check_shape(data.count(b"\n"), 1)
    try:
        X, y = load_svmlight_file(io.BytesIO(data), zero_based=True)
    except OverflowError as error:
        raise DataError(
            f"A LIBSVM index is far beyond the limit of {limit.columns:,} columns."
        ) from error
    except ValueError as error:
        reason = str(error).rstrip(".")[:100]
        raise DataError(f"The file starts as LIBSVM but is not valid ({reason}).") from error

    # Features are named after their index in the file, so two files always agree on the names.
    first = 0 if (X.indices == 0).any() else 1
    limit.check_shape(X.shape[0], 1 + X.shape[1] - first, "With its zeros written out, the table")
    names = [f"feature {index}" for index in range(first, X.shape[1])]
    table = pd.DataFrame(X[:, first:].toarray(order="F"), columns=names, copy=False)
    table.insert(0, "label", pd.Series(y, dtype=int if all(map(_is_whole, set(y))) else float))
    table.attrs["sparse"] = True
    if data.startswith(b"+") or b"\n+" in data:
        table.attrs["plus_signs"] = ["label"]
    notes.append("Read the file as LIBSVM, where a feature that a row leaves out is 0.")
    return table


def _is_whole(value: float) -> bool:
    return value.is_integer() and abs(value) < 1e15
