"""The experiments' view: a quick result at once, and the full size on request."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from linclf.datasets.downloads import to_csv
from linclf.experiments import Study
from linclf.lab import studies
from linclf.plots.studies import is_share, panels
from linclf.progress import tick
from linclf.ui import controls, frame, take_away, text, work
from linclf.ui.state import VIEW, current, of

_CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtonsToRemove": ["select2d", "lasso2d"],
}


def _table(study: Study, table: pd.DataFrame, known: str) -> None:
    """One line for each value of the swept setting, and one column for each of the others."""
    *settings, swept = study.points.columns
    cells: dict[float, dict[str, str]] = {}
    varies = known and table["known"].nunique() > 1
    for point in table.fillna({"se": 0}).to_dict("records"):
        name = ", ".join(
            point[s] if type(point[s]) is str else f"{s} {point[s]:g}" for s in settings
        )
        mean, spec = point[study.measure], ".1f" if name == "updates" else ".4f"
        spec = ".2%" if is_share(study.measure, name) else spec
        cell = "diverged" if np.isnan(mean) else f"{mean:{spec}} ± {point['se']:{spec}}"
        cell += f", median {point['median']:{spec}}" if study.medians else ""
        line = cells.setdefault(point[swept], {})
        line[name] = cell
        if varies:
            line[f"{name}: {known}"] = (
                "–" if np.isnan(point["known"]) else f"{point['known']:{spec}}"
            )
    rows = [[f"{x:,g}", *row.values()] for x, row in cells.items()]
    text.table([swept, *next(iter(cells.values()))], rows, "Experiment")


def _draw(place: Any, study: Study, results: list[np.ndarray]) -> None:
    table, settings = study.table(results), of(studies.Experiments).settings
    present, known = settings.present, settings.plan.known
    figures = panels(table, 22 if present else 14, known)
    with place.container():
        if table[study.measure].isna().any():
            st.warning("Where a learner diverged, it has no result. Try a smaller learning rate.")
        for column, (title, figure) in zip(st.columns(len(figures)), figures.items(), strict=True):
            with column:
                if title:
                    st.markdown(f"**{title}**")
                key = f"chart/{title}/{len(results)}"
                with st.container(key=f"frame/{key}"):
                    st.plotly_chart(
                        figure, config=_CONFIG, key=key, height="stretch" if present else 440
                    )
        out_of = f" out of {study.trials:,}" * (len(results) < study.trials)
        st.caption(
            f"Means of {len(results):,} trials{out_of}. Bands reach two standard errors each way"
            + ("." if present else ", and the table gives one.")
        )
        if not present:
            _table(study, table, known)


def _advance(
    study: Study, results: list[np.ndarray], full: bool, progress: Any, chart: Any
) -> None:
    """Run the missing trials, showing the results so far each time that they have grown by half."""

    def counting() -> str:
        done = f"{len(results):,} of {study.trials:,} trials"
        return f"{done}, each a new random draw for all {len(study.points):,} points of the chart"

    def trials() -> None:
        drawn = 1
        while (number := len(results)) < study.trials:
            if full and number > 1.5 * drawn:
                _draw(chart, study, results[: (drawn := number)])
            tick(number / study.trials)
            results.append(study.trial(number))

    work.run(counting, trials, 2e7, place=progress)


@st.cache_resource(max_entries=16, show_spinner=False)
def _known(key: str) -> list[np.ndarray]:
    """A place for a study's trials so far, which are the same for every visitor and reload."""
    return []


def show() -> None:
    state = current(studies.Experiments)
    controls.sidebar(state, size="quick")
    settings, kept, key = state.settings, state.kept, state.key(*VIEW)
    with frame.heading(state):
        if not settings.present:
            controls.new_seed(state, size="quick")
        buttons = st.container(horizontal=True, width="content", gap="xsmall")
    study, plan, full = studies.study(settings), settings.plan, settings.size == "full"
    st.markdown(f"**{plan.title}.** {text.plain(plan.about)}")
    known = _known(key)
    if kept.get("key") != key:
        kept.update(key=key, results=list(known), stopped=False)
    results = kept["results"] = list(kept["results"])  # an interrupted run may add to the old list

    if not settings.present:
        with buttons:
            frame.show_code(studies.script(settings, len(results) if kept["stopped"] else 0))
            take_away.button(
                "Download CSV", "linclf-experiment.csv", lambda: to_csv(study.table(results))
            )
            frame.share(state, "This link runs the same experiment on the same random streams.")

    def start() -> None:
        state.change(size="full")
        kept["stopped"] = False

    with st.container(horizontal=True, vertical_alignment="center"):
        action, progress = st.empty(), st.empty()
    chart = st.empty()
    running = len(results) < study.trials and not kept["stopped"]
    if full and running:
        action.button("Stop", key="stop", on_click=kept.update, kwargs={"stopped": True})
    elif (not full and not settings.present) or kept["stopped"]:
        label, name = ("Continue", "continue") if full else ("Run full size", "run")
        action.button(label, key=name, on_click=start)

    if running:
        try:
            _advance(study, results, full, progress, chart)
        finally:
            if len(results) > len(known):
                known[:] = results
        if full:
            action.empty()
    if results:
        _draw(chart, study, results)
