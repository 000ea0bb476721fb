"""The two names that pickles with no version refer to. `learners.pickling` reads what they hold."""

from typing import Any


class Run:
    pass


class Rule(tuple[Any, ...]):
    def __new__(cls, *fields: Any) -> Rule:
        return super().__new__(cls, fields)
