import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from playwright.sync_api import expect

import plain
from driving import (
    at_step,
    button,
    choose,
    download,
    in_address,
    jump,
    paint_at,
    place,
    share,
    shown_weights,
    type_in,
    typeset,
)
from linclf import LEARNERS, PA, PA1, PA2, datasets, record
from linclf.plots.style import LEARNER_COLOURS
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
    page.get_by_label("Speed").select_option("Fast")
    page.wait_for_function("document.querySelector('.player').dataset.step > 30")
    assert cursor.bounding_box()["x"] > early
    assert sent == []
    link = share(page)  # which pauses
    assert f"&step={current(page)}&" in link
    in_address(page, f"step={current(page)}&")
    assert_allclose(shown_weights(page), [t.weights[-1] for t in lesson_5(current(page))], 1e-4)


def test_any_step_of_a_million_by_keyboard(visit):
    page = visit("/iris?steps=1000000")
    jump(page, 765_432)
    assert_allclose(shown_weights(page), [t.weights[-1] for t in lesson_5(765_432)], rtol=1e-4)
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    at_step(page, 765_433)
    page.keyboard.press("U")
    at_step(page, min(t.update_steps[t.update_steps > 765_433][0] for t in lesson_5(766_000)))
    page.keyboard.press("Home")
    button(page, "Forward one step").click()
    at_step(page, 1)
    expect(page.locator(".top .caption").nth(1)).to_contain_text("capped at C")
    page.keyboard.press("Space")  # the button that was clicked has the focus
    expect(button(page, "Pause")).to_be_visible()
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
    page.get_by_label("Speed").select_option("Fast")
    button(page, "Play").click()
    type_in(page, "C", "0.5")
    expect(page.locator(".title strong").nth(1)).to_have_text("PA-I (C = 0.5)")
    page.set_viewport_size({"width": 1200, "height": 800})
    choose(page, "Learner 4", "AROW")
    expect(page.locator(".column")).to_have_count(4)
    page.wait_for_selector(DRAWN)
    for plot in page.locator(".boundary .plot").all():
        assert plot.evaluate(RANGE) == pytest.approx([-1, 1], abs=0.05)
        across, up = plot.evaluate("({ _fullLayout: { xaxis, yaxis } }) => [xaxis._m, -yaxis._m]")
        assert across == pytest.approx(up)  # pixels a unit
    page.wait_for_function("document.querySelector('.player').dataset.step > 20")
    button(page, "Reset zoom").click()
    assert page.locator(".boundary .plot").first.evaluate(RANGE)[1] > 2


def test_awkward_boundaries(visit):
    page = visit("/iris?l1=perceptron&l2=none&l3=none&start=chosen&w1=1&w2=0&b=0&step=0")
    page.get_by_text("Order, start and seed").click()

    def region(x):
        red, _, blue, alpha = paint_at(page, x, 0.9)
        return "none" if alpha == 0 else "blue" if blue > red else "orange"

    for w1, b, left, right, line in [
        (1, 0, "orange", "blue", True),
        (-1, 0, "blue", "orange", True),
        (0, 0, "none", "none", False),
        (1, 50, "blue", "blue", False),
    ]:
        type_in(page, "w₁", str(w1))
        type_in(page, "b", str(b))
        page.wait_for_function(
            "([w1, b]) => { const f = document.querySelector('.player').player.scene.frames.columns[0];"
            " return f.p0[0] === w1 && f.pb[0] === b }",
            arg=[w1, b],
        )
        assert (region(-2), region(2.2)) == (left, right)
        assert (paint_at(page, 0, 0.9)[3] == 255) == line


def arrows_of(page, k):
    """Each arrow of a picture, as the vector from its tail to its head in the data's units."""
    return page.locator(".player").evaluate(
        """({ player }, k) => Object.fromEntries(Object.entries(player.columns[k].pen.arrows).map(
          ([name, [from, to]]) => [name, [from, [to[0] - from[0], from[1] - to[1]]]]))""",
        k,
    )


@pytest.mark.parametrize("first", range(0, len(LEARNERS), 4))
def test_every_learner_s_arrows_and_arithmetic_are_a_plain_loop_s(visit, first):
    chosen = {name: LEARNERS[name] for name in list(LEARNERS)[first : first + 4]}
    own = {name: {key: plain.SETTINGS[key] for key in chosen[name].parameters} for name in chosen}
    link = "/true-boundary?n=12&noise=0.2&steps=60&order=cyclic&start=chosen&panel=arithmetic"
    for k, name in enumerate([*chosen, "none", "none", "none"][:4], 1):
        link += f"&l{k}={name}" + "".join(f"&l{k}.{p}={v}" for p, v in own.get(name, {}).items())
    page, (X, y) = visit(link), datasets.true_boundary(12, noise=0.2)
    expected = [
        list(plain.steps(name, X, y, list(range(12)) * 2, start=[1, 1, 1], **own[name]))
        for name in chosen
    ]
    moved = set()
    for step in range(1, 14):
        page.get_by_label("Scrubber").fill(str(step))
        at_step(page, step)
        for k, name in enumerate(chosen):
            true, column = expected[k][step - 1], page.locator(".column").nth(k)
            for key, value in typeset(column).items():
                if key in true:
                    assert value == pytest.approx(true[key], rel=6e-4), (name, key)
                elif key[0] in true and key[1:] in ("0", "1", "b"):
                    assert value == pytest.approx(true[key[0]]["01b".index(key[1])], rel=6e-4)
            arrows = {key: np.array(ends) for key, ends in arrows_of(page, k).items()}
            factor = np.hypot(*arrows["before"][1]) / np.hypot(*true["w"][:2])
            wanted = {"before": true["w"]} | ({"change": true["d"]} if true["d"].any() else {})
            wanted |= {"after": true["u"]} if (true["u"] != true["w"]).any() else {}
            assert arrows.keys() - {"x", "Σx"} == wanted.keys()
            for key, vector in wanted.items():
                assert_allclose(arrows[key][1], factor * vector[:2], rtol=1e-5, atol=1e-3)
            if "after" in wanted:  # the change starts at the old head, and the sum at its tail
                moved.add(name)
                assert_allclose(arrows["after"][0], arrows["before"][0])
                assert_allclose(
                    arrows["change"][0], arrows["before"][0] + [1, -1] * arrows["before"][1]
                )
            for key, vector in {"x": true["x"], "Σx": true.get("s")}.items():
                if key == "x" or ("s" in true and "change" in wanted):
                    along = arrows[key][1] / np.hypot(*arrows[key][1])
                    assert_allclose(along, vector[:2] / np.hypot(*vector[:2]), atol=1e-5)
    assert moved == chosen.keys()
    expect(page.locator(".title")).to_contain_text([cls.name for cls in chosen.values()])
    assert not re.search("NaN|undefined|[{}]", page.inner_text(".columns"))


