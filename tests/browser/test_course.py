"""The course as a student takes it, on the static site and in the app."""

import re

import pytest
from playwright.sync_api import expect

from driving import at_step, button, go_to, in_address
from file_server import static
from linclf import datasets
from linclf.lab import site
from linclf.lab.lessons import building
from linclf.lab.lessons.facts import Moment, Run
from linclf.lab.lessons.files import course

READY = ".lesson[data-beat]"
PLACE = """({ player: { columns: [{ pen, picture }] } }, point) => {
  const { left, top } = picture.box.getBoundingClientRect(), [x, y] = pen.at(point);
  return [left + x, top + y];
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("www") / "ml" / "course"
    site.write(folder, site.files(course()))
    return folder


@pytest.fixture(scope="module")
def public(folder):
    with static(folder.parent.parent) as url:
        yield f"{url}/ml/course"


def settled(page, beat, answered):
    page.wait_for_selector(f"[data-beat='{beat}'][data-answered={answered}][data-words=true]")


def test_every_outcome_of_every_lesson_is_beside_its_own_picture(visit, public):
    def check(view, runs):
        at_step(page, view["step"])
        run = runs[view["run"]]
        moment = Moment(runs, run, view["step"])
        moment = moment.line(int(view["line"])) if view["line"].isdigit() else moment
        scores = page.locator(".score").all_inner_texts()
        shown = [int((re.findall(r"(\d+)/", score) or [0])[0]) for score in scores]
        assert shown == [moment._find(f"l{k + 1}").right for k in range(len(run.traces))]
        if view["show"] in ("accuracy", "cost", "hinge", "mistakes", "angle", "weights"):
            expect(page.locator(".curve:visible .js-line").first).to_be_attached()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390

    page = visit(f"{public}/", width=390, reduced_motion="reduce", color_scheme="dark")
    expect(page.locator("a.lab")).to_have_count(0)  # no app was given
    page.get_by_role("link", name="Take the course").click()
    for lesson in course():
        runs = {name: Run(link) for name, link in lesson.content["runs"].items()}
        expect(page.locator("h1")).to_have_text(lesson.content["title"])
        for number, beat in enumerate(building.build(lesson)["beats"], 1):
            settled(page, number, "false")
            check(beat["view"], runs)
            expect(page.locator(".outcome")).to_be_hidden()
            if "drag" in beat:
                page.locator("[data-act=check]").click()
                settled(page, number, "true")
                check(beat["then"], runs)
            for k, choice in enumerate(beat["choices"]):
                page.locator(".choices button").nth(k).click()
                page.wait_for_selector(f".choices [data-k='{k}'][aria-pressed=true]")
                assert (page.locator(".verdict").inner_text() == "Right.") == choice["right"]
                check(choice["view"], runs)
            page.locator(".turning .primary:visible").click()
    expect(page.locator("#lessons")).to_be_in_viewport()


def test_a_dragged_line_is_scored_and_the_outcome_waits_for_it(visit, public):
    def place(*point):
        return page.locator(".player").evaluate(PLACE, point)

    def drag(start, end):
        for kind, points in (("Start", [start]), ("Move", [end]), ("End", [])):
            touches = [{"x": x, "y": y} for x, y in points]
            finger.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches}
            )

    page = visit(f"{public}/convergence.html", READY, has_touch=True)
    finger = page.context.new_cdp_session(page)
    page.keyboard.press("End")
    page.keyboard.press("Space")
    at_step(page, 0)
    for handle, point in zip(page.locator(".handle").all(), [(-2, -3), (-2, 3)], strict=True):
        box = handle.bounding_box()
        drag([box["x"] + 22, box["y"] + 22], place(*point))
    drag(place(-2, 0), place(1, 0.5))  # the line as a whole
    X, y = datasets.blobs()
    right = int(((X[:, 0] < 1) == (y > 0)).sum())
    scores = [page.locator(".score").inner_text()]
    button(page, "Swap the sides").click()
    scores.append(page.locator(".score").inner_text())
    assert set(scores) == {f"{right}/100 right", f"{100 - right}/100 right"}
    page.set_viewport_size({"width": 1000, "height": 700})
    page.locator("[data-act=check]").dblclick()
    settled(page, 1, "true")
    expect(page.locator(".verdict")).to_contain_text(f"gets {scores[1].split('/')[0]} of 100")
    expect(page.locator(".intro")).to_have_class("intro past")

    page.keyboard.press("Home")
    expect(page.locator(".outcome")).to_have_css("opacity", "0.4")
    page.get_by_role("button", name="These words are about step 300").click()
    settled(page, 1, "true")
    button(page, "Next").click()
    page.locator(".choices button").first.click()
    button(page, "Next").click()  # while that outcome is still on its way
    settled(page, 3, "false")
    page.reload()
    settled(page, 3, "false")


def test_the_neuron_follows_the_sliders_straight_from_the_disk(visit, folder):
    page = visit(f"{(folder / 'a-line.html').as_uri()}#beat-2", READY)
    for name, value in {"w₁": "-1", "w₂": "3", "b": "0.5"}.items():
        page.locator(".sliders").get_by_label(name).fill(value)
    page.mouse.click(*page.locator(".player").evaluate(PLACE, [2, -1.5]))
    texts = page.locator(".neuron text").all_text_contents()
    assert (texts[:2], texts[-5], texts[-2]) == (["x₁ = 2", "w₁ = −1"], "−6", "−1")


def test_the_app_leads_from_home_through_a_lesson_to_the_lab(visit):
    page = visit("/")
    expect(page.locator(".title strong")).to_contain_text(["PA", "PA-I", "PA-II"])
    expect(button(page, "Pause")).to_be_visible()
    for way in ("Take the course", "Open the lab", "Bring your own data"):
        expect(page.get_by_role("link", name=way)).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Take the course").click()
    settled(page, 1, "false")
    go_to(page, "Lessons")
    page.get_by_role("link", name="6. ADALINE").click()
    settled(page, 1, "false")
    page.go_back()
    page.get_by_role("link", name="6. ADALINE").click()
    button(page, "η = 0.01").click()
    settled(page, 1, "true")
    expect(page.locator(".js-line")).to_be_in_viewport()
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Open in the lab").click()
    expect(opened.value.get_by_role("table", name="Verdicts")).to_contain_text("limit of 0.001579")
    opened.value.close()
    page.get_by_label("Part 4").click()
    page.get_by_role("link", name="Next: Margins").click()
    expect(page.locator("h1")).to_have_text("Margins and PA")
    settled(page, 1, "false")
    page.go_back()
    settled(page, 4, "false")
    go_to(page, "linclf")
    page.locator(".home .boundary").nth(1).click()
    in_address(page, "/iris?v=1")
    expect(page.get_by_role("table", name="Results")).to_contain_text("PA-II")
