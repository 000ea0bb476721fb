"""`linclf.show`, as a file and as a notebook embeds it, and the app in Firefox."""

import os
import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy import sparse

import serving
from driving import button, show_panel
from linclf import AROW, PA, PA1, datasets, record, show
from plain import noisy

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


def test_two_players_on_one_page_keep_to_themselves(visit, tmp_path):
    X, y = datasets.iris()
    named = pd.DataFrame(X, columns=["</script><b>a", "$b$"]), np.where(y > 0, "<i>", "\"'&")
    wide, labels = noisy(d=30)
    first = show(record(PA(), *named, 300), record(PA1(), *named, 300), title="</script>")
    second = show(record(AROW(fit_intercept=False), sparse.csr_array(wide), labels, 200), step=7)
    (tmp_path / "cells.html").write_text(
        f"<meta charset=utf-8>{first._repr_html_()}{second._repr_html_()}", "utf-8"
    )
    page = visit((tmp_path / "cells.html").as_uri(), "iframe", offline=True)
    one, two = (page.frame_locator("iframe").nth(k) for k in range(2))
    expect(one.locator(".heading")).to_have_text("</script>")
    expect(one.locator(".key")).to_contain_text("<i>")
    expect(one.locator(".xtitle").first).to_have_text("</script><b>a")
    button(two, "Forward one step").click()
    page.keyboard.press("ArrowRight")
    show_panel(two, "Arithmetic")
    expect(two.locator(".player")).to_have_attribute("data-step", "9")
    expect(one.locator(".player")).to_have_attribute("data-step", "300")
    expect(two.locator(".arithmetic")).to_contain_text("The other features are summed")
    assert two.locator("body").evaluate("(body) => body.scrollHeight <= innerHeight + 1")


@pytest.mark.parametrize(
    ("traces", "cause"),
    [
        (lambda: [], "1 to 4 traces"),
        (lambda: [PA()], "what record returns"),
        (lambda: [record(PA(), *datasets.blobs(seed=k), 9) for k in range(2)], "same rows"),
    ],
)
def test_show_names_what_it_cannot_take(traces, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        show(*traces())


IN_FIREFOX = """(async () => {
  const until = async (test) => { while (!test()) await new Promise((go) => setTimeout(go, 50)); };
  const $ = (selector) => document.querySelector(selector);
  await until(() => $(".player[data-drawn=all]"));
  $("[data-do=forward]").click();
  await until(() => $(".player").dataset.beat === "done" && location.search.includes("step=3&"));
  const [top, bottom] = [...$("mfrac").children].map((part) => part.getBoundingClientRect());
  const saved = new Promise((done) => (HTMLAnchorElement.prototype.click = function () { done(this.href); }));
  $("[data-do=image]").click();
  const arrows = Object.keys($(".player").player.columns[0].pen.arrows);
  return JSON.stringify([$(".score").textContent, top.y + top.height / 2 < bottom.y, arrows, (await saved).length]);
})()"""


@pytest.mark.skipif(not (FIREFOX or os.environ.get("CI")), reason="Firefox is not installed")
def test_the_player_in_firefox(server, tmp_path):
    with serving.firefox(FIREFOX, tmp_path) as run:
        score, stacked, arrows, slide = run(
            f"{server.url}/iris?step=2&panel=arithmetic", IN_FIREFOX
        )
    trace = record(PA(order="random"), *datasets.iris(scaling="centred"), 3)
    assert score == f"{100 * trace.accuracy[-1]:.0f}/100 right"
    assert stacked
    assert arrows == ["x", "before", "after", "change"]
    assert slide > 200_000  # a blank one is a quarter of that
