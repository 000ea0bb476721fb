"""Turn the columns of a table into a matrix of numbers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from linclf.datasets.tables.cells import as_numbers, as_text, describe_words
from linclf.datasets.tables.phrases import quoted
from linclf.errors import DataError


@dataclass(frozen=True)
class NumberFeature:
    """A column of numbers, where `fill` stands in for anything that is not a finite number."""

    column: str
    fill: float

    @property
    def names(self) -> list[str]:
        return [self.column]

    def read(self, cells: pd.Series) -> np.ndarray:
        numbers = as_numbers(cells)
        if len(numbers.words) > max(1, len(cells) / 2):
            examples = describe_words(cells, numbers.words[:1])
            raise DataError(f"Column {quoted(self.column)} should hold numbers, not {examples}.")
        return np.where(np.isfinite(numbers.values), numbers.values, self.fill)


@dataclass(frozen=True)
class CategoryFeature:
    """A column of text, with a 0/1 feature for each category. None is the missing category."""

    column: str
    categories: tuple[str | None, ...]

    @property
    def names(self) -> list[str]:
        return [f"{self.column} = {category or '(missing)'}" for category in self.categories]

    def read(self, cells: pd.Series) -> np.ndarray:
        return self.places(*as_text(cells))

    def places(self, codes: np.ndarray, values: list[str]) -> np.ndarray:
        """Each row's place among the categories, or -1 for a value that is not among them."""
        place = {category: i for i, category in enumerate(self.categories)}
        return np.array([place.get(value, -1) for value in [*values, None]])[codes]


Feature = NumberFeature | CategoryFeature


@dataclass(frozen=True, eq=False)
class Encoder:
    """What was fitted on the training rows: X = (filled and one-hot columns - centre) / scale."""

    features: tuple[Feature, ...]
    centre: np.ndarray
    scale: np.ndarray
    label: str
    table_columns: tuple[str, ...]  # all of them, in order, to match a file that has no header
