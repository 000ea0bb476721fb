"""Read a table from a file, as people really save them."""

import math
import os
import re
from typing import BinaryIO

import charset_normalizer
import pandas as pd

from linclf.datasets.tables.files import read_bytes
from linclf.datasets.tables.reading.delimited import read_delimited
from linclf.datasets.tables.reading.libsvm import is_libsvm, read_libsvm
from linclf.datasets.tables.reading.parsing import Parsed
from linclf.datasets.tables.reading.tidying import empty_columns, tidy
from linclf.datasets.tables.reading.workbook import read_workbook
from linclf.errors import DataError

FORMATS = "CSV, TSV, space-aligned text, xlsx or LIBSVM"
OTHER_FORMATS = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*": "a picture",
    rb"%PDF-": "a PDF",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office document",
    rb"\x1f\x8b|BZh[1-9]1AY|\xfd7zXZ": "a compressed archive",
    rb"PAR1\x15": "a Parquet file",
    rb'\s*(\{\s*"|\[\s*[\[{])': "JSON",
    rb"(?i)\s*<(\?xml|!doctype|html|svg)": "a web page or XML",
}
UTF8 = ["ascii", "utf_8"]
UTF16 = ["utf_16", "utf_16_le", "utf_16_be"]
LEGACY = {"cp1252": "Windows-1252", "cp932": "Shift-JIS"}
SAMPLE_BYTES = 16_384


def read_table(path_or_file: str | os.PathLike[str] | BinaryIO) -> pd.DataFrame:
    r"""Read CSV, TSV, space-aligned text, xlsx or LIBSVM, going by the content and not the name.

    Whatever was skipped or decided on the way is listed in `table.attrs["notes"]`.
    A file that cannot be read raises `DataError`.

    >>> import io
    >>> table = read_table(io.BytesIO(b"Harvest\nweight;kind\n1,5;pear\n2,25;plum\n"))
    >>> table["weight"].tolist()
    [1.5, 2.25]
    >>> table.attrs["notes"][0]
    'Skipped 1 line above the data: "Harvest".'
    """
    return _read(path_or_file)[0]


def read_table_and_text(
    path_or_file: str | os.PathLike[str] | BinaryIO,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """What `read_table` gives, and the same rows and columns with each cell as it was written."""
    table, parsed = _read(path_or_file)
    if parsed is None:  # LIBSVM holds only numbers
        return table, table
    written = parsed.written().drop(columns=empty_columns(parsed.table, parsed.layout))
    return table, written.set_axis(table.columns, axis=1)


def _read(path_or_file: str | os.PathLike[str] | BinaryIO) -> tuple[pd.DataFrame, Parsed | None]:
    data = read_bytes(path_or_file)
    for signature, kind in OTHER_FORMATS.items():
        if re.match(signature, data[:100], re.DOTALL):
            raise DataError(f"The file is {kind}, not a table in {FORMATS} format.")

    notes: list[str] = []
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        parsed: Parsed | None = read_workbook(data, notes)
    else:
        data = _as_utf8(data, notes)
        parsed = None if is_libsvm(data) else read_delimited(data, notes)
    table = tidy(parsed.table, parsed.layout, notes) if parsed else read_libsvm(data, notes)
    table.attrs["notes"] = notes
    return table, parsed


def _as_utf8(data: bytes, notes: list[str]) -> bytes:
    """The same text in UTF-8, without a byte-order mark, NUL padding or blank lines at the end."""
    # Lines of plain ASCII say nothing about the encoding, and would drown the few that do.
    encodings = [*UTF8, *LEGACY]
    if b"\0" in data:  # as in UTF-16, whose lines cannot be split at a byte
        sample, encodings = data, encodings + UTF16
    elif data.isascii():
        sample = data[:SAMPLE_BYTES]
    else:
        sample = b"\n".join(line for line in data.splitlines() if not line.isascii())
    # A table looks messy beside prose, so no encoding is ruled out for that, and UTF-8 comes first.
    matches = charset_normalizer.from_bytes(sample, cp_isolation=encodings, threshold=math.inf)
    utf8 = [match for match in matches if "utf_8" in match.could_be_from_charset]
    match = utf8[0] if utf8 and b"\0" not in sample else matches.best()
    if match and match.encoding not in UTF8:
        data = data.decode(match.encoding, errors="replace").encode()
    if match is None or re.search(rb"[\x01-\x08\x0e-\x19]", data[:SAMPLE_BYTES]):
        raise DataError(f"The file is not readable text: save it as {FORMATS}, in UTF-8.")
    if match.encoding in LEGACY:
        notes.append(
            f"Read the text as {LEGACY[match.encoding]}; "
            "if some letters look wrong, save the file as UTF-8."
        )
    data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\0", b"")
    if re.search(rb"\r[^\n]", data[:SAMPLE_BYTES]):
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if data.endswith((b"\n\n", b"\n\r\n", b"\x1a")):
        data = data.rstrip(b"\r\n\x1a")
    if not data or data.isspace():
        raise DataError("The file is empty.")
    return data
