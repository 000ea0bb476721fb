"""Below the charts: the table of results, and the verdicts."""

from typing import Any

import streamlit as st

from linclf.datasets import Prepared
from linclf.lab.comparison import Comparison
from linclf.theory import bound
from linclf.theory.verdicts import Facts, describe, explain, figure
from linclf.ui import text
from linclf.ui.player import Shown

_ENDINGS = {"converged": "Converged at", "budget": "Ran out of steps at", "diverged": "Diverged by"}


def table(shown: Shown) -> None:
    st.header("Results")
    header = ["Learner", "Accuracy", "Hinge loss", "Updates", "Mistakes", "Swing", "Why it ended"]
    rows = [
        [
            run.model.title,
            f"{run.accuracy:.1%}",
            figure(run.hinge_loss),
            f"{run.updates:,}",
            f"{run.mistakes:,}",
            f"± {100 * run.swing:.1f} points",
            f"{_ENDINGS[run.status]} step {run.steps:,}",
        ]
        for run in shown.runs
    ]
    text.table(header, rows, "Results")
    st.caption(
        "On the training rows. An update is a step that changes the weights, and a mistake one "
        "with a margin of 0 or less. Swing is the standard deviation of accuracy over every step "
        "of the run's second half. Where a curve is too busy to draw, its line is the mean and its "
        "band the full range."
    )


def overlay(comparison: Comparison, shown: Shown, facts: Facts) -> dict[str, Any]:
    """The lines that the verdicts add to the charts."""
    lines: dict[str, Any] = {"id": shown.id}
    if facts.best is not None:
        lines["best"] = {"accuracy": facts.best, "label": f"best line: {facts.best:.1%}"}
    if facts.widest and getattr(comparison.settings, "widest", False):
        lines["widest"] = facts.widest.weights.tolist()
    return lines


def verdicts(comparison: Comparison, shown: Shown, facts: Facts) -> None:
    st.header("Verdicts")
    scope = "These are about the training rows. " * isinstance(comparison.data, Prepared)
    st.markdown(text.plain(scope + describe(facts)))
    rows = []
    for run in shown.runs:
        limit = "None applies"
        if found := bound(run, comparison.data.X, comparison.data.y, facts.margin):
            limit = (
                f"{found.quantity} = {figure(found.observed)}, at most {found.formula} = "
                f"{figure(found.limit)} ({found.source})"
            )
        rows.append([run.model.title, explain(run, facts), limit])
    text.table(["Learner", "What happened", "Beside its bound"], rows, "Verdicts")
