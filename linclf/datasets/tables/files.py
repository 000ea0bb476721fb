"""Load a file's bytes, within the size limit."""

import io
import os
from typing import BinaryIO

from linclf.datasets.tables.limits import MEGABYTE, limits
from linclf.errors import DataError


def read_bytes(path_or_file: str | os.PathLike[str] | BinaryIO) -> bytes:
    """The whole content of a local path or an open binary file. A string is never a URL."""
    try:
        if isinstance(path_or_file, str | os.PathLike):
            with open(path_or_file, "rb") as file:
                return _read(file)
        return _read(path_or_file)
    except OSError as error:
        raise DataError(f"The file could not be opened: {error.strerror or error}.") from error


def _read(file: BinaryIO) -> bytes:
    if isinstance(file, io.TextIOBase):
        raise DataError('The file must be opened in binary mode, as in open(path, "rb").')
    limit = limits()
    size = int(limit.megabytes * MEGABYTE)
    if file.seekable():
        size = file.seek(0, os.SEEK_END)
        limit.check_bytes(size)
        file.seek(0)  # an upload that was read before is still at its end
    data = file.read(size + 1)
    limit.check_bytes(len(data))
    return data
