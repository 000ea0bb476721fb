"""The course as static files, which any file server can host."""

import hashlib
import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from urllib.parse import urlsplit

from linclf.errors import DataError
from linclf.lab.lessons.files import Lesson, Table
from linclf.lab.lessons.pages import SENTENCE, TITLE, Pages
from linclf.plots import player, style
from linclf.plots.page import packed_plotly

RECORD = "linclf-files.json"  # the name and digest of each file that was written


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _base(app: str) -> str:
    try:
        parts = urlsplit(app)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.netloc:
        raise DataError(f"The app's address must start with https:// or http://, unlike “{app}”.")
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}/"


def files(lessons: Sequence[Lesson], app: str | None = None) -> dict[str, bytes]:
    """Every file of the site, by name."""
    pages = Pages(lessons, _base(app) if app else None, static=True)
    scripts = {
        "course.js": player.LESSON_JS,
        "course.css": player.LESSON_CSS,
        # Packed, so that it is small even from a server that does not compress.
        "plotly.js": f'window.linclfPackedPlotly = "{packed_plotly()}";',
    }
    fresh = {name: f"{name}?{_digest(text.encode())[:8]}" for name, text in scripts.items()}
    menu = {"<b>linclf</b>": "index.html", "Lessons": pages.listing}
    menu |= {"Lab": f"{pages.app}iris", "Your data": f"{pages.app}your-data"} if app else {}
    nav = "".join(f'<a href="{escape(href)}">{name}</a>' for name, href in menu.items())

    def page(data: Table, title: str, summary: str) -> str:
        html = data.pop("html")
        script = json.dumps(data | {"plotly": fresh["plotly.js"]}).replace("<", "\\u003c")
        return f"""<!doctype html>
<html lang="en" class="linclf-page linclf-site"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)} · linclf</title><meta name="description" content="{escape(summary)}">
<link rel="icon" href="icon.svg"><link rel="stylesheet" href="{fresh["course.css"]}">
<body><nav>{nav}</nav><noscript>The pictures need JavaScript.</noscript>
<main class="course-holder">{html}</main><script src="{fresh["course.js"]}"></script>
<script>renderCourse({{ parentElement: document.body, data: {script} }});</script></html>"""

    made = scripts | {"icon.svg": style.ICON, "index.html": page(pages.home(), TITLE, SENTENCE)}
    for k, lesson in enumerate(lessons):
        if (name := pages.address(lesson)) in made:
            raise DataError(f"{lesson.file}: the site already has a {name}. Rename this file.")
        made[name] = page(pages.lesson(k), lesson.content["title"], lesson.content["summary"])
    return {name: text.encode() for name, text in made.items()}


def _written(folder: Path) -> set[str]:
    """The files that an earlier build wrote, and that nobody has changed since."""
    if not (record := folder / RECORD).is_file() or record.is_symlink():
        return set()
    try:
        digests = dict(json.loads(record.read_bytes())["written by linclf site"])
    except ValueError, KeyError, TypeError:
        return set()
    there = (path for path in folder.iterdir() if path.is_file() and not path.is_symlink())
    listed = (path for path in there if path.name in digests)
    return {RECORD, *(p.name for p in listed if digests[p.name] == _digest(p.read_bytes()))}


def write(folder: Path, made: dict[str, bytes]) -> None:
    """All of it or, if that would touch a file that is someone else's, none."""
    digests = {name: _digest(content) for name, content in made.items()}
    made = made | {RECORD: json.dumps({"written by linclf site": digests}, indent=1).encode()}
    try:
        ours = _written(folder)
        for name in made.keys() - ours:
            if (path := folder / name).exists() or path.is_symlink():
                raise DataError(
                    f"{path} is not a file that linclf wrote, or has been changed since, so "
                    "nothing was written. Move it, or choose another folder."
                )
        folder.mkdir(parents=True, exist_ok=True)
        for name in ours:
            (folder / name).unlink()
        for name, content in reversed(made.items()):  # the record first, in case this is cut short
            (folder / name).write_bytes(content)
    except OSError as error:
        raise DataError(f"{error.filename or folder}: {error.strerror}.") from None
