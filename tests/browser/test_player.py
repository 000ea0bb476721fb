import re

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from driving import (
    at_step,
    button,
    choose,
    download,
    in_address,
    jump,
    paint_at,
    place,
    shown_weights,
    type_in,
)
from linclf import LEARNERS, PA, PA1, PA2, datasets, record
from serving import DRAWN

RANGE = "(plot) => plot.layout.xaxis.range"


def lesson_5(steps):
    X, y = datasets.iris(scaling="centred")
    return [record(m.set_params(order="random"), X, y, steps) for m in (PA(), PA1(0.01), PA2(0.01))]


def current(page):
    return int(page.locator(".player").get_attribute("data-step"))


def test_play_starts_from_the_beginning_and_needs_no_server(visit):
    page, sent = visit("/iris"), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.reload()
    page.wait_for_selector(DRAWN)
    at_step(page, 100_000)
    assert page.locator(".boundary").last.bounding_box()["y"] < 900 - 320
    assert sent
    sent.clear()
    cursor = page.locator(".cursor").first
    button(page, "Play").click()
    page.wait_for_function("document.querySelector('.player').dataset.step < 20")
    early = cursor.bounding_box()["x"]
    page.wait_for_function("document.querySelector('.player').dataset.step > 30")
    assert cursor.bounding_box()["x"] > early
    assert sent == []
    button(page, "Pause").click()
    in_address(page, f"step={current(page)}&")
    assert_allclose(shown_weights(page), [t.weights[-1] for t in lesson_5(current(page))], 1e-4)


def test_any_step_of_a_million_by_keyboard(visit):
    page = visit("/iris?steps=1000000")
    jump(page, 765_432)
    assert_allclose(shown_weights(page), [t.weights[-1] for t in lesson_5(765_432)], rtol=1e-4)
    page.locator(".player").focus()
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    at_step(page, 765_433)
    page.keyboard.press("u")
    at_step(page, min(t.update_steps[t.update_steps > 765_433][0] for t in lesson_5(766_000)))
    page.keyboard.press("Home")
    button(page, "Forward one step").click()
    at_step(page, 1)
    expect(page.locator(".arithmetic").nth(1)).to_contain_text("capped at C")
    page.get_by_label("Scrubber").fill("50")
    at_step(page, 50)


def test_zoom_is_shared_and_survives_steps_settings_and_resizing_during_play(visit):
    page = visit("/iris")
    page.mouse.move(*place(page, -1, 0.4))
    page.mouse.down()
    page.mouse.move(*place(page, 1, -0.4), steps=5)
    page.mouse.up()
    expect(button(page, "Reset zoom")).to_be_visible()
    jump(page, 5)
    button(page, "Play").click()
    type_in(page, "C", "0.5")
    expect(page.locator(".title strong").nth(1)).to_have_text("PA-I (C = 0.5)")
    page.set_viewport_size({"width": 1200, "height": 800})
    choose(page, "Learner 4", "AROW")
    expect(page.locator(".column")).to_have_count(4)
    page.wait_for_selector(DRAWN)
    for plot in page.locator(".boundary .plot").all():
        assert plot.evaluate(RANGE) == pytest.approx([-1, 1], abs=0.05)
    page.wait_for_function("document.querySelector('.player').dataset.step > 20")
    button(page, "Reset zoom").click()
    assert page.locator(".boundary .plot").first.evaluate(RANGE)[1] > 2


@pytest.mark.parametrize(
    ("weights", "left", "right", "line"),
    [
        ("w1=1&w2=0&b=0", "orange", "blue", True),
        ("w1=-1&w2=0&b=0", "blue", "orange", True),
        ("w1=0&w2=0&b=0", "none", "none", False),
        ("w1=1&w2=0&b=50", "blue", "blue", False),
    ],
)
def test_awkward_boundaries(visit, weights, left, right, line):
    page = visit(f"/iris?l1=perceptron&l2=none&l3=none&start=chosen&{weights}&step=0")

    def region(x):
        red, _, blue, alpha = paint_at(page, x, 0.9)
        return "none" if alpha == 0 else "blue" if blue > red else "orange"

    assert (region(-2), region(2.2)) == (left, right)
    assert (paint_at(page, 0, 0.9)[3] == 255) == line


def test_editing_points_with_undo(visit):
    page, data = (
        visit("/true-boundary?scaling=standardised&n=20"),
        datasets.true_boundary(20, scaling="standardised"),
    )
    score = page.locator(".score").first
    page.get_by_label("adds −1").check()
    page.mouse.click(*place(page, 1, -1))
    expect(score).to_contain_text("/21")
    added = [float(x) for x in re.search(r"edits=add_(.*?)_(.*?)_-1&", page.url).groups()]
    assert_allclose(added, [1, -1] * data.scale + data.offset, atol=0.02)
    page.get_by_label("flips a label").check()
    page.mouse.click(*place(page, *data.X[3]))
    in_address(page, "~flip_3&")
    page.get_by_label("removes a point").check()
    page.mouse.click(*place(page, *data.X[5]))
    expect(score).to_contain_text("/20")
    in_address(page, "~remove_5&")
    button(page, "Undo").click()
    expect(score).to_contain_text("/21")
    button(page, "Clear edits").click()
    in_address(page, "edits=none")


@pytest.mark.parametrize("link", ["/blobs", "/true-boundary"])
def test_one_click_shows_an_outlier_throwing_pa(visit, link):
    page = visit(link)
    button(page, "Add an outlier").click()
    expect(page.locator(".arithmetic").first).to_contain_text("Row 100. Update")
    pa, pa1, _ = (int(text.split("/")[0]) for text in page.locator(".score").all_inner_texts())
    assert pa < 75 < 90 < pa1


@pytest.mark.parametrize("first", [0, 4, 8])
def test_every_learner_has_its_column_and_arithmetic(visit, first):
    chosen = list(LEARNERS)[first : first + 4]
    page = visit("/blobs?step=1&" + "&".join(f"l{k}={name}" for k, name in enumerate(chosen, 1)))
    for k, name in enumerate(chosen):
        expect(page.locator(".title").nth(k)).to_contain_text(LEARNERS[name].name)
        expect(page.locator(".arithmetic").nth(k)).to_contain_text("after: w = (")
    assert not re.search("NaN|undefined|[{}]", page.inner_text(".columns"))


def test_downloads(visit, tmp_path):
    page = visit("/iris?steps=500")
    picture = download(page, "Save image").read_bytes()
    assert picture.startswith(b"\x89PNG")
    assert len(picture) > 100_000
    page.get_by_role("button", name="Download").click()
    history, steps, data = (
        pd.read_csv(download(page, n)) for n in ("History", "Steps 1", "Data, as")
    )
    assert history["hinge_loss"].iloc[-1] == pytest.approx(lesson_5(500)[2].hinge_loss[-1])
    assert (len(steps), data.shape) == (1500, (100, 3))
    (tmp_path / "charts.html").write_bytes(download(page, "offline HTML").read_bytes())
    offline = visit((tmp_path / "charts.html").as_uri(), offline=True)
    assert shown_weights(offline) == shown_weights(page)
    button(offline, "Back one step").click()
    at_step(offline, 499)
