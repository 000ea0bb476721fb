"""The classic mistake and loss bounds, beside what a run really did.

R is the largest ‖x‖, with the bias's 1 in it. Each bound assumes a start at w = 0.
Novikoff (1962), "On convergence proofs for perceptrons"; Crammer et al. (2006), JMLR 7.
"""

from typing import Any, NamedTuple

import numpy as np

from linclf.learners.base import Learner
from linclf.learners.passive_aggressive import PA, PA1, PA2
from linclf.learners.perceptron import Perceptron
from linclf.theory.margin import Margin
from linclf.trace import Trace


class Summary(NamedTuple):
    """What is left of a trace once its history is let go."""

    model: Learner
    status: str
    reason: str | None
    steps: int
    updates: int
    mistakes: int
    accuracy: float
    hinge_loss: float
    swing: float
    from_zero: bool
    squared_losses: float  # Σℓ² over the visits
    visits: np.ndarray  # how often each row was visited
    weights: np.ndarray  # final, with the bias last


def summarise(trace: Trace) -> Summary:
    losses = np.maximum(0, 1 - trace.margins)
    return Summary(
        trace.model, trace.status, trace.reason, trace.n_steps, trace.n_updates, trace.n_mistakes,
        float(trace.accuracy[-1]), float(trace.hinge_loss[-1]), trace.swing,
        from_zero=not trace.weights[0].any(),
        squared_losses=float(np.einsum("i,i", losses, losses)),
        visits=np.bincount(trace.rows, minlength=len(trace.signs)),
        weights=trace.weights[-1].copy(),
    )  # fmt: skip


class Bound(NamedTuple):
    source: str
    quantity: str
    formula: str
    observed: float
    limit: float


def bound(run: Trace | Summary, X: Any, y: Any, margin: Margin | None) -> Bound | None:
    """The bound on this run, or None if it has none or the conditions do not hold.

    `margin` is `max_margin(X, y)`. The bounds of PA-I and PA-II hold for any fixed weights u;
    these use the run's final weights or the maximum-margin line, whichever gives less.
    """
    run = summarise(run) if isinstance(run, Trace) else run
    model = run.model
    if not run.from_zero or not model.fit_intercept or model.class_weight is not None:
        return None
    if margin and isinstance(model, Perceptron):
        return Bound("Novikoff", "updates", "(R/γ)²", run.updates, margin.mistake_bound)
    if margin and isinstance(model, PA):
        source = "Crammer et al., Theorem 2"
        return Bound(source, "Σℓ²", "‖u‖²R²", run.squared_losses, margin.mistake_bound)
    if not isinstance(model, PA1 | PA2):
        return None

    X, C = np.asarray(X, float), model.C
    signs = np.where(np.asarray(y) == model.classes_[1], 1, -1)
    squared_radius = np.einsum("ij,ij->i", X, X).max() + 1

    def regret(power: int) -> float:
        """The least ‖u‖² + 2C·Σℓ*ᵖ, summed over the visits."""
        rivals = [run.weights] + ([np.append(margin.coef, margin.intercept)] if margin else [])
        return min(
            u @ u + 2 * C * run.visits @ np.maximum(0, 1 - signs * (X @ u[:-1] + u[-1])) ** power
            for u in rivals
        )

    if isinstance(model, PA1):
        formula, limit = "max(R², 1/C)·(‖u‖² + 2CΣℓ*)", max(squared_radius, 1 / C) * regret(1)
        return Bound("Crammer et al., Theorem 4", "mistakes", formula, run.mistakes, float(limit))
    formula, limit = "(R² + 1/(2C))·(‖u‖² + 2CΣℓ*²)", (squared_radius + 1 / (2 * C)) * regret(2)
    return Bound("Crammer et al., Theorem 5", "Σℓ²", formula, run.squared_losses, float(limit))
