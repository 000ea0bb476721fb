"""The one learning loop, behind `fit`, `partial_fit`, `record` and the experiments.

numba compiles it once for each mix of arguments that are None, and drops their branches.
"""

from typing import Any

import numpy as np

from linclf.engine import covariance
from linclf.engine.compiling import call, helper, kernel, prefetch
from linclf.engine.storage import add, dot, fetch

BUDGET, CONVERGED, DIVERGED = range(3)

# What the side vector holds: nothing, the sum of (steps so far) × update, the best weights yet,
# or this epoch's updates, which are applied together at its end.
LAST, AVERAGE, POCKET, BATCH = range(4)

# Entries of `book`, a run's settings and counters.
ONE = 0  # the constant feature: 1 with a bias, 0 without
POSITIVE = 1  # the class code that counts as +1
FIRST, SECOND = 2, 3  # the rule's parameters
LARGEST = 4  # the largest weight · ‖x‖² so far
KEEP = 5  # LAST, AVERAGE, POCKET or BATCH
EPOCH = 6  # visits in an epoch
PLACE = 7  # visits made in this one
TOLERANCE = 8  # for `settled`; below 0, never stop early
STEPS, UPDATES, MISTAKES = 9, 10, 11
EPOCH_START = 12  # MISTAKES when this epoch began
POCKET_ERRORS = 13  # below 0 when not yet counted on these rows
POCKET_JUDGED = 14  # UPDATES when the weights were last held against the pocket
SCATTERED = 15  # 1 if it pays to load rows ahead
RELATIVE = 16  # 1 if FIRST is divided by LARGEST
BOOK_SIZE = 17

HUGE = 1e120  # a margin past this has diverged; its square is still finite
POCKET_EXACT = 2000  # up to this many rows the pocket judges every update, above it 32 an epoch
AHEAD = 8
SIGNS = np.array([-1.0, 1.0])  # looked up, because a branch on the label is unpredictable


