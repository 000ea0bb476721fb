"""The layout of a file to score. It follows from what the model learnt on, not from the rows."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from linclf.datasets.tables.cells import PLACEHOLDERS, as_number, folded
from linclf.datasets.tables.numbers import COMMA_NUMBER, POINT_NUMBER
from linclf.datasets.tables.reading.decoding import UTF16
from linclf.datasets.tables.reading.delimited import SEPARATORS, find_separator, sample_of
from linclf.datasets.tables.reading.layout import (
    FIGURE,
    Layout,
    Row,
    find_layout,
    laid_out,
    usual_width,
)
from linclf.datasets.tables.reading.sheet import clean_name
from linclf.datasets.tables.schema import LABEL, NUMBER, SPARSE, TEXT, Column, Schema

_LABEL_NAMES = ("label", "class", "target", "category", "type")
_NUMBER = re.compile(rf"[^0-9,;|\t]*(?:{POINT_NUMBER}|{COMMA_NUMBER})[^0-9,;|\t]{{0,5}}")


@dataclass(frozen=True)
class Expected:
    schema: Schema
    values: dict[str, Collection[str]]  # of the label and each category, through `as_number`

    @property
    def legacy_encodings(self) -> list[str]:
        """What a file is in, if it is not in Unicode."""
        encoding = self.schema.format.encoding or "utf"
        return [] if encoding.lower().startswith("utf") or encoding in UTF16 else [encoding]

    @cached_property
    def by_width(self) -> dict[int, list[Column]]:
        """A file with no header has the columns of the training file, with or without the label."""
        unlabelled = [column for column in self.schema.columns if column.role != LABEL]
        return {len(unlabelled): unlabelled, len(self.schema.columns): list(self.schema.columns)}

    def _header(self, rows: list[list[str]]) -> int | None:
        """The first row that names the most of the model's columns, if it names enough."""
        names = {folded(column.name) for column in self.schema.columns}
        needed = {folded(name) for name in self.schema.features}
        found = [names & {folded(clean_name(cell)) for cell in row} for row in rows[:50]]
        best = max(range(len(found)), key=lambda i: len(found[i]), default=None)
        if best is None:
            return None
        words = [name for name in found[best] if not FIGURE.match(name)]
        return best if needed <= found[best] or 2 * len(words) >= len(needed) else None

    def _suits(self, cell: str, column: Column) -> bool:
        if cell.lower() in PLACEHOLDERS or cell in column.known:
            return True
        if column.name in self.values:
            return as_number(cell.strip("'")) in self.values[column.name]
        return column.type != NUMBER or bool(_NUMBER.fullmatch(cell))

    def _fit(self, rows: list[list[str]]) -> tuple[float, ...]:
        """How well rows suit the model: 2 under its header, or else the share of cells that do."""
        if (header := self._header(rows)) is not None:
            width = len(rows[header])
            return 2, sum(len(row) == width for row in rows[header:]) / len(rows[header:]), width
        shares = [
            sum(map(self._suits, row, columns, strict=False)) / len(row)
            for row in rows
            if (columns := self.by_width.get(len(row)))
        ]
        # Any line suits a lone column of text, so a split that finds the label as well is better.
        is_text = all(c.type in (TEXT, SPARSE) for c in self.schema.columns if c.role != LABEL)
        place = [column.role for column in self.schema.columns].index(LABEL)
        labels = self.values.get(self.schema.label, ())
        found = sum(
            as_number(row[place]) in labels for row in rows if len(row) == len(self.schema.columns)
        )
        return (sum(shares) / max(len(rows), 1) + (is_text and 2 * found >= max(len(rows), 1)) / 2,)

    def separator(self, data: bytes) -> str:
        first = [sep for sep in [self.schema.format.sep] if sep]
        others = [sep for sep in SEPARATORS if sep.strip() or sep == "\t"]
        fits = {
            sep: self._fit([row for _, row in sample_of(data, sep)])
            for sep in dict.fromkeys([*first, *others, find_separator(data)])
        }
        best = max(fits, key=fits.__getitem__)
        return best if fits[best][0] else find_separator(data)

    def layout(self, sample: list[Row], header: bool | int | None = None) -> Layout:
        """Every line under the header is a row, even if it looks like units or totals."""
        sample = [row for row in sample if any(row[1])]
        if header is None and (place := self._header([row for _, row in sample])) is not None:
            names = sample[place][1]
            width = usual_width([row for _, row in sample[place + 1 :]] or [names])
            if width == len(names) + 1 and self.schema.columns[0].name == "column 1":
                sample[place] = sample[place][0], ["", *names]  # R's row names
            found = laid_out(sample, place, place + 1)
        else:
            found = (header is None and self._by_place(sample)) or find_layout(sample, header)
        return replace(found, may_have_totals=False)

    def _by_place(self, sample: list[Row]) -> Layout | None:
        rows = [row for _, row in sample]
        width = usual_width(rows[-20:] or [[]])
        filled = [j for j in range(width) if any(row[j : j + 1] != [""] for row in rows)]
        places = list(range(width))
        while places and len(places) not in self.by_width and places[-1] not in filled:
            places.pop()
        places = places if len(places) in self.by_width else filled
        if not (columns := self.by_width.get(len(places))):
            return None

        def is_title(row: list[str]) -> bool:
            if len(row) != width:
                return len(row) < len(places) and not FIGURE.match(row[0])
            return width > 1 and not any(row[1:]) and not self._suits(row[0], columns[0])

        start = next((i for i, row in enumerate(rows) if not is_title(row)), len(rows) - 1)
        cells = [(rows[start] + [""] * width)[j] for j in places]
        words = [
            not self._suits(cell, column) and not FIGURE.match(cell)
            for cell, column in zip(cells, columns, strict=True)
            if column.type == NUMBER
        ]
        named = (
            cell.lower() in _LABEL_NAMES and not self._suits(cell, column)
            for cell, column in zip(cells, columns, strict=True)
            if column.role == LABEL
        )
        is_header = all(words) if words else any(named)
        if is_header and self.schema.format.header is not False:
            return None  # its names are not the model's
        found = laid_out(sample, None, start + is_header, width)
        numbered = {j: f"column {k}" for k, j in enumerate(places, 1)}
        return replace(found, names=[numbered.get(j, "") for j in range(width)])
