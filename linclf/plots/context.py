"""What a picture shows beyond its traces."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Context(NamedTuple):
    feature_names: Sequence[str]
    class_names: Sequence[str]  # in the order of their labels
    units: str = ""  # a zoom is kept for as long as this and the features stay the same
    log: bool = True  # whether the step axis is logarithmic
    truth: np.ndarray | None = None  # the true line's (w₁, w₂, b)
    held_out: tuple[np.ndarray, np.ndarray] | None = None
    point_ids: Sequence[str] | None = None  # what an edit calls each row
    held_out_name: str = "held-out"
    lifting: tuple[np.ndarray, np.ndarray] | None = None  # as a `Dataset` has it
    others: tuple[np.ndarray, np.ndarray] | None = None  # points only to draw; class −1 for none
    bias_first: bool = False  # whether a vector is written (w₀, w), and not (w, b)
