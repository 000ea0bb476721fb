"""What is known of a table: how its file is laid out, and what each of its columns is."""

from dataclasses import dataclass

NUMBER, CATEGORY, TEXT, DATE, SPARSE = "number", "category", "text", "date", "sparse"
LABEL, FEATURE, LEFT_OUT = "label", "feature", "left out"
ANY_CASE, NA_IS_A_VALUE, EXACT = "any letter case", "NA is a value", "exactly as written"
YEAR_FIRST, DAY_FIRST, MONTH_FIRST = "year first", "day first", "month first"
UNSTATED = ""  # the spelling in a version 1 model, which goes by the file that it scores

# A number's spelling is an example, which shows the marks that were seen.
MARKS = {
    "1234": ("", ""),
    "1234.5": (".", ""),
    "1,234.5": (".", ","),
    "1234,5": (",", ""),
    "1.234,5": (",", "."),
}  # the decimal mark, and the one between thousands
SPELLINGS = {
    NUMBER: tuple(MARKS),
    CATEGORY: (ANY_CASE, NA_IS_A_VALUE, EXACT),
    TEXT: ("words",),
    DATE: (YEAR_FIRST, DAY_FIRST, MONTH_FIRST),
    SPARSE: ("index:value",),
}


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    spelling: str  # one of SPELLINGS[type]
    role: str = FEATURE
    reason: str = ""  # why it is left out
    unit: str = ""  # that its numbers carry, such as $ or %
    size: float = 1.0  # of a typical number, which tells 1,200 from 1.2 when no spelling does
    known: tuple[str, ...] = ()  # a label's values; or the stray words among numbers

    def reads_like(self, other: Column) -> bool:
        return (self.type, self.spelling, self.unit) == (other.type, other.spelling, other.unit)


@dataclass(frozen=True)
class Format:
    """The arguments of `read_table`. None is still to be guessed, or does not apply."""

    sep: str | None = None
    header: bool | int | None = None  # whether there is one, or the number of lines above it
    decimal: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]
    format: Format = Format()

    @property
    def label(self) -> str:
        return next(column.name for column in self.columns if column.role == LABEL)

    @property
    def features(self) -> list[str]:
        return [column.name for column in self.columns if column.role == FEATURE]
