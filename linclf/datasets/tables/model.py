"""A trained classifier for tables. It reads new rows as its schema says, and guesses nothing."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike

from linclf.datasets.tables import matching, model_file
from linclf.datasets.tables.cells import Cells, are_numbers, examples
from linclf.datasets.tables.features import Categories, Feature, Numeric, check_clear
from linclf.datasets.tables.files import read_bytes
from linclf.datasets.tables.guessing import settle
from linclf.datasets.tables.origin import origin_of
from linclf.datasets.tables.phrases import counted, listed, quoted
from linclf.datasets.tables.preparing import Prepared
from linclf.datasets.tables.reading import Source, libsvm, read_sheet
from linclf.datasets.tables.schema import NUMBER, UNSTATED, Column, Format, Schema
from linclf.errors import DataError
from linclf.learners import LEARNERS
from linclf.learners.inputs import decode
from linclf.learners.logistic import chances
from linclf.progress import each

_SPELT_WITH = {".": "1,234.5", ",": "1.234,5"}


class _Marks(NamedTuple):
    """What is known of a scored file's decimal mark."""

    given: str | None
    guessed: str | None
    shown: str | None  # by its cells, beyond doubt. It may refuse a file, but changes no score.


@dataclass(frozen=True)
class TableModel:
    """A linear classifier whose weights apply to a table's columns in their original units.

    It has one line for two classes, and otherwise one for each class against the rest.
    """

    schema: Schema
    features: tuple[Feature, ...]
    weights: tuple[tuple[tuple[float, ...], ...], ...]  # for each feature, for each line
    intercepts: tuple[float, ...]
    class_names: tuple[str, ...]
    probabilities: bool  # whether its scores are log-odds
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
    ) -> TableModel:
        """Build the model from weights learnt on `prepared.X`, undoing the scaling."""
        learnt, offsets = np.asarray(coef, dtype=float), np.ravel(intercept)
        lines = len(prepared.class_names) if len(prepared.class_names) > 2 else 1
        if learnt.size != lines * len(prepared.scale) or len(offsets) != lines:
            raise DataError(
                f"Got {learnt.size} weights and {counted(len(offsets), 'intercept')} for "
                f"{len(prepared.scale)} features and {len(prepared.class_names)} classes."
            )
        with np.errstate(over="ignore", invalid="ignore"):
            weights = learnt.reshape(lines, -1) / prepared.scale
            biases = offsets - weights @ prepared.centre
        if not (np.isfinite(weights).all() and np.isfinite(biases).all()):
            raise DataError("The weights are not finite, as happens when a learner diverges.")
        ends = np.cumsum([len(feature.names) for feature in prepared.features])
        parts = np.split(weights, ends[:-1], axis=1)
        return cls(
            schema=prepared.schema,
            features=prepared.features,
            weights=tuple(tuple(map(tuple, part.tolist())) for part in parts),
            intercepts=tuple(biases.tolist()),
            class_names=prepared.class_names,
            probabilities=hasattr(LEARNERS.get(learner), "predict_proba"),
            learner=learner,
            parameters={name: _plain(value) for name, value in parameters.items()},
        )

    def decision_function(self, table: pd.DataFrame) -> np.ndarray:
        """Each row's score, where above 0 is the second class; with more, one score a class."""
        scores = self._table_scores(table, [])
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict(self, table: pd.DataFrame) -> np.ndarray:
        """Each row's label, as text."""
        return self._added(self._table_scores(table, []))["prediction"]

    def score_table(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with more columns at its end: the prediction, the score and any probabilities.

        `attrs["notes"]` has the table's notes, then any on unseen categories and filled numbers.
        """
        notes = list(table.attrs.get("notes", []))
        return self._beside(table, self._table_scores(table, notes), notes)

    def score_file(self, path_or_file: Source, **options: Any) -> pd.DataFrame:
        """The same for a file, whose cells stay as written. The options are `read_table`'s."""
        given, notes = Format(**options), list[str]()
        expected = matching.expected(self.schema, self.features)
        sheet = read_sheet(read_bytes(path_or_file), given, notes, expected)
        cells = matching.in_sheet(expected, sheet)
        scores = self._scores(
            cells, notes, _Marks(given.decimal, sheet.format.decimal, sheet.shown_decimal)
        )
        sheet = libsvm.spread_out(sheet) if libsvm.PAIRS in sheet.declared else sheet
        written = {
            name: np.asarray(own) if are_numbers(own) else pd.array(own.fill_null(""), "str")
            for name, own in sheet.columns.items()
        }
        return self._beside(pd.DataFrame(written, copy=False), scores, notes)

    def to_json(self) -> str:
        return model_file.write(self)

    def _table_scores(self, table: pd.DataFrame, notes: list[str]) -> np.ndarray:
        cells = matching.in_table(matching.expected(self.schema, self.features), table)
        origin = origin_of(table)
        marks = (None, origin.format.decimal, origin.shown_decimal) if origin else (None,) * 3
        return self._scores(cells, notes, _Marks(*marks))

    def _read_numbers(
        self, feature: Numeric, cells: Cells, marks: _Marks, notes: list[str]
    ) -> np.ndarray:
        column = feature.column

        def read(spelling: str, notes: list[str], units: bool = True) -> np.ndarray:
            return replace(feature, column=replace(column, spelling=spelling)).read(
                cells, notes, units
            )

        if column.type != NUMBER or are_numbers(cells):
            return feature.read(cells, notes)
        if marks.given:
            return read(_SPELT_WITH[marks.given], notes)
        if (
            column.spelling == UNSTATED
        ):  # in version 1, whose numbers rest on a guess from the cells
            return read(
                settle("", cells, [], marks.guessed or ".", kind=NUMBER)[0].spelling, notes, False
            )
        numbers = feature.read(cells, notes)
        if marks.shown and marks.shown != (self.schema.format.decimal or "."):
            differs = abs(numbers - read(_SPELT_WITH[marks.shown], [])) > 0
            check_clear(column, cells, np.flatnonzero(differs))
        return numbers

    def _scores(
        self, cells_of: Callable[[Column], Cells], notes: list[str], marks: _Marks
    ) -> np.ndarray:
        """A column of scores for each line. Terms are added row by row, in the features' order."""
        scores: Any = np.array([self.intercepts])
        unseen: dict[str, tuple[Cells, np.ndarray]] = {}
        filled: dict[str, int] = {}
        for k in each(range(len(self.features))):
            feature, weights = self.features[k], np.array(self.weights[k]).T
            column, cells = feature.column, cells_of(feature.column)
            if isinstance(feature, Numeric):
                numbers = self._read_numbers(feature, cells, marks, notes)
                filled[column.name] = int((gaps := np.isnan(numbers)).sum())
                terms = np.where(gaps, feature.fill, numbers)[:, None] * weights
            elif isinstance(feature, Categories):
                places = feature.read(cells)
                unseen[column.name] = cells, np.flatnonzero(places < 0)
                terms = np.vstack([weights, np.zeros(weights.shape[1])])[places]
            else:
                terms = feature.read(cells) @ weights
            scores = scores + terms
        notes += _unseen_note(unseen) + _filled_note(filled)
        return scores

    def _added(self, scores: np.ndarray) -> dict[str, np.ndarray]:
        added = {"prediction": decode(scores, np.array(self.class_names, dtype=object))}
        added["score"] = scores.max(axis=1)
        if self.probabilities:
            names = [f"probability of {name}" for name in self.class_names]
            added |= dict(zip(names, chances(scores).T, strict=True))
        return added

    def _beside(self, table: pd.DataFrame, scores: np.ndarray, notes: list[str]) -> pd.DataFrame:
        added = {}
        for name, values in self._added(scores).items():
            while name in table.columns:
                name = f"model {name}"
            added[name] = values
        scored = pd.concat([table, pd.DataFrame(added, index=table.index)], axis=1)
        scored.attrs = table.attrs | {"notes": notes}
        return scored


def load_model(path_or_file: Source) -> TableModel:
    """Open a model saved with `TableModel.to_json`, by this release or an earlier one."""
    return TableModel(*model_file.read(read_bytes(path_or_file)))


def _unseen_note(unseen: dict[str, tuple[Cells, np.ndarray]]) -> list[str]:
    if not (found := {name: pair for name, pair in unseen.items() if len(pair[1])}):
        return []
    count = len(np.unique(np.concatenate([rows for _, rows in found.values()])))
    cells, rows = next(iter(found.values()))
    example = examples(cells.cast(pa.string()).fill_null(""), rows[:1])
    return [
        f"Found a category that the model never saw in {counted(count, 'row')} of "
        f"{_names(list(found))}, such as {example}; it adds nothing to the score."
    ]


def _filled_note(counts: dict[str, int]) -> list[str]:
    names = [name for name, count in counts.items() if count]
    return [
        f"Scored {counted(sum(counts.values()), 'missing or infinite number')} in "
        f"{_names(names)} as the median of the training rows."
    ] * bool(names)


def _names(names: Sequence[str]) -> str:
    return listed([quoted(name) for name in names])


def _plain(value: Any) -> Any:
    """A learner's parameter as something JSON can hold."""
    if isinstance(value, np.generic):
        value = value.item()
    is_plain = isinstance(value, str | int | None) or (
        isinstance(value, float) and math.isfinite(value)
    )
    return value if is_plain else str(value)
