"""The accuracy and losses of many sets of weights, on the same rows."""

from typing import Any

import numpy as np

from linclf.engine.compiling import kernel
from linclf.engine.storage import NARROW, Matrix
from linclf.progress import each

_TILE = 512


def _add_losses(margins: Any, count: int, unit: float, totals: Any, k: int) -> None:
    right, hinge, squared = 0, 0.0, 0.0
    for i in range(count):
        gap = 1.0 - unit * margins[i]
        right += margins[i] > 0
        hinge += gap if gap > 0 else 0.0
        squared += gap * gap
    totals[k, 0] += right
    totals[k, 1] += hinge
    totals[k, 2] += squared / 2


_tally = kernel(_add_losses, fastmath={"reassoc"})


@kernel
def _tally_narrow(signed: Any, W: Any, unit: float, totals: Any, margins: Any) -> None:
    """`signed` is y·(x, 1) with one column a row. Sums run in the loop's order, to the bit."""
    size, n = signed.shape
    for start in range(0, n, _TILE):
        first, count = np.uint64(start), np.uint64(min(_TILE, n - start))
        for k in range(len(W)):
            a, b = W[k, 0], W[k, 1]
            for i in range(count):
                margins[i] = a * signed[0, first + i] + b * signed[1, first + i]
            for j in range(2, size):
                a = W[k, j]
                for i in range(count):
                    margins[i] += a * signed[j, first + i]
            _tally(margins, count, unit, totals, k)


@kernel
def _tally_wide(scores: Any, W: Any, signs: Any, unit: float, totals: Any) -> None:
    """`scores` has a row for each set of weights, and lacks the bias. It is overwritten."""
    for k in range(len(W)):
        margins, bias = scores[k], W[k, -1]
        for i in range(np.uint64(len(signs))):
            margins[i] = (margins[i] + bias) * signs[i]
        _tally(margins, len(signs), unit, totals, k)


def losses(X: Matrix, signs: np.ndarray, W: np.ndarray, unit: float) -> np.ndarray:
    """Accuracy, summed hinge loss and J = ½Σ(1 − m)², for each row of `unit` · W."""
    n, width = X.shape
    totals = np.zeros((len(W), 3))
    if isinstance(X, np.ndarray) and width < NARROW:
        signed = np.ascontiguousarray(np.vstack([X.T * signs, signs]))
        _tally_narrow(signed, np.ascontiguousarray(W), unit, totals, np.empty(_TILE))
    else:
        size = int(np.clip((1 << 20) // n, 1, 256))
        for first in each(range(0, len(W), size)):
            part = np.ascontiguousarray(W[first : first + size])
            scores = np.ascontiguousarray(part[:, :-1] @ X.T)
            _tally_wide(scores, part, np.ascontiguousarray(signs, float), unit, totals[first:])
    totals[:, 0] /= n
    return totals


def accuracy_with_ties(
    X: Matrix, signs: np.ndarray, W: np.ndarray, near: np.ndarray, tie: float
) -> np.ndarray:
    """For each row of W, where a score within its row's `near` of 0 counts as `tie`."""
    found, size = np.empty(len(W)), max(1, (1 << 18) // len(signs))
    for first in each(range(0, len(W), size)):
        part = W[first : first + size]
        scores = part[:, :-1] @ X.T + part[:, -1:]
        right = np.where(abs(scores) <= near, tie, scores) * signs > 0
        found[first : first + size] = right.mean(axis=1)
    return found


def _add_classes(scores: Any, W: Any, codes: Any, unit: float, totals: Any, spare: Any) -> None:
    """`scores` has a row for each set of weights and class, and lacks the bias."""
    sets, classes, _ = W.shape
    n, own, rival, signs = np.uint64(len(codes)), spare[0], spare[1], spare[2:]
    for c in range(classes):
        for i in range(n):
            signs[c, i] = 1.0 if codes[i] == c else -1.0
    for k in range(sets):
        right, hinge, squared = 0, 0.0, 0.0
        for i in range(n):
            own[i], rival[i] = 0.0, -np.inf
        for c in range(classes):  # each loop is simple enough to take several rows at once
            place, bias = k * classes + c, W[k, c, -1]
            for i in range(n):
                gap = 1.0 - unit * signs[c, i] * (scores[place, i] + bias)
                hinge += gap if gap > 0 else 0.0
                squared += gap * gap
            for i in range(n):
                score = scores[place, i] + bias
                own[i] += score if signs[c, i] > 0 else 0.0
            for i in range(n):
                score, best = scores[place, i] + bias, rival[i]
                rival[i] = score if (signs[c, i] < 0) & (score > best) else best
        for i in range(n):
            right += own[i] > rival[i]
        totals[k, 0], totals[k, 1], totals[k, 2] = right / len(codes), hinge, squared / 2


_tally_classes = kernel(_add_classes, fastmath={"reassoc"})


def class_losses(X: Matrix, codes: np.ndarray, W: np.ndarray, unit: float) -> np.ndarray:
    """`losses` of tables with a row a class, summed over the classes.

    A row of X is right if its own class scores highest, with no tie.
    """
    totals, spare, codes = (
        np.zeros((len(W), 3)),
        np.zeros((2 + W.shape[1], len(codes))),
        codes.astype(np.int64),
    )
    size = max(1, (1 << (16 if X.shape[1] < NARROW else 20)) // (len(codes) * W.shape[1]))
    for first in each(range(0, len(W), size)):
        part = np.ascontiguousarray(W[first : first + size])
        scores = np.ascontiguousarray(part.reshape(-1, W.shape[2])[:, :-1] @ X.T)
        _tally_classes(scores, part, codes, unit, totals[first:], spare)
    return totals


@kernel
def _fill_stretches(steps: Any, values: Any, edges: Any, found: Any) -> None:
    k = 0
    for e in range(len(edges) - 1):
        start, stop = edges[e], edges[e + 1]
        k += steps[k + 1] == start
        low = high = values[k]
        total = values[k] * (min(steps[k + 1], stop) - start)
        while steps[k + 1] < stop:
            k += 1
            low, high = min(low, values[k]), max(high, values[k])
            total += values[k] * (min(steps[k + 1], stop) - steps[k])
        found[0, e] = min(max(total / (stop - start), low), high)
        found[1, e], found[2, e] = low, high


def stretches(steps: np.ndarray, values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The mean, the least and the greatest value from each of `edges` to the next.

    Each value holds from its step to the next. The edges run from the first step to the last.
    """
    found = np.full((3, len(edges)), values[-1], float)
    _fill_stretches(np.ascontiguousarray(steps), np.ascontiguousarray(values, float), edges, found)
    return found
