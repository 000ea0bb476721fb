import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

import serving
from driving import (
    arm,
    at_step,
    box,
    button,
    choose,
    go_to,
    in_address,
    jump,
    place,
    share,
    show_panel,
    shown_weights,
    type_in,
)
from linclf import datasets
from textbook import LINKS

UNCUT = """(selector) => [...document.querySelectorAll(selector)].every(
  (box) => box.scrollWidth <= box.clientWidth + 1 && box.scrollHeight <= box.clientHeight + 1)"""
ALERT, TABLE = "[data-testid=stAlert]", "table[aria-label=Experiment]"


def test_a_textbook_link_and_the_presets(visit):
    page = visit(LINKS[6])
    expect(page.get_by_role("table", name="Verdicts")).to_contain_text(
        "above this data's limit of 0.001579"
    )
    at_step(page, 1000)
    button(page, "PA v PA-I v PA-II").click()
    expect(page.locator(".title strong")).to_have_text(
        ["PA", "PA-I (C = 0.01)", "PA-II (C = 0.01)"]
    )
    before = page.url
    button(page, "New seed").click()
    expect(page).not_to_have_url(before)
    go_to(page, "True boundary")
    in_address(page, "/true-boundary?v=1&n=100")
    page.go_back()
    expect(page.locator(".title strong")).to_have_count(3)
    expect(page.locator(ALERT)).to_have_count(0)


def test_back_returns_to_the_page_as_it_was(visit):
    page = visit("/blobs?steps=777")
    at_step(page, 777)
    in_address(page, "n=100&")
    link = page.url
    go_to(page, "Iris")
    at_step(page, 100_000)
    in_address(page, "/iris?v=1&plus=")
    for step in (1, 2, 3):
        jump(page, step)
    page.go_back()
    at_step(page, 777)
    assert page.url == link


def test_results_fade_while_they_are_out_of_date(visit):
    page, held, sockets = visit("/blobs"), [], []

    def delay(socket):
        def take(message):  # from the new address on, nothing arrives
            (held.append if held or b"steps=4321" in message else socket.send)(message)

        sockets.append(socket)
        socket.connect_to_server().on_message(take)

    page.route_web_socket(re.compile("stream"), delay)
    page.reload()
    at_step(page, 5000)
    type_in(page, "Steps", "4321")
    expect(page.locator(".st-key-view")).to_have_css("opacity", "0.35")
    while held:
        sockets[-1].send(held[0])
        del held[0]
    expect(page.locator(".st-key-view")).to_have_css("opacity", "1")


def test_the_link_follows_the_player_when_the_run_gets_shorter(visit):
    page = visit("/iris?step=3000")
    type_in(page, "Steps", "100")
    at_step(page, 100)
    in_address(page, "step=end")


def test_a_link_restores_everything_on_a_cold_server_under_a_base_path(visit, server):
    page = visit("/blobs?noise=0.1")
    arm(page, "adds +1")
    page.mouse.click(*place(page, 4, 1))
    expect(page.locator(".score").first).to_contain_text("/101")
    choose(page, "Learner 1", "SCW-I")
    type_in(page, "confidence", "0.75")
    in_address(page, "l1.confidence=0.75")
    button(page, "New seed").click()
    expect(page).not_to_have_url(re.compile("seed=0&"))
    jump(page, 1234)
    link, weights = share(page), shown_weights(page)
    assert link == page.url
    with serving.serve("--server.baseUrlPath=class/ml") as cold:
        moved = link.replace(server.url, f"{cold.url}/class/ml")
        other = visit(moved)
        at_step(other, 1234)
        assert shown_weights(other) == weights
        assert share(other) == moved


