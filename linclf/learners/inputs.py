"""Turning what users pass into what the engine takes, or into an error that names the cause."""

from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils import assert_all_finite, check_array, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from linclf.engine.storage import Matrix

FLOATS = (np.dtype(np.float64), np.dtype(np.float32))


class Parameter(NamedTuple):
    """A learner's own parameter: what it means and which values it takes (ends excluded)."""

    symbol: str
    meaning: str
    low: float = 0.0
    high: float = np.inf
    auto: bool = False

    def check(self, name: str, value: Any) -> None:
        if self.auto and isinstance(value, str) and value == "auto":
            return
        if not isinstance(value, Real) or not self.low < float(value) < self.high:
            wanted = f"a number above {self.low:g}"
            wanted += f" and below {self.high:g}" if self.high < np.inf else ""
            wanted += ' or "auto"' if self.auto else ""
            raise ValueError(f"{name} must be {wanted}, not {value!r}.")


def check_choice(name: str, value: Any, choices: tuple[Any, ...]) -> None:
    if not isinstance(value, str | bool | np.bool_) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_count(name: str, value: Any) -> None:
    if not isinstance(value, Integral) or int(value) < 1:
        raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}.")


def as_seed(random_state: Any) -> int:
    if isinstance(random_state, Integral) and 0 <= int(random_state) < 2**63:
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))


def features(model: Any, X: Any, reset: bool) -> Matrix:
    """X as C-ordered floats or CSR, copied only if it must be. Values are not looked at here."""
    if (
        type(X) in (np.ndarray, np.memmap)
        and X.ndim == 2
        and X.size
        and X.dtype in FLOATS
        and X.flags.c_contiguous
        and not hasattr(model, "feature_names_in_")
        and (reset or X.shape[1] == model.n_features_in_)
    ):  # nothing to convert, which makes scikit-learn's checks most of a small call's time
        if reset:
            model.n_features_in_ = X.shape[1]
        return np.asarray(X)
    if isinstance(X, np.ma.MaskedArray):
        X = np.ma.filled(X.astype(float), np.nan)
    X = validate_data(
        model, X, reset=reset, accept_sparse="csr", dtype=FLOATS, order="C", ensure_all_finite=False
    )
    return X if isinstance(X, np.ndarray) else canonical(X)


def canonical(X: Matrix) -> Matrix:
    """A CSR matrix with each row's columns in order and none twice."""
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X


def check_values(X: Matrix) -> None:
    values = X if isinstance(X, np.ndarray) else X.data
    if values.size and not max(-float(values.min()), float(values.max())) < 1e50:
        assert_all_finite(values, input_name="X")
        raise ValueError("X has values beyond ±1e50, too large to learn from. Rescale it.")


def labels(y: Any, n: int) -> np.ndarray:
    if y is None:
        raise ValueError("This learner requires y to be passed, but the target y is None.")
    if isinstance(y, list | tuple | pd.Series) and np.ndim(y) == 1:
        if pd.isna(np.asarray(y, dtype=object) if isinstance(y, list | tuple) else y).any():
            raise ValueError("Input y contains NaN or a missing label.")
        y = np.asarray(y)
    if type(y) is not np.ndarray or y.ndim != 1 or y.dtype.kind == "c":
        y = column_or_1d(y, warn=True)
    if len(y) != n:
        raise ValueError(f"X and y have inconsistent numbers of samples: {n} and {len(y)}.")
    if y.dtype == object and pd.isna(y).any():
        raise ValueError("Input y contains NaN or a missing label.")
    return y


def find_classes(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each row's index among them."""
    differs = y != y[0]
    pair = y[[0, differs.argmax()]]
    is_second = y == pair[1]
    if y.dtype.kind == "f":
        assert_all_finite(pair, input_name="y")
    try:
        if np.array_equal(differs, is_second):  # two classes, found with no sorting of y
            if pair[0] < pair[1]:
                return pair, differs.view(np.uint8)
            return pair[::-1].copy(), np.logical_not(differs, out=differs).view(np.uint8)
        classes = np.unique(y)
    except TypeError:
        raise ValueError("Unknown label type: y mixes text and numbers.") from None
    if len(classes) < 2:
        raise ValueError(f"y has only one class, {classes.tolist()[0]!r}; two or more are needed.")
    if y.dtype.kind not in "iubUS":
        check_classification_targets(y)
    return classes, encode(y, classes)


def encode(y: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Each row's index among known classes."""
    try:
        if len(classes) == 2:
            codes = (y == classes[1]).view(np.uint8)
        else:
            codes = np.searchsorted(classes, y).clip(max=len(classes) - 1)
        unknown = classes[codes] != y
    except TypeError:
        unknown = np.array([label not in classes.tolist() for label in y.tolist()])
    if unknown.any():
        label = y[unknown].tolist()[0]
        raise ValueError(f"The label {label!r} is not among the classes {classes.tolist()}.")
    return codes.astype(np.uint8 if len(classes) <= 256 else np.uint32, copy=False)


def row_weights(
    sample_weight: Any, class_weight: Any, classes: np.ndarray, codes: np.ndarray
) -> np.ndarray | None:
    """Each row's sample weight times its class's weight, or None if there are neither."""
    if sample_weight is None and class_weight is None:
        return None
    weights = np.ones(len(codes))
    if isinstance(sample_weight, Real):
        weights *= float(sample_weight)
    elif sample_weight is not None:
        given = check_array(sample_weight, ensure_2d=False, input_name="sample_weight")
        if given.shape != weights.shape:
            raise ValueError(f"sample_weight has shape {given.shape}, not {weights.shape}.")
        weights *= given
    if isinstance(class_weight, dict):
        known = classes.tolist()
        strangers = [label for label in class_weight if label not in known]
        if strangers and not set(known) <= set(class_weight):  # a fold may lack a named class
            raise ValueError(f"class_weight names {strangers}, not among the classes {known}.")
        weights *= np.array([class_weight.get(label, 1) for label in known], float)[codes]
    elif class_weight == "balanced":
        totals = np.bincount(codes, weights, len(classes))
        weights *= (totals.sum() / len(classes) / np.where(totals > 0, totals, 1))[codes]
    elif class_weight is not None:
        raise ValueError(f'class_weight must be a dict, "balanced" or None, not {class_weight!r}.')
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError("Sample and class weights must be finite and not negative.")
    return weights


def starting_weights(coef: Any, intercept: Any, problems: int, width: int) -> np.ndarray:
    """One row of weights a problem, with the bias last."""
    start = np.zeros((problems, width + 1))
    for name, given, place in (
        ("coef_init", coef, start[:, :-1]),
        ("intercept_init", intercept, start[:, -1]),
    ):
        if given is not None:
            values = np.asarray(given, dtype=float)
            if values.size != place.size or (problems > 1 and values.shape != place.shape):
                raise ValueError(f"{name} has shape {values.shape}, not {place.shape}.")
            if not (abs(values) < 1e50).all():
                raise ValueError(f"{name} must be finite and within ±1e50.")
            place[...] = values.reshape(place.shape)
    return start
