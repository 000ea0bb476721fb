"""From a table to a training part and a held-out part, with nothing learnt from the latter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linclf.datasets.builtin import SCALINGS
from linclf.datasets.tables.cells import as_numbers, as_text, natural_order, stray_note
from linclf.datasets.tables.encoding import CategoryFeature, Encoder, Feature, NumberFeature
from linclf.datasets.tables.limits import limits
from linclf.datasets.tables.phrases import counted, listed, quoted
from linclf.datasets.tables.roles import column_of, label_codes
from linclf.errors import DataError

BLOCK = 8  # columns written to X at a time, which fills whole cache lines of its rows


@dataclass(frozen=True, eq=False)
class Prepared:
    X: np.ndarray
    y: np.ndarray  # +1 for the positive class and -1 for the negative
    X_test: np.ndarray
    y_test: np.ndarray
    feature_names: list[str]
    class_names: tuple[str, str]  # negative, positive
    encoder: Encoder
    notes: list[str]


def prepare(
    table: pd.DataFrame,
    label: str,
    features: Sequence[str],
    positive: str,
    negative: str | None = None,
    *,
    held_out: float = 0.25,
    scaling: str = "standardised",
    seed: int = 0,
) -> Prepared:
    """Shuffle, split, fill, one-hot encode and scale a table for two classes.

    `positive` and `negative` are among `label_values(table, label)`. Without `negative`, all other
    labels form the negative class. `held_out` is the share of each class kept for testing.

    >>> table = pd.DataFrame({"size": [1, 2, 3, 4, 6, 7, 8, 9], "kind": list("aaaabbbb")})
    >>> data = prepare(table, "kind", ["size"], "b")
    >>> data.X.shape, data.X_test.shape, data.class_names
    ((6, 1), (2, 1), ('a', 'b'))
    """
    if scaling not in SCALINGS:
        raise DataError(f"Scaling must be one of {listed(SCALINGS)}, not {quoted(scaling)}.")
    if not 0 <= held_out < 1:
        raise DataError(f"The held-out share must be at least 0 and below 1, not {held_out}.")
    notes: list[str] = []
    signs, class_names = _choose_classes(table, label, positive, negative, notes)
    if not len(features):
        raise DataError("There are no features to learn from: choose at least one column.")
    if label in features:
        raise DataError(f"Column {quoted(label)} is the label, so it cannot be a feature too.")

    rows, n_train = _split(signs, class_names, held_out, seed)
    fitted = _fit_features(table, list(dict.fromkeys(features)), rows, n_train, notes)
    names = [name for feature, _ in fitted for name in feature.names]
    limits().check_shape(len(rows), len(names), "With a column for each category, the table")

    X = np.empty((len(rows), len(names)))
    centre, scale = np.empty(len(names)), np.empty(len(names))
    block = np.empty((BLOCK, len(rows)))
    for j, values in enumerate(_encode(fitted, rows)):
        place = j % BLOCK
        block[place] = values
        centre[j], scale[j] = _scale_in_place(block[place], n_train, scaling, names[j])
        if place == BLOCK - 1 or j == len(names) - 1:
            X[:, j - place : j + 1] = block[: place + 1].T

    y = signs[rows]
    columns = tuple(map(str, table.columns))
    encoder = Encoder(tuple(feature for feature, _ in fitted), centre, scale, label, columns)
    return Prepared(
        X[:n_train], y[:n_train], X[n_train:], y[n_train:], names, class_names, encoder, notes
    )


def _choose_classes(
    table: pd.DataFrame, label: str, positive: str, negative: str | None, notes: list[str]
) -> tuple[np.ndarray, tuple[str, str]]:
    """Each row's sign (0 if it is left out), and the names of the two classes."""
    codes, values = label_codes(table, label)
    for name in (positive, negative):
        if name is not None and name not in values:
            raise DataError(f"Column {quoted(label)} has no label {quoted(name)}.")
    if positive == negative:
        raise DataError(f"The two classes must differ, but both are {quoted(positive)}.")
    others = [value for value in values if value != positive] if negative is None else [negative]
    sign_of = [1 if value == positive else -1 if value in others else 0 for value in values]
    signs = np.array([*sign_of, 0], dtype=np.int8)[codes]

    if unlabelled := int(np.count_nonzero(codes < 0)):
        notes.append(f"Left out {counted(unlabelled, 'row')} with no label.")
    if unused := int(np.count_nonzero(signs == 0)) - unlabelled:
        notes.append(f"Left out {counted(unused, 'row')} of other classes.")
    return signs, (others[0] if len(others) == 1 else f"not {positive}", positive)