def test_a_step_has_two_beats_and_nothing_moves_meanwhile(visit):
    page = visit("/iris?step=2&panel=arithmetic")
    boxes = page.locator(".bar > *, .boundary, .switch")
    before = [box.bounding_box() for box in boxes.all()]
    seen = page.locator(".player").evaluate(
        """async ({ player, dataset }) => {
          const seen = {};
          for (player.forward(); !seen.done; await new Promise(requestAnimationFrame)) {
            seen[dataset.beat] = [Object.keys(player.columns[0].pen.arrows), player.columns[0].score.textContent];
          }
          return seen;
        }"""
    )
    old, new = (f"{100 * lesson_5(step)[0].accuracy[-1]:.0f}/100 right" for step in (2, 3))
    assert seen["1"] == [["x", "before"], old]
    assert seen["done"] == [["x", "before", "after", "change"], new]
    assert "2" in seen and old != new
    assert [box.bounding_box() for box in boxes.all()] == before


def test_in_weight_space_pa_lands_on_the_constraint_and_its_variants_stop_short(visit):
    page = visit("/iris?step=3&panel=space")
    shares = page.locator(".player").evaluate(
        """({ player }) => player.columns.map(({ drawnSpace: { pen, goal } }) => {
          const [from, to] = pen.arrows.change, end = pen.at(goal);
          return [0, 1].map((j) => (to[j] - from[j]) / (end[j] - from[j]));
        })"""
    )
    assert_allclose(shares[0], 1, rtol=1e-5)
    assert all(0 < across < 0.1 and across == pytest.approx(up) for across, up in shares[1:])
    bias = f"{lesson_5(3)[0].intercept:.3g}"
    expect(page.locator(".legend").first).to_contain_text(f"The slice at b = {bias}")


def test_the_fan_is_wide_for_pa_alone(visit):
    page = visit("/iris")
    pa, pa1, pa2 = page.locator("canvas.lines").evaluate_all(
        """(all) => all.map((canvas) => {
          const { data } = canvas.getContext("2d").getImageData(canvas.width - 5, 0, 1, canvas.height);
          const purple = (k) => data[4 * k + 2] > data[4 * k + 1] + 30 && data[4 * k] > data[4 * k + 1];
          const rows = [...Array(canvas.height).keys()].filter(purple);
          return rows.at(-1) - rows[0];
        })"""
    )
    assert pa > 4 * max(pa1, pa2) > 0


def test_downloads(visit, tmp_path):
    page = visit("/iris?step=3333")
    slide = Image.open(download(page, "Save image")).convert("RGB")
    assert slide.size == (1920, 1080)
    for k, colour in enumerate(LEARNER_COLOURS[:3]):  # each learner's curve, and its line
        curve, picture = (
            np.asarray(slide.crop((640 * k, top, 640 * (k + 1), bottom))).reshape(-1, 3)
            for top, bottom in ((800, 1080), (150, 600))
        )
        assert (curve == list(bytes.fromhex(colour[1:]))).all(axis=1).sum() > 200
        assert (picture == [0x84, 0x59, 0xE6]).all(axis=1).sum() > 200
    page.get_by_role("button", name="Download").click()
    (tmp_path / "charts.html").write_bytes(download(page, "offline HTML").read_bytes())
    weights = shown_weights(page)
    page.keyboard.press("Escape")
    type_in(page, "Steps", "500")
    in_address(page, "step=end")
    page.get_by_role("button", name="Download").click()
    history, steps, data = (
        pd.read_csv(download(page, n)) for n in ("History", "Steps 1", "Data, as")
    )
    assert history["hinge_loss"].iloc[-1] == pytest.approx(lesson_5(500)[2].hinge_loss[-1])
    assert (len(steps), data.shape) == (1500, (100, 3))

    offline = visit((tmp_path / "charts.html").as_uri(), offline=True)
    at_step(offline, 3333)
    assert shown_weights(offline) == weights
    button(offline, "Back one step").click()
    at_step(offline, 3332)
    updates = np.unique(np.concatenate([trace.update_steps for trace in lesson_5(100_000)]))
    button(offline, "Next update").click()
    at_step(offline, updates[updates > 3332][0])
    offline.get_by_label("Jump to step").fill("55555")
    offline.keyboard.press("Enter")
    expect(offline.locator(".note")).to_contain_text("Step 55,555 is not in this file")
    button(offline, "Next update").click()
    assert current(offline) in updates
