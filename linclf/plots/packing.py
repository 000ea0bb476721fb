"""Figures and frames as one compressed string, with their arrays kept binary."""

import base64
import json
import zlib
from typing import Any

import numpy as np


def pack(content: Any, level: int = 1) -> str:
    """Base 64 of zlib of: the JSON's length (4 bytes), the JSON, and then its arrays."""
    arrays = bytearray()

    def pointer(array: np.ndarray) -> dict[str, Any]:
        start = len(arrays)
        arrays.extend(array.tobytes())
        return {"dtype": array.dtype.str[1:], "bytes": [start, len(arrays)]}

    text = json.dumps(content, default=pointer).encode()
    whole = len(text).to_bytes(4, "little") + text + arrays
    return base64.b64encode(zlib.compress(whole, level)).decode()
