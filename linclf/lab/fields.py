"""The kinds of setting. Each knows its limits, and how it is written in a link."""

from dataclasses import dataclass, field
from typing import Any

MAX_EDITS = 100
MAX_COORDINATE = 1e4


@dataclass(frozen=True)
class Field:
    key: str
    label: str
    default: Any
    help: str | None = field(default=None, kw_only=True)

    def read(self, text: str) -> Any:
        """The value that `text` stands for, or a ValueError that says what would do."""
        raise NotImplementedError

    def write(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Choice(Field):
    options: dict[str, str]  # stable id: label

    def read(self, text: str) -> str:
        if text not in self.options:
            raise ValueError(f"one of {', '.join(self.options)}")
        return text


@dataclass(frozen=True)
class Switch(Field):
    def read(self, text: str) -> bool:
        if text not in ("0", "1"):
            raise ValueError("0 or 1")
        return text == "1"

    def write(self, value: bool) -> str:
        return str(int(value))


@dataclass(frozen=True)
class Number(Field):
    """A whole number if its limits are. `blank` is the word for None, if it may be None."""

    low: float
    high: float
    step: float | None = None
    slider: bool = False
    blank: str | None = None

    def read(self, text: str) -> float | None:
        if text == self.blank:
            return None
        whole = isinstance(self.low, int)
        try:
            value = int(text) if whole else float(text)
            if self.low <= value <= self.high:
                return value
        except ValueError:
            pass
        kind = "a whole number" if whole else "a number"
        raise ValueError(f"{kind} from {self.write(self.low)} to {self.write(self.high)}")

    def write(self, value: float | None) -> str:
        return str(self.blank if value is None else value).removesuffix(".0")


@dataclass(frozen=True)
class Edits(Field):
    """Edited points, as in `add_1.5_-2_1~flip_7~remove_3`."""

    def read(self, text: str) -> tuple[tuple[Any, ...], ...]:
        parts = [] if text == "none" else text.split("~", MAX_EDITS)
        try:
            if len(parts) <= MAX_EDITS:
                return tuple(self._read_one(part) for part in parts)
        except ValueError:
            pass
        raise ValueError(f"a list of up to {MAX_EDITS} edits")

    @staticmethod
    def _read_one(text: str) -> tuple[Any, ...]:
        match text.split("_"):
            case ["add", x1, x2, ("1" | "-1") as label]:
                if all(abs(float(x)) <= MAX_COORDINATE for x in (x1, x2)):
                    return "add", float(x1), float(x2), int(label)
            case [("flip" | "remove") as action, row] if 0 <= int(row) < 10**6:
                return action, int(row)
        raise ValueError

    def write(self, value: tuple[tuple[Any, ...], ...]) -> str:
        return "~".join("_".join(map(str, edit)) for edit in value) or "none"