def test_reloading_or_leaving_and_coming_back_loses_nothing(visit):
    page = visit("/iris")
    picture = page.locator(".boundary").first.bounding_box()
    choose(page, "Scaling", "Raw")
    in_address(page, "scaling=raw")
    assert page.locator(".boundary").first.bounding_box() == picture
    page.keyboard.press("Home")  # the list is closed, but still has the focus
    at_step(page, 0)
    jump(page, 4321)
    weights = shown_weights(page)
    for leave in (page.reload, lambda: go_to(page, "Gaussian blobs")):
        leave()
        if leave != page.reload:
            at_step(page, 5000)
            go_to(page, "Iris")
        at_step(page, 4321)
        assert shown_weights(page) == weights
        expect(page.get_by_role("combobox", name="Scaling")).to_have_value("Raw")


def test_the_controls_stay_true_however_little_of_the_page_is_drawn_again(visit):
    page, received = visit("/blobs?l2=pa1&l3=none"), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda it: received.append(it)))
    page.reload()
    at_step(page, 5000)

    def sent_after(act, *arguments):
        page.wait_for_timeout(1000)
        before = page.url
        received.clear()
        act(*arguments)
        expect(page).not_to_have_url(before)
        page.wait_for_selector("[data-test-script-state=notRunning]")
        page.wait_for_timeout(500)
        return b"".join(received)

    for_a_step, for_a_seed = sent_after(jump, page, 7), sent_after(button(page, "New seed").click)
    scene = re.compile(rb"[0-9a-f]{16}\nx")  # its id, and then zlib's first byte
    assert scene.search(for_a_seed) and not scene.search(for_a_step)
    assert b"Learner 1" not in for_a_seed + sent_after(type_in, page, "Points", "60")
    assert b"Learner 1" not in sent_after(type_in, page, "C", "0.5")
    assert b"Learner 1" in sent_after(choose, page, "Learner 2", "AROW")

    page.get_by_text("Order, start and seed").click()
    seed = page.get_by_role("textbox", name="Seed")
    expect(seed).to_be_visible()
    for pause in (0, 60, 400, 0):
        button(page, "New seed").dblclick()
        page.wait_for_timeout(pause)
        type_in(page, "Points", str(30 + pause))
    expect(page.locator(".score").first).to_contain_text("/30 ")
    page.wait_for_selector("[data-test-script-state=notRunning]")
    in_address(page, f"seed={seed.input_value()}&")
    sent_after(choose, page, "Learner 1", "None")
    sent_after(choose, page, "Learner 2", "None")
    expect(page.locator(ALERT)).to_contain_text("No learner is chosen")
    sent_after(choose, page, "Learner 1", "PA")
    expect(page.locator(".title strong")).to_have_text(["PA"])


@pytest.mark.parametrize("name", ["New seed", "PA v PA-I v PA-II"])
def test_a_click_on_a_page_that_is_behind_does_not_undo_the_one_before(visit, name):
    page, held, sockets = visit("/blobs?seed=7&l1=arow"), [], []

    def delay(socket):
        sockets.append(socket)
        socket.connect_to_server().on_message(lambda it: (held.append if held else socket.send)(it))

    page.route_web_socket(re.compile("stream"), delay)
    page.reload()
    page.get_by_text("Order, start and seed").click()
    expect(box(page, "Seed")).to_have_value("7")
    page.wait_for_selector("[data-test-script-state=notRunning]")
    held.append(None)
    button(page, name).click()
    while not any(b"steps=5000" in message for message in held[1:]):  # the new address
        page.wait_for_timeout(50)
    type_in(page, "Points", "31")
    late, held[:] = held[1:], []
    for message in late:
        sockets[-1].send(message)

    expect(page.locator(".score").first).to_contain_text("/31 ")
    in_address(page, "n=31&")
    page.wait_for_selector("[data-test-script-state=notRunning]")
    now = parse_qs(urlsplit(page.url).query)
    assert (now["seed"] != ["7"], now["l1"]) == (
        (True, ["arow"]) if "seed" in name else (False, ["pa"])
    )
    expect(box(page, "Seed")).to_have_value(*now["seed"])
    expect(page.get_by_role("combobox", name="Learner 1")).to_have_value(now["l1"][0].upper())


