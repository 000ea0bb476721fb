"""The experiments' view: a quick result at once, and the full size on request."""

import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import streamlit as st

from linclf.datasets.downloads import to_csv
from linclf.experiments import Study
from linclf.lab import studies
from linclf.lab.settings import STUDIES
from linclf.plots.studies import panels
from linclf.ui import frame, take_away, text
from linclf.ui.controls import Controls

# All full-size studies share one worker and take turns, a trial each. A trial starts only when
# its page asks for it, so the work stops when the visitor leaves.
_WORKER = ThreadPoolExecutor(1)
_CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtonsToRemove": ["select2d", "lasso2d"],
}
_REDRAW_SECONDS = 1.0


def _draw(place: Any, study: Study, results: list[np.ndarray]) -> None:
    table = study.table(results)
    figures = panels(table)
    with place.container():
        for column, (title, figure) in zip(st.columns(len(figures)), figures.items(), strict=True):
            with column:
                if title:
                    st.markdown(f"**{title.capitalize()}**")
                st.plotly_chart(figure, config=_CONFIG)
        st.caption(
            f"Means of {len(results):,} trials. Bands reach two standard errors each way, "
            "and the table gives one."
        )
        *settings, swept = study.points.columns
        cells = table.assign(
            cell=[
                f"{m:.4f} ± {e:.4f}"
                for m, e in zip(table[study.measure], table["se"].fillna(0), strict=True)
            ]
        ).pivot_table("cell", swept, settings, aggfunc="first", sort=False)
        names = [
            ", ".join(
                str(v) if name == "learner" else f"{name} {v:g}"
                for name, v in zip(settings, key if len(settings) > 1 else [key], strict=True)
            )
            for key in cells.columns
        ]
        rows = [[f"{x:,g}", *row] for x, row in zip(cells.index, cells.to_numpy(), strict=True)]
        text.table([swept, *names], rows, "Experiment")


@st.cache_resource(max_entries=64, show_spinner=False)
def _finished(key: str) -> list[np.ndarray]:
    """A place for a quick study's results, which are the same for every visitor."""
    return []


def show(controls: Controls) -> None:
    state = controls.state
    values, kept, key = state.values, state.kept, state.key("present")
    with frame.heading(state, "Experiments"):
        if not values["present"]:
            controls.new_seed()
        buttons = st.container(horizontal=True, width="content", gap="xsmall")
    study, plan, full = (
        studies.study(values),
        studies.PLANS[values["study"]],
        values["size"] == "full",
    )
    st.markdown(f"**{STUDIES[values['study']]}.** {text.plain(plan.about)}")
    if kept.get("key") != key:
        kept.update(key=key, results=list(_finished(key)), stopped=False)
    results = kept["results"]

    if not values["present"]:
        with buttons:
            frame.show_code(studies.script(values))
            take_away.button(
                "Download CSV", "linclf-experiment.csv", lambda: to_csv(study.table(results))
            )
            frame.share(state, "This link runs the same experiment on the same random streams.")

    def start() -> None:
        state.change({"size": "full"})
        kept["stopped"] = False

    with st.container(horizontal=True, vertical_alignment="center"):
        action, progress = st.empty(), st.empty()
    chart = st.empty()
    running = len(results) < study.trials and not kept["stopped"]
    if full and running:
        action.button("Stop", on_click=kept.update, kwargs={"stopped": True})
    elif not full or kept["stopped"]:
        action.button("Continue" if full else "Run full size", on_click=start)

    drawn, count, ticked = time.monotonic() - full * _REDRAW_SECONDS * 0.8, 0, 0.0
    while running and len(results) < study.trials:
        number = len(results)
        result = _WORKER.submit(study.trial, number).result() if full else study.trial(number)
        results[number : number + 1] = [
            result
        ]  # an interrupted run may have just made the same one
        if (now := time.monotonic()) > ticked + 0.2:
            ticked = now
            progress.progress(
                len(results) / study.trials, f"{len(results):,} of {study.trials:,} trials"
            )
        if now > drawn + _REDRAW_SECONDS and len(results) < study.trials:
            _draw(chart, study, results[: (count := len(results))])
            drawn = time.monotonic()
    progress.empty()
    if full and running:
        action.empty()
    if not full:
        _finished(key)[:] = results
    if len(results) > count:
        _draw(chart, study, results)
