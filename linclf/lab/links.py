"""Settings to a link's query and back."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from linclf.lab.fields import Field, Slot, Words
from linclf.lab.settings import Settings

VERSION = "1"
_NOT_OURS = ("utm_", "embed", "fbclid", "gclid")  # added by hosts, mailers and social sites


def to_query(settings: Settings) -> dict[str, str]:
    query = {"v": VERSION}
    for key, field in settings.fields().items():
        if (value := getattr(settings, key)) or type(field) is not Words:
            query[key] = field.write(value)
        for name, own in value.fields().items() if type(field) is Slot and value else ():
            query[f"{key}.{name}"] = own.write(value.arguments[name])
    return query


def to_text(settings: Settings) -> str:
    return urlencode(to_query(settings))


def _short(text: str) -> str:
    return f"“{text[:24]}…”" if len(text) > 24 else f"“{text}”"


def from_query[S: Settings](page: type[S], query: Mapping[str, str]) -> tuple[S, list[str]]:
    """A page's settings, and a notice for everything in the query that could not be used."""
    notices = []
    if query.get("v", VERSION) != VERSION:
        notices.append(
            f"This link has v={_short(query['v'])}, and this app knows only v={VERSION}, "
            "so the run may not be the one that was shared."
        )

    def read(key: str, field: Field, default: Any) -> Any:
        written = field.write(default)
        try:
            return field.read(query.get(key, written))
        except ValueError as wanted:
            used = written or "none"
            notices.append(
                f"The link's {key}={_short(query[key])} is not {wanted}, so {used} is used."
            )
            return field.read(written)

    values = {}
    for key, field in page.fields().items():
        values[key] = read(key, field, getattr(page, key))
        if type(field) is Slot:
            values[key] = pick = page.pick(values[key])
            for name, own in pick.fields().items() if pick else ():
                values[key].arguments[name] = read(
                    f"{key}.{name}", own, values[key].arguments[name]
                )
    settings, misfits = page(**values).checked()
    known, notices = {*to_query(settings), *page.fields()}, notices + misfits
    if unknown := [key for key in query if key not in known and not key.startswith(_NOT_OURS)]:
        listed = ", ".join(map(_short, unknown[:5])) + (" and more" if len(unknown) > 5 else "")
        notices.append(f"This page has no setting {listed}, so the link's value is ignored.")
    return settings, notices
