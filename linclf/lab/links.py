"""Settings to a link's query and back."""

from collections.abc import Mapping
from urllib.parse import urlencode

from linclf.lab.settings import Values, fields

VERSION = "1"
_NOT_OURS = ("utm_", "embed", "fbclid", "gclid")  # added by hosts, mailers and social sites


def to_query(page: str, values: Values) -> dict[str, str]:
    return {"v": VERSION} | {f.key: f.write(values[f.key]) for f in fields(page, values)}


def to_text(page: str, values: Values) -> str:
    return urlencode(to_query(page, values))


def _short(text: str) -> str:
    return f"“{text[:24]}…”" if len(text) > 24 else f"“{text}”"


def from_query(page: str, query: Mapping[str, str]) -> tuple[Values, list[str]]:
    """A page's settings, and a notice for everything in the query that could not be used."""
    values: Values = {}
    notices = []
    if query.get("v", VERSION) != VERSION:
        notices.append(
            f"This link has v={_short(query['v'])}, and this app knows only v={VERSION}, "
            "so the run may not be the one that was shared."
        )
    for field in fields(page, values):
        values[field.key] = field.default
        if field.key in query:
            try:
                values[field.key] = field.read(query[field.key])
            except ValueError as wanted:
                notices.append(
                    f"The link's {field.key}={_short(query[field.key])} is not {wanted}, "
                    f"so {field.write(field.default)} is used."
                )
    unknown = [key for key in query if key not in (*values, "v") and not key.startswith(_NOT_OURS)]
    if unknown:
        listed = ", ".join(map(_short, unknown[:5])) + (" and more" if len(unknown) > 5 else "")
        notices.append(f"This page has no setting {listed}, so the link's value is ignored.")
    return values, notices
