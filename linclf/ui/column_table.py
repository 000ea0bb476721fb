"""The table of a file's columns, in which each guess is seen and can be changed."""

from typing import Any

import pandas as pd

from linclf.datasets.tables.cells import spell
from linclf.datasets.tables.origin import origin_of
from linclf.datasets.tables.schema import (
    FEATURE,
    LABEL,
    LEFT_OUT,
    NUMBER,
    SPARSE,
    SPELLINGS,
    Schema,
)
from linclf.lab.your_data import Upload
from linclf.ui import state
from linclf.ui.components import mount

ROLES = [FEATURE, LABEL, LEFT_OUT]


def _key(upload: Upload) -> str:
    return f"columns/{upload.id}"


def listen(upload: Upload, heard: dict[str, int]) -> None:
    """Make each of the visitor's changes once. `heard` counts those that were made."""
    if not (said := state.heard(_key(upload), "said")):
        return
    changes, heard[said["name"]] = (
        said["changes"][heard.get(said["name"], 0) :],
        len(said["changes"]),
    )
    for name, what, value in changes:
        if what == "Role" and value in ROLES:
            upload.choose_role(name, value)
        elif any(value in (kind, *own) for kind, own in SPELLINGS.items() if kind != SPARSE):
            upload.types[name] = value


def first_rows(table: pd.DataFrame, schema: Schema) -> list[list[str]]:
    """Each column's first cells as written and, where that is not plain, as read."""
    origin, found = origin_of(table), []
    corner = table.iloc[:3].to_numpy(object).T.tolist()
    for column, values in zip(schema.columns, corner, strict=True):
        read = ["" if pd.isna(value) else spell(value) for value in values]
        written = origin.first_cells.get(column.name, read) if origin else read
        found.append([_shown(*pair, column.type) for pair in zip(written, read, strict=False)])
    return found


def _shown(written: str, read: str, kind: str) -> str:
    if written and not read:
        return f"{written[:30]} → missing"
    try:
        is_plain = kind != NUMBER or float(written or "nan") == float(read or "nan") or not read
    except ValueError:
        is_plain = False
    return written[:80] if is_plain else f"{written[:30]} → {read}"


def show(upload: Upload, schema: Schema, cells: list[list[str]]) -> None:
    data: dict[str, Any] = {
        "columns": [
            [c.name, c.type, c.role, c.spelling, c.reason, c.unit, own]
            for c, own in zip(schema.columns, cells, strict=True)
        ],
        "types": [kind for kind in SPELLINGS if kind != SPARSE],
        "roles": ROLES,
        "spellings": SPELLINGS,
    }
    mount("columns", key=_key(upload), data=data, on_said_change=lambda: None)
