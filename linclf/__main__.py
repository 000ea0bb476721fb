"""The `linclf` command: `linclf site FOLDER`, or else the app, with any of Streamlit's flags."""

import argparse
import sys
from pathlib import Path

lazy from streamlit.web import cli

from linclf.errors import DataError
lazy from linclf.lab import site
lazy from linclf.lab.lessons import files

USAGE = """\
linclf [FLAGS]       Start the app. `streamlit run --help` lists the flags, such as --server.port.
linclf site FOLDER   Write the course as static files. `linclf site --help` says more.
"""


def write_site(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("linclf site", description="Write the course as static files.")
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "lessons", nargs="*", type=Path, default=[], help="your own files, or folders of them"
    )
    parser.add_argument("--only", action="store_true", help="leave out the built-in lessons")
    parser.add_argument("--app", metavar="URL", help="a live app for the pages to link to")
    given = parser.parse_intermixed_args(arguments)
    if given.folder.is_file():
        parser.error(f"name a folder first, as in: linclf site FOLDER {given.folder}")
    if given.only and not given.lessons:
        parser.error("--only needs lessons of your own.")
    try:
        lessons = [] if given.only else list(files.course())
        lessons += [lesson for path in given.lessons for lesson in files.read_all(path)]
        made = site.files(lessons, given.app)
        site.write(given.folder, made)
    except DataError as error:
        sys.exit(str(error))
    size = sum(map(len, made.values())) / 1e6
    print(f"Wrote {len(made) + 1} files, {size:.1f} MB. Open {given.folder / 'index.html'}.")


def main() -> None:
    if sys.argv[1:2] == ["site"]:
        return write_site(sys.argv[2:])
    if {"-h", "--help"} & set(sys.argv):
        return print(USAGE, end="")
    package = Path(__file__).resolve().parent
    home = package / "_app" if (package / "_app").is_dir() else package.parent  # or a checkout
    # Of two equal flags the later one wins, so the user's can replace ours.
    flags = ["--server.address=localhost", *sys.argv[1:]]
    cli.main(["run", str(home / "app.py"), *flags], prog_name="linclf")


if __name__ == "__main__":
    main()