@kernel
def learn(
    X: Any, codes: Any, weights: Any, rows: Any,
    w: Any, book: Any, rule: int, shrink: int, side: Any, cov: Any,
    log: Any, marks: Any, snapshots: Any,
) -> int:  # fmt: skip
    """Visit `rows` in turn, and return BUDGET, CONVERGED or DIVERGED. A later call resumes.

    `log` gets each visit's margin, norm and step, and in any fourth column its served score.
    `snapshots` gets w and the side vector after the numbers of steps in `marks`.
    """
    one, positive, first, second = book[ONE], int(book[POSITIVE]), book[FIRST], book[SECOND]
    keep, epoch, place = int(book[KEEP]), int(book[EPOCH]), int(book[PLACE])
    steps, updates, mistakes = int(book[STEPS]), int(book[UPDATES]), int(book[MISTAKES])
    last_ahead = len(rows) - AHEAD if book[SCATTERED] else 0
    largest, relative = book[LARGEST], book[RELATIVE] > 0
    status, mark = BUDGET, 0
    for t in range(len(rows)):
        if t < last_ahead:
            fetch(X, rows[t + AHEAD])
            prefetch(codes, rows[t + AHEAD])
        i = rows[t]
        y = SIGNS[np.uint8(codes[i] == positive)]
        weight = 1.0 if weights is None else weights[i]
        score, length = dot(X, i, w)
        margin, length = y * score, length + one
        norm = length if cov is None else covariance.variance(cov, X, i, one)
        reach = max(largest, weight * length)
        step = 0.0
        if norm > 0:
            step = call(rule, margin, norm, weight, first / reach if relative else first, second)
        if not abs(margin) + abs(step * norm) < HUGE:  # also catches NaN and inf in the row
            status = DIVERGED
            break
        largest = reach
        if log is not None and len(log):
            log[t, 0], log[t, 1], log[t, 2] = margin, norm, step
            if log.shape[1] > 3:
                log[t, 3] = score
                if side is not None and keep == AVERAGE and steps:
                    log[t, 3] = score - dot(X, i, side)[0] / steps
                if side is not None and keep == POCKET:
                    log[t, 3] = dot(X, i, side)[0]

        if side is not None and keep == BATCH:
            if place == 0:
                side[: len(w)] = 0.0
            add(side[: len(w)], step * y, X, i, one)
        elif step != 0:
            updates += 1
            if cov is None:
                add(w, step * y, X, i, one)
            else:
                beta = call(shrink, margin, norm, step, first, second)
                beta = covariance.limit_shrink(beta, norm, length)
                covariance.update(w, cov, step * y, beta, norm, X, i, one)
            if side is not None and keep == AVERAGE:
                add(side, step * y * steps, X, i, one)
        steps += 1
        place += 1
        mistakes += margin <= 0

        if side is not None:
            if keep == POCKET and updates != book[POCKET_JUDGED]:  # noqa: SIM102
                if epoch <= POCKET_EXACT or (epoch - place) % (epoch // 32) == 0:
                    book[POCKET_JUDGED] = updates
                    _fill_pocket(X, codes, weights, w, book, side)
            if keep == BATCH and place == epoch:
                updates += 1
                for j in range(len(w)):
                    w[j] += side[j]
        if marks is not None and mark < len(marks) and marks[mark] == steps:
            for j in range(len(w)):
                snapshots[mark, 0, j] = w[j]
                if side is not None:
                    snapshots[mark, 1, j] = side[j]
            mark += 1
        if place == epoch:
            may_stop = mistakes == book[EPOCH_START] and book[TOLERANCE] >= 0
            place, book[EPOCH_START], book[STEPS] = 0, mistakes, steps
            if side is not None and keep == BATCH:
                if book[TOLERANCE] >= 0 and _is_flat(side):
                    status = CONVERGED
                    break
            elif may_stop and settled(X, codes, weights, w, book, rule, side, cov):
                status = CONVERGED
                break
    book[PLACE], book[STEPS], book[UPDATES], book[MISTAKES] = place, steps, updates, mistakes
    book[LARGEST] = largest
    return status


@kernel
def settled(
    X: Any, codes: Any, weights: Any, w: Any, book: Any, rule: int, side: Any, cov: Any
) -> bool:
    """Whether every row is right, and within the tolerance of a margin where the rule rests."""
    first, second, slack = book[FIRST], book[SECOND], book[TOLERANCE]
    for row in range(len(codes)):
        i = np.uint32(row)
        if weights is not None and weights[i] == 0:
            continue
        y = SIGNS[np.uint8(codes[i] == book[POSITIVE])]
        score, length = dot(X, i, w)
        margin = y * score
        norm = length + book[ONE] if cov is None else covariance.variance(cov, X, i, book[ONE])
        if (
            not margin > 0
            or call(rule, margin + slack, norm, 1.0, first, second) > 0
            or call(rule, margin - slack, norm, 1.0, first, second) < 0
        ):
            return False
        if side is not None and book[KEEP] == AVERAGE:  # noqa: SIM102
            if not margin > y * dot(X, i, side)[0] / book[STEPS]:
                return False
    return True


@helper
def _is_flat(side: Any) -> bool:
    """Whether a batch epoch's update is small enough to stop. Its limits follow it in `side`."""
    size = len(side) // 2
    for j in range(size):  # noqa: SIM110
        if not abs(side[j]) <= side[size + j]:
            return False
    return True


@helper
def _errors(X: Any, codes: Any, weights: Any, w: Any, positive: int, enough: float) -> float:
    """The weight of the rows that w gets wrong, counted until it reaches `enough`."""
    errors = 0.0
    for row in range(len(codes)):
        i = np.uint32(row)
        y = SIGNS[np.uint8(codes[i] == positive)]
        errors += (y * dot(X, i, w)[0] <= 0) * (1.0 if weights is None else weights[i])
        if errors >= enough:
            break
    return errors


@helper
def _fill_pocket(X: Any, codes: Any, weights: Any, w: Any, book: Any, pocket: Any) -> None:
    positive = int(book[POSITIVE])
    if book[POCKET_ERRORS] < 0:
        book[POCKET_ERRORS] = _errors(X, codes, weights, pocket, positive, np.inf)
    errors = _errors(X, codes, weights, w, positive, book[POCKET_ERRORS])
    if errors < book[POCKET_ERRORS]:
        book[POCKET_ERRORS] = errors
        for j in range(len(w)):
            pocket[j] = w[j]
