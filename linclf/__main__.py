"""The `linclf` command: start the app on localhost, with any of Streamlit's flags."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    package = Path(__file__).resolve().parent
    home = package / "_app" if (package / "_app").is_dir() else package.parent  # or a checkout
    # Of two equal flags the later one wins, so the user's can replace ours.
    flags = ["--server.address=localhost", *sys.argv[1:]]
    cli.main(["run", str(home / "app.py"), *flags], prog_name="linclf")


if __name__ == "__main__":
    main()