def _split(
    signs: np.ndarray, class_names: tuple[str, str], held_out: float, seed: int
) -> tuple[np.ndarray, int]:
    """The rows to use, shuffled, with the training rows first; and how many of those there are."""
    rows = np.random.RandomState(seed).permutation(np.flatnonzero(signs))
    is_test = np.zeros(len(rows), dtype=bool)
    if held_out:
        shuffled = signs[rows]
        for sign, name in zip((-1, 1), class_names, strict=True):
            members = np.flatnonzero(shuffled == sign)
            if len(members) < 2:
                raise DataError(
                    f"Class {quoted(name)} has only one row, too few to both learn and test on."
                )
            count = min(max(round(held_out * len(members)), 1), len(members) - 1)
            # Evenly spaced, so that what is left of the two classes stays well mixed.
            is_test[members[np.arange(count) * len(members) // count]] = True
    return np.concatenate([rows[~is_test], rows[is_test]]), int(np.count_nonzero(~is_test))


def _fit_features(
    table: pd.DataFrame, columns: list[str], rows: np.ndarray, n_train: int, notes: list[str]
) -> list[tuple[Feature, np.ndarray]]:
    """Each feature, with its filled numbers or its places among the categories in table order."""
    fitted: list[tuple[Feature, np.ndarray]] = []
    train = np.sort(rows[:n_train])  # in table order, they are quicker to gather
    incomplete = np.zeros(len(rows), dtype=bool)
    remedies = set()
    for name in columns:
        cells = column_of(table, name)
        numbers = as_numbers(cells)
        if numbers.is_numeric:
            values, known = numbers.values, numbers.values.take(train)
            if len(numbers.words):
                notes.append(stray_note(cells, numbers.words))
            if not (finite := np.isfinite(values)).all():
                known = known[np.isfinite(known)]
            fill = _median(known)
            if not finite.all() and not finite[rows].all():
                if count := int(np.isinf(values[rows]).sum()):
                    infinite = counted(count, "infinite value")
                    notes.append(f"Counted {infinite} in {quoted(name)} as missing.")
                incomplete |= ~finite[rows]
                remedies.add("a missing number became the median of the training rows")
                values = np.where(finite, values, fill)
            fitted.append((NumberFeature(name, fill), values))
        else:
            codes, texts = as_text(cells)
            seen = np.unique(codes[train])
            categories = sorted((texts[code] for code in seen if code >= 0), key=natural_order)
            feature = CategoryFeature(name, (*categories, *([None] if seen[0] < 0 else [])))
            if (missing := codes[rows] < 0).any():
                incomplete |= missing
                remedies.add("missing text became a category of its own")
            fitted.append((feature, feature.places(codes, texts)))
    if count := int(incomplete.sum()):
        notes.append(
            f"Kept {counted(count, 'row')} with missing cells: {'; '.join(sorted(remedies))}."
        )
    return fitted


def _median(values: np.ndarray) -> float:
    """The median (0 if there are no values), reordering them. Much faster than np.median."""
    if not len(values):
        return 0.0
    middle = len(values) // 2
    values.partition(middle)
    return float(
        values[middle] if len(values) % 2 else values[middle] / 2 + values[:middle].max() / 2
    )


def _encode(fitted: list[tuple[Feature, np.ndarray]], rows: np.ndarray) -> Iterator[np.ndarray]:
    """The columns of X before scaling, one at a time."""
    for feature, values in fitted:
        values = values.take(rows)
        if isinstance(feature, NumberFeature):
            yield values
        else:
            for place in range(len(feature.categories)):
                yield values == place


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
