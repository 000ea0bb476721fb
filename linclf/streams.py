"""Judging a learner on a stream."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from linclf.learners.base import Learner


def progressive_accuracy(
    model: Learner, chunks: Iterable[tuple[Any, Any]], classes: Any = None
) -> float:
    """Train `model` on chunks of (X, y), and return how often it was right before each row's step.

    >>> from linclf import PA
    >>> progressive_accuracy(PA(), [([[2], [-2]], ["a", "b"]), ([[3], [4]], ["a", "b"])])
    0.75
    """
    right = seen = 0
    for X, y in chunks:
        predicted = model.predict_then_learn(X, y, classes)
        right += int(np.count_nonzero(predicted == np.ravel(y)))
        seen += len(predicted)
    if not seen:
        raise ValueError("The stream is empty.")
    return right / seen