def test_a_box_reads_a_comma_or_a_fraction_and_outlasts_a_refusal_above_it(visit):
    page = visit("/blobs?l1=pa1&l2=none&l3=none")

    def type_slowly(label, text):
        box(page, label).click(click_count=3)
        page.keyboard.type(text, delay=200)

    for points, refusals, typed, value in [("5000", 1, "0,0625", "0.0625"), ("50", 0, "1/1024", "0.0009765625")]:  # fmt: skip
        type_slowly("Points", points)
        type_slowly("C", typed[:-1])
        expect(page.locator(ALERT)).to_have_count(refusals)
        page.keyboard.type(f"{typed[-1]}\n")
        in_address(page, f"l1.C={value}&")
        expect(box(page, "C")).to_have_value(value)


def test_points_can_be_hovered_over_and_held_out_ones_are_drawn(visit):
    page, data = (
        visit("/iris?held=0.5&scaling=raw&x1=sepal-length"),
        datasets.iris(features=["sepal length", "petal width"], held_out=0.5),
    )
    x1, x2 = data.X[data.X[:, 0].argmax()]
    page.mouse.move(*place(page, x1, x2), steps=8)
    expect(page.locator(".hovertext")).to_contain_text(f"({x1:.3f}, {x2:.3f})")
    expect(page.locator(".key .held")).to_be_visible()
    alone = [x for x in data.unseen[0] if abs(data.X - x).max(axis=1).min() > 0.25]
    inked = """(canvas, [x, y]) => { const { left, top } = canvas.getBoundingClientRect();
      return canvas.getContext("2d").getImageData(x - left - 4, y - top - 4, 9, 9).data.some(Boolean) }"""
    points = page.locator("canvas.crowd").first
    assert alone and all(points.evaluate(inked, place(page, *x)) for x in alone)
    assert not points.evaluate(inked, place(page, 7.5, 1.1))


def test_a_hurried_visitor_gets_every_page_file_panel_and_theme(visit):
    page = visit("/iris")
    page.goto(page.url.partition("/iris")[0] + "/curves?panel=lifted")
    page.wait_for_selector(serving.DRAWN)
    page.get_by_role("textbox", name="Points").fill("31")
    go_to(page, "Iris")  # which also ends the typing
    at_step(page, 100_000)
    go_to(page, "Curves")
    page.get_by_text("Random", exact=True).click()
    in_address(page, "panel=accuracy")  # for there is no 3-D view of so many features

    saved = []
    page.on("download", lambda file: saved.append(file.suggested_filename))
    page.get_by_role("button", name="Download").click()
    for name in ("Charts", "Data, as"):
        page.get_by_role("button", name=name).click()
    while len(saved) < 2:
        page.wait_for_event("download")
    assert sorted(saved) == ["linclf-charts.html", "linclf-data.csv"]

    page.emulate_media(color_scheme="dark")
    expect(page.locator(".curve .xtick text").first).to_have_css("fill", "rgb(232, 235, 240)")


def test_a_mangled_link_names_what_it_dropped(visit):
    page = visit("/blobs?v=1&n=99999999&l1=![a](b):red[c]&steps=ten&seed=4")
    expect(page.locator(ALERT)).to_contain_text(["n=“99999999”", "![a](b)", "steps=“ten”"])
    assert page.locator(f"{ALERT} :is(a, img)").count() == 0
    in_address(page, "n=100&")
    in_address(page, "seed=4&")


@pytest.mark.parametrize(
    ("link", "sentence"),
    [
        ("/iris?plus=virginica", "choose two different species"),
        ("/iris?x2=petal-length", "same feature is chosen twice"),
        ("/blobs?l1=none&l2=none&l3=none", "No learner is chosen"),
        ("/true-boundary?trueb=50", "only one class"),
        ("/experiments?l1=none&l2=none&l3=none", "No learner is chosen"),
    ],
)
def test_impossible_settings_get_a_sentence(visit, link, sentence):
    expect(visit(link, ALERT).locator(ALERT)).to_contain_text(sentence)


