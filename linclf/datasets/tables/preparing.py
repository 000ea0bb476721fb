"""From a table to a training part and a held-out part, with nothing learnt from the latter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack

from linclf.datasets.builtin import SCALINGS
from linclf.datasets.tables.cells import folded, natural_order, to_cells
from linclf.datasets.tables.features import Categories, Feature, Indexed, Numeric, fit_feature
from linclf.datasets.tables.limits import limits
from linclf.datasets.tables.origin import column_of, origin_of, settled
from linclf.datasets.tables.phrases import counted, listed, quoted
from linclf.datasets.tables.roles import label_codes
from linclf.datasets.tables.schema import FEATURE, LABEL, LEFT_OUT, Format, Schema
from linclf.errors import DataError
from linclf.progress import each, tick

BLOCK = 8  # columns written to X at a time, which fills whole cache lines of its rows
ROWS = 50_000  # of a block that are written between two chances to give way
Fitted = list[tuple[Feature, Any]]


@dataclass(frozen=True, eq=False)
class Prepared:
    """X = (what the features read − centre) / scale. It is sparse if any of them is."""

    X: Any
    y: np.ndarray  # −1 and +1 for two classes; with more, each row's place in `class_names`
    X_test: Any
    y_test: np.ndarray
    feature_names: list[str]
    class_names: tuple[str, ...]  # in the order of y's values
    notes: list[str]
    schema: Schema
    features: tuple[Feature, ...]
    centre: np.ndarray
    scale: np.ndarray

    def one_against_the_rest(self, k: int) -> Prepared:
        y, y_test = (np.where(y == k, 1, -1).astype(np.int8) for y in (self.y, self.y_test))
        names = f"not {self.class_names[k]}", self.class_names[k]
        return replace(self, y=y, y_test=y_test, class_names=names)


def prepare(
    table: pd.DataFrame,
    label: str,
    features: Sequence[str],
    positive: str | None = None,
    negative: str | None = None,
    *,
    held_out: float = 0.25,
    scaling: str = "standardised",
    seed: int = 0,
) -> Prepared:
    """Shuffle, split, fill, encode and scale a table.

    Each label is a class, unless `positive` names one to set against `negative`, or against all the
    rest. `held_out` is the share of each class kept for testing.

    >>> table = pd.DataFrame({"size": [1, 2, 3, 4, 6, 7, 8, 9], "kind": list("aaaabbbb")})
    >>> data = prepare(table, "kind", ["size"])
    >>> data.X.shape, data.X_test.shape, data.class_names
    ((6, 1), (2, 1), ('a', 'b'))
    """
    if scaling not in SCALINGS:
        raise DataError(f"Scaling must be one of {listed(SCALINGS)}, not {quoted(scaling)}.")
    if not 0 <= held_out < 1:
        raise DataError(f"The held-out share must be at least 0 and below 1, not {held_out}.")
    notes: list[str] = []
    codes, labels = label_codes(table, label)
    classes, class_names = _choose_classes(codes, labels, label, positive, negative, notes)
    if not len(features):
        raise DataError(
            "There are no features to learn from: choose at least one column."
            + " The table has only one, so check its separator." * (table.shape[1] == 1)
        )
    if label in features:
        raise DataError(f"Column {quoted(label)} is the label, so it cannot be a feature too.")

    rows, n_train = _split(classes, class_names, held_out, seed, notes)
    train = np.sort(rows[:n_train])  # in table order, they are quicker to gather
    fitted: Fitted = []
    for name in each(list(dict.fromkeys(features))):
        column, values = settled(column_of(table, name), notes)
        fitted.append(fit_feature(column, to_cells(values), train, notes))
    notes += _gaps(fitted, rows)
    dense = [pair for pair in fitted if isinstance(pair[0], Numeric | Categories)]
    sparse = [pair for pair in fitted if not isinstance(pair[0], Numeric | Categories)]
    X, centre, scale = _dense(dense, rows, n_train, scaling)
    if sparse:
        X, scale = _with_sparse(X, scale, sparse, rows, n_train, scaling)
        centre = np.append(centre, np.zeros(len(scale) - len(centre)))
        limits().check_cells(X.shape[1] * len(class_names), "A model of these classes and features")

    used = tuple(feature for feature, _ in dense + sparse)
    y = (2 * classes[rows] - 1).astype(np.int8) if len(class_names) == 2 else classes[rows]
    return Prepared(
        X[:n_train], y[:n_train], X[n_train:], y[n_train:],
        [name for feature in used for name in feature.names], class_names, notes,
        _schema(table, label, labels, used), used, centre, scale,
    )  # fmt: skip


def _schema(
    table: pd.DataFrame, label: str, labels: list[str], features: Sequence[Feature]
) -> Schema:
    used, columns = {feature.column.name: feature.column for feature in features}, []
    for name in table.columns:
        if column := used.get(str(name)):
            columns.append(replace(column, role=FEATURE))
        else:  # of which nothing but its kind goes into a model
            role, known = (LABEL, tuple(labels)) if name == label else (LEFT_OUT, ())
            column = settled(table[name])[0]
            columns.append(replace(column, role=role, known=known, size=1.0))
    origin = origin_of(table)
    return Schema(tuple(columns), origin.format if origin else Format())


def _choose_classes(
    codes: np.ndarray, labels: list[str], label: str, positive: str | None, negative: str | None,
    notes: list[str],
) -> tuple[np.ndarray, tuple[str, ...]]:  # fmt: skip
    """Each row's class (-1 if it is left out), and the classes' names."""

    def find(name: str) -> str:
        alike = [value for value in labels if folded(value) == folded(str(name).strip("'"))]
        if name not in labels and not alike:
            raise DataError(f"Column {quoted(label)} has no label {quoted(name)}.")
        return name if name in labels else alike[0]

    if positive is None:
        if negative is not None:
            raise DataError("A negative class needs a positive one.")
        names = sorted(labels, key=natural_order)
        places = [names.index(value) for value in labels]
    else:
        positive, negative = find(positive), negative and find(negative)
        if positive == negative:
            raise DataError(f"The two classes must differ, but both are {quoted(positive)}.")
        others = [negative] if negative else [value for value in labels if value != positive]
        names = [others[0] if len(others) == 1 else f"not {positive}", positive]
        places = [1 if value == positive else 0 if value in others else -1 for value in labels]
    classes = np.array([*places, -1], dtype=np.int16)[codes]

    if unlabelled := int(np.count_nonzero(codes < 0)):
        notes.append(f"Left out {counted(unlabelled, 'row')} with no label.")
    if unused := int(np.count_nonzero(classes < 0)) - unlabelled:
        notes.append(f"Left out {counted(unused, 'row')} of other classes.")
    return classes, tuple(names)


def _split(
    classes: np.ndarray, names: tuple[str, ...], held_out: float, seed: int, notes: list[str]
) -> tuple[np.ndarray, int]:
    """The rows to use, shuffled, with the training rows first; and how many of those there are."""
    rows = np.random.RandomState(seed).permutation(np.flatnonzero(classes >= 0))
    is_test, shuffled, single = np.zeros(len(rows), dtype=bool), classes[rows], []
    for k, name in enumerate(names if held_out else ()):
        members = np.flatnonzero(shuffled == k)
        if len(members) < 2:
            single.append(quoted(name))
            continue
        count = min(max(round(held_out * len(members)), 1), len(members) - 1)
        # Evenly spaced, so that what is left of the classes stays well mixed.
        is_test[members[np.arange(count) * len(members) // count]] = True
    if single and len(names) - len(single) < 2:
        raise DataError(f"Class {single[0]} has only one row, too few to both learn and test on.")
    if single:
        notes.append(f"Held out none of {listed(single)}, with only one row each.")
    return np.concatenate([rows[~is_test], rows[is_test]]), int(np.count_nonzero(~is_test))


def _gaps(fitted: Fitted, rows: np.ndarray) -> list[str]:
    incomplete, remedies = np.zeros(len(rows), dtype=bool), set()
    for feature, values in fitted:
        if isinstance(feature, Numeric):
            gaps, remedy = (
                np.isnan(values),
                "a missing number became the median of the training rows",
            )
        elif isinstance(feature, Categories) and feature.categories[-1] is None:
            gaps, remedy = (
                values == len(feature.categories) - 1,
                "missing text became a category of its own",
            )
        else:
            continue
        if gaps.any() and gaps[rows].any():
            incomplete |= gaps[rows]
            remedies.add(remedy)
    count = counted(int(incomplete.sum()), "row")
    return [f"Kept {count} with missing cells: {'; '.join(sorted(remedies))}."] * bool(remedies)


def _dense(
    fitted: Fitted, rows: np.ndarray, n_train: int, scaling: str
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    names = [name for feature, _ in fitted for name in feature.names]
    limits().check_shape(len(rows), len(names), "With a column for each category, the table")
    X, block = np.empty((len(rows), len(names))), np.empty((BLOCK, len(rows)))
    centre, scale = np.empty(len(names)), np.empty(len(names))
    for j, values in enumerate(_encode(fitted, rows)):
        tick(j / len(names))
        place = j % BLOCK
        block[place] = values
        centre[j], scale[j] = _scale_in_place(block[place], n_train, scaling, names[j])
        if place == BLOCK - 1 or j == len(names) - 1:
            for start in range(0, len(rows), ROWS):
                tick()
                part = slice(start, start + ROWS)
                X[part, j - place : j + 1] = block[: place + 1, part].T
    return X, centre, scale


def _encode(fitted: Fitted, rows: np.ndarray) -> Iterator[np.ndarray]:
    """The columns of X before scaling, one at a time."""
    for feature, values in fitted:
        values = values.take(rows)
        if isinstance(feature, Numeric):
            values[np.isnan(values)] = feature.fill
            yield values
        else:
            yield from (values == place for place in range(len(feature.names)))


def _with_sparse(
    X: np.ndarray, scale: np.ndarray, fitted: Fitted, rows: np.ndarray, n_train: int, scaling: str
) -> tuple[csr_array, np.ndarray]:
    """Centring would fill the zeros in, so LIBSVM's features are only divided by their largest."""
    parts, scales = [csr_array(X)] if X.shape[1] else [], [scale]
    for feature, matrix in fitted:
        part, largest = matrix[rows], np.zeros(matrix.shape[1])
        if isinstance(feature, Indexed) and scaling == "standardised":
            seen = slice(part.indptr[n_train])
            np.maximum.at(largest, part.indices[seen], abs(part.data[seen]))
        scales.append(np.where(largest > 0, largest, 1.0))
        part.data /= scales[-1][part.indices]
        parts.append(part)
    limits().check_cells(sum(part.nnz for part in parts), "With a cell for each word, the table")
    whole = hstack(parts, "csr") if len(parts) > 1 else parts[0]
    if not whole.shape[1]:
        raise DataError("The training rows have no features that are not 0.")
    small = (array.astype(np.int32) for array in (whole.indices, whole.indptr))
    return csr_array((whole.data, *small), whole.shape), np.concatenate(scales)


def _scale_in_place(
    values: np.ndarray, n_train: int, scaling: str, name: str
) -> tuple[float, float]:
    """Scale one column by its training part, and return the centre and the scale used."""
    if scaling == "raw":
        return 0.0, 1.0
    train = values[:n_train]
    with np.errstate(over="ignore", invalid="ignore"):
        # The mean of a constant column can be off by a rounding error, which scaling would blow up.
        centre = float(train[0] if (train == train[0]).all() else train.mean())
        values -= centre
        spread = float(np.sqrt(np.einsum("i,i", train, train) / n_train))
    if not np.isfinite(spread):
        raise DataError(f"Column {quoted(name)} holds numbers too large to compute with.")
    if scaling == "centred" or spread == 0:
        return centre, 1.0
    values /= spread
    return centre, spread
