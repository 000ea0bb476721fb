"""A trained classifier for tables: it scores new rows, and is saved as JSON."""

import json
import math
import os
import re
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linclf.datasets.tables.cells import as_numbers, as_text
from linclf.datasets.tables.encoding import CategoryFeature, Feature, NumberFeature
from linclf.datasets.tables.files import read_bytes
from linclf.datasets.tables.phrases import counted, listed, quoted
from linclf.datasets.tables.preparing import Prepared
from linclf.datasets.tables.reading import read_table_and_text
from linclf.errors import DataError

FORMAT, VERSION = "linclf-model", 1


@dataclass(frozen=True)
class TableModel:
    """A linear classifier whose weights apply to a table's columns in their original units."""

    features: tuple[Feature, ...]
    weights: tuple[tuple[float, ...], ...]  # for each feature: one weight, or one a category
    intercept: float
    class_names: tuple[str, str]  # negative, positive
    label: str
    table_columns: tuple[str, ...]
    learner: str
    parameters: dict[str, Any]

    @classmethod
    def from_weights(
        cls,
        prepared: Prepared,
        coef: ArrayLike,
        intercept: ArrayLike,
        learner: str,
        parameters: dict[str, Any],
    ) -> "TableModel":
        """Build the model from weights learnt on `prepared.X`, undoing the scaling."""
        encoder, learnt = prepared.encoder, np.asarray(coef, dtype=float).ravel()
        if len(learnt) != len(encoder.scale):
            raise DataError(f"Got {len(learnt)} weights for {len(encoder.scale)} features.")
        with np.errstate(over="ignore", invalid="ignore"):
            weights = learnt / encoder.scale
            bias = float(np.asarray(intercept).item() - weights @ encoder.centre)
        if not np.isfinite([*weights, bias]).all():
            raise DataError("The weights are not finite, as happens when a learner diverges.")
        ends = np.cumsum([len(feature.names) for feature in encoder.features])
        return cls(
            features=encoder.features,
            weights=tuple(tuple(part.tolist()) for part in np.split(weights, ends[:-1])),
            intercept=bias,
            class_names=prepared.class_names,
            label=encoder.label,
            table_columns=encoder.table_columns,
            learner=learner,
            parameters={name: _plain(value) for name, value in parameters.items()},
        )

    def decision_function(self, table: pd.DataFrame) -> np.ndarray:
        """Each row's score. Above 0 is the positive class."""
        table = self._match_columns(table)
        scores = np.full(len(table), self.intercept)
        for feature, weights in zip(self.features, self.weights, strict=True):
            values = feature.read(table[feature.column])
            if isinstance(feature, NumberFeature):
                scores += weights[0] * values
            else:
                scores += np.array([*weights, 0.0])[values]  # an unseen category, -1, adds 0
        return scores

    def predict(self, table: pd.DataFrame) -> np.ndarray:
        """Each row's label, as text."""
        return self._labels(self.decision_function(table))

    def score_table(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with two more columns at its end: the prediction and the score.

        `attrs["notes"]` has the table's notes, then any on unseen categories and filled numbers.
        """
        return self._scored(table, table)

    def score_file(self, path_or_file: str | os.PathLike[str] | BinaryIO) -> pd.DataFrame:
        """Like `score_table(read_table(...))`, but the file's cells stay as they were written."""
        return self._scored(*read_table_and_text(path_or_file))

    def _scored(self, table: pd.DataFrame, shown: pd.DataFrame) -> pd.DataFrame:
        """The scores of `table`, beside the cells of `shown`."""
        scores = self.decision_function(table)
        added = {}
        for name, values in [("prediction", self._labels(scores)), ("score", scores)]:
            while name in table.columns:
                name = f"model {name}"
            added[name] = values
        scored = pd.concat([shown, pd.DataFrame(added, index=table.index)], axis=1)
        matched = self._match_columns(table)
        notes = [*self._unseen_note(matched), *self._filled_note(matched)]
        scored.attrs = {**table.attrs, "notes": [*table.attrs.get("notes", []), *notes]}
        return scored

    def _unseen_note(self, table: pd.DataFrame) -> list[str]:
        rows, names, example = np.zeros(len(table), dtype=bool), [], ""
        for feature in self.features:
            if isinstance(feature, CategoryFeature):
                codes, values = as_text(table[feature.column])
                unseen = feature.places(codes, values) < 0
                if unseen.any():
                    rows |= unseen
                    names.append(quoted(feature.column))
                    row = int(unseen.argmax())
                    cell = quoted(values[codes[row]]) if codes[row] >= 0 else "a missing cell"
                    example = example or f"{cell} in row {row + 1}"
        if not names:
            return []
        return [
            f"Found a category that the model never saw in {counted(int(rows.sum()), 'row')} of "
            f"{listed(names)}, such as {example}; it adds nothing to the score."
        ]

    def _filled_note(self, table: pd.DataFrame) -> list[str]:
        counts = {
            feature.column: int((~np.isfinite(as_numbers(table[feature.column]).values)).sum())
            for feature in self.features
            if isinstance(feature, NumberFeature)
        }
        names = [quoted(name) for name, count in counts.items() if count]
        if not names:
            return []
        return [
            f"Scored {counted(sum(counts.values()), 'missing or infinite number')} in "
            f"{listed(names)} as the median of the training rows."
        ]

    def to_json(self) -> str:
        features: list[dict[str, Any]] = []
        for feature, weights in zip(self.features, self.weights, strict=True):
            entry: dict[str, Any] = {"column": feature.column}
            if isinstance(feature, NumberFeature):
                entry.update(type="number", fill=feature.fill, weight=weights[0])
            else:
                entry.update(type="category", categories=feature.categories, weights=weights)
            features.append(entry)
        document = {
            "format": FORMAT,
            "version": VERSION,
            "learner": self.learner,
            "parameters": self.parameters,
            "label": self.label,
            "classes": {"negative": self.class_names[0], "positive": self.class_names[1]},
            "columns": self.table_columns,
            "intercept": self.intercept,
            "features": features,
        }
        return json.dumps(document, indent=2, allow_nan=False) + "\n"

    def _labels(self, scores: np.ndarray) -> np.ndarray:
        return np.array(self.class_names, dtype=object)[(scores > 0).astype(int)]

    def _match_columns(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with its columns under the names that the model knows."""
        names = [str(name) for name in table.columns]
        if names == [f"column {i}" for i in range(1, len(names) + 1)]:
            names = self._names_by_position(len(names))
        is_sparse, present = table.attrs.get("sparse"), set(names)
        table = table.set_axis(names, axis=1)
        absent = [feature.column for feature in self.features if feature.column not in present]
        if absent and is_sparse and all(re.fullmatch(r"feature \d+", name) for name in absent):
            return table.reindex(columns=names + absent, fill_value=0.0)  # LIBSVM omits zeros
        if absent:
            needed = listed([quoted(name) for name in absent])
            raise DataError(f"The table lacks {counted(len(absent), 'needed column')}: {needed}.")
        return table

    def _names_by_position(self, count: int) -> list[str]:
        unlabelled = [name for name in self.table_columns if name != self.label]
        for names in (list(self.table_columns), unlabelled):
            if len(names) == count:
                return names
        raise DataError(
            f"The table has no header and {counted(count, 'column')}, but the model needs the "
            f"{len(self.table_columns)} it learnt from, or {len(unlabelled)} without the label."
        )


def load_model(path_or_file: str | os.PathLike[str] | BinaryIO) -> TableModel:
    """Open a model saved with `TableModel.to_json`, by this release or an earlier one."""
    data = read_bytes(path_or_file)
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise DataError("The file is not a linclf model: it is not valid JSON.") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise DataError(f'The file is not a linclf model: its "format" is not "{FORMAT}".')
    version = _field(document, "version", int)
    if version > VERSION:
        raise DataError(f"The model has format version {version}, which needs a newer linclf.")
    entries = [_read_feature(entry) for entry in _list(document, "features", dict)]
    if version < 1 or not entries:
        raise _damaged("features" if version == 1 else "version")
    classes = _field(document, "classes", dict)
    return TableModel(
        features=tuple(feature for feature, _ in entries),
        weights=tuple(weights for _, weights in entries),
        intercept=_field(document, "intercept", float),
        class_names=(_field(classes, "negative", str), _field(classes, "positive", str)),
        label=_field(document, "label", str),
        table_columns=_list(document, "columns", str),
        learner=_field(document, "learner", str),
        parameters=_field(document, "parameters", dict),
    )


def _read_feature(entry: dict[str, Any]) -> tuple[Feature, tuple[float, ...]]:
    column, kind = _field(entry, "column", str), entry.get("type")
    if kind == "number":
        return NumberFeature(column, _field(entry, "fill", float)), (
            _field(entry, "weight", float),
        )
    if kind != "category":
        raise _damaged("type")
    categories, weights = _list(entry, "categories", str | None), _list(entry, "weights", float)
    if not len(categories) == len(set(categories)) == len(weights):
        raise _damaged("categories")
    return CategoryFeature(column, categories), weights


def _field(parent: dict[str, Any], key: str, kind: Any) -> Any:
    return _checked(parent.get(key), key, kind)


def _list(parent: dict[str, Any], key: str, kind: Any) -> tuple[Any, ...]:
    return tuple(_checked(item, key, kind) for item in _field(parent, key, list))


def _checked(value: Any, key: str, kind: Any) -> Any:
    if kind is float and type(value) is int and abs(value) < 1e308:
        value = float(value)
    if isinstance(value, bool) or not isinstance(value, kind):
        raise _damaged(key)
    if isinstance(value, float) and not math.isfinite(value):
        raise _damaged(key)
    return value


def _damaged(key: str) -> DataError:
    return DataError(f'The model file is damaged: "{key}" is missing or not valid.')


def _plain(value: Any) -> Any:
    """A learner's parameter as something JSON can hold."""
    if isinstance(value, np.generic):
        value = value.item()
    is_plain = isinstance(value, str | int | None) or (
        isinstance(value, float) and math.isfinite(value)
    )
    return value if is_plain else str(value)