def test_presentation_fills_a_projector_and_hides_the_controls(visit):
    page = visit("/blobs?present=1&step=9&l4=scw2", width=1920, height=1080)
    for size in ({"width": 1920, "height": 1080}, {"width": 1280, "height": 720}):
        page.set_viewport_size(size)
        for panel in ("Accuracy", "Arithmetic", "Weight space"):
            show_panel(page, panel)
            page.wait_for_function(UNCUT, arg=".player, .caption, .name, .arithmetic")
            assert page.locator(".player").bounding_box() == {"x": 0, "y": 0} | size
        type_size = page.locator(".score").first.evaluate("(it) => getComputedStyle(it).fontSize")
        assert float(type_size.removesuffix("px")) >= size["height"] / 45
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    expect(button(page, "New seed")).to_have_count(0)
    expect(button(page, "Play")).to_be_visible()
    button(page, "Show controls").click()
    expect(page.get_by_test_id("stSidebar")).to_be_visible()


def test_a_phone_gets_one_column_and_no_sideways_scroll(visit):
    page = visit("/iris", width=390, color_scheme="dark")
    boxes = [chart.bounding_box() for chart in page.locator(".boundary").all()]
    assert [box["width"] > 340 and box["x"] + box["width"] <= 390 for box in boxes] == [True] * 3
    assert page.get_by_test_id("stMain").evaluate("(main) => main.scrollWidth") <= 390
    expect(page.get_by_role("table", name="Verdicts")).to_be_visible()
    assert page.evaluate(UNCUT, ".table, td")


def test_a_box_that_is_emptied_or_out_of_range_says_so_and_keeps_its_value(visit):
    page = visit("/iris?l1=perceptron&l1.eta=0.5")
    type_in(page, "η", "")
    expect(box(page, "η")).to_have_value("0.5")
    type_in(page, "η", "0.25")
    in_address(page, "l1.eta=0.25&")
    steps = [("Steps", typed, "100000") for typed in ("-3", "50,7")]
    for label, typed, kept in [("C", "0", "0.01"), steps[0], ("η", "", "0.25"), steps[1]]:
        page.wait_for_selector("[data-test-script-state=notRunning]")
        type_in(page, label, typed)
        said = re.compile(f"{label} must be .*, so it stays at {kept}")
        expect(page.get_by_test_id("stSidebar").locator(ALERT)).to_contain_text([said])
        expect(page.locator(ALERT)).to_have_count(1)
        expect(box(page, label)).to_have_value(kept)
    in_address(page, "l1.eta=0.25&l2=pa1&l2.C=0.01")


def test_a_box_that_can_be_left_to_the_learner_takes_a_number_the_word_or_nothing(visit):
    page = visit("/iris?l1=adaline-sgd&l1.eta=0.002")
    for typed, taken in [("", "auto"), (" 1e-3", "0.001"), ("Auto", "auto")]:
        type_in(page, "η", typed)
        in_address(page, f"l1.eta={taken}&")
        expect(box(page, "η")).to_have_value(taken.replace("auto", ""))
    type_in(page, "η", "fast")
    expect(page.locator(ALERT)).to_contain_text("η must be auto or a number")


def test_on_a_phone_nothing_lies_over_an_experiment_s_legend(visit):
    page = visit("/experiments", ".js-line", width=390, has_touch=True, is_mobile=True)
    page.locator(".js-plotly-plot").first.tap()
    expect(page.locator(".legend")).to_be_visible()
    expect(page.locator(".modebar")).to_be_hidden()


@pytest.mark.parametrize("study", ["label-noise", "instance-noise", "aggressiveness", "length"])
def test_experiments_open_with_a_result(visit, study):
    page = visit(f"/experiments?study={study}&l4=arow", TABLE)
    expect(page.locator(TABLE)).to_contain_text("AROW")
    expect(page.locator(".js-line").first).to_be_attached()
